// The last week as it was counted, and then the forecast.
import type uPlot from "uplot";
import { wideCard } from "../card";
import { draw, legend, shade } from "../charts/plot";
import { h } from "../dom";
import { colour } from "../theme";
import { dateOf, datesText, dayName, hourOf, lastDate, midnight, secondsPerDay, stepTimes, unix, wall } from "../time";
import { about, amount, capital, per, rangeText, signed } from "../words";
import { annotations } from "./annotations";
import type { Forecast, Step } from "./model";

/** Beyond so many days, hours are too narrow to read. */
const mostDaysOfHours = 24;

interface Course {
  past: { start: number; observed: number }[];
  steps: Step[];
  stepSeconds: number;
  unit: string;
}

function courseOf({ recent, steps, days, unit }: Forecast, zone: string): Course {
  const past = stepTimes(recent).map((start, i) => ({ start, observed: recent.observed[i] ?? 0 }));
  const stepSeconds = 60 * recent.step_minutes;
  if (days.length <= mostDaysOfHours || stepSeconds >= secondsPerDay) return { past, steps, stepSeconds, unit };
  // Part of a day would look like a dip.
  const isWhole = (hours: number) => hours >= 23;
  const pastDays = [...Map.groupBy(past, ({ start }) => dateOf(wall(start, zone)))]
    .filter(([, parts]) => isWhole((parts.length * stepSeconds) / 3600))
    .map(([date, parts]) => ({ start: midnight(date, zone), observed: parts.reduce((n, p) => n + p.observed, 0) }));
  return {
    past: pastDays,
    steps: days.filter(({ start, end }) => isWhole((unix(end) - unix(start)) / 3600)),
    stepSeconds: secondsPerDay,
    unit: unit === "people" ? "visits" : unit,
  };
}

export function chartCard(forecast: Forecast, name: string, zone: string, signal: AbortSignal): HTMLElement {
  const { past, steps, stepSeconds, unit } = courseOf(forecast, zone);
  const { days, planned: entries = [] } = forecast;
  const starts = [...past.map(({ start }) => start), ...steps.map((step) => unix(step.start))];
  const xRange: [number, number] = [starts[0] ?? 0, (starts.at(-1) ?? 0) + stepSeconds];
  const ahead = (value: (step: Step) => number | null) => [...past.map(() => null), ...steps.map(value)];
  const hasPlanned = steps.some(({ planned = 0, expected }) => Math.abs(planned) > 0.02 * expected);
  const marks = annotations({ entries, days, xOf: unix, xRange });
  const dates = datesText(days[0]?.start ?? "", lastDate(days.at(-1) as Step));
  const yTitle = `${capital(unit)} ${per(stepSeconds)}`;
  const shadePast = (plot: uPlot) => shade(plot, xRange[0], starts[past.length] ?? 0, colour("muted", 0.08));
  const host = h("div.chart.tall");
  draw(host, signal, {
    label: `${name}: the last week, and the forecast`,
    caption: () => ({ title: `${name}: forecast`, dates, filter: "after the last week as counted" }),
    zone,
    yTitle,
    xRange,
    headroom: marks.headroom,
    data: [
      starts.map((start) => start + stepSeconds / 2),
      ahead((step) => step.high),
      ahead((step) => step.low),
      ahead((step) => (hasPlanned ? step.expected - (step.planned ?? 0) : null)),
      ahead((step) => step.expected),
      [...past.map(({ observed }) => observed), ...steps.map(() => null)],
    ],
    options: () => ({
      series: [
        { width: 0 },
        { width: 0 },
        { stroke: colour("muted"), width: 1, dash: [4, 3] },
        // One step alone makes no line.
        { stroke: colour("lull"), width: 2, points: { show: steps.length === 1, fill: colour("lull") } },
        { stroke: colour("text"), width: 1 },
      ],
      bands: [{ series: [1, 2], fill: colour("lull", 0.22) }],
      hooks: { drawAxes: [shadePast, marks.paint] },
    }),
    tooltip: (i) => {
      const [start = 0, step] = [starts[i], steps[i - past.length]];
      // A day may have 23 or 25 hours, and its middle is safely within it.
      const [middle, time] = [wall(start + stepSeconds / 2, zone), wall(start, zone)];
      return [
        h("b", {}, stepSeconds < secondsPerDay ? `${dayName(time)}, ${hourOf(time)}` : dayName(middle)),
        h("span", {}, step ? stepText(step) : `${amount(past[i]?.observed ?? 0, unit)} counted`),
        ...marks.tooltip(start, step ? unix(step.end) : start + stepSeconds),
      ];
    },
  });
  return wideCard(
    name,
    forecast.too_few ? "No crowd posts here, so it is forecast as empty." : `${dates}, after the last week as counted.`,
    host,
    legend(
      ["line", "text", "Counted"],
      ["line", "lull", "Expected"],
      ["area", "lull", "Range that holds 95%"],
      hasPlanned && ["dash", "muted", "With nothing planned"],
      ...marks.keys,
    ),
  );
}

function stepText(step: Step): string {
  const planned = Math.abs(step.planned ?? 0) >= 0.05 ? `; ${signed(step.planned ?? 0)} planned` : "";
  return `${about(step.expected)} expected, ${rangeText(step)}${planned}`;
}
