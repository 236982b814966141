import { beside } from "../map/shapes";
import { finalDate, firstDate, type Happening, type Scene } from "../model";
import { placeNames, plain, search } from "../search";
import { state } from "../state";
import { dateOf, datesText, lastDate } from "../time";
import { noveltyOf, rarity, subjects, where } from "../words";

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
  const found = new Set(search(scene.events, (event) => namesOf(event, scene), state.find, scene.backdrop));
  const typed = plain(state.find).trim();
  return scene.events.filter(
    (event) =>
      (!state.kind || event.kind === state.kind) &&
      (!state.novelty || state.novelty.split(",").includes(noveltyOf(event))) &&
      (!state.from || lastDate(event) >= state.from) &&
      (!state.to || dateOf(event.start) <= state.to) &&
      event.recurrence_days >= (Number(state.rarity) || 0) &&
      (!state.area || isInArea(event)) &&
      (found.has(event) || namesId(typed, event)),
  );
}

/** A few letters would match some id by chance. */
const namesId = (term: string, { id }: Happening) => id === term || (term.length >= 6 && id.startsWith(term));

function isInArea({ scope, lat, lon }: Happening): boolean {
  const [west = 0, south = 0, east = 0, north = 0] = state.area.split("_").map(Number);
  const turned = beside((west + east) / 2, lon);
  return scope === "local" && lat >= south && lat <= north && turned >= west && turned <= east;
}

const names = new WeakMap<Happening, string[]>();

function namesOf(event: Happening, { backdrop }: Scene): string[] {
  const all = () => [
    ...[...subjects(event), event.district, event.planned, event.holiday].map((name) => plain(name ?? "")),
    ...(event.scope === "local" ? placeNames(event, where(event), backdrop) : [plain(where(event))]),
  ];
  const known = names.get(event) ?? all();
  names.set(event, known);
  return known;
}

/** The dates on show: the reader's, or else the data's. */
export function chosenDates({ region }: Scene): string {
  const [first, last] = [state.from || firstDate(region), state.to || finalDate(region)];
  return first && last ? datesText(first, last) : "";
}

/** The filters other than dates, in words. */
export function filterText(): string {
  const parts = [
    state.kind && `${state.kind === "oddity" ? "odd day" : state.kind}s only`,
    state.novelty && `${state.novelty.replaceAll(",", " or ")} events only`,
    state.find && `matching “${state.find}”`,
    Number(state.rarity) > 0 && `once in ${rarity(Number(state.rarity))} or rarer`,
    state.area && "in the chosen area",
  ];
  return parts.filter(Boolean).join(", ");
}
