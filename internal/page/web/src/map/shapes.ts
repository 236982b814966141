import type { Bounds, Point } from "../values";

const metresPerDegree = 111195;

/** The longitude, turned by whole circles to lie nearest to another. */
export const beside = (other: number, lon: number) => lon + 360 * Math.round((other - lon) / 360);

export const position = ({ lon, lat }: Point): [number, number] => [lon, lat];

export function feature(geometry: GeoJSON.Geometry, properties: GeoJSON.GeoJsonProperties = {}): GeoJSON.Feature {
  return { type: "Feature", geometry, properties };
}

export function pointAt(point: Point, properties?: GeoJSON.GeoJsonProperties): GeoJSON.Feature {
  return feature({ type: "Point", coordinates: position(point) }, properties);
}

export function collection(features: GeoJSON.Feature[]): GeoJSON.FeatureCollection {
  return { type: "FeatureCollection", features };
}

function offset({ lat, lon }: Point, east: number, north: number): [number, number] {
  return [lon + east / metresPerDegree / Math.cos((lat * Math.PI) / 180), lat + north / metresPerDegree];
}

export function circle(centre: Point, metres: number): GeoJSON.Polygon {
  const corners = 48;
  const ring = Array.from({ length: corners + 1 }, (_, i) => {
    const angle = (2 * Math.PI * (i % corners)) / corners;
    return offset(centre, metres * Math.cos(angle), metres * Math.sin(angle));
  });
  return { type: "Polygon", coordinates: [ring] };
}

export function square(centre: Point, side: number): GeoJSON.Polygon {
  const corner = (east: number, north: number) => offset(centre, (east * side) / 2, (north * side) / 2);
  return {
    type: "Polygon",
    coordinates: [[corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1), corner(-1, -1)]],
  };
}

/** The box that holds the points with a margin in metres. It may pass ±180° to keep them together. */
export function around(points: Point[], margin: number): Bounds | undefined {
  const [first] = points;
  if (!first) return undefined;
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { lat, lon } of points) {
    const point = { lat, lon: beside(first.lon, lon) };
    const [low, high] = [offset(point, -margin, -margin), offset(point, margin, margin)];
    [west, south] = [Math.min(west, low[0]), Math.min(south, low[1])];
    [east, north] = [Math.max(east, high[0]), Math.max(north, high[1])];
  }
  return [west, Math.max(south, -85), east, Math.min(north, 85)];
}

/** The metres east and north from one point to another that is near. */
export function between(from: Point, to: Point): [east: number, north: number] {
  const east = (beside(from.lon, to.lon) - from.lon) * Math.cos((from.lat * Math.PI) / 180);
  return [east * metresPerDegree, (to.lat - from.lat) * metresPerDegree];
}
