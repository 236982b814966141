import type { ExpressionSpecification, LayerSpecification } from "maplibre-gl";
import { card, sheet, wideCard } from "../card";
import { type Key, keysBeside } from "../charts/legend";
import { dots, draw, legend, shade } from "../charts/plot";
import { type Child, fill, h, lives, select, svg } from "../dom";
import type { Caption } from "../figures/frame";
import { CityMap } from "../map/citymap";
import { around, feature, pointAt, square } from "../map/shapes";
import type { Scene } from "../model";
import { choose, state, watch } from "../state";
import { colour } from "../theme";
import { spanText, unix } from "../time";
import { count, distance, figure, plural } from "../words";
import type { GeiSeries, LeiMap, Moran } from "./model";

export function moranView(moran: Moran, signal: AbortSignal, scene: Scene): HTMLElement {
  const lede = `The global event index (GEI) rises when a topic's posts bunch in neighbouring cells of ${distance(moran.cell_m)}. The ESD test picks out its peaks, and the local index (LEI) shows where they were.`;
  const title = "When and where topics gather";
  const [first] = moran.series;
  if (!first) return sheet(title, lede, wideCard("No series", "No topic has enough posts."));

  let mapCaption: Caption = { title: "", keys: [] };
  const map = new CityMap(
    { caption: () => mapCaption, backdrop: scene.backdrop, inline: true, quiet: true, layers, describe },
    signal,
  );
  const menu = select(
    "Topic",
    moran.series.map((s) => [String(s.topic), s.label]),
    (topic) => choose({ topic, segment: "" }),
  );
  const [chart, chips, caption] = [h("div.chart.tall"), h("div.chips"), h("p.muted")];
  const nextLife = lives(signal);
  watch(["topic"], signal, () => {
    const life = nextLife();
    const wanted = state.topic || String(moran.maps[0]?.topic);
    const series = moran.series.find(({ topic }) => String(topic) === wanted) ?? first;
    const maps = moran.maps.filter(({ topic }) => topic === series.topic);
    const chosen = () => (state.segment ? maps.find(({ segment }) => String(segment) === state.segment) : maps[0]);
    const buttons = maps.map(({ segment }) =>
      h("button.chip.surge", { onclick: () => choose({ segment: String(segment) }) }, segmentText(moran, segment)),
    );
    const { redraw } = geiChart(chart, life, moran, series, scene.region.zone, () => chosen()?.segment);
    menu.value = String(series.topic);
    fill(chips, ...buttons);
    watch(["segment"], life, () => {
      redraw();
      for (const [i, button] of buttons.entries()) button.ariaPressed = String(maps[i] === chosen());
      fill(caption, ...captionOf(moran, chosen()));
      mapCaption = leiCaption(moran, series, chosen());
      showCells(map, chosen()?.cells ?? [], moran.cell_m);
    });
  });
  const ramp = h("div.ramp", {}, "LEI low", ...[2, 3, 4].map((shade) => h(`i.shade-${shade}`)), "high");
  return sheet(
    title,
    lede,
    card(
      "Global event index",
      "",
      h("div.row", {}, menu),
      chart,
      legend(["line", "lull", "GEI"], ["dot", "surge", "ESD outlier"]),
      chips,
    ),
    card("Local event index", "", caption, map.element, ramp),
    moran.series.length > 1 &&
      wideCard("All topics", "Each on a scale of its own.", h("div.multiples", {}, ...moran.series.map(thumbnail))),
  );
}

function segmentText({ segments }: Moran, index: number): string {
  return segments[index] ? spanText(segments[index]).replace(", all day", "") : "";
}

function leiCaption({ segments, cell_m }: Moran, { label }: GeiSeries, map: LeiMap | undefined): Caption {
  const [segment, top] = [map && segments[map.segment], map?.cells[0]?.lei];
  const keys: Key[] = top
    ? [
        ["area", "heat-2", "LEI near 0", 0.55],
        ["area", "heat-3", `LEI ${figure(top / 4)}`, 1],
        ["area", "heat-4", `LEI ${figure(top)}`, 1],
      ]
    : [];
  return {
    title: `Local event index (LEI) of ${label}`,
    dates: segment && spanText(segment, true),
    filter: `in cells of ${distance(cell_m)}`,
    keys,
  };
}

