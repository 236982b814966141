import type uPlot from "uplot";
import type { Key } from "../charts/legend";
import { mark } from "../charts/marks";
import { draw, legend, shade } from "../charts/plot";
import { fill, h, lives } from "../dom";
import { type Happening, kinds, type Scene, unitOf } from "../model";
import { choose, state, watch } from "../state";
import { colour } from "../theme";
import * as time from "../time";
import type { Curve, Span } from "../values";
import { amount, capital, change, count, per, title } from "../words";
import { kindKeys } from "./caption";
import { filterText } from "./filter";

/** Beyond so many days, hours are too narrow to read, and the chart shows whole days. */
const mostDaysByHour = 24;
const liveDays = 7;
const chosenOpacity = 0.2;

interface Steps {
  starts: number[];
  seconds: number;
  /** Null where the data is missing, which is not the same as zero. */
  observed: (number | null)[];
  expected: (number | null)[];
}

/** The region's count against the usual, with a mark for each event. Dragging across it picks dates. */
export function timeline(signal: AbortSignal) {
  const head = h("header");
  const host = h("div.chart");
  const element = h("section.timeline", {}, head, host);
  const nextLife = lives(signal);

  const show = (scene: Scene, events: Happening[]) => {
    const life = nextLife();
    const { timeline: curve, zone } = scene.region;
    element.hidden = !curve?.observed?.some(Boolean);
    if (!curve || element.hidden) return;
    const xRange = shownRange(curve, scene);
    const byDay = xRange[1] - xRange[0] > mostDaysByHour * time.secondsPerDay && curve.step_minutes < 24 * 60;
    const steps = byDay ? days(measured(curve, scene), zone) : measured(curve, scene);
    const unit = byDay && curve.unit === "people" ? "visits" : unitOf(scene.region);
    const heading = `${capital(unit)} ${per(steps.seconds)}`;
    const dateAt = (seconds: number) => time.wall(seconds, zone);
    const caption = () => ({
      dates: time.datesText(dateAt(xRange[0]), dateAt(xRange[1] - 1)),
      filter: filterText() && `marked events: ${filterText()}`,
      keys: figureKeys(scene, events, xRange),
    });
    fill(
      head,
      h("h2", {}, heading),
      legend(
        ["line", "text", "Observed"],
        ["dash", "muted", "Usual"],
        scene.gaps.length > 0 && ["hatch", "muted", "No data"],
      ),
    );
    const chart = draw(host, life, {
      label: `${heading}, observed against usual`,
      caption,
      yTitle: heading,
      zone,
      xRange,
      headroom: 1.2,
      data: [steps.starts.map((start) => start + steps.seconds / 2), steps.expected, steps.observed],
      options: () => options(scene, events),
      tooltip: (i, plot) => tooltip({ ...steps, unit, zone }, i, markAt(plot, events)),
      click: (_, plot) => choose({ event: markAt(plot, events)?.id ?? "" }),
    });
    watch(["event"], life, chart.redraw);
  };
  return { element, show };
}

function shownRange(curve: Curve, { region: { zone }, report }: Scene): [number, number] {
  const first = time.unix(curve.start);
  const last = first + curve.observed.length * curve.step_minutes * 60;
  if (report.live && !state.from && !state.to) return [Math.max(first, last - liveDays * time.secondsPerDay), last];
  const from = time.isDate(state.from) ? Math.max(time.midnight(state.from, zone), first) : first;
  const to = time.isDate(state.to) ? Math.min(time.midnight(time.addDays(state.to, 1), zone), last) : last;
  return from < to ? [from, to] : [first, last];
}

/** The curve's steps, less those in a gap or beyond the ends of the data. */
function measured(curve: Curve, { region, gaps }: Scene): Steps {
  const [starts, seconds] = [time.stepTimes(curve), curve.step_minutes * 60];
  const [first, last] = [time.unix(region.first ?? ""), time.unix(region.last ?? "")];
  const missing = starts.map((start) => start + seconds <= first || start > last);
  for (const gap of gaps.filter(({ source }) => !source)) {
    const step = (at: string) => Math.max(Math.round((time.unix(at) - time.unix(curve.start)) / seconds), 0);
    missing.fill(true, step(gap.start), step(gap.end));
  }
  const known = (values: number[]) => values.map((value, i) => (missing[i] ? null : value));
  // A stream has no usual level at first.
  const learnt = curve.expected.findIndex((expected) => expected > 0);
  const expected = known(curve.expected).fill(null, 0, learnt < 0 ? undefined : learnt);
  return { starts, seconds, observed: known(curve.observed), expected };
}

