// Slow change: its words, its table and its marks on the map.
import type { LayerSpecification } from "maplibre-gl";
import { wideCard } from "../card";
import type { Key } from "../charts/legend";
import { h, table } from "../dom";
import type { Scene, Site, Trend } from "../model";
import { colour } from "../theme";
import { dateOf, datesText, lastDate } from "../time";
import { capital, signedPercent } from "../words";

export const trendColours = { rising: "surge", falling: "lull" } as const;

const rangeOf = ({ low, high }: Trend) => `${signedPercent(low / 100)} to ${signedPercent(high / 100)}`;
const datesOf = (trend: Trend) => datesText(dateOf(trend.start), lastDate(trend));
export const trendHead = ({ direction, percent }: Trend) => `${capital(direction)}, ${signedPercent(percent / 100)}`;
export const trendText = (trend: Trend) =>
  `${trendHead(trend)} (${rangeOf(trend)}) against the rest of the city, ${datesOf(trend)}.`;

export function trendsCard({ places, report, region }: Scene, pick: (site: Site) => void): HTMLElement | false {
  const row = (name: HTMLElement | string, kind: string, trend: Trend | undefined) =>
    trend ? [[name, kind, trendHead(trend), rangeOf(trend), datesOf(trend)]] : [];
  const rows = [
    ...places.flatMap((site) =>
      row(
        h("button.link", { onclick: () => pick(site) }, capital(site.name)),
        site.district ? "District" : "Place",
        site.trend,
      ),
    ),
    ...(report.categories ?? []).flatMap((one) =>
      one.region === region.name ? row(`#${one.name}`, "Category", one.trend) : [],
    ),
  ];
  const caption = "What has risen or fallen over weeks, against the rest of the city, by more than chance would.";
  return (
    rows.length > 0 && wideCard("Slow change", caption, table(["Name", "Kind", "Trend", "95% range", "Over"], rows))
  );
}

export function trendKeys(sites: Site[]): Key[] {
  return (["rising", "falling"] as const).flatMap((direction): Key[] => {
    const has = (district: boolean) =>
      sites.some((site) => site.trend?.direction === direction && Boolean(site.district) === district);
    const keys: (Key | false)[] = [
      has(false) && ["ring", trendColours[direction], `A place that is ${direction}`],
      has(true) && ["area", trendColours[direction], `A district that is ${direction}`],
    ];
    return keys.filter((key) => key !== false);
  });
}

/** Rings round the points, and tints in the outlines, that have a direction. */
export function trendLayers(): LayerSpecification[] {
  const [rising, falling] = [colour(trendColours.rising), colour(trendColours.falling)];
  return [
    {
      id: "trend-areas",
      type: "fill",
      source: "overlay",
      filter: ["has", "direction"],
      paint: { "fill-color": ["match", ["get", "direction"], "rising", rising, falling], "fill-opacity": 0.25 },
    },
    {
      id: "trend-rings",
      type: "circle",
      source: "overlay",
      filter: ["all", ["has", "direction"], ["==", ["geometry-type"], "Point"]],
      paint: {
        "circle-radius": 14,
        "circle-opacity": 0,
        "circle-stroke-width": 3,
        "circle-stroke-color": ["match", ["get", "direction"], "rising", rising, falling],
      },
    },
  ];
}