function captionOf(moran: Moran, map: LeiMap | undefined): Child[] {
  if (!map)
    return ["The page has no map of this. ", h("code", {}, "throng moran"), " draws that of any topic and date."];
  const withheld =
    map.withheld > 0 ? ` Left out: ${plural(map.withheld, "cell")} with too few people or a low index.` : "";
  return [`${segmentText(moran, map.segment)}.${withheld}`];
}

function geiChart(
  host: HTMLElement,
  signal: AbortSignal,
  moran: Moran,
  series: GeiSeries,
  zone: string,
  chosen: () => number | undefined,
) {
  const outliers = new Set(series.outliers);
  return draw(host, signal, {
    label: `Global event index of ${series.label}`,
    caption: () => {
      const marked: Key[] = chosen() === undefined ? [] : [["post", "text", segmentText(moran, chosen() ?? 0), 0.3]];
      return { keys: [...keysBeside(host), ...marked] };
    },
    yTitle: "Global event index (GEI)",
    zone,
    data: [
      moran.segments.map((segment) => unix(segment.start)),
      series.gei,
      series.gei.map((gei, i) => (outliers.has(i) ? gei : null)),
    ],
    options: () => ({
      series: [{ stroke: colour("lull"), width: 1.5, fill: colour("lull", 0.1) }, dots("surge", 9)],
      hooks: {
        drawAxes: [
          (plot) => {
            const at = plot.data[0][chosen() ?? -1];
            if (at) shade(plot, at, at, colour("text", 0.3));
          },
        ],
      },
    }),
    tooltip: (i) => [
      h("b", {}, segmentText(moran, i)),
      `GEI ${figure(series.gei[i])}, ${plural(series.posts[i] ?? 0, "post")}`,
    ],
    click: (i) => choose({ segment: String(i) }),
  });
}

function thumbnail({ topic, label, gei, outliers }: GeiSeries): HTMLElement {
  const [width, height] = [300, 44];
  const top = gei.reduce<number>((most, value) => Math.max(most, value ?? 0), 1e-9);
  const at = (i: number) => ({ cx: (width * i) / Math.max(gei.length - 1, 1), cy: height * (1 - (gei[i] ?? 0) / top) });
  const picture = svg(
    "svg",
    { class: "spark", viewBox: `0 -4 ${width} ${height + 8}`, "aria-hidden": true },
    svg("polyline", { points: gei.map((_, i) => `${at(i).cx},${at(i).cy}`).join(" ") }),
    ...(outliers ?? []).map((i) => svg("circle", { ...at(i), r: 3 })),
  );
  const onclick = () => {
    choose({ topic: String(topic), segment: "" });
    document.querySelector(".sheet h1")?.scrollIntoView({ block: "center" });
  };
  return h("button.thumbnail.lull", { onclick }, h("bdi", {}, label), picture);
}

/** Cells come with the highest LEI first. */
function showCells(map: CityMap, cells: LeiMap["cells"], side: number): void {
  const top = cells[0]?.lei || 1;
  const features = cells.flatMap((cell) => {
    const properties = { ...cell, share: cell.lei / top };
    return [feature(square(cell, side), properties), pointAt(cell, properties)];
  });
  map.show(features.reverse());
  map.frame(
    around(
      cells.filter((cell) => cell.lei >= top / 4),
      12 * side,
    ),
  );
}

function describe({ lei, posts, quadrant }: Record<string, unknown>) {
  return [h("b", {}, `LEI ${figure(Number(lei))}`), `${count(Number(posts))} posts, ${quadrant}`];
}

function layers(): LayerSpecification[] {
  const strength: ExpressionSpecification = ["sqrt", ["get", "share"]];
  const heat: ExpressionSpecification = [
    "interpolate",
    ["linear"],
    strength,
    0,
    colour("heat-2", 0.55),
    0.5,
    colour("heat-3"),
    1,
    colour("heat-4"),
  ];
  return [
    {
      // From afar a cell is smaller than a pixel.
      id: "halo",
      type: "circle",
      source: "overlay",
      filter: ["==", ["geometry-type"], "Point"],
      paint: {
        "circle-color": colour("heat-3", 0.55),
        "circle-blur": 1,
        "circle-radius": ["+", 2, ["*", 30, strength]],
      },
    },
    { id: "lei", type: "fill", source: "overlay", paint: { "fill-color": heat } },
  ];
}
