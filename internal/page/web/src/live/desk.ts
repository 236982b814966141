// An operator's tools on an event's card. A viewer sees only what came of them.
import { fill, h, select } from "../dom";
import type { Handling, Happening } from "../model";
import { distance } from "../words";
import { type Api, type Cover, type Mute, reasonOf } from "./api";

const lengths: [string, string][] = [
  ["1h", "for an hour"],
  ["4h", "for 4 hours"],
  ["24h", "for a day"],
  ["168h", "for a week"],
];

const verdicts = { real: "Marked real", not_real: "Marked not real", "": "" };

export function coverText({ tag, place, centre, radius_m = 0 }: Cover): string {
  const circle = centre && `within ${distance(radius_m)} of ${centre.lat.toFixed(4)}, ${centre.lon.toFixed(4)}`;
  return [tag && `#${tag}`, place, circle].filter(Boolean).join(", ");
}

export function handlingText({ acknowledged, verdict = "", note, muted }: Handling): HTMLElement {
  const said = [muted && "Muted", acknowledged && "Acknowledged", verdicts[verdict], note].filter(Boolean);
  return h("p.handling", { hidden: said.length === 0 }, said.join(" · "));
}

export function unmuteButton(api: Api, region: string, mute: Mute): HTMLElement {
  const onclick = () => api.unmute(region, mute.id).catch((error) => fill(button, `Failed: ${reasonOf(error)}`));
  const button: HTMLElement = h("button.link", { name: mute.id, onclick }, "Unmute");
  return button;
}

/** Returns a maker of the tools. Those of one event are the same elements each time, so news does not wipe a note as it is typed. */
export function desk(api: Api): (event: Happening) => HTMLElement {
  let last: { key: string; element: HTMLElement; show: (event: Happening) => void } | undefined;
  return (event) => {
    const key = `${event.region} ${event.id}`;
    if (last?.key !== key) last = { key, ...tools(api, event) };
    last.show(event);
    return last.element;
  };
}

function tools(api: Api, first: Happening) {
  let event = first;
  const outcome = h("p.small", { role: "status" });
  const act = (request: Promise<string>, done: (answer: string) => (Node | string)[] = () => []) =>
    request.then(
      (answer) => fill(outcome, ...done(answer)),
      (error) => fill(outcome, h("span.problem", {}, `Not saved: ${reasonOf(error)}`)),
    );
  const review = (change: Handling) => api.review(event.region, event.id, change);
  const toggle = (name: string, text: string, change: () => Handling) =>
    h("button.chip", { name, onclick: () => act(review(change())) }, text);
  const seen = toggle("acknowledge", "Acknowledge", () => ({ acknowledged: !event.acknowledged }));
  const real = toggle("real", "Real", () => ({ verdict: event.verdict === "real" ? "" : "real" }));
  const notReal = toggle("not-real", "Not real", () => ({ verdict: event.verdict === "not_real" ? "" : "not_real" }));

  const note = h("input", {
    name: "note",
    placeholder: "A note",
    "aria-label": "Note",
    maxlength: 2000,
    value: event.note,
  });
  const saveNote = (submit: Event) => {
    submit.preventDefault();
    void act(review({ note: note.value }), () => ["The note is saved."]);
  };

  const covers = coversOf(event);
  const what = select(
    "What to mute",
    covers.map((cover, i) => [String(i), cover.tag ? coverText(cover) : "This place"]),
    () => {},
  );
  const howLong = select("For how long", lengths, () => {});
  const mute = (submit: Event) => {
    submit.preventDefault();
    void act(api.mute(event.region, covers[Number(what.value)] ?? {}, howLong.value), (answer) => {
      const made: Mute = JSON.parse(answer);
      const undo = () => act(api.unmute(event.region, made.id), () => ["The mute has ended."]);
      return [`Muted: ${coverText(made)}. `, h("button.link", { name: "undo", onclick: undo }, "Undo")];
    });
  };

  const element = h(
    "div.desk",
    {},
    h("div.chips", {}, seen, real, notReal),
    h("form.row", { onsubmit: saveNote }, note, h("button.button", { name: "save" }, "Save")),
    covers.length > 0 && h("form.row", { onsubmit: mute }, what, howLong, h("button.button", { name: "mute" }, "Mute")),
    outcome,
  );
  const show = (next: Happening) => {
    if (note.value === (event.note ?? "")) note.value = next.note ?? "";
    event = next;
    seen.ariaPressed = String(Boolean(event.acknowledged));
    real.ariaPressed = String(event.verdict === "real");
    notReal.ariaPressed = String(event.verdict === "not_real");
  };
  return { element, show };
}

/** Its place, and the tags and words that a mute would know it by. */
function coversOf({ scope, lat, lon, radius_m, tags, words = [] }: Happening): Cover[] {
  const leastRadiusM = 250;
  const place =
    scope === "local" ? [{ centre: { lat, lon }, radius_m: Math.min(Math.max(radius_m, leastRadiusM), 100_000) }] : [];
  return [...place, ...[...(tags ?? []).slice(0, 3), ...words.slice(0, 3)].map((tag) => ({ tag }))];
}
