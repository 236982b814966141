import type { LayerSpecification } from "maplibre-gl";
import { card, sheet, wideCard } from "../card";
import { type Key, keysBeside } from "../charts/legend";
import { draw, legend, shade } from "../charts/plot";
import { h } from "../dom";
import { CityMap } from "../map/citymap";
import { around, feature, pointAt } from "../map/shapes";
import type { Scene } from "../model";
import { choose, state, watch } from "../state";
import { colour } from "../theme";
import { dayMonth, fullDate, minuteText, weekdayOf, weekdays } from "../time";
import type { Point } from "../values";
import { figure } from "../words";
import type { Entropy, RankedDay } from "./model";
import { dayMenu, rankingCard } from "./ranking";

export function entropyView(entropy: Entropy, signal: AbortSignal, scene: Scene): HTMLElement {
  const yRange = rangeOf(entropy);
  const charts = [1, 2, 3, 4, 5, 6, 0].map((weekday) => weekdayChart(entropy, weekday, yRange, signal));
  return sheet(
    "Entropy of the crowd's centre",
    "The mean place of the posts moves through a grid as the day goes on. A day on which it visits unusual cells shifts the entropy of that weekday's sequence.",
    rankingCard("entropy", entropy, "change in entropy", signal),
    trackCard(entropy, scene, signal),
    wideCard(
      "Entropy per weekday",
      "In bits, with each weekday's dates joined end to end.",
      legend(["line", "lull", "Windowed"], ["dash", "muted", "Cumulative"], ["area", "surge", "Anomalous day"]),
      h("div.multiples", {}, ...charts),
    ),
  );
}

/** One scale for all weekdays. It leaves out the climb from zero with which each sequence starts. */
function rangeOf({ curves }: Entropy): [number, number] {
  const settled = Object.values(curves).flatMap((curve) => [curve.windowed.at(-1) ?? 0, curve.cumulative.at(-1) ?? 0]);
  const all = Object.values(curves).map((curve) => Math.max(...curve.windowed));
  const [low, high] = [Math.min(...settled), Math.max(...settled, ...all.slice(7))];
  const margin = 0.08 * (high - low || 1);
  return [Math.max(low - margin, 0), high + margin];
}

/** On the x axis, the weekday's nth date runs from n to n + 1. */
function weekdayChart(
  { days, curves }: Entropy,
  weekday: number,
  yRange: [number, number],
  signal: AbortSignal,
): HTMLElement | false {
  const dates = days.filter((day) => weekdayOf(day.date) === weekday && day.date in curves);
  const of = (day: RankedDay) => curves[day.date] ?? { windowed: [], cumulative: [] };
  const x = dates.flatMap((day, n) => of(day).windowed.map((_, i, all) => n + (i + 1) / all.length));
  const windowed = dates.flatMap((day) => of(day).windowed);
  const dayAt = (i: number) => dates[Math.ceil(x[i] ?? 1) - 1];
  if (x.length === 0) return false;
  const host = h("div.chart");
  const chart = draw(host, signal, {
    label: `Entropy on ${weekdays[weekday]}s`,
    caption: () => {
      const chosen: Key[] = dates.some(({ date }) => date === state.entropy)
        ? [["area", "text", fullDate(state.entropy), 0.12]]
        : [];
      return { keys: [...keysBeside(host), ...chosen] };
    },
    xTitle: `${weekdays[weekday]}s, end to end`,
    yTitle: "Entropy (bits)",
    yRange,
    xRange: [0, dates.length],
    xLabel: (n) => (dates[n] ? dayMonth(dates[n].date) : ""),
    data: [x, dates.flatMap((day) => of(day).cumulative), windowed],
    options: () => ({
      series: [
        { stroke: colour("muted"), width: 1, dash: [4, 3] },
        { stroke: colour("lull"), width: 1.5 },
      ],
      hooks: {
        drawAxes: [
          (plot) => {
            for (const [n, day] of dates.entries()) {
              if (day.anomalous) shade(plot, n, n + 1, colour("surge", 0.22));
              if (day.date === state.entropy) shade(plot, n, n + 1, colour("text", 0.12));
            }
          },
        ],
      },
    }),
    tooltip: (i) => [h("b", {}, fullDate(dayAt(i)?.date ?? "")), `${figure(windowed[i])} bits`],
    click: (i) => choose({ entropy: dayAt(i)?.date ?? "" }),
  });
  watch(["entropy"], signal, chart.redraw);
  return h("div", {}, h("h3", {}, `${weekdays[weekday]}s`), host);
}

function trackCard({ days, tracks, grid }: Entropy, scene: Scene, signal: AbortSignal): HTMLElement {
  const points = (date: string) => (tracks[date] ?? []).map(([, , lon, lat]) => ({ lon, lat }));
  let shown = "";
  const map: CityMap = new CityMap(
    {
      caption: () => ({
        title: "The track of the posts' centre",
        dates: shown && fullDate(shown),
        keys: keysBeside(map.element),
      }),
      backdrop: scene.backdrop,
      home: around(grid.corners, 0),
      inline: true,
      quiet: true,
      layers: trackLayers,
      describe: ({ minute }) => (typeof minute === "number" ? [`Centre at ${minuteText(minute)}`] : undefined),
    },
    signal,
  );
  const menu = dayMenu("entropy", days, tracks, signal, (date) => {
    shown = date;
    const track = tracks[date] ?? [];
    const others = Object.keys(tracks).filter((other) => other !== date && weekdayOf(other) === weekdayOf(date));
    const lines = [...Map.groupBy(track, ([, group]) => group).values()].map((line) => line.map(([, , ...at]) => at));
    map.show([
      feature(gridLines(grid), { role: "grid" }),
      feature({ type: "MultiLineString", coordinates: lines }, { role: "track" }),
      ...others.flatMap(points).map((point) => pointAt(point, { role: "usual" })),
      ...track.map(([minute, , lon, lat]) => pointAt({ lon, lat }, { role: "centre", minute })),
    ]);
    map.frame(around(points(date), 400));
  });
  return card(
    "The centre's track",
    `On a grid of ${grid.side} by ${grid.side} cells, of which it ever visits ${grid.cells_visited}.`,
    menu,
    map.element,
    legend(
      ["dot", "surge", "This day"],
      ["dot", "muted", "The same weekday in other weeks"],
      ["dash", "muted", "Grid"],
    ),
  );
}

function gridLines({ side, corners: [sw, se, ne, nw] }: Entropy["grid"]): GeoJSON.MultiLineString {
  const between = (a: Point, b: Point, step: number) => [
    a.lon + ((b.lon - a.lon) * step) / side,
    a.lat + ((b.lat - a.lat) * step) / side,
  ];
  const coordinates = Array.from({ length: side + 1 }, (_, i) => [
    [between(sw, se, i), between(nw, ne, i)],
    [between(sw, nw, i), between(se, ne, i)],
  ]).flat();
  return { type: "MultiLineString", coordinates };
}

function trackLayers(): LayerSpecification[] {
  const role = (id: string) => ({ id, source: "overlay", filter: ["==", "role", id] as ["==", string, string] });
  return [
    { ...role("grid"), type: "line", paint: { "line-color": colour("muted"), "line-dasharray": [4, 3] } },
    { ...role("usual"), type: "circle", paint: { "circle-color": colour("muted", 0.7), "circle-radius": 2 } },
    { ...role("track"), type: "line", paint: { "line-color": colour("surge", 0.7), "line-width": 1.5 } },
    { ...role("centre"), type: "circle", paint: { "circle-color": colour("surge"), "circle-radius": 3.5 } },
  ];
}
