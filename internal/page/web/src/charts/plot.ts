// What all charts share: the theme's colours, axes on the region's clock, a tooltip, and resizing.
import uPlot from "uplot";
import { type Child, fill, h } from "../dom";
import { type Axis, chartShapes, type Series } from "../figures/chart";
import { type Caption, type Figure, frame, saveButtons } from "../figures/frame";
import { colour, onTheme } from "../theme";
import { dayMonth, hourOf, monthName, secondsPerDay, wall, yearOf } from "../time";
import { figure, short } from "../words";
import { keysBeside } from "./legend";
import { chartFont, forgetMarks, marksOf } from "./marks";

export { legend } from "./legend";
export { shade } from "./marks";

const wholeSteps = [1, 2, 4, 6, 10, 20, 50, 100, 200, 500, 1000, 5000];

export interface Chart {
  /** What the chart shows, for a reader who cannot see it, and as the title of its figure. */
  label: string;
  /** What else its figure must say. By default its keys are those of the legend beside it. */
  caption?: () => Partial<Caption>;
  data: uPlot.AlignedData;
  /** The zone of the x axis, which then holds Unix times. */
  zone?: string;
  /** Called again when the theme changes. The series leave out that of x. */
  options: () => Partial<uPlot.Options> & { series: Series[] };
  xRange?: [number, number];
  /** By default, that of a time axis is "Local time". */
  xTitle?: string;
  yTitle?: string;
  /** Labels whole values of x, if they stand for something else. */
  xLabel?: (x: number) => string;
  yLabel?: (y: number) => string;
  /** The top of the y axis, as a multiple of the highest value. */
  headroom?: number | undefined;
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
  const button = saveButtons(chart.label, () => figureOf(chart, host));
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

const xTitleOf = ({ xTitle, zone }: Chart) => xTitle ?? (zone && "Local time");

/** Has uPlot lay the chart out once more, at the figure's size, and takes over its scales, ticks and marks. */
async function figureOf(chart: Chart, host: HTMLElement): Promise<Figure> {
  const figure = frame({ title: chart.label, keys: keysBeside(host), ...chart.caption?.() });
  const options = optionsOf(chart);
  const ticks: Axis["ticks"][] = [];
  const axes = options.axes?.map((axis, i): uPlot.Axis => {
    const values: uPlot.Axis.DynamicValues = (plot, splits, ...rest) => {
      const labels = (axis.values as uPlot.Axis.DynamicValues)(plot, splits, ...rest);
      ticks[i] = splits.map((value, n) => ({ value, label: String(labels[n] ?? "") })).filter(({ label }) => label);
      return labels;
    };
    return { ...axis, values, space: i === 0 ? 72 : 44 };
  });
  const plot = new uPlot({ ...options, axes, width: figure.box.width, height: figure.box.height }, chart.data);
  await Promise.resolve(); // it draws in a microtask
  const axis = (key: string, i: number, title: string | undefined) => {
    return { title, min: plot.scales[key]?.min ?? 0, max: plot.scales[key]?.max ?? 1, ticks: ticks[i] ?? [] };
  };
  const { series, bands = [] } = chart.options();
  const [x, y] = [
    axis("x", 0, chart.zone ? `${xTitleOf(chart)} (${chart.zone})` : chart.xTitle),
    axis("y", 1, chart.yTitle),
  ];
  figure.root.append(...chartShapes({ data: chart.data, x, y, series, bands, ...marksOf(plot) }, figure.box));
  plot.destroy();
  return figure;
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
        ...titled(xTitleOf(chart)),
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
  return { hooks: { init, setCursor, drawClear: forgetMarks } };
}

/** A series drawn as dots alone. */
export function dots(name: string, size = 7): Series {
  return { shape: "dots", paths: () => null, points: { show: true, size, width: 0, fill: colour(name) } };
}

export function bars(name: string, opacity = 1): Series {
  return { shape: "bars", paths: uPlot.paths.bars?.({ size: [0.8, 28] }), fill: colour(name, opacity), width: 0 };
}
