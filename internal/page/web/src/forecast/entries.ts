// What each line of the schedule should bring.
import { wideCard } from "../card";
import { type Child, fill, h, select, table, withAsides } from "../dom";
import { dayName, hourOf, onClock, spanText, unix } from "../time";
import { count, plural, rangeText, signed } from "../words";
import type { Entry, Planned, Schedule, Step } from "./model";

/** So many rows show without scrolling. */
const screenful = 8;
const mostRows = 200;

export function largestFirst<T extends Planned>(entries: T[]): T[] {
  return entries.toSorted((a, b) => Math.abs(b.brings ?? 0) - Math.abs(a.brings ?? 0));
}

/** Lists those that are not over when the days begin, if there are any. */
export function entriesCard(schedule: Schedule, days: Step[], zone: string): Child {
  const ahead = (schedule.planned ?? []).filter(({ end }) => unix(end) > unix(days[0]?.start ?? ""));
  if (ahead.length === 0) return undefined;
  const [list, rest] = [h("div.entries"), h("p.small.rest")];
  const orders: [string, string][] = [
    ["time", "In order of time"],
    ["size", "Largest first"],
  ];
  const order = select("Order", orders, show);
  const find = h("input", {
    type: "search",
    placeholder: "Find a name or a day",
    "aria-label": "Find an entry",
    oninput: show,
  });
  function show(): void {
    const wanted = find.value.trim().toLowerCase();
    const matches = (entry: Entry) => `${entry.name} ${whenText(entry, zone)}`.toLowerCase().includes(wanted);
    const found = wanted ? ahead.filter(matches) : ahead;
    const rows = (order.value === "size" ? largestFirst(found) : found)
      .slice(0, mostRows)
      .map((entry) => row(entry, zone));
    fill(list, table(["Entry", "Brings", "Range", "Going by"], rows, ["Brings", "Range"], ["Going by"]));
    const leftOut = schedule.planned_left_out ?? 0;
    fill(
      rest,
      found.length === 0 && "No entry matches. ",
      found.length > mostRows && `These are the first ${mostRows} of ${count(found.length)}. `,
      leftOut > 0 && `The page has no room for ${count(leftOut)} more, smaller or past. The totals include them.`,
    );
  }
  show();
  return wideCard(
    "What is planned",
    "How many more each should bring here than with nothing on, from two hours before it to two after.",
    ahead.length > screenful && h("div.row.wraps", {}, find, order),
    list,
    rest,
  );
}

function whenText(entry: Entry, zone: string): string {
  const span = onClock(entry, zone);
  return entry.open_ended ? `${dayName(span.start)}, from ${hourOf(span.start)}` : spanText(span);
}

function row(entry: Entry, zone: string): Child[] {
  const { name, brings, precedents, borrowed } = entry;
  const size = brings ? [signed(brings), rangeText(entry)] : [precedents > 0 ? "None seen" : "Unknown", ""];
  const own = precedents > 0 && `${plural(precedents, "earlier one")} there`;
  const basis = borrowed ? (own ? `${own}, and other venues` : "Other venues") : own || "No earlier one";
  const title = h("span.stacked", {}, h("bdi", {}, name), h("span.small", {}, whenText(entry, zone)));
  return [withAsides(title, basis), ...size, basis];
}
