// An operator's tools on an event's card. A viewer sees only what came of them.
import { type Child, fill, h, select } from "../dom";
import type { Cover, Happening } from "../model";
import { count, distance } from "../words";
import { type Api, type Review, reasonOf } from "./api";
import { noteField } from "./note";
import { localTime } from "./summary";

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

export function actionLink(name: string, text: string, act: () => Promise<unknown>): HTMLElement {
  const onclick = () => act().catch((error) => fill(button, `Failed: ${reasonOf(error)}`));
  const button: HTMLElement = h("button.link", { name, onclick }, text);
  return button;
}

/** Why it needs attention again, and the mutes that cover it. */
function notices(event: Happening, zone: string, operator?: Api): Child[] {
  const { again, lapsed, region } = event;
  const why = again === "returned" ? "It has come back" : "It has grown far larger";
  const then = lapsed?.observed ? `, at ${count(lapsed.observed)} ${event.unit}` : "";
  const said = lapsed?.verdict ? `marked ${lapsed.verdict.replace("_", " ")}` : "acknowledged";
  const mutes = (event.mutes ?? []).map((mute) =>
    h(
      "p.mute",
      {},
      h(
        "bdi",
        {},
        `Muted: ${coverText(mute)}, until ${localTime(mute.until, zone)}${mute.note ? ` (${mute.note})` : ""}. `,
      ),
      operator && actionLink(mute.id, "Unmute", () => operator.unmute(region, mute.id)),
    ),
  );
  return [lapsed && h("p.problem", {}, `${why} since it was ${said}${then}.`), ...mutes];
}

export function handlingText(event: Happening, zone: string): HTMLElement {
  const { acknowledged, verdict = "", note, muted, mutes } = event;
  const said = [muted && !mutes && "Muted", acknowledged && "Acknowledged", verdicts[verdict], note].filter(Boolean);
  const element = h("div.handling", {}, ...notices(event, zone), said.length > 0 && h("p", {}, said.join(" · ")));
  element.hidden = !element.firstChild;
  return element;
}

/** Returns a maker of the tools. Those of one event are the same elements each time, so news does not wipe a note as it is typed. */
export function desk(api: Api): (event: Happening, zone: string) => HTMLElement {
  let last: ({ key: string } & ReturnType<typeof tools>) | undefined;
  return (event, zone) => {
    const key = `${event.region} ${event.id}`;
    if (last?.key !== key) last = { key, ...tools(api, event) };
    last.show(event, zone);
    return last.element;
  };
}

function tools(api: Api, first: Happening) {
  let event = first;
  const [outcome, standing] = [h("p.small", { role: "status" }), h("div.notices")];
  const note = noteField(event.note);
  const fail = (error: unknown) => fill(outcome, h("span.problem", {}, `Not saved: ${reasonOf(error)}`));
  // Whatever is pressed, a note that has been typed goes with it.
  const review = (change: Review) =>
    note
      .save((typed) => api.review(event.region, event.id, { ...change, ...typed }))
      .then((said) => fill(outcome, said), fail);
  const toggle = (name: string, text: string, change: () => Review) =>
    h("button.chip", { name, onclick: (click: MouseEvent) => click.detail > 1 || review(change()) }, text);
  const seen = toggle("acknowledge", "Acknowledge", () => ({ acknowledged: !event.acknowledged }));
  const real = toggle("real", "Real", () => ({ verdict: event.verdict === "real" ? "" : "real" }));
  const notReal = toggle("not-real", "Not real", () => ({ verdict: event.verdict === "not_real" ? "" : "not_real" }));
  const saveNote = (submit: Event) => {
    submit.preventDefault();
    if (note.isEdited()) void review({});
  };

  const covers = coversOf(event);
  const what = select(
    "What to mute",
    covers.map((cover, i) => [String(i), cover.tag ? coverText(cover) : "This place"]),
    () => {},
  );
  const howLong = select("For how long", lengths, () => {});
  const mute = (submit: Event) => {
    saveNote(submit);
    api.mute(event.region, covers[Number(what.value)] ?? {}, howLong.value).catch(fail);
  };

  // What comes and goes is at the foot, so that no button moves from under the pointer.
  const element = h(
    "div.desk",
    {},
    h("div.chips", {}, seen, real, notReal),
    h("form.row", { onsubmit: saveNote }, note.input, h("button.button", { name: "save" }, "Save")),
    covers.length > 0 && h("form.row", { onsubmit: mute }, what, howLong, h("button.button", { name: "mute" }, "Mute")),
    standing,
    outcome,
  );
  const show = (next: Happening, zone: string) => {
    if (next.note !== event.note) note.hear(next.note);
    event = next;
    seen.ariaPressed = String(Boolean(event.acknowledged));
    real.ariaPressed = String(event.verdict === "real");
    notReal.ariaPressed = String(event.verdict === "not_real");
    fill(standing, ...notices(event, zone, api));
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
