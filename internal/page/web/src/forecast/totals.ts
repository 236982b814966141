// Each day's total, with its range.
import { wideCard } from "../card";
import { type Child, type Column, h, tableOf, withAsides } from "../dom";
import { dateOf, dayName, hourOf } from "../time";
import { weatherLabels, weatherText } from "../weather";
import { about, capital, rangeText, signed } from "../words";
import type { Step } from "./model";

/** An hour or so of the days, with its local time. */
type Part = Pick<Step, "start" | "expected">;

/** The parts are empty if the counts are daily. */
export function totalsCard(days: Step[], parts: Part[], unit: string): HTMLElement {
  const byDate = Map.groupBy(parts, (part) => dateOf(part.start));
  const most = Math.max(1, ...days.map((day) => day.high));
  const hasWeather = days.some((day) => day.weather);
  const busiest = (day: Step) => {
    const [peak] = (byDate.get(dateOf(day.start)) ?? []).toSorted((a, b) => b.expected - a.expected);
    return peak?.expected ? `${about(peak.expected)} at ${hourOf(peak.start)}` : "";
  };
  const columns: Column<Step>[] = [
    { title: "Day", cell: (day) => dayCell(day, busiest(day)) },
    { title: "Expected", numeric: true, cell: (day) => h("b", {}, about(day.expected)) },
    { title: "Range", numeric: true, cell: rangeText },
    { title: "", wide: true, cell: (day) => rangeBar(day, most) },
    { title: "Planned", numeric: true, cell: ({ planned = 0 }) => Math.abs(planned) >= 0.05 && signed(planned) },
    { title: "Busiest hour", numeric: true, wide: true, cell: busiest },
    { title: "Weather", wide: true, cell: (day) => hasWeather && capital(weatherText(day.weather) || "not known") },
  ];
  const caption = [
    parts.length > 0 && unit === "people" ? "Visits: a person counts once in each hour." : `${capital(unit)} in all.`,
    "The range holds 95%.",
    days.some((day) => day.planned) && "Planned is the part that the schedule brings.",
  ];
  const element = wideCard("Day by day", caption.filter(Boolean).join(" "), tableOf(days, columns));
  element.classList.add("totals");
  return element;
}

function dayCell({ start, end, holiday, weather }: Step, peak: string): Child {
  const [from, to] = [hourOf(start), hourOf(end)];
  const remarks = [from !== "00:00" && `from ${from}`, to !== "00:00" && `until ${to}`, holiday].filter(Boolean);
  const name = h("span.stacked", {}, dayName(start), remarks.length > 0 && h("span.small", {}, remarks.join(", ")));
  return withAsides(name, weather && weatherLabels(weather)[1], peak && `peak ${peak}`);
}

function rangeBar({ low, expected, high }: Step, most: number): Child {
  const share = (value: number) => `${Math.min((100 * value) / most, 100).toFixed(1)}%`;
  const style = `--low: ${share(low)}; --expected: ${share(expected)}; --high: ${share(high)}`;
  return h("span.range-bar", { style, "aria-hidden": true });
}
