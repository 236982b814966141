import type { LayerSpecification } from "maplibre-gl";
import { card, sheet, wideCard } from "../card";
import { type Key, legend } from "../charts/legend";
import { type Child, fill, h, lives, narrowScreen, table } from "../dom";
import type { MapCaption } from "../figures/map";
import { CityMap } from "../map/citymap";
import { around, circle, feature, pointAt, square } from "../map/shapes";
import { type Profile, type Scene, type Site, unitOf } from "../model";
import { choose, showEvent, state, watch } from "../state";
import { colour } from "../theme";
import { durationText, spanText, weekdays } from "../time";
import type { Point } from "../values";
import type { View } from "../view";
import { about, capital, change, count, distance, howMany, plural } from "../words";
import { aheadCards } from "./ahead";
import { dayCard } from "./day";
import { listCard, sitesTable } from "./list";
import { profilesOf, squareAt } from "./profiles";
import { entriesAt } from "./subject";
import { trendColours, trendHead, trendKeys, trendLayers, trendsCard, trendText } from "./trends";

/** The places with their events, and the hours of any of them or of any point on the map. */
export function placesView(scene: Scene, signal: AbortSignal): View {
  let outlined = "";
  const map = new CityMap(
    {
      caption: () => mapCaption(scene.places, outlined),
      backdrop: scene.backdrop,
      inline: true,
      layers,
      describe: ({ name, note }) => (name ? [h("b", {}, String(name)), String(note)] : undefined),
      pick: (site, { lat, lon }) => choose({ place: String(site?.name ?? `@${lat.toFixed(5)},${lon.toFixed(5)}`) }),
    },
    signal,
  );
  const [venues, districts] = [
    scene.places.filter((site) => !site.district),
    scene.places.filter((site) => site.district),
  ];
  const marks = [
    ...districts.flatMap((site) => (site.trend ? feature(outlineOf(site), propertiesOf(site)) : [])),
    ...venues.map((site) => pointAt(site, propertiesOf(site))).reverse(),
  ];
  const chosen = h("div.chosen-place");
  const nextLife = lives(signal);
  /** Takes the reader to the chosen place's hours. On a phone they are far below the list. */
  const goToChosen = () => {
    const heading = chosen.querySelector("h2");
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView({ block: narrowScreen.matches ? "start" : "nearest" });
  };
  const pick = ({ name }: Site) => (name === state.place ? goToChosen() : choose({ place: name, day: "" }));
  watch(["place"], signal, async () => {
    const life = nextLife();
    const profiles = (await profilesOf(scene.report)).filter(({ region }) => region === scene.region.name);
    if (life.aborted) return;
    const point = pointIn(state.place);
    const site = point ? undefined : (scene.places.find(({ name }) => name === state.place) ?? scene.places[0]);
    const profile = point ? squareAt(profiles, point) : profiles.find(({ name }) => name && name === site?.name);
    const outline = site ? outlineOf(site) : profile && square(profile, 2 * profile.radius_m);
    map.show([...(outline ? [feature(outline, { chosen: true })] : []), ...marks]);
    if (site && state.place) map.frame(around([site], Math.max(1.3 * site.radius_m, 1500)));
    fill(chosen, ...cardsOf(site, profile, scene, life));
    outlined = outline ? nameOf(site, profile) : "";
    if (state.place) goToChosen();
  });
  return {
    element: sheet(
      "Places",
      "Where events happen, and what they are like there. Choose a place, or any point on the map, to see its hours.",
      listCard(venues, scene.backdrop, pick),
      card("Map", "", map.element, legend(...mapCaption(scene.places, "").keys)),
      chosen,
      trendsCard(scene, pick),
      districts.length > 0 && wideCard("Totals by district", "", sitesTable("District", districts, pick)),
    ),
  };
}

function outlineOf(site: Site): GeoJSON.Geometry {
  return site.outline?.length ? { type: "MultiPolygon", coordinates: site.outline } : circle(site, site.radius_m);
}

const noteOf = ({ events, trend }: Site) =>
  [trend && trendHead(trend), plural(events, "event")].filter(Boolean).join(" · ");

