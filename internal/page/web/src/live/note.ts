// An event's note, which several operators may be writing at once.
import { h } from "../dom";
import type { Review } from "./api";

export function noteField(first = "") {
  /** The stored note that the text in the field was begun from. */
  let base = first;
  const input = h("input", {
    name: "note",
    placeholder: "A note",
    "aria-label": "Note",
    maxlength: 2000,
    value: first,
  });
  const isEdited = () => input.value !== base;

  /** Shows a newer stored note, unless that would wipe what is being typed. */
  function hear(stored = ""): void {
    if (isEdited() && input.value !== stored) return;
    base = stored;
    input.value = stored;
  }

  /** Adds what has been typed to a request, and says what became of it. */
  async function save(send: (typed: Review) => Promise<string>): Promise<string> {
    if (!isEdited()) return send({}).then(() => "");
    const note = input.value;
    const stored: string = JSON.parse(await send({ note, note_was: base })).note ?? "";
    base = note;
    hear(stored);
    return stored === note ? "The note is saved." : "Someone else wrote meanwhile. Both notes are kept.";
  }
  return { input, isEdited, hear, save };
}
