// Streets come from the network, so they are fetched only when asked for.
import type { StyleSpecification } from "maplibre-gl";
import { config } from "../config";
import { isDark } from "../theme";

/** Whether the reader wants streets. All maps of the page share the choice. */
export const streets = { wanted: Boolean(config.basemap) };

function address(): string {
  return config.basemap ?? `https://tiles.openfreemap.org/styles/${isDark() ? "dark" : "positron"}`;
}

export function streetsHost(): string {
  return new URL(address()).host;
}

const patienceMs = 15_000;

export async function streetStyle(signal: AbortSignal): Promise<StyleSpecification> {
  const url = address();
  if (!url.includes("{z}")) {
    const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(patienceMs)]) });
    const style = await response.json();
    if (!response.ok || !Array.isArray(style.layers) || !style.sources) throw new Error("it is no map style");
    return style;
  }
  const host = streetsHost();
  const attribution = host.endsWith("openstreetmap.org") ? "© OpenStreetMap contributors" : `Tiles from ${host}`;
  return {
    version: 8,
    sources: { streets: { type: "raster", tiles: [url], tileSize: 256, maxzoom: 19, attribution } },
    layers: [{ id: "streets", type: "raster", source: "streets" }],
  };
}
