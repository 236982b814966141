import type { ExpressionSpecification, LayerSpecification } from "maplibre-gl";
import { card, sheet, wideCard } from "../card";
import { type Key, keysBeside } from "../charts/legend";
import { bars, draw, legend, shade } from "../charts/plot";
import { fill, h, lives } from "../dom";
import type { Caption } from "../figures/frame";
import { CityMap } from "../map/citymap";
import { around, circle, feature, pointAt } from "../map/shapes";
import type { Scene } from "../model";
import { choose, edit, state, watch } from "../state";
import { colour } from "../theme";
import { fullDate, minuteText } from "../time";
import { count, distance, figure, plural } from "../words";
import type { Clusters, Difference } from "./model";
import { dayMenu, rankingCard } from "./ranking";

const classes: Record<Difference["class"], { text: string; colour: string }> = {
  normal: { text: "As usual", colour: "muted" },
  moderate_high: { text: "Larger than usual", colour: "surge" },
  extreme_high: { text: "Far larger than usual", colour: "surge" },
  moderate_low: { text: "Smaller than usual", colour: "lull" },
  extreme_low: { text: "Far smaller than usual", colour: "lull" },
  missing: { text: "A usual crowd is missing", colour: "lull" },
  unexpected: { text: "A crowd where none is usual", colour: "topic" },
};

const wholeDay = -1;

type Details = Clusters["details"][string];

export function clustersView(clusters: Clusters, signal: AbortSignal, scene: Scene): HTMLElement {
  let shownTime = "";
  const caption = (): Caption => ({
    title: "Crowds that differed from the usual ones",
    dates: shownTime,
    filter: "a dot's size is the difference in posts, and a line a crowd's extent",
    keys: keysBeside(map.element),
  });
  const map = new CityMap({ caption, backdrop: scene.backdrop, inline: true, quiet: true, layers, describe }, signal);
  const [slots, picker, omitted] = [h("div"), h("div.row"), h("p.small")];
  const nextLife = lives(signal);
  const menu = dayMenu("clusters", clusters.days, clusters.details, signal, (date) => {
    const life = nextLife();
    const details = clusters.details[date];
    if (!details) return;
    fill(slots, h("h3", {}, fullDate(date)), slotChart(date, details, life));
    fill(
      omitted,
      details.omitted > 0 &&
        `Left out of this day: ${plural(details.omitted, "cluster")} with too few people or a low DoA.`,
    );
    fill(picker, ...slider(details, life));
    map.frame(around(details.differences.slice(0, 40), 800));
    watch(["slot"], life, () => {
      const minute = chosenMinute(details);
      shownTime = `${fullDate(date)}, ${minute === wholeDay ? "all day" : minuteText(minute)}`;
      const shown = details.differences.filter((difference) => minute === wholeDay || difference.minute === minute);
      map.show(shown.flatMap(shapes));
    });
  });
  return sheet(
    "Crowds against their references",
    `The posts of each slot are clustered (${count(clusters.min_points)} within ${distance(clusters.eps_m)}) and compared with the usual clusters of that weekday and time. The Degree of Anomaly (DoA) adds up the differences.`,
    rankingCard("clusters", clusters, "DoA", signal),
    card(
      "Difference clusters",
      "",
      menu,
      picker,
      map.element,
      legend(
        ["dot", "surge", "Larger"],
        ["dot", "topic", "Unexpected"],
        ["dot", "lull", "Smaller"],
        ["ring", "lull", "Missing"],
        ["dot", "muted", "As usual"],
      ),
      omitted,
    ),
    wideCard("DoA through the day", "Choose a bar to see its clusters on the map.", slots),
  );
}

/** The slot that the reader chose, or else the day's most anomalous. */
function chosenMinute({ slots }: Details): number {
  const peak = slots.reduce((best, slot) => (slot[1] > best[1] ? slot : best));
  return state.slot ? Number(state.slot) : peak[0];
}

