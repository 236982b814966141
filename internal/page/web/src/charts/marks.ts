// What a chart has besides its series. Each is noted as it is painted, so that a saved figure can have it too.
import type uPlot from "uplot";
import { colour } from "../theme";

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

const painted = new WeakMap<uPlot, { shades: Shade[]; marks: Mark[] }>();

export function forgetMarks(plot: uPlot): void {
  painted.set(plot, { shades: [], marks: [] });
}

export const marksOf = (plot: uPlot) => painted.get(plot) ?? { shades: [], marks: [] };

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
