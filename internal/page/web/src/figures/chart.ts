// A chart as shapes. The page's own is pixels, which blur on a slide.
import type uPlot from "uplot";
import type { Label, Mark, Shade } from "../charts/marks";
import { svg } from "../dom";
import { colour } from "../theme";
import { type Box, hatch, paint, text, widthOf } from "./ink";

export type Series = uPlot.Series & { shape?: "bars" | "dots" };

export interface Axis {
  title: string | undefined;
  min: number;
  max: number;
  ticks: { value: number; label: string }[];
}

export interface Drawing {
  data: uPlot.AlignedData;
  x: Axis;
  y: Axis;
  /** They leave out that of x. */
  series: Series[];
  bands: uPlot.Band[];
  shades: Shade[];
  marks: Mark[];
  labels: Label[];
}

type Spot = [x: number, y: number];
type Scale = (value: number) => number;

const lettering = { size: 13.5 };
const path = (spots: Spot[]) => `M${spots.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

export function chartShapes(drawing: Drawing, room: Box): SVGElement[] {
  const left = 32 + Math.max(...drawing.y.ticks.map(({ label }) => widthOf(label, lettering)), 0);
  const box = { x: room.x + left, y: room.y + 8, width: room.width - left - 16, height: room.height - 54 };
  const share = ({ min, max }: Axis, value: number) => (value - min) / (max - min || 1);
  const x: Scale = (value) => box.x + box.width * share(drawing.x, value);
  const y: Scale = (value) => box.y + box.height * (1 - share(drawing.y, value));
  const shades = drawing.shades.map(({ from, to, paint: ink }) => {
    const [start, end] = [Math.max(x(from), box.x), Math.min(x(to), box.x + box.width)];
    const width = Math.max(end - start, 2);
    const area = { ...box, x: (start + end - width) / 2, width };
    return ink === "hatch" ? hatch(area) : svg("rect", { ...area, ...paint("fill", ink) });
  });
  const bands = drawing.bands.map(({ series: [upper, lower], fill }) =>
    svg("path", { d: bandPath(drawing, upper, lower, x, y), ...paint("fill", String(fill)) }),
  );
  const series = drawing.series.flatMap((one, i) => seriesShapes(one, drawing, i + 1, x, y));
  const marks = drawing.marks.map((mark) =>
    svg("circle", {
      cx: x(mark.x).toFixed(1),
      cy: box.y + 2,
      r: (1.2 * mark.radius).toFixed(1),
      ...paint("fill", mark.fill),
      ...paint("stroke", mark.rim),
    }),
  );
  return [
    ...axes(drawing, room, box, x, y),
    svg("clipPath", { id: "plot" }, svg("rect", { ...box, y: box.y - 6, height: box.height + 7 })),
    svg("g", { "clip-path": "url(#plot)" }, ...shades, ...bands, ...series),
    ...marks,
    ...drawing.labels.map((label) => text(label.text, x(label.x), box.y + 18, { size: 11, anchor: "middle" })),
  ];
}

function axes(drawing: Drawing, room: Box, box: Box, x: Scale, y: Scale): SVGElement[] {
  const bottom = box.y + box.height;
  const rule = (d: string, shade: string) => svg("path", { d, ...paint("stroke", colour(shade)) });
  const heading = { size: 14, shade: "text", anchor: "middle" } as const;
  const upright = { transform: `translate(${room.x + 7} ${box.y + box.height / 2}) rotate(-90)` };
  return [
    ...drawing.y.ticks.flatMap(({ value, label }) => [
      rule(`M${box.x} ${y(value)}h${box.width}`, "line"),
      text(label, box.x - 8, y(value), { ...lettering, anchor: "end" }),
    ]),
    rule(`M${box.x} ${bottom}h${box.width}`, "muted"),
    ...drawing.x.ticks.flatMap(({ value, label }) => [
      rule(`M${x(value)} ${bottom}v5`, "muted"),
      text(label, x(value), bottom + 16, { ...lettering, anchor: "middle" }),
    ]),
    text(drawing.x.title ?? "", box.x + box.width / 2, bottom + 38, heading),
    svg("g", upright, text(drawing.y.title ?? "", 0, 0, heading)),
  ];
}

/** The indexes that are on view, or next to it, in runs over which all the columns have values. */
function runsOf({ data, x }: Drawing, columns: number[]): number[][] {
  const runs: number[][] = [[]];
  for (let i = 0; i < data[0].length; i++) {
    const onView = (data[0][i + 1] ?? Infinity) > x.min && (data[0][i - 1] ?? -Infinity) < x.max;
    if (onView && columns.every((column) => data[column]?.[i] != null)) runs.at(-1)?.push(i);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

function seriesShapes(series: Series, drawing: Drawing, column: number, x: Scale, y: Scale): SVGElement[] {
  const { data } = drawing;
  const runs = runsOf(drawing, [column]).map((run) =>
    run.map((i): Spot => [x(data[0][i] ?? 0), y(data[column]?.[i] ?? 0)]),
  );
  const floor = y(drawing.y.min);
  const filled = (d: string) => svg("path", { d, ...paint("fill", String(series.fill)) });
  if (series.shape === "dots") {
    return runs
      .flat()
      .map(([cx, cy]) => svg("circle", { cx, cy, r: 5, ...paint("fill", String(series.points?.fill)) }));
  }
  if (series.shape === "bars") {
    const half = Math.min(0.4 * (x(data[0][1] ?? Infinity) - x(data[0][0] ?? 0)), 20);
    const bar = ([at, top]: Spot) =>
      path([
        [at - half, floor],
        [at - half, top],
        [at + half, top],
        [at + half, floor],
      ]);
    return [filled(runs.flat().map(bar).join(""))];
  }
  const under = (run: Spot[]) => path([[run[0]?.[0] ?? 0, floor], ...run, [run.at(-1)?.[0] ?? 0, floor]]);
  const look = {
    fill: "none",
    "stroke-width": 1.3 * (series.width ?? 1),
    "stroke-linejoin": "round",
    "stroke-dasharray": series.dash && "5 3.5",
  };
  return [
    ...(series.fill ? [filled(runs.map(under).join(""))] : []),
    ...(series.stroke
      ? [svg("path", { d: runs.map(path).join(""), ...look, ...paint("stroke", String(series.stroke)) })]
      : []),
  ];
}

/** The area between two columns, where the upper one is in fact the higher. */
function bandPath(drawing: Drawing, upper: number, lower: number, x: Scale, y: Scale): string {
  const at = (column: number, i: number) => drawing.data[column]?.[i] ?? 0;
  const lead = (i: number) => at(upper, i) - at(lower, i);
  const outline = (run: number[]) => {
    const steps = run.flatMap((i, n) => {
      const own = { x: at(0, i), low: at(lower, i), high: Math.max(at(upper, i), at(lower, i)) };
      if (n === 0 || lead(i) * lead(i - 1) >= 0) return [own];
      const back = lead(i) / (lead(i) - lead(i - 1));
      const crossing = (column: number) => at(column, i) + back * (at(column, i - 1) - at(column, i));
      return [{ x: crossing(0), low: crossing(lower), high: crossing(lower) }, own];
    });
    const edge = (side: "low" | "high") => steps.map((step): Spot => [x(step.x), y(step[side])]);
    return path([...edge("high"), ...edge("low").reverse()]);
  };
  return runsOf(drawing, [upper, lower]).map(outline).join("");
}