function slider(details: Details, signal: AbortSignal): HTMLElement[] {
  const stops = [wholeDay, ...new Set(details.slots.map(([minute]) => minute))];
  const oninput = () => edit("slot", String(stops[input.valueAsNumber]));
  const input = h("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": "Time of day", oninput });
  const label = h("span.slot");
  watch(["slot"], signal, () => {
    const stop = Math.max(stops.indexOf(chosenMinute(details)), 0);
    input.value = String(stop);
    label.textContent = stop > 0 ? minuteText(chosenMinute(details)) : "All day";
    input.ariaValueText = label.textContent;
  });
  return [label, input];
}

function slotChart(date: string, details: Details, signal: AbortSignal): HTMLElement {
  const { slots } = details;
  const host = h("div.chart");
  const minuteAt = (i: number) => slots[i]?.[0] ?? 0;
  const chosen = () => slots.findIndex(([minute]) => minute === chosenMinute(details));
  const chart = draw(host, signal, {
    label: "Degree of Anomaly in each slot of the day",
    caption: () => {
      const keys: Key[] = [
        ["area", "surge", "A slot's DoA", 1],
        ["area", "text", `The slot at ${minuteText(chosenMinute(details))}`, 0.15],
      ];
      return { dates: fullDate(date), keys: keys.slice(0, chosen() < 0 ? 1 : 2) };
    },
    xTitle: "Start of the slot (local time)",
    yTitle: "Degree of Anomaly (DoA)",
    xRange: [-0.5, slots.length - 0.5],
    xLabel: (i) => (slots[i] ? minuteText(minuteAt(i)) : ""),
    data: [slots.map((_, i) => i), slots.map(([, doa]) => doa)],
    options: () => ({
      series: [bars("surge")],
      hooks: {
        drawAxes: [(plot) => chosen() >= 0 && shade(plot, chosen() - 0.5, chosen() + 0.5, colour("text", 0.15))],
      },
    }),
    tooltip: (i) => [h("b", {}, minuteText(minuteAt(i))), `DoA ${figure(slots[i]?.[1])}`],
    click: (i) => choose({ slot: String(i === chosen() ? wholeDay : minuteAt(i)) }),
  });
  watch(["slot"], signal, chart.redraw);
  return host;
}

/** A dot sized by the difference and, when one slot is on show, the cluster's true extent. */
function shapes(difference: Difference): GeoJSON.Feature[] {
  const size = Math.min(2.5 + Math.sqrt(Math.abs(difference.posts - difference.usual)) / 2, 16);
  const properties = { ...difference, size, colour: classes[difference.class].colour };
  const extent = state.slot !== String(wholeDay) ? [feature(circle(difference, difference.radius_m), properties)] : [];
  return [...extent, pointAt(difference, properties)];
}

function describe(properties: Record<string, unknown>) {
  const { minute, posts, usual, doa, class: name } = properties as unknown as Difference;
  return [
    h("b", {}, classes[name].text),
    `${minuteText(minute)}: ${count(posts)} posts, usually ${figure(usual)}. DoA ${figure(doa)}`,
  ];
}

function layers(): LayerSpecification[] {
  const paint: ExpressionSpecification = [
    "match",
    ["get", "colour"],
    "surge",
    colour("surge"),
    "lull",
    colour("lull"),
    "topic",
    colour("topic"),
    colour("muted"),
  ];
  return [
    { id: "extents", type: "line", source: "overlay", paint: { "line-color": paint, "line-width": 1.5 } },
    {
      id: "dots",
      type: "circle",
      source: "overlay",
      filter: ["==", ["geometry-type"], "Point"],
      paint: {
        "circle-radius": ["get", "size"],
        "circle-color": paint,
        "circle-opacity": ["match", ["get", "class"], "missing", 0, 0.45],
        "circle-stroke-color": paint,
        "circle-stroke-width": 1,
        "circle-stroke-opacity": 0.8,
      },
    },
  ];
}
