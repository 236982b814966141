import { card, sheet, wideCard } from "./card";
import { type Column, h, table, tableOf, withAsides } from "./dom";
import { noFilters } from "./events/filter";
import type { Day, Effect, Scene } from "./model";
import { choose } from "./state";
import { fullDate, onClock, spanText } from "./time";
import type { View } from "./view";
import { isWet, weatherCard, weatherText, wetness } from "./weather";
import { about, capital, changeFrom, count, figure } from "./words";

const mostDays = 15;
const mostWetDays = 5;

/** Why days were unusual, and what came of the planned happenings. */
export function daysView({ days, planned, region }: Scene): View {
  const ranked = days.filter((day) => day.unusual).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const holidays = days.filter((day) => day.holiday);
  const wettest = days.filter((day) => isWet(day.weather)).sort((a, b) => wetness(b.weather) - wetness(a.weather));
  return {
    element: sheet(
      "Days",
      "A day's score says how far its count, its hours, its places and its tags were from the usual.",
      wideCard(
        "The most unusual days",
        ranked.length > 0 ? "" : "No day stands out from the others.",
        ranked.length > 0 && daysTable(ranked.slice(0, mostDays)),
      ),
      weatherCard(region.weather),
      wettest.length > 0 && card("The wettest days", "", wetTable(wettest.slice(0, mostWetDays))),
      planned.length > 0 &&
        wideCard("What was planned", "Each is measured where and when it was due.", effectsTable(planned, region.zone)),
      holidays.length > 0 && wideCard("Public holidays", "", daysTable(holidays)),
    ),
  };
}

const dateColumn: Column<Day> = {
  title: "Date",
  cell: ({ date }) => {
    const onclick = () => choose({ ...noFilters, tab: "events", from: date, to: date, event: "" });
    return h("button.link", { onclick }, fullDate(date));
  },
};
const weatherColumn: Column<Day> = { title: "Weather", cell: (day) => capital(weatherText(day.weather)) };

function daysTable(days: Day[]): HTMLElement {
  return tableOf(days, [
    dateColumn,
    { title: "Why", cell: (day) => withAsides(capital(day.why ?? day.holiday ?? ""), weatherText(day.weather)) },
    { ...weatherColumn, wide: true },
    { title: "Score", numeric: true, cell: ({ score }) => figure(score) },
  ]);
}

function wetTable(days: Day[]): HTMLElement {
  const change = ({ observed = 0, expected }: Day) => (expected ? changeFrom(expected, observed) : "");
  return tableOf(days, [dateColumn, weatherColumn, { title: "Against the usual", numeric: true, cell: change }]);
}

function effectsTable(planned: Effect[], zone: string): HTMLElement {
  const rows = planned.map((entry) => {
    const { name, effect, observed, expected } = entry;
    const counts = effect === "not judged" ? ["", ""] : [count(observed), about(expected)];
    const size = effect === "more" || effect === "fewer" ? `, ${changeFrom(expected, observed)}` : "";
    return [name, spanText(onClock(entry, zone), true), capital(effect) + size, ...counts];
  });
  return table(["Name", "When", "Effect", "Seen", "Usual"], rows, ["Seen", "Usual"]);
}
