// Days ranked by a method's score, and the choice of one of them.
import type uPlot from "uplot";
import { card } from "../card";
import type { Key } from "../charts/legend";
import { bars, draw, legend, shade } from "../charts/plot";
import { h, select } from "../dom";
import { choose, state, watch } from "../state";
import { colour } from "../theme";
import { dayMonth, dayName, fullDate } from "../time";
import { figure, plural } from "../words";
import type { RankedDay, Ranking } from "./model";

const mostChips = 12;

/** Each method has a chosen day of its own. */
type DayKey = "entropy" | "clusters";

const chooseDay = (key: DayKey, date: string) => choose({ [key]: date, ...(key === "clusters" && { slot: "" }) });

const scoreTitles = { entropy: "Change in entropy (bits)", clusters: "Degree of Anomaly (DoA)" };

function ranked(days: RankedDay[]): RankedDay[] {
  return days.filter((day) => day.rank).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
}

function signed(day: RankedDay | undefined): string {
  const sign = day?.change ? (day.change < 0 ? "−" : "+") : "";
  return sign + figure(day?.score);
}

/** A menu of the dates that have details, the highest ranked first. It calls show with the chosen one. */
export function dayMenu(
  key: DayKey,
  days: RankedDay[],
  details: object,
  signal: AbortSignal,
  show: (date: string) => void,
) {
  const offered = [...ranked(days), ...days.filter((day) => !day.rank)].filter((day) => day.date in details);
  const text = ({ date, rank }: RankedDay) => `${fullDate(date)}${rank ? ` (rank ${rank})` : ""}`;
  const menu = select(
    "Day",
    offered.map((day) => [day.date, text(day)]),
    (day) => chooseDay(key, day),
  );
  const absent = h("span.muted");
  watch([key], signal, () => {
    const chosen = offered.find((day) => day.date === state[key]);
    const known = days.some((day) => day.date === state[key]);
    absent.textContent = known && !chosen ? `The page holds no detail of ${dayMonth(state[key])}.` : "";
    menu.value = (chosen ?? offered[0])?.date ?? "";
    show(menu.value);
  });
  return h("div.row", { hidden: offered.length === 0 }, menu, absent);
}

export function rankingCard(
  key: DayKey,
  { days, threshold }: Ranking,
  score: string,
  signal: AbortSignal,
): HTMLElement {
  const order = ranked(days);
  if (order.length === 0) return card("Ranked days", "No day has a score: the method needs more weeks of posts.");
  const host = h("div.chart.tall");
  const scores = (anomalous: boolean) => order.map((day) => (day.anomalous === anomalous ? day.score : null));
  const top = order[0]?.score ?? 0;
  const chosen = () => state[key] || order[0]?.date;
  const marks = (plot: uPlot) => {
    const rank = order.find((day) => day.date === chosen())?.rank;
    if (rank) shade(plot, rank - 0.5, rank + 0.5, colour("text", 0.15));
    if (threshold) shade(plot, threshold.days + 0.5, threshold.days + 0.5, colour("text", 0.7));
  };
  const keys: Key[] = threshold
    ? [
        ["area", "surge", "Anomalous", 1],
        ["area", "muted", "Other days", 0.5],
        ["dash", "text", threshold.trend === "power" ? "Power-law trend" : "Exponential trend"],
        ["post", "text", "Threshold"],
      ]
    : [["area", "muted", "A day", 0.5]];
  const chart = draw(host, signal, {
    label: `Days ranked by ${score}`,
    xTitle: "Rank of the day",
    yTitle: scoreTitles[key],
    caption: () => ({ keys: [...keys, ["area", "text", fullDate(chosen() ?? ""), 0.15]] }),
    xRange: [0.3, order.length + 0.7],
    data: [
      order.map((_, i) => i + 1),
      scores(true),
      scores(false),
      order.map(({ trend }) => (trend === undefined || trend > 1.05 * top ? null : trend)),
    ],
    options: () => ({
      series: [bars("surge"), bars("muted", 0.5), { stroke: colour("text"), width: 1.25, dash: [4, 3] }],
      hooks: { drawAxes: [marks] },
    }),
    tooltip: (i) => [h("b", {}, fullDate(order[i]?.date ?? "")), `Rank ${i + 1}, ${score} ${signed(order[i])}`],
    click: (i) => chooseDay(key, order[i]?.date ?? ""),
  });
  const anomalous = order.filter((day) => day.anomalous);
  const chips = anomalous.slice(0, mostChips).map(({ date, echo_of }) => {
    const attributes = { value: date, onclick: () => chooseDay(key, date) };
    return h(
      "button.chip.surge",
      attributes,
      dayName(date),
      echo_of && h("span.muted", {}, ` echo of ${dayMonth(echo_of)}`),
    );
  });
  watch([key], signal, () => {
    chart.redraw();
    for (const chip of chips) chip.ariaPressed = String(chip.value === chosen());
  });
  const caption = threshold
    ? `By ${score}. ${plural(anomalous.length, "day")} of ${order.length} rank before the trend's slope is −1.`
    : `By ${score}. The scores are too few or too even to set a threshold.`;
  return card("Ranked days", caption, host, legend(...keys), h("div.chips", {}, ...chips));
}
