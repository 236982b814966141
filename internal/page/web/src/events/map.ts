import type * as MapLibre from "maplibre-gl";
import { h, narrowScreen } from "../dom";
import { cityOf } from "../map/backdrop";
import { CityMap } from "../map/citymap";
import { around, beside, circle, feature, pointAt, position } from "../map/shapes";
import { type Happening, rankedEvents, type Scene } from "../model";
import { labelNamed } from "../search";
import { amend, choose, state, watch } from "../state";
import { colour } from "../theme";
import { spanText } from "../time";
import type { Bounds } from "../values";
import { howMany, subjects, title } from "../words";
import { mapCaption } from "./caption";
import { mainSquares, spreadFeatures, spreadOf } from "./spread";

/** So many of the strongest events on show carry their rank. */
const numbered = () => (narrowScreen.matches ? 6 : 12);
const cardWidth = 380;

export function eventMap(first: Scene, signal: AbortSignal) {
  let [scene, shown] = [first, [] as Happening[]];
  let live: MapLibre.Map | undefined;
  let pins: MapLibre.Marker[] = [];
  const find = (id: unknown) => scene.events.find((event) => event.id === id);

  const map = new CityMap(
    {
      caption: () => mapCaption(scene, shown, find(state.event)),
      backdrop: scene.backdrop,
      home: homeOf(scene),
      inline: narrowScreen.matches,
      layers,
      describe: ({ id, note }) => (note ? [String(note)] : describe(find(id))),
      pick: (properties) => properties?.note || choose({ event: find(properties?.id)?.id ?? "" }),
      ready(ready) {
        live = ready;
        if (state.event && !state.map) frameChosen();
        else if (state.find && !state.map) frameFound();
        keepCameraInAddress(ready, signal);
        ready.on("moveend", pinUp);
        pinUp();
      },
    },
    signal,
  );

  /** Numbers the chosen event and the strongest in view, as far as the numbers have room. */
  function pinUp(): void {
    const within = live;
    if (!within || signal.aborted) return;
    for (const pin of pins) pin.remove();
    pins = [];
    if (spreadOf(scene, find(state.event))) return;
    const taken: MapLibre.Point[] = [];
    const view = within.getBounds();
    for (const event of [find(state.event), ...shown]) {
      if (event?.scope !== "local" || !view.contains(position(event))) continue;
      const at = within.project(position(event));
      if (taken.some((other) => other.dist(at) < 24)) continue;
      const element = h(
        `span.pin.${event.kind}`,
        { "aria-hidden": true },
        String(rankedEvents(scene).indexOf(event) + 1),
      );
      element.classList.toggle("chosen", event.id === state.event);
      element.classList.toggle("faded", Boolean(find(state.event)) && event.id !== state.event);
      element.classList.toggle("now", Boolean(event.ongoing && !event.unknown));
      pins.push(new maplibregl.Marker({ element }).setLngLat(position(event)).addTo(within));
      if (taken.push(at) === numbered()) break;
    }
  }

  function redraw(): void {
    const chosen = find(state.event);
    const local = [...new Set([...(chosen ? [chosen] : []), ...shown])].filter((event) => event.scope === "local");
    const spread = spreadOf(scene, chosen);
    map.show(chosen && spread ? spreadFeatures(spread, chosen) : features(local, chosen));
    map.setQuiet(Boolean(spread));
    if (!chosen) map.uncover();
    pinUp();
  }

  function frameChosen(): void {
    const event = find(state.event);
    if (!event) return;
    const corners = footprint(event)
      .coordinates.flat()
      .map(([lon = 0, lat = 0]) => ({ lon, lat }));
    const spread = spreadOf(scene, event);
    const bounds =
      event.scope === "local"
        ? around([event, ...corners], Math.max(event.radius_m, 1200))
        : spread && around(mainSquares(spread), spread.side_m);
    map.frame(bounds, narrowScreen.matches ? 0 : cardWidth);
  }

  /** Goes to what the search found or else, if the map has that name, to there. With no search it goes home. */
  function frameFound(): void {
    if (state.event) return;
    const found = shown.filter((event) => event.scope === "local");
    const label = labelNamed(state.find, scene.backdrop);
    const bounds = found.length > 0 ? around(found, 600) : label && around([label], 2000);
    if (bounds || !state.find) map.frame(state.find ? bounds : undefined);
  }

  let before = { ...state };
  watch(["find", "map"], signal, () => {
    // The filters have yet to be applied.
    if (live && state.find !== before.find && [before.map, ""].includes(state.map)) queueMicrotask(frameFound);
    before = { ...state };
  });

  let camera = state.map;
  watch(["event", "map"], signal, () => {
    redraw();
    // An address that gives a position as well as an event means that position.
    if (live && [camera, ""].includes(state.map)) frameChosen();
    camera = state.map;
  });

  const show = (next: Scene, events: Happening[]) => {
    [scene, shown] = [next, events];
    map.setBackdrop(scene.backdrop);
    redraw();
  };
  return { element: map.element, show };
}

