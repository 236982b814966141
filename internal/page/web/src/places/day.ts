// A place's chosen day against the usual one.
import type uPlot from "uplot";
import { card } from "../card";
import type { Key } from "../charts/legend";
import { bars, type Chart, draw, legend, shade } from "../charts/plot";
import { config } from "../config";
import { dateField } from "../datefield";
import { fill, h, lives } from "../dom";
import { annotations } from "../forecast/annotations";
import { largestFirst } from "../forecast/entries";
import type { Profile } from "../model";
import { state, watch } from "../state";
import { colour } from "../theme";
import {
  addDays,
  dateOf,
  datesText,
  dayMonth,
  dayName,
  fullDate,
  lastDate,
  midnight,
  minuteText,
  onClock,
  secondsPerDay,
  spanText,
  unix,
} from "../time";
import type { Span } from "../values";
import { weatherText } from "../weather";
import { about, amount, capital, changeFrom, count, plural } from "../words";
import { hoursSince, isDaily, type Subject, sinceMonday, sum } from "./subject";

const hours = Array.from({ length: 24 }, (_, hour) => hour);

/** One date of a profile. */
interface Hours {
  date: string;
  index: number;
  observed: number[];
  usual: number[];
  /** The hours that have data. */
  known: number[];
}

function dayOf(profile: Profile, date: string): Hours {
  const index = (unix(date) - unix(profile.first)) / secondsPerDay;
  const shape = profile.week.slice(24 * sinceMonday(date), 24 * sinceMonday(date) + 24);
  const isMissing = (hour: number) => profile.missing?.some(([from, to]) => from <= hour && hour < to);
  return {
    date,
    index,
    observed: profile.observed.slice(24 * index, 24 * index + 24),
    usual: shape.map((share) => (share * (profile.usual[index] ?? 0)) / (sum(shape) || 1)),
    known: hours.filter((hour) => !isMissing(24 * index + hour)),
  };
}

/** Sets a day against the usual one, over only those hours for which there is data. */
function comparison({ known, observed, usual }: Hours): string {
  if (known.length === 0) return "there is no data for this day";
  const [seen, due] = [sum(known.map((hour) => observed[hour] ?? 0)), sum(known.map((hour) => usual[hour] ?? 0))];
  const part = known.length < hours.length ? `, in the ${plural(known.length, "hour")} with data` : "";
  return `${count(seen)} where ${about(due)} are usual, ${changeFrom(due, seen)}${part}`;
}

/** Says why a day has fewer than one of its events, if it has. */
function shortfall({ events, extent, unit }: Subject, date: string, seen: number): string {
  const event = events.find((one) => dateOf(one.start) <= date && lastDate(one) >= date && one.observed > seen);
  if (!event) return "";
  const reasons = [
    dateOf(event.start) !== lastDate(event) && "it runs over more than this day",
    `it is counted over its own area, and this chart only ${extent}`,
    unit === "people" && "the chart leaves out visits that no crowd hides",
  ];
  return `The event of ${spanText(event)} has more, ${amount(event.observed, event.unit)}: ${reasons.filter(Boolean).join("; ")}.`;
}

export function dayCard(subject: Subject, signal: AbortSignal): HTMLElement {
  const { profile, extent, events } = subject;
  const [min, max] = [profile.first, addDays(profile.first, profile.usual.length - 1)];
  const field = dateField("day", "Day", { min, max });
  const [verdict, chart, key, why] = [h("span.muted"), h("div.chart"), h("div"), h("p.small.shortfall")];
  const setting = h("p.setting");
  const nextLife = lives(signal);
  watch(["day"], signal, () => {
    const date = [state.day, dateOf(events[0]?.start ?? "")].find((day) => day >= min && day <= max) ?? max;
    const day = dayOf(profile, date);
    field.show(date);
    const absent = state.day && state.day !== date ? `The page has no hours for ${fullDate(state.day)}. ` : "";
    fill(verdict, `${absent}${dayName(date)}: ${comparison(day)}`);
    fill(setting, settingOf(subject, date));
    fill(why, shortfall(subject, date, sum(day.observed)));
    const picture = isDaily(profile) ? amongDays(subject, day) : byHour(subject, day);
    fill(key, legend(...picture.keys));
    draw(chart, nextLife(), picture);
  });
  const row = h("div.row.wraps", {}, field.input, field.problem, verdict);
  return card("A day against the usual", `Counted ${extent}.`, row, chart, key, setting, why);
}

/** The day's weather, and what was planned. */
function settingOf({ entries, scene }: Subject, date: string): string {
  const most = 3;
  const { zone } = scene.region;
  const [from, to] = [midnight(date, zone), midnight(addDays(date, 1), zone)];
  const on = largestFirst(entries.filter(({ start, end }) => unix(start) < to && unix(end) > from));
  const names = on.slice(0, most).map((entry) => `${entry.name}, ${spanText(onClock(entry, zone))}`);
  const more = on.length > most ? `; and ${count(on.length - most)} more` : "";
  const weather = weatherText(scene.days.find((day) => day.date === date)?.weather);
  return [weather && `${capital(weather)}.`, on.length > 0 && `Planned: ${names.join("; ")}${more}.`]
    .filter(Boolean)
    .join(" ");
}

