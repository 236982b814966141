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

/** The style of the street map, or the address of it. */
export function streetStyle(): StyleSpecification | string {
  const url = address();
  if (!url.includes("{z}")) return url;
  const host = streetsHost();
  const attribution = host.endsWith("openstreetmap.org") ? "© OpenStreetMap contributors" : `Tiles from ${host}`;
  return {
    version: 8,
    sources: { streets: { type: "raster", tiles: [url], tileSize: 256, maxzoom: 19, attribution } },
    layers: [{ id: "streets", type: "raster", source: "streets" }],
  };
}
