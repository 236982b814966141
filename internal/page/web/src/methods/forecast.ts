import { sheet, wideCard } from "../card";
import { draw, legend, shade } from "../charts/plot";
import { fill, h, lives, select, table } from "../dom";
import type { Scene } from "../model";
import { colour } from "../theme";
import { dateOf, dayName, hourOf, spanText, stepTimes, unix, wall } from "../time";
import { about, capital, count, distance, per, regionTitle } from "../words";
import type { Forecast, Step } from "./model";

export function forecastView(forecasts: Forecast[], signal: AbortSignal, { region }: Scene): HTMLElement {
  const page = sheet(
    "Forecast",
    "What to expect if the weeks ahead are like the last ones. It allows for public holidays, but knows of no weather or planned event.",
  );
  const [chart, days] = [h("section.card.wide"), h("section.card.wide")];
  const nextLife = lives(signal);
  const show = (index: string) => {
    const forecast = forecasts[Number(index)];
    if (!forecast) return;
    fill(chart, ...chartCard(forecast, region.zone, nextLife()).children);
    fill(days, ...daysCard(forecast).children);
  };
  const names = forecasts.map((forecast, i): [string, string] => [String(i), placeName(forecast)]);
  if (names.length > 1) page.querySelector("header")?.append(select("Place", names, show));
  page.firstElementChild?.append(chart, days);
  show("0");
  return page;
}

function placeName({ place, radius_m }: Forecast): string {
  return radius_m > 0 ? `${place}, within ${distance(radius_m)}` : `${regionTitle(place)}, as a whole`;
}

function chartCard(forecast: Forecast, zone: string, signal: AbortSignal): HTMLElement {
  const { steps, recent } = forecast;
  const past = stepTimes(recent);
  const starts = [...past, ...steps.map((step) => unix(step.start))];
  const ahead = (value: (step: Step) => number) => [...past.map(() => null), ...steps.map(value)];
  const host = h("div.chart.tall");
  draw(host, signal, {
    label: `${capital(forecast.unit)} in the last week, and the forecast`,
    zone,
    data: [
      starts,
      ahead((step) => step.high),
      ahead((step) => step.low),
      ahead((step) => step.expected),
      [...recent.observed, ...steps.map(() => null)],
    ],
    options: () => ({
      series: [{ width: 0 }, { width: 0 }, { stroke: colour("lull"), width: 2 }, { stroke: colour("text"), width: 1 }],
      bands: [{ series: [1, 2], fill: colour("lull", 0.22) }],
      hooks: { drawAxes: [(plot) => shade(plot, starts[0] ?? 0, starts[past.length] ?? 0, colour("muted", 0.08))] },
    }),
    tooltip: (i) => {
      const [time, step] = [wall(starts[i] ?? 0, zone), steps[i - past.length]];
      return [
        h("b", {}, `${dayName(time)}, ${hourOf(time)}`),
        step ? `${about(step.expected)} expected, ${range(step)}` : `${count(recent.observed[i] ?? 0)} counted`,
      ];
    },
  });
  return wideCard(
    placeName(forecast),
    `${capital(forecast.unit)} ${per(recent.step_minutes * 60)}.`,
    host,
    legend(["line", "text", "Counted"], ["line", "lull", "Expected"], ["area", "lull", "Range that holds 95%"]),
  );
}

const range = (step: Step) => `${count(step.low)} to ${count(step.high)}`;

function daysCard({ days, steps, unit }: Forecast): HTMLElement {
  const byDate = Map.groupBy(steps, (step) => dateOf(step.start));
  const hourly = steps.length > days.length;
  const rows = days.map((day) => {
    const [busiest] = (byDate.get(dateOf(day.start)) ?? []).toSorted((a, b) => b.expected - a.expected);
    const peak = hourly && busiest ? [hourOf(busiest.start), about(busiest.expected)] : [];
    return [[spanText(day), day.holiday].filter(Boolean).join(" · "), about(day.expected), range(day), ...peak];
  });
  const numbers = ["Expected", "Range", ...(hourly ? ["Busiest hour", "In it"] : [])];
  return wideCard(
    "Day by day",
    hourly && unit === "people" ? "Visits: a person counts once in each hour." : "",
    table(["When", ...numbers], rows, numbers),
  );
}