function days({ starts, observed, expected }: Steps, zone: string): Steps {
  const sums: Steps = { starts: [], seconds: time.secondsPerDay, observed: [], expected: [] };
  let date = time.dateOf(time.wall(starts[0] ?? 0, zone));
  for (let from = 0, to = 0, start = time.midnight(date, zone); from < starts.length; from = to) {
    date = time.addDays(date, 1);
    const end = time.midnight(date, zone);
    while ((starts[to] ?? end) < end) to++;
    const sum = (values: Steps["observed"]) =>
      values.slice(from, to).reduce((a, b) => (b === null ? a : (a ?? 0) + b), null);
    sums.starts.push(start);
    sums.observed.push(sum(observed));
    sums.expected.push(sum(expected));
    start = end;
  }
  return sums;
}

function options(scene: Scene, events: Happening[]) {
  const { zone } = scene.region;
  const behind = (plot: uPlot) => {
    for (const gap of scene.gaps) shade(plot, time.unix(gap.start), time.unix(gap.end), "hatch");
    const chosen = events.find((event) => event.id === state.event);
    if (chosen) shade(plot, time.unix(chosen.start), time.unix(chosen.end), colour(chosen.kind, chosenOpacity));
  };
  const pickDates = (plot: uPlot) => {
    const { left, width } = plot.select;
    const dateAt = (x: number) => time.dateOf(time.wall(plot.posToVal(x, "x"), zone));
    // The change redraws the chart, which must first finish with this event.
    if (width > 4) setTimeout(choose, 0, { from: dateAt(left), to: dateAt(left + width - 1) });
  };
  return {
    series: [
      { stroke: colour("muted"), width: 1, dash: [4, 3] },
      { stroke: colour("text"), width: 1.25 },
    ],
    bands: [
      { series: [2, 1], fill: colour("surge", 0.55) },
      { series: [1, 2], fill: colour("lull", 0.5) },
    ],
    cursor: { y: false, points: { show: false }, drag: { x: true, y: false, setScale: false, dist: 5 } },
    hooks: { drawAxes: [behind], draw: [(plot) => drawMarks(plot, events)], setSelect: [pickDates] },
  } satisfies Partial<uPlot.Options>;
}

const middle = (event: Happening) => (time.unix(event.start) + time.unix(event.end)) / 2;

/** The strongest events have the largest marks, and lie on top. */
function drawMarks(plot: uPlot, events: Happening[]): void {
  const fills = new Map(kinds.map((kind) => [kind, [colour(kind), colour(kind, 0.45)]]));
  const rim = colour("panel");
  const fillOf = (event: Happening, rank: number) => fills.get(event.kind)?.[Number(rank >= 30)] ?? rim;
  for (const [rank, event] of [...events.entries()].reverse()) {
    mark(plot, { x: middle(event), radius: 2 + 18 / (rank + 5), fill: fillOf(event, rank), rim });
  }
  const chosen = events.find((event) => event.id === state.event);
  if (chosen) mark(plot, { x: middle(chosen), radius: 7, fill: fillOf(chosen, 0), rim: colour("text") });
}

function figureKeys(scene: Scene, events: Happening[], [from, to]: [number, number]): Key[] {
  const onView = (span: Span) => time.unix(span.end) > from && time.unix(span.start) < to;
  const chosen = events.find((event) => event.id === state.event && onView(event));
  const keys: (Key | false | undefined)[] = [
    ["line", "text", "Observed"],
    ["dash", "muted", "Usual"],
    ["area", "surge", "Above usual", 0.55],
    ["area", "lull", "Below usual", 0.5],
    scene.gaps.some(onView) && ["hatch", "muted", "No data"],
    ...kindKeys(events.filter(onView)),
    chosen && ["area", chosen.kind, `${title(chosen)}, ${time.spanText(chosen)}`, chosenOpacity],
  ];
  return keys.filter((key): key is Key => Boolean(key));
}

/** The event that the pointer is at: the strongest under it, or else the strongest close by. */
function markAt(plot: uPlot, events: Happening[]): Happening | undefined {
  const { left = 0 } = plot.cursor;
  const away = (event: Happening) => Math.abs(plot.valToPos(middle(event), "x") - left);
  return events.find((event) => away(event) < 4) ?? events.find((event) => away(event) < 12);
}

function counts(unit: string, observed: number | null = null, expected: number | null = null): string {
  if (observed === null) return "No data";
  return amount(observed, unit) + (expected === null ? "" : `, usually ${count(expected)}`);
}

function tooltip(steps: Steps & { unit: string; zone: string }, i: number, event: Happening | undefined) {
  const start = time.wall(steps.starts[i] ?? 0, steps.zone);
  return [
    h(
      "b",
      {},
      steps.seconds < time.secondsPerDay ? `${time.dayName(start)}, ${time.hourOf(start)}` : time.fullDate(start),
    ),
    counts(steps.unit, steps.observed[i], steps.expected[i]),
    event && h(`span.mention.${event.kind}`, {}, `${title(event)} ${change(event)}`),
  ];
}
