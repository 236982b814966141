// The city drawn from its own posts, so that the map needs no network.
import type { ExpressionSpecification, LayerSpecification } from "maplibre-gl";
import type { Backdrop } from "../model";
import { colour } from "../theme";
import type { Bounds, Point } from "../values";
import { around, beside, collection, feature, pointAt } from "./shapes";

export interface City {
  cells: GeoJSON.FeatureCollection;
  labels: GeoJSON.FeatureCollection;
  /** Where most of the cells are. */
  heart: Bounds | undefined;
  /** The radius in pixels below which a cell is not drawn: a few cells must be larger to be seen. */
  leastRadius: number;
  /** The opacity of the haze that makes a few cells look like a city; 0 if they are many. */
  haze: number;
}

const cities = new WeakMap<Backdrop, City>();

export function cityOf(backdrop: Backdrop): City {
  const city = cities.get(backdrop) ?? decode(backdrop);
  cities.set(backdrop, city);
  return city;
}

function decode({ shades, labels, bounds }: Backdrop): City {
  const total = shades.reduce((sum, shade) => sum + shade.steps.length / 2, 0);
  const finest = Math.max(...shades.map((shade) => shade.zoom));
  const groups = shades.map(({ zoom, steps }) => centres(zoom, steps, zoom < finest ? 0.9 : 0.4));
  // Shades come sparsest first. Brightness follows a cell's rank, which suits any size of data.
  let before = 0;
  const cells = groups.map((coordinates, i) => {
    const rank = (before + coordinates.length / 2) / total;
    before += coordinates.length;
    return feature({ type: "MultiPoint", coordinates }, { rank, side: 512 / 2 ** (shades[i]?.zoom ?? 0) });
  });
  return {
    cells: collection(cells),
    labels: collection(labels.map((label, rank) => pointAt(label, { name: label.name, rank }))),
    heart: heartOf(groups.flat(), bounds),
    leastRadius: Math.min(Math.max(90 / Math.sqrt(total), 0.95), 1.8),
    haze: total < 10_000 ? Math.min(90 / total, 0.11) : 0,
  };
}

/** Scatter moves each point within its cell, always the same way, so that large cells show no lattice. */
function centres(zoom: number, steps: number[], scatter: number): [number, number][] {
  const side = 2 ** zoom;
  const points: [number, number][] = [];
  const shift = (seed: number) => 0.5 + 0.5 * scatter * ((Math.sin(seed) * 9973) % 1);
  for (let i = 0, column = 0, row = 0; i < steps.length; i += 2) {
    column += steps[i] ?? 0;
    row += steps[i + 1] ?? 0;
    const [x, y] = [(column + shift(column + 7 * row)) / side, (row + shift(5 * column - row)) / side];
    points.push([x * 360 - 180, (Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) * 180) / Math.PI]);
  }
  return points;
}

function heartOf(points: [number, number][], [west, south, east, north]: Bounds): Bounds | undefined {
  const lons = Float64Array.from(points, ([lon]) => beside(west, lon)).sort();
  const lats = Float64Array.from(points, ([, lat]) => lat).sort();
  const corner = (share: number, lon: number, lat: number): Point => {
    const at = Math.floor(share * points.length);
    return { lon: lons[at] ?? lon, lat: lats[at] ?? lat };
  };
  return around([corner(0.04, west, south), corner(0.96, east, north)], 500);
}

export function cellLayers(city: City, strength: number): LayerSpecification[] {
  const haze: LayerSpecification = {
    id: "haze",
    type: "circle",
    source: "cells",
    paint: {
      "circle-radius": ["interpolate", ["exponential", 1.3], ["zoom"], 6, 7, 11, 20, 14, 30],
      "circle-blur": 1,
      "circle-color": colour("city-1", city.haze * strength),
    },
  };
  return [...(city.haze ? [haze] : []), dotLayer(city, strength)];
}

function dotLayer(city: City, strength: number): LayerSpecification {
  const radiusAt = (zoom: number): ExpressionSpecification => [
    "max",
    ["*", city.leastRadius, ["+", 0.7, ["*", 0.6, ["get", "rank"]]]],
    ["min", ["*", ["get", "side"], 0.5 * 2 ** zoom], 1.2 * 1.5 ** Math.max(zoom - 11, 0), 7],
  ];
  // Close up, a dense city fades so that it does not outshine what is drawn on it.
  const opacity = (full: number): ExpressionSpecification => ["*", full, ["+", 0.55, ["*", 0.35, ["get", "rank"]]]];
  const zooms = [8, 10, 11, 12, 13, 14, 15, 16, 18];
  return {
    id: "cells",
    type: "circle",
    source: "cells",
    paint: {
      "circle-radius": ["interpolate", ["linear"], ["zoom"], ...zooms.flatMap((zoom) => [zoom, radiusAt(zoom)])],
      "circle-color": [
        "interpolate",
        ["linear"],
        ["get", "rank"],
        0,
        colour("city-0"),
        0.7,
        colour("city-1"),
        1,
        colour("city-2"),
      ],
      "circle-opacity": [
        "interpolate",
        ["linear"],
        ["zoom"],
        12,
        opacity(strength),
        14,
        opacity(city.haze ? strength : 0.5 * strength),
      ],
    },
  };
}

export function labelLayer(): LayerSpecification {
  return {
    id: "labels",
    type: "symbol",
    source: "labels",
    layout: {
      "text-field": ["get", "name"],
      "text-font": ["Inter"],
      "text-size": ["step", ["get", "rank"], 14, 3, 11.5],
      "text-padding": 22,
      "text-offset": [0, 1.5],
      "symbol-sort-key": ["get", "rank"],
    },
    paint: { "text-color": colour("label"), "text-halo-color": colour("map"), "text-halo-width": 2 },
  };
}
