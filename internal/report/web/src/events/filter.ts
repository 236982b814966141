import type { Happening, Scene } from "../model";
import { state } from "../state";
import { dateOf, lastDate } from "../time";
import { subjects, where } from "../words";

export const filterKeys = ["from", "to", "kind", "find", "rarity"] as const;
export const noFilters = { from: "", to: "", kind: "", find: "", rarity: "" };

export function orderOf({ report }: Scene): string {
  return state.order || (report.live ? "newest" : "strongest");
}

export function isFiltered(): boolean {
  return filterKeys.some((key) => state[key]);
}

/** The events that pass the reader's filters. */
export function filtered(events: Happening[]): Happening[] {
  const sought = state.find.trim().toLowerCase();
  return events.filter(
    (event) =>
      (!state.kind || event.kind === state.kind) &&
      (!state.from || lastDate(event) >= state.from) &&
      (!state.to || dateOf(event.start) <= state.to) &&
      event.recurrence_days >= (Number(state.rarity) || 0) &&
      (!sought || [...subjects(event), where(event), event.planned].join("\n").toLowerCase().includes(sought)),
  );
}
