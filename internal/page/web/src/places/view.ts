import type { LayerSpecification } from "maplibre-gl";
import { card, sheet, wideCard } from "../card";
import { type Child, fill, h, lives, table } from "../dom";
import { plain } from "../events/filter";
import { CityMap } from "../map/citymap";
import { around, circle, feature, pointAt, square } from "../map/shapes";
import type { Profile, Scene, Site } from "../model";
import { choose, state, watch } from "../state";
import { colour } from "../theme";
import { dateOf, durationText, spanText, weekdays } from "../time";
import type { Point } from "../values";
import type { View } from "../view";
import { about, capital, change, count, distance, howMany, plural } from "../words";
import { dayCard, weekCard } from "./hours";
import { profilesOf, squareAt } from "./profiles";

const mostRows = 200;

/** The places with their events, and the hours of any of them or of any point on the map. */
export function placesView(scene: Scene, signal: AbortSignal): View {
  const map = new CityMap(
    {
      title: "Places by their events",
      backdrop: scene.backdrop,
      inline: true,
      layers,
      describe: ({ name, events }) => (name ? [h("b", {}, String(name)), plural(Number(events), "event")] : undefined),
      pick: (site, { lat, lon }) => choose({ place: String(site?.name ?? `@${lat.toFixed(5)},${lon.toFixed(5)}`) }),
    },
    signal,
  );
  const [venues, districts] = [
    scene.places.filter((site) => !site.district),
    scene.places.filter((site) => site.district),
  ];
  const dots = venues.map((site) => pointAt(site, { name: site.name, events: site.events })).reverse();
  const chosen = h("div.chosen-place");
  const nextLife = lives(signal);
  watch(["place"], signal, async () => {
    const life = nextLife();
    const profiles = (await profilesOf(scene.report)).filter(({ region }) => region === scene.region.name);
    if (life.aborted) return;
    const point = pointIn(state.place);
    const site = point ? undefined : (scene.places.find(({ name }) => name === state.place) ?? scene.places[0]);
    const profile = point ? squareAt(profiles, point) : profiles.find(({ name }) => name && name === site?.name);
    const outline = site ? circle(site, site.radius_m) : profile && square(profile, 2 * profile.radius_m);
    map.show([...(outline ? [feature(outline)] : []), ...dots]);
    if (site && state.place) map.frame(around([site], Math.max(2 * site.radius_m, 1500)));
    fill(chosen, ...cardsOf(site, profile, scene, life));
  });
  return {
    element: sheet(
      "Places",
      "Where events happen, and what they are like there. Choose a place, or any point on the map, to see its hours.",
      listCard(venues),
      card("Map", "", map.element),
      chosen,
      districts.length > 0 && wideCard("Totals by district", "", sitesTable("District", districts)),
    ),
  };
}

function pointIn(choice: string): Point | undefined {
  const [, lat, lon] = choice.match(/^@(-?[\d.]+),(-?[\d.]+)$/) ?? [];
  return lat && lon ? { lat: Number(lat), lon: Number(lon) } : undefined;
}

function listCard(sites: Site[]): HTMLElement {
  const list = h("div");
  const show = () => {
    const terms = plain(input.value).split(" ");
    fill(
      list,
      sitesTable(
        "Place",
        sites.filter(({ name }) => terms.every((term) => plain(name).includes(term))),
      ),
    );
  };
  const input = h("input", {
    type: "search",
    placeholder: "Find a place",
    "aria-label": "Find a place",
    oninput: show,
  });
  show();
  return card(plural(sites.length, "place"), "", input, list);
}

function sitesTable(title: string, sites: Site[]): HTMLElement {
  const numbers = ["Events", "Usual size", "Extra in all"];
  const rows = sites
    .slice(0, mostRows)
    .map(({ name, events, typical, excess }) => [
      h("button.link", { name, onclick: () => choose({ place: name, day: "" }) }, capital(name)),
      count(events),
      typical && count(typical.observed),
      typical && count(excess),
    ]);
  return table([title, ...numbers], rows, numbers);
}

function cardsOf(site: Site | undefined, profile: Profile | undefined, scene: Scene, signal: AbortSignal): Child[] {
  const where =
    profile && `The ${distance(2 * profile.radius_m)} square at ${profile.lat.toFixed(3)}, ${profile.lon.toFixed(3)}`;
  const name = site ? capital(site.name) : (where ?? "This point");
  const events = scene.events.filter(({ id }) => site?.event_ids.includes(id));
  const rows = events.map((event) => [
    h("button.link", { onclick: () => choose({ tab: "events", event: event.id }) }, spanText(event, true)),
    howMany(event),
    change(event),
  ]);
  const missing = "The page has no hours for it: too few people post there, or it has room only for busier places.";
  return [
    h("header", {}, h("h2", {}, name), site && h("p.muted", {}, habits(site)), !profile && h("p.muted", {}, missing)),
    profile && dayCard(profile, name, events[0] && dateOf(events[0].start), signal),
    profile && weekCard(profile, name, signal),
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
    { id: "chosen", type: "line", source: "overlay", paint: { "line-color": colour("text"), "line-width": 2 } },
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
