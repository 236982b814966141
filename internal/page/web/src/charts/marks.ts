// What a chart has besides its series. Each is noted as it is painted, so that a saved figure can have it too.
import type uPlot from "uplot";
import { colour } from "../theme";

export const chartFont = "11px Inter, system-ui, sans-serif";

export interface Shade {
  from: number;
  to: number;
  /** A colour, or "hatch". */
  paint: string;
}

/** A dot at the top of the chart. */
export interface Mark {
  x: number;
  radius: number;
  fill: string;
  rim: string;
}

/** Words under the dots. */
export interface Label {
  x: number;
  text: string;
}

const nothing = () => ({ shades: [] as Shade[], marks: [] as Mark[], labels: [] as Label[] });
const painted = new WeakMap<uPlot, ReturnType<typeof nothing>>();

export function forgetMarks(plot: uPlot): void {
  painted.set(plot, nothing());
}

export const marksOf = (plot: uPlot) => painted.get(plot) ?? nothing();

/** Paints the chart's full height between two values of x. */
export function shade(plot: uPlot, from: number, to: number, paint: string): void {
  const { left, top, width, height } = plot.bbox;
  const start = Math.max(plot.valToPos(from, "x", true), left);
  const end = Math.min(plot.valToPos(to, "x", true), left + width);
  if (end < start) return;
  marksOf(plot).shades.push({ from, to, paint });
  plot.ctx.save();
  plot.ctx.fillStyle = paint === "hatch" ? hatching(plot.ctx) : paint;
  const wide = Math.max(end - start, 2 * devicePixelRatio);
  plot.ctx.fillRect((start + end - wide) / 2, top, wide, height);
  plot.ctx.restore();
}

function hatching(context: CanvasRenderingContext2D): CanvasPattern | string {
  const tile = new OffscreenCanvas(8, 8);
  const pen = tile.getContext("2d");
  if (pen) {
    pen.fillStyle = colour("muted", 0.18);
    pen.fillRect(0, 0, 8, 8);
    pen.strokeStyle = colour("muted", 0.6);
    pen.stroke(new Path2D("M0 8L8 0M-1 1L1 -1M7 9L9 7"));
  }
  return context.createPattern(tile, "repeat") ?? colour("muted", 0.2);
}

export function mark(plot: uPlot, dot: Mark): void {
  const { ctx, bbox } = plot;
  const x = plot.valToPos(dot.x, "x", true);
  if (x < bbox.left || x > bbox.left + bbox.width) return;
  marksOf(plot).marks.push(dot);
  ctx.save();
  ctx.setLineDash([]);
  Object.assign(ctx, { lineWidth: devicePixelRatio, fillStyle: dot.fill, strokeStyle: dot.rim });
  ctx.beginPath();
  ctx.arc(x, bbox.top + 2 * devicePixelRatio, dot.radius * devicePixelRatio, 0, 2 * Math.PI);
  ctx.fill();
  ctx.stroke();
  ctx.restore();
}

/** A range of x, with ways to label it from the longest. */
export interface Labelled {
  from: number;
  to: number;
  texts: string[];
}

/** Labels all the ranges in one way: the first of which each text would fit the widest range. */
export function labelRow(plot: uPlot, ranges: Labelled[]): void {
  const { ctx, bbox } = plot;
  ctx.save();
  Object.assign(ctx, { font: chartFont, fillStyle: colour("muted"), textAlign: "center", textBaseline: "middle" });
  ctx.translate(bbox.left, bbox.top);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  const room = ({ from, to }: Labelled) => plot.valToPos(to, "x") - plot.valToPos(from, "x");
  const need = (text = "") => 1.1 * ctx.measureText(text).width + 2;
  const widest = Math.max(0, ...ranges.map(room));
  const way = ranges[0]?.texts.findIndex((_, i) => ranges.every(({ texts }) => need(texts[i]) < widest)) ?? -1;
  for (const range of ranges) {
    const [x, text] = [(range.from + range.to) / 2, range.texts[way]];
    if (!text || need(text) > room(range)) continue;
    marksOf(plot).labels.push({ x, text });
    ctx.fillText(text, plot.valToPos(x, "x"), 16);
  }
  ctx.restore();
}
