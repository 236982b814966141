import { notesCard, sheet, wideCard } from "../card";
import { type Child, fill, h, lives, select, tableOf } from "../dom";
import type { Scene } from "../model";
import { choose, state, watch } from "../state";
import { dayName } from "../time";
import { weatherCard } from "../weather";
import { about, distance, rangeText, regionTitle, signed } from "../words";
import { chartCard } from "./chart";
import { checkCard } from "./check";
import { entriesCard } from "./entries";
import type { Forecast, Step } from "./model";
import { totalsCard } from "./totals";

export function forecastView(forecasts: Forecast[], signal: AbortSignal, scene: Scene): HTMLElement {
  const { region, report } = scene;
  const keys = keysOf(forecasts);
  const pick = (index: number) => choose({ place: keys[index] });
  const names = forecasts.map((forecast, i): [string, string] => [String(i), placeName(forecast, keys[i])]);
  const menu = select("Place", names, (index) => pick(Number(index)));
  const [chosen, problem] = [h("div.chosen-place"), h("p.problem")];
  const hasWeather = !!region.weather?.length || forecasts.some(({ days }) => days.some((day) => day.weather));
  // The weather's card has what these notes say.
  const isOnCard = (note: string) => region.weather?.some(({ cause }) => note.includes(cause));
  const notes = (!report.live && report.notes?.filter((note) => !isOnCard(note))) || [];
  const toChart = (index: number) => {
    pick(index);
    menu.focus({ preventScroll: true });
    menu.closest("header")?.scrollIntoView();
  };
  const page = sheet(
    "Forecast",
    lede(forecasts, hasWeather),
    chosen,
    weatherCard(region.weather),
    forecasts.length > 1 && placesCard(forecasts, keys, toChart),
    notes.length > 0 && notesCard(notes),
  );
  page.querySelector("header")?.append(...(forecasts.length > 1 ? [menu] : []), problem);
  const nextLife = lives(signal);
  watch(["place"], signal, () => {
    const index = Math.max(keys.indexOf(state.place), 0);
    const forecast = forecasts[index] as Forecast;
    menu.value = String(index);
    // On a server, the place may have been chosen in the Places tab.
    const isAbsent = state.place && !keys.includes(state.place) && !report.live;
    fill(problem, isAbsent && `The page has no forecast for “${state.place}”.`);
    fill(chosen, ...cardsOf(forecast, placeName(forecast, keys[index]), region.zone, nextLife()));
  });
  return page;
}

function cardsOf(forecast: Forecast, name: string, zone: string, signal: AbortSignal): Child[] {
  const { days, steps, unit, check, recent } = forecast;
  return [
    chartCard(forecast, name, zone, signal),
    totalsCard(days, recent.step_minutes < 1440 ? steps : [], unit),
    entriesCard(forecast, days, zone),
    check && checkCard(check, recent.step_minutes),
  ];
}

function lede(forecasts: Forecast[], hasWeather: boolean): string {
  const hasSchedule = forecasts.some(({ planned }) => planned);
  const known = ["public holidays", hasSchedule && "the schedule", hasWeather && "the weather"];
  const unknown = [!hasSchedule && "nothing planned", !hasWeather && "no weather"].filter(Boolean).join(" and ");
  const allowed = new Intl.ListFormat("en-GB").format(known.filter((part) => part !== false));
  return `What to expect if the days ahead are like the last weeks. It allows for ${allowed}${unknown && `, but knows of ${unknown}`}.`;
}

/** What stands for each place in the address: its name, so that a link holds in next week's page too. */
function keysOf(forecasts: Forecast[]): string[] {
  const seen = new Map<string, number>();
  return forecasts.map(({ place }) => {
    const nth = (seen.get(place) ?? 0) + 1;
    seen.set(place, nth);
    return nth > 1 ? `${place} (${nth})` : place;
  });
}

function placeName({ radius_m, lat, lon }: Forecast, key = ""): string {
  if (radius_m === 0) return `${regionTitle(key)}, as a whole`;
  const isCoordinates = /^-?[\d.]+, ?-?[\d.]+,/.test(key);
  return isCoordinates ? `Within ${distance(radius_m)} of ${lat}, ${lon}` : `${key}, within ${distance(radius_m)}`;
}

function placesCard(forecasts: Forecast[], keys: string[], pick: (index: number) => void): HTMLElement {
  const rows = forecasts.map(({ days }, index) => ({
    index,
    expected: days.reduce((sum, day) => sum + day.expected, 0),
    planned: days.reduce((sum, day) => sum + (day.planned ?? 0), 0),
    busiest: days.toSorted((a, b) => b.expected - a.expected)[0] as Step,
  }));
  rows.sort((a, b) => b.expected - a.expected);
  const link = (index: number) => h("button.link", { name: keys[index], onclick: () => pick(index) }, keys[index]);
  return wideCard(
    "Place by place",
    "All the days together, from the busiest place.",
    tableOf(rows, [
      { title: "Place", cell: ({ index }) => link(index) },
      { title: "Expected", numeric: true, cell: ({ expected }) => about(expected) },
      { title: "Planned", numeric: true, cell: ({ planned }) => Math.abs(planned) >= 0.05 && signed(planned) },
      { title: "Busiest day", numeric: true, cell: ({ expected, busiest }) => expected > 0 && dayName(busiest.start) },
      {
        title: "Its range",
        wide: true,
        numeric: true,
        cell: ({ expected, busiest }) => expected > 0 && rangeText(busiest),
      },
    ]),
  );
}
