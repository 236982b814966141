import { card, sheet, wideCard } from "../card";
import { type Chart, draw, legend } from "../charts/plot";
import { type Child, h, table } from "../dom";
import { colour, seriesColour } from "../theme";
import { durationText, spanText } from "../time";
import { capital, count, percent, plural } from "../words";
import type { DayScore, Evaluation, MethodScore, Sensitivity, Setting } from "./model";

interface Line {
  name: string;
  shares: (number | null)[];
}

export function evaluationView(evaluation: Evaluation, signal: AbortSignal): HTMLElement {
  const { methods = [], sweep = [], sensitivity, gap_share } = evaluation;
  const scores = methods.map((score) => ({ ...score, name: capital(score.method) }));
  const settings = sweep
    .map((setting) => ({ ...setting, name: settingName(setting) }))
    .sort((a, b) => b.days_in_top_20 - a.days_in_top_20 || b.days_in_top_10 - a.days_in_top_10);
  const gaps =
    gap_share === undefined ? "" : ` ${percent(gap_share)} of the time known to be missing is reported as gaps.`;
  return sheet(
    "How much is found",
    `The results against what is known to have happened.${gaps}`,
    methods.length > 0 && scoresCard(methods, evaluation.per_day),
    ...daysCard("Special days found", scores, signal),
    methods.length > 0 && outcomesCard(evaluation),
    ...daysCard("The best entropy settings", settings.slice(0, 5), signal),
    settings.length > 0 && sweepCard(settings),
    sensitivity && sensitivityCard(sensitivity, signal),
  );
}

const outOf = (found: number, all: number) => (all > 0 ? `${found} of ${all}` : "–");

function settingName({ slot_minutes, side, weeks, cumulative }: Setting): string {
  return `${slot_minutes} min, ${side}×${side}, ${cumulative ? "cumulative" : plural(weeks, "week")}`;
}

function scoresCard(methods: MethodScore[], perDay: number): HTMLElement {
  const titles = [
    "Places found",
    "Named by a tag",
    "Days in top 10%",
    "Days in top 20%",
    "Other events",
    "Median delay",
  ];
  const rows = methods.map((score) => [
    h("b", {}, capital(score.method)),
    outOf(score.places_found, score.places),
    outOf(score.tagged_named, score.tagged),
    outOf(score.days_in_top_10, score.special_days),
    outOf(score.days_in_top_20, score.special_days),
    count(score.other_events),
    score.median_delay_minutes === null ? "–" : durationText(score.median_delay_minutes * 60),
  ]);
  const caption = `A place is found if it is among the leading events, ${perDay} for each day of data.`;
  return wideCard("Scores", caption, table(["Method", ...titles], rows, titles));
}

function outcomesCard({ known = [], methods = [] }: Evaluation): HTMLElement {
  const names = methods.map(({ method }) => capital(method));
  const rows = known.map((event, i) => [
    h("span.stacked", {}, event.name, h("span.small", {}, spanText(event, true))),
    ...methods.map(({ outcomes }) => {
      const { found, event_rank, day_rank } = outcomes[i] ?? {};
      if (!event.centre && day_rank) return `day ${day_rank}`;
      return found ? h("b.found", {}, `✓ ${event_rank}`) : h("span.muted", {}, event_rank ? String(event_rank) : "–");
    }),
  ]);
  return card(
    "Known events",
    "The rank of the matching event, or of the day.",
    table(["Event", ...names], rows, names),
  );
}

function sweepCard(settings: (Setting & { name: string })[]): HTMLElement {
  const titles = ["Top 10%", "Top 20%"];
  const rows = settings.map((s) => [
    s.name,
    outOf(s.days_in_top_10, s.special_days),
    outOf(s.days_in_top_20, s.special_days),
  ]);
  return card(
    "All settings",
    "Special days among the highest ranked.",
    table(["Slot, grid, window", ...titles], rows, titles),
  );
}

function daysCard(title: string, scores: (DayScore & { name: string })[], signal: AbortSignal): Child[] {
  const x = Array.from({ length: 101 }, (_, i) => i);
  const lines = scores
    .filter((score) => score.special_days > 0)
    .map(({ name, curve, days, special_days }) => {
      const found = x.map((share) => curve?.[Math.floor((share * days) / 100)]);
      return { name, shares: found.map((n) => (n === undefined ? null : n / special_days)) };
    });
  if (lines.length === 0) return [];
  const chance = { name: "Chance", shares: x.map((share) => share / 100) };
  const caption = "The share of special days found, against the share of all days taken from the top.";
  return [
    card(
      title,
      caption,
      ...sharesChart(
        {
          label: title,
          xLabel: (n) => `${n}%`,
          xTitle: "Share of all days, taken from the top",
          yTitle: "Share of special days found",
        },
        lines,
        chance,
        signal,
      ),
    ),
  ];
}

function sensitivityCard({ minutes, trials, half, sizes, sites }: Sensitivity, signal: AbortSignal): HTMLElement {
  const title = "Planted crowds caught, by their number of people";
  const lines = sites.map((site) => ({ name: capital(site.name), shares: site.caught.map((n) => n / site.trials) }));
  const all = { name: "All sites", shares: sizes.map((size) => size.caught / trials) };
  const verdict = half > 0 ? `Half are caught from ${count(half)} people.` : "No size tried is caught half the time.";
  return wideCard(
    title,
    `${plural(trials, "crowd")} of each size, each lasting ${durationText(minutes * 60)}. ${verdict}`,
    ...sharesChart(
      {
        label: title,
        xLabel: (i) => (sizes[i] ? count(sizes[i].people) : ""),
        xTitle: "People in the crowd",
        yTitle: "Share of crowds caught",
      },
      sites.length > 1 ? lines : [],
      all,
      signal,
    ),
  );
}

/** Lines that run from 0 to 100%, beside a dashed one to compare them with. */
function sharesChart(
  words: Required<Pick<Chart, "label" | "xLabel" | "xTitle" | "yTitle">>,
  lines: Line[],
  reference: Line,
  signal: AbortSignal,
) {
  const host = h("div.chart.tall");
  const all = [...lines, reference];
  draw(host, signal, {
    ...words,
    yLabel: percent,
    headroom: 1.02,
    data: [reference.shares.map((_, i) => i), ...all.map((line) => line.shares)],
    options: () => ({
      series: [
        ...lines.map((_, i) => ({ stroke: colour(seriesColour(i)), width: 2 })),
        { stroke: colour("muted"), width: 1.25, dash: [4, 3] },
      ],
    }),
    tooltip: (i) => [
      h("b", {}, words.xLabel(i)),
      ...all.map(({ name, shares }) => shares[i] != null && h("span", {}, `${name}: ${percent(shares[i])}`)),
    ],
  });
  const entries = lines.map(({ name }, i): ["line", string, string] => ["line", seriesColour(i), name]);
  return [host, legend(...entries, ["dash", "muted", reference.name])];
}
