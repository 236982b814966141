import { card } from "../card";
import { h, table } from "../dom";
import { durationText } from "../time";
import { about, percent, plural } from "../words";
import type { Check } from "./model";

/** How the forecasts of the last weeks would have done. */
export function checkCard({ weeks, forecast, seasonal, outside, daily }: Check, stepMinutes: number): HTMLElement {
  const step = stepMinutes === 60 ? "An hour" : durationText(60 * stepMinutes);
  const spans = stepMinutes < 1440 ? ["A day", step] : ["A day"];
  const row = (name: string, errors: Check["forecast"]) => [
    name,
    ...[errors.day, errors.step].slice(0, spans.length).map(about),
  ];
  const rows = [row("This forecast", forecast), row("The mean of the weeks before", seasonal)];
  const counts = `A day had ${about(daily)} on average, and ${percent(outside)} of the counts were outside their range.`;
  return card(
    "How far off it has been",
    `Over the last ${plural(weeks, "week")}, each forecast from those before it.`,
    table(["Mean error", ...spans], rows, spans),
    h("p", {}, h("b", {}, verdict(forecast.day, seasonal.day)), " ", counts),
  );
}

function verdict(error: number, seasonal: number): string {
  if (Math.abs(error - seasonal) <= 0.02 * seasonal) return "For a day, it did as well as the mean.";
  if (error > seasonal) return "For a day, the mean did better.";
  return `For a day, its error was ${percent(1 - error / seasonal)} less than the mean's.`;
}