function propertiesOf(site: Site): GeoJSON.GeoJsonProperties {
  return {
    name: site.name,
    events: site.events,
    note: noteOf(site),
    ...(site.trend && { direction: site.trend.direction }),
  };
}

function mapCaption(sites: Site[], outlined: string): MapCaption {
  const [venues, changes] = [sites.filter((site) => !site.district), trendKeys(sites)];
  const keys: (Key | false)[] = [
    ["dot", "surge", "A place with events: the larger, the more", 0.75],
    venues.some(({ events }) => events === 0) && ["dot", "muted", "One with none", 0.6],
    ...changes,
    outlined !== "" && ["line", "text", outlined],
  ];
  const pins = venues.map((site, i) => ({
    at: site,
    number: i + 1,
    colour: site.trend ? trendColours[site.trend.direction] : site.events > 0 ? "surge" : "muted",
    name: capital(site.name),
    note: noteOf(site),
  }));
  const title = `Places by their number of events${changes.length > 0 ? ", and their slow change" : ""}`;
  return { title, keys: keys.filter((key) => key !== false), pins };
}

function nameOf(site: Site | undefined, profile: Profile | undefined): string {
  if (site || !profile) return capital(site?.name ?? "this point");
  return `The ${distance(2 * profile.radius_m)} square at ${profile.lat.toFixed(3)}, ${profile.lon.toFixed(3)}`;
}

function pointIn(choice: string): Point | undefined {
  const [, lat, lon] = choice.match(/^@(-?[\d.]+),(-?[\d.]+)$/) ?? [];
  return lat && lon ? { lat: Number(lat), lon: Number(lon) } : undefined;
}

function cardsOf(site: Site | undefined, profile: Profile | undefined, scene: Scene, signal: AbortSignal): Child[] {
  const name = nameOf(site, profile);
  const events = scene.events.filter(({ id }) => site?.event_ids.includes(id));
  const rows = events.map((event) => [
    h("button.link", { onclick: () => showEvent(state.region, event.id) }, spanText(event, true)),
    howMany(event),
    change(event),
  ]);
  const extent =
    site && !site.outline?.length ? `within ${distance(site.radius_m)} of its centre` : "inside its outline";
  const entries = profile ? entriesAt(profile, site?.outline?.length ? 0 : profile.radius_m, scene) : [];
  const subject = profile && { profile, name, extent, unit: unitOf(scene.region), events, entries, scene };
  const missing = "The page has no hours for it: too few people post there, or it has room only for busier places.";
  return [
    h(
      "header",
      {},
      h("h2", { tabindex: -1 }, name),
      site && h("p.muted", {}, habits(site)),
      site?.trend && h("p", {}, trendText(site.trend)),
      !profile && h("p.muted", {}, missing),
    ),
    subject && dayCard(subject, signal),
    ...(subject ? aheadCards(subject, signal) : []),
    rows.length > 0 && wideCard("Its events", "", table(["When", "How many", "Change"], rows, ["Change"])),
  ];
}

function habits({ events, typical }: Site): string {
  if (!typical) return "No events.";
  const days = typical.weekdays.flatMap((n, day) => (n > 0 ? `${weekdays[(day + 1) % 7]?.slice(0, 3)} ${n}` : []));
  const size = `${count(typical.observed)} where ${about(typical.expected)} are usual`;
  return `${plural(events, "event")} (${days.join(", ")}). A typical one has ${size}, from ${typical.start} for ${durationText(3600 * typical.hours)}.`;
}

function layers(): LayerSpecification[] {
  return [
    ...trendLayers(),
    {
      id: "chosen",
      type: "line",
      source: "overlay",
      filter: ["has", "chosen"],
      paint: { "line-color": colour("text"), "line-width": 2 },
    },
    {
      id: "sites",
      type: "circle",
      source: "overlay",
      filter: ["==", ["geometry-type"], "Point"],
      paint: {
        "circle-radius": ["min", 18, ["+", 2, ["*", 1.6, ["sqrt", ["get", "events"]]]]],
        "circle-color": ["case", [">", ["get", "events"], 0], colour("surge", 0.75), colour("muted", 0.6)],
        "circle-stroke-color": colour("map"),
        "circle-stroke-width": 1,
      },
    },
  ];
}