/** The heart of the city, widened to hold the strongest events. */
function homeOf({ backdrop, events }: Scene): Bounds | undefined {
  const heart = backdrop && cityOf(backdrop).heart;
  const corners = heart
    ? [
        { lon: heart[0], lat: heart[1] },
        { lon: heart[2], lat: heart[3] },
      ]
    : [];
  const strongest = events.filter((event) => event.scope === "local").slice(0, 5);
  return around([...corners, ...strongest], 300);
}

function keepCameraInAddress(map: MapLibre.Map, signal: AbortSignal): void {
  const camera = () => {
    const { lat, lng } = map.getCenter();
    return `${map.getZoom().toFixed(2)}_${lat.toFixed(5)}_${lng.toFixed(5)}`;
  };
  watch(["map"], signal, () => {
    const [zoom = Number.NaN, lat = Number.NaN, lon = Number.NaN] = state.map.split("_").map(Number);
    const valid = Number.isFinite(zoom + lon) && Math.abs(lat) <= 90;
    if (valid && state.map !== camera()) map.jumpTo({ zoom, center: [lon, lat] });
  });
  map.on("moveend", () => amend({ map: camera() }));
  const onclick = () => {
    const view = map.getBounds().toArray().flat();
    choose({ area: state.area ? "" : view.map((degrees) => degrees.toFixed(5)).join("_") });
  };
  const only = h("button.button", { name: "area", title: "List only the events on view", onclick }, "This area");
  map.getContainer().querySelector(".map-tools")?.append(only);
  watch(["area"], signal, () => only.setAttribute("aria-pressed", String(Boolean(state.area))));
}

function describe(event: Happening | undefined) {
  const lines = event && [spanText(event), howMany(event), subjects(event).slice(0, 3).join(" ")];
  return event && [h("b", {}, title(event)), ...(lines ?? []).map((line) => h("span", {}, line))];
}

/** Events come strongest first. Their weight falls with their rank, so that hundreds do not drown the few. */
function features(events: Happening[], chosen: Happening | undefined): GeoJSON.Feature[] {
  const all = events.flatMap((event, rank) => {
    const weight = 1 / Math.sqrt(1 + rank / 6);
    const properties = { id: event.id, kind: event.kind, weight, chosen: event === chosen, faded: Boolean(chosen) };
    const dot = pointAt(event, properties);
    return event === chosen ? [dot, feature(footprint(event), properties)] : [dot];
  });
  return all.reverse();
}

/** The event's outline, unbroken even across the antimeridian. */
function footprint(event: Happening): GeoJSON.Polygon {
  const [ring = []] = (event.footprint ?? circle(event, event.radius_m)).coordinates;
  return { type: "Polygon", coordinates: [ring.map(([lon = 0, lat = 0]) => [beside(event.lon, lon), lat])] };
}

function layers(): MapLibre.LayerSpecification[] {
  type Expression = MapLibre.ExpressionSpecification;
  const byKind: Expression = [
    "match",
    ["get", "kind"],
    "lull",
    colour("lull"),
    "topic",
    colour("topic"),
    colour("surge"),
  ];
  const opacity = (full: number): Expression => ["case", ["get", "chosen"], full, ["get", "faded"], 0.4 * full, full];
  const dots = { type: "circle", source: "overlay", filter: ["==", ["geometry-type"], "Point"] as Expression } as const;
  const areas = { source: "overlay", filter: ["==", ["geometry-type"], "Polygon"] as Expression };
  return [
    {
      id: "footprint",
      type: "fill",
      ...areas,
      paint: { "fill-color": byKind, "fill-opacity": ["coalesce", ["get", "opacity"], 0.2] },
    },
    {
      id: "outline",
      type: "line",
      ...areas,
      paint: { "line-color": byKind, "line-width": ["case", ["has", "opacity"], 0, 2] },
    },
    {
      id: "glow",
      ...dots,
      paint: {
        "circle-color": byKind,
        "circle-radius": ["+", 4, ["*", 34, ["get", "weight"]]],
        "circle-blur": 1,
        "circle-opacity": ["*", ["get", "weight"], opacity(0.6)],
      },
    },
    {
      id: "dots",
      ...dots,
      paint: {
        "circle-color": byKind,
        "circle-radius": ["+", 1.2, ["*", 8, ["get", "weight"]]],
        "circle-opacity": ["*", ["min", 1, ["+", 0.25, ["*", 2.5, ["get", "weight"]]]], opacity(0.95)],
        "circle-stroke-color": colour("map"),
        "circle-stroke-width": ["step", ["get", "weight"], 0, 0.3, 1],
        "circle-stroke-opacity": opacity(0.8),
      },
    },
  ];
}
