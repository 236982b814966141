import { beside, between } from "../map/shapes";
import type { Happening, Scene } from "../model";
import { state } from "../state";
import { dateOf, lastDate } from "../time";
import { noveltyOf, subjects, where } from "../words";

export const filterKeys = ["from", "to", "kind", "novelty", "find", "rarity", "area"] as const;
export const noFilters = { from: "", to: "", kind: "", novelty: "", find: "", rarity: "", area: "" };

export function orderOf({ report }: Scene): string {
  return state.order || (report.live ? "newest" : "strongest");
}

/** A reader who has asked for an order, a novelty or a name wants to see the events themselves. */
export function isFolded(): boolean {
  return !(state.order || state.novelty || state.find);
}

export function isFiltered(): boolean {
  return filterKeys.some((key) => state[key]);
}

/** The events that pass the reader's filters. */
export function filtered(scene: Scene): Happening[] {
  const terms = plain(state.find).split(" ").filter(Boolean);
  return scene.events.filter(
    (event) =>
      (!state.kind || event.kind === state.kind) &&
      (!state.novelty || state.novelty.split(",").includes(noveltyOf(event))) &&
      (!state.from || lastDate(event) >= state.from) &&
      (!state.to || dateOf(event.start) <= state.to) &&
      event.recurrence_days >= (Number(state.rarity) || 0) &&
      (!state.area || isInArea(event)) &&
      terms.every((term) => textOf(event, scene).includes(term) || namesId(term, event)),
  );
}

/** A few letters would match some id by chance. */
const namesId = (term: string, { id }: Happening) => id === term || (term.length >= 6 && id.startsWith(term));

function isInArea({ scope, lat, lon }: Happening): boolean {
  const [west = 0, south = 0, east = 0, north = 0] = state.area.split("_").map(Number);
  const turned = beside((west + east) / 2, lon);
  return scope === "local" && lat >= south && lat <= north && turned >= west && turned <= east;
}

const spelledOut: Record<string, string> = { ß: "ss", ø: "o", ł: "l", æ: "ae", œ: "oe", đ: "d", ı: "i" };

/** Text as people type it in a hurry: in lower case, with no accents or signs. */
export function plain(text: string): string {
  const letters = text.toLowerCase().normalize("NFKD");
  return letters
    .replace(/[\u0300-\u036f'’`.]/g, "")
    .replace(/[ßøłæœđı]/g, (letter) => spelledOut[letter] ?? letter)
    .replace(/[^\p{L}\p{N}\p{M}\p{So}]+/gu, " ");
}

const texts = new WeakMap<Happening, string>();

function textOf(event: Happening, scene: Scene): string {
  const names = () => [
    ...subjects(event),
    where(event),
    event.district,
    event.planned,
    event.holiday,
    ...labelsNear(event, scene),
  ];
  const text = texts.get(event) ?? plain(names().join(" "));
  texts.set(event, text);
  return text;
}

/** The names on the map that an event lies under: the nearest, and others that are not much further. */
function labelsNear(event: Happening, { backdrop }: Scene): string[] {
  const labels = event.scope === "local" ? (backdrop?.labels ?? []) : [];
  const distances = labels.map((label) => Math.hypot(...between(event, label)));
  const reach = Math.max(1.5 * Math.min(...distances), 1500);
  return labels.filter((_, i) => (distances[i] ?? 0) <= reach).map((label) => label.name);
}
