// The schedule and the weather as a chart shows them: in its plot, its legend and its tooltip.
import type uPlot from "uplot";
import type { Key } from "../charts/legend";
import { labelRow, mark, shade } from "../charts/marks";
import { type Child, h } from "../dom";
import { colour } from "../theme";
import type { Span } from "../values";
import { isWet, weatherLabels, weatherText, wetness } from "../weather";
import { count } from "../words";
import { largestFirst } from "./entries";
import type { Planned, Step } from "./model";

type Range = [from: number, to: number];

export interface Annotations {
  paint: (plot: uPlot) => void;
  keys: (Key | false)[];
  /** What is on between two values of x, and in what weather. */
  tooltip: (from: number, to: number) => Child[];
  /** Leaves room for the weather above the lines. */
  headroom: number | undefined;
}

export interface Annotated {
  entries: Planned[];
  days: Pick<Step, "start" | "end" | "weather">[];
  /** Turns a time into a value of x. */
  xOf: (time: string) => number;
  xRange: Range;
}

const entryOpacity = 0.16;
const namesInTooltip = 3;

export function annotations({ entries, days, xOf, xRange: [left, right] }: Annotated): Annotations {
  const placed = <T extends Span>(spans: T[]) =>
    spans
      .map((span) => ({ ...span, from: Math.max(xOf(span.start), left), to: Math.min(xOf(span.end), right) }))
      .filter(({ from, to }) => from < to);
  const [planned, known] = [placed(largestFirst(entries)), placed(days.filter((day) => day.weather))];
  const { ranges, shaded } = shadesOf(planned, right - left);
  const labelled = known.map(({ from, to, weather = {} }) => ({ from, to, texts: weatherLabels(weather) }));
  const which = shaded < planned.length ? `: the largest ${count(shaded)} of ${count(planned.length)}` : "";
  return {
    paint(plot) {
      for (const [from, to] of ranges) shade(plot, from, to, colour("surge", entryOpacity));
      labelRow(plot, labelled);
      for (const { from, to, weather = {} } of known) {
        const radius = Math.min(2 + 0.7 * Math.sqrt(wetness(weather)), 6);
        if (isWet(weather)) mark(plot, { x: (from + to) / 2, radius, fill: colour("series-5"), rim: colour("panel") });
      }
    },
    keys: [
      shaded > 0 && ["area", "surge", `Planned${which}`, 2 * entryOpacity],
      known.some((day) => isWet(day.weather)) && ["dot", "series-5", "A wet day"],
    ],
    tooltip(start, end) {
      const meets = ({ from, to }: { from: number; to: number }) => from < end && to > start;
      const on = planned.filter(meets);
      const weather = weatherText(known.find(meets)?.weather);
      return [
        ...on.slice(0, namesInTooltip).map(({ name }) => h("bdi.mention.surge", {}, name || "Planned")),
        on.length > namesInTooltip && h("span.muted", {}, `and ${count(on.length - namesInTooltip)} more`),
        weather && h("span.muted", {}, `That day: ${weather}`),
      ];
    },
    headroom: known.length > 0 ? 1.2 : undefined,
  };
}

/** A city's whole schedule would shade everything and so say nothing. Of many, the first are shaded, up to half the width. */
function shadesOf(entries: { from: number; to: number }[], width: number): { ranges: Range[]; shaded: number } {
  const few = 3;
  let [ranges, shaded]: [Range[], number] = [[], 0];
  for (const { from, to } of entries) {
    const next = union(ranges, [from, to]);
    if (shaded >= few && next.reduce((sum, [start, end]) => sum + end - start, 0) > width / 2) break;
    [ranges, shaded] = [next, shaded + 1];
  }
  return { ranges, shaded };
}

function union(ranges: Range[], added: Range): Range[] {
  const touches = ([from, to]: Range) => from <= added[1] && to >= added[0];
  const ends = [added, ...ranges.filter(touches)].flat();
  return [...ranges.filter((range) => !touches(range)), [Math.min(...ends), Math.max(...ends)]];
}
