// What all charts share: the theme's colours, axes on the region's clock, a tooltip, and resizing.
import uPlot from "uplot";
import { type Child, fill, h } from "../dom";
import { saveButton, savePicture } from "../picture";
import { colour, onTheme } from "../theme";
import { dayMonth, hourOf, monthName, secondsPerDay, wall, yearOf } from "../time";
import { figure, short } from "../words";

const chartFont = "11px Inter, system-ui, sans-serif";
const wholeSteps = [1, 2, 4, 6, 10, 20, 50, 100, 200, 500, 1000, 5000];

export interface Chart {
  /** What the chart shows, for a reader who cannot see it. */
  label: string;
  data: uPlot.AlignedData;
  /** The zone of the x axis, which then holds Unix times. */
  zone?: string;
  /** Called again when the theme changes. The series leave out that of x. */
  options: () => Partial<uPlot.Options> & { series: uPlot.Series[] };
  xRange?: [number, number];
  xTitle?: string;
  yTitle?: string;
  /** Labels whole values of x, if they stand for something else. */
  xLabel?: (x: number) => string;
  yLabel?: (y: number) => string;
  /** The top of the y axis, as a multiple of the highest value. */
  headroom?: number;
  /** By default y runs from zero. */
  yRange?: [number, number];
  tooltip?: (index: number, plot: uPlot) => Child[];
  click?: (index: number, plot: uPlot) => void;
}

/** Draws the chart in the host, at the host's size, until the signal aborts. */
export function draw(host: HTMLElement, signal: AbortSignal, chart: Chart): { redraw: () => void } {
  let plot: uPlot | undefined;
  const remove = () => {
    plot?.destroy();
    plot = undefined;
  };
  const fit = () => {
    const size = { width: host.clientWidth, height: host.clientHeight };
    if (!size.width || !size.height) return;
    if (plot) return plot.setSize(size);
    plot = new uPlot({ ...optionsOf(chart), ...size }, chart.data, host);
    plot.root.role = "img";
    plot.root.ariaLabel = chart.label;
  };
  const observer = new ResizeObserver(fit);
  observer.observe(host);
  const button = saveButton(chart.label, () => {
    if (plot) savePicture(plot.ctx.canvas, host, { title: chart.label, legend: legendBeside(host) });
  });
  host.append(button);
  onTheme(signal, () => {
    remove();
    fit();
  });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    button.remove();
    remove();
  });
  return { redraw: () => plot?.redraw(false) };
}

function optionsOf(chart: Chart): Omit<uPlot.Options, "width" | "height"> {
  const { zone, xRange, xLabel } = chart;
  const values: uPlot.Axis.Values = zone ? timeLabels(zone) : (_, splits) => splits.map(xLabel ?? figure);
  const own = chart.options();
  const axis = { stroke: colour("muted"), font: chartFont, ticks: { show: false }, gap: 4 };
  const titled = (label?: string) => label && { label, labelFont: chartFont, labelSize: 16 };
  return {
    legend: { show: false },
    padding: [8, 20, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    ...(zone && { tzDate: (seconds: number) => uPlot.tzDate(new Date(seconds * 1000), zone) }),
    scales: {
      x: { time: Boolean(zone), ...(xRange && { range: xRange }) },
      y: { range: chart.yRange ?? ((_, _min, max) => [0, (max || 1) * (chart.headroom ?? 1.08)]) },
    },
    axes: [
      {
        ...axis,
        ...titled(chart.xTitle),
        size: 22,
        space: 58,
        grid: { show: false },
        values,
        ...(!zone && { incrs: wholeSteps }),
      },
      {
        ...axis,
        ...titled(chart.yTitle),
        size: 42,
        space: 26,
        grid: { stroke: colour("line", 0.7), width: 1 },
        values: (_, splits) => splits.map(chart.yLabel ?? ((value) => (value >= 1000 ? short(value) : figure(value)))),
      },
    ],
    ...own,
    series: [{}, ...own.series.map((series) => ({ points: { show: false }, ...series }))],
    plugins: [pointer(chart)],
  };
}

function timeLabels(zone: string): uPlot.Axis.Values {
  return (_plot, splits, _axis, _space, step) =>
    splits.map((seconds) => {
      const time = wall(seconds, zone);
      if (step >= 28 * secondsPerDay) return monthName(time) === "Jan" ? yearOf(time) : monthName(time);
      return step >= secondsPerDay || hourOf(time) === "00:00" ? dayMonth(time) : hourOf(time);
    });
}

function pointer({ tooltip, click }: Chart): uPlot.Plugin {
  const tip = h("div.tip", { hidden: true });
  const init = (plot: uPlot) => {
    plot.over.append(tip);
    plot.over.classList.toggle("pickable", Boolean(click));
    plot.over.addEventListener("click", () => plot.cursor.idx != null && click?.(plot.cursor.idx, plot));
  };
  const setCursor = (plot: uPlot) => {
    const { idx, left = 0 } = plot.cursor;
    tip.hidden = idx == null || !tooltip;
    if (idx == null || !tooltip) return;
    fill(tip, ...tooltip(idx, plot));
    const fitsRight = left + tip.offsetWidth + 12 < plot.over.clientWidth;
    tip.style.left = `${fitsRight ? left + 12 : Math.max(left - tip.offsetWidth - 12, -40)}px`;
  };
  return { hooks: { init, setCursor } };
}

/** Paints the chart's full height between two values of x. */
export function shade(plot: uPlot, from: number, to: number, paint: string | CanvasPattern): void {
  const { left, top, width, height } = plot.bbox;
  const start = Math.max(plot.valToPos(from, "x", true), left);
  const end = Math.min(plot.valToPos(to, "x", true), left + width);
  if (end < start) return;
  plot.ctx.save();
  plot.ctx.fillStyle = paint;
  const painted = Math.max(end - start, 2 * devicePixelRatio);
  plot.ctx.fillRect((start + end - painted) / 2, top, painted, height);
  plot.ctx.restore();
}

/** A series drawn as dots alone. */
export function dots(name: string, size = 7): uPlot.Series {
  return { paths: () => null, points: { show: true, size, width: 0, fill: colour(name) } };
}

export function bars(name: string, opacity = 1): uPlot.Series {
  return { paths: uPlot.paths.bars?.({ size: [0.8, 28] }), fill: colour(name, opacity), width: 0 };
}

export type Swatch = "line" | "dash" | "area" | "dot" | "ring" | "hatch" | "post";

export function legend(...entries: (false | [swatch: Swatch, colour: string, text: string])[]): HTMLElement {
  const items = entries.map(
    (entry) => entry && h("span", {}, h(`i.swatch.${entry[0]}`, { style: `--colour: var(--${entry[1]})` }), entry[2]),
  );
  return h("div.legend", {}, ...items);
}

/** The legend that goes with a chart: the next one, or else that of its section. */
function legendBeside(host: HTMLElement): Element | null {
  const next = host.nextElementSibling;
  return next?.matches(".legend") ? next : (host.closest("section")?.querySelector(".legend") ?? null);
}