type Picture = Chart & { keys: (Key | false)[] };

const usualLine = () => ({ stroke: colour("text"), width: 1.5, dash: [4, 3] });

function byHour({ profile, name, extent, unit, entries, scene }: Subject, day: Hours): Picture {
  const { date, index, observed, usual, known } = day;
  const xOf = (time: string) => hoursSince(date, time, scene.region.zone) - 0.5;
  const near = entries.filter((entry) => isNear(entry, date, date));
  const marks = annotations({ entries: near, days: [], xOf, xRange: [-0.5, 23.5] });
  const hatchMissing = (plot: uPlot) => {
    for (const [from, to] of profile.missing ?? [])
      shade(plot, from - 24 * index - 0.5, to - 24 * index - 0.5, "hatch");
  };
  return {
    label: `${name} on ${fullDate(date)}, by the hour`,
    caption: () => ({
      title: `${name}, by the hour`,
      dates: fullDate(date),
      filter: `counted ${extent} · ${comparison(day)}`,
      credit: config.credit,
    }),
    xTitle: "Hour of the day (local time)",
    yTitle: `${capital(unit)} per hour`,
    xRange: [-0.5, 23.5],
    xLabel: (hour) => minuteText(60 * hour),
    data: [hours, observed, usual],
    options: () => ({ series: [bars("surge", 0.8), usualLine()], hooks: { drawAxes: [marks.paint, hatchMissing] } }),
    tooltip: (hour) => [
      h("b", {}, minuteText(60 * hour)),
      h(
        "span",
        {},
        `${known.includes(hour) ? amount(observed[hour] ?? 0, unit) : "Data missing"}, usually ${about(usual[hour] ?? 0)}`,
      ),
      ...marks.tooltip(hour - 0.5, hour + 0.5),
    ],
    keys: [
      ["area", "surge", "That day", 0.8],
      ["dash", "text", "A usual one"],
      known.length < hours.length && ["hatch", "muted", "Data missing"],
      ...marks.keys,
    ],
  };
}

/** Counts with no hours are shown among the week before and the week after. */
function amongDays({ profile, name, extent, unit, entries, scene }: Subject, chosen: Hours): Picture {
  const indexes = [...profile.usual.keys()].slice(Math.max(chosen.index - 7, 0), chosen.index + 8);
  const days = indexes.map((index) => dayOf(profile, addDays(profile.first, index)));
  const [first, last] = [days[0]?.date ?? "", days.at(-1)?.date ?? ""];
  const xRange: [number, number] = [-0.5, days.length - 0.5];
  const marks = annotations({
    entries: entries.filter((entry) => isNear(entry, first, last)),
    days: scene.days.flatMap(({ weather }) => (weather && isNear(weather, first, last) ? { ...weather, weather } : [])),
    xOf: (time) => hoursSince(first, time, scene.region.zone) / 24 - 0.5,
    xRange,
  });
  const totals = (wanted: (day: Hours) => boolean) => days.map((day) => (wanted(day) ? sum(day.observed) : null));
  const hatchMissing = (plot: uPlot) => {
    for (const [x, day] of days.entries()) if (day.known.length === 0) shade(plot, x - 0.5, x + 0.5, "hatch");
  };
  return {
    label: `${name} around ${fullDate(chosen.date)}, by the day`,
    caption: () => ({ dates: datesText(first, last), filter: `counted ${extent}`, credit: config.credit }),
    xTitle: "Day",
    yTitle: `${capital(unit)} per day`,
    xRange,
    xLabel: (x) => dayMonth(addDays(first, x)),
    headroom: marks.headroom,
    data: [
      [...days.keys()],
      totals((day) => day.date !== chosen.date),
      totals((day) => day.date === chosen.date),
      days.map((day) => sum(day.usual)),
    ],
    options: () => ({
      series: [bars("muted", 0.45), bars("surge", 0.8), usualLine()],
      hooks: { drawAxes: [marks.paint, hatchMissing] },
    }),
    tooltip: (x) => [
      h("b", {}, dayName(addDays(first, x))),
      h("span", {}, capital(comparison(days[x] ?? chosen))),
      ...marks.tooltip(x - 0.5, x + 0.5),
    ],
    keys: [
      ["area", "surge", "That day", 0.8],
      ["area", "muted", "Other days", 0.45],
      ["dash", "text", "Usual"],
      days.some((day) => day.known.length === 0) && ["hatch", "muted", "Data missing"],
      ...marks.keys,
    ],
  };
}

/** A quick test that allows for any zone, so that only a few of thousands need the region's clock. */
const isNear = ({ start, end }: Span, first: string, last: string) =>
  unix(start) < unix(last) + 2 * secondsPerDay && unix(end) > unix(first) - secondsPerDay;
