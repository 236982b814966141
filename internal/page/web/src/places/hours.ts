// A place's hours: a chosen day against the usual one, the ordinary week, and the week ahead.
import type uPlot from "uplot";
import { card } from "../card";
import { bars, draw, legend, shade } from "../charts/plot";
import { config } from "../config";
import { dateField } from "../datefield";
import { fill, h, lives } from "../dom";
import type { Happening, Profile } from "../model";
import { state, watch } from "../state";
import { colour } from "../theme";
import {
  addDays,
  dateOf,
  datesText,
  dayName,
  fullDate,
  lastDate,
  minuteText,
  secondsPerDay,
  spanText,
  weekdayOf,
  weekdays,
} from "../time";
import { about, amount, capital, changeFrom, count, plural } from "../words";

const hours = Array.from({ length: 24 }, (_, hour) => hour);
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const sinceMonday = (date: string) => (weekdayOf(date) + 6) % 7;

const isMissing = (profile: Profile, hour: number) => profile.missing?.some(([from, to]) => from <= hour && hour < to);

/** Sets a day against the usual one, over only those hours for which there is data. */
function comparison(known: number[], observed: number[], usual: number[]): string {
  if (known.length === 0) return "there is no data for this day";
  const [seen, due] = [sum(known.map((hour) => observed[hour] ?? 0)), sum(known.map((hour) => usual[hour] ?? 0))];
  const part = known.length < hours.length ? `, in the ${plural(known.length, "hour")} with data` : "";
  return `${count(seen)} where ${about(due)} are usual, ${changeFrom(due, seen)}${part}`;
}

/** A place whose hours are on show. */
export interface Subject {
  profile: Profile;
  name: string;
  /** Such as "within 150 m of its centre". */
  extent: string;
  unit: string;
  events: Happening[];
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
  const { profile, name, extent, unit, events } = subject;
  const [min, max] = [profile.first, addDays(profile.first, profile.usual.length - 1)];
  const field = dateField("day", "Day", { min, max });
  const [verdict, chart, key, why] = [h("span.muted"), h("div.chart"), h("div"), h("p.small.shortfall")];
  const nextLife = lives(signal);
  watch(["day"], signal, () => {
    const date = [state.day, dateOf(events[0]?.start ?? "")].find((day) => day >= min && day <= max) ?? max;
    const index = (Date.parse(date) - Date.parse(min)) / 1000 / secondsPerDay;
    const observed = profile.observed.slice(24 * index, 24 * index + 24);
    const shape = profile.week.slice(24 * sinceMonday(date), 24 * sinceMonday(date) + 24);
    const total = profile.usual[index] ?? 0;
    const usual = shape.map((share) => (share * total) / (sum(shape) || 1));
    const known = hours.filter((hour) => !isMissing(profile, 24 * index + hour));
    field.show(date);
    const absent = state.day && state.day !== date ? `The page has no hours for ${fullDate(state.day)}. ` : "";
    fill(verdict, `${absent}${dayName(date)}: ${comparison(known, observed, usual)}`);
    fill(why, shortfall(subject, date, sum(observed)));
    const hatchMissing = (plot: uPlot) => {
      for (const [from, to] of profile.missing ?? [])
        shade(plot, from - 24 * index - 0.5, to - 24 * index - 0.5, "hatch");
    };
    fill(
      key,
      legend(
        ["area", "surge", "That day", 0.8],
        ["dash", "text", "A usual one"],
        known.length < hours.length && ["hatch", "muted", "Data missing"],
      ),
    );
    draw(chart, nextLife(), {
      label: `${name} on ${fullDate(date)}, by the hour`,
      caption: () => ({
        title: `${name}, by the hour`,
        dates: fullDate(date),
        filter: `counted ${extent} · ${comparison(known, observed, usual)}`,
        credit: config.credit,
      }),
      xTitle: "Hour of the day (local time)",
      yTitle: `${capital(unit)} per hour`,
      xRange: [-0.5, 23.5],
      xLabel: (hour) => minuteText(60 * hour),
      data: [hours, observed, usual],
      options: () => ({
        series: [bars("surge", 0.8), { stroke: colour("text"), width: 1.5, dash: [4, 3] }],
        hooks: { drawAxes: [hatchMissing] },
      }),
      tooltip: (hour) => [
        h("b", {}, minuteText(60 * hour)),
        `${known.includes(hour) ? amount(observed[hour] ?? 0, unit) : "Data missing"}, usually ${about(usual[hour] ?? 0)}`,
      ],
    });
  });
  return card(
    "A day against the usual",
    `Counted ${extent}.`,
    h("div.row.wraps", {}, field.input, field.problem, verdict),
    chart,
    key,
    why,
  );
}

export function weekCard({ profile, name, extent, unit }: Subject, signal: AbortSignal): HTMLElement {
  const first = addDays(profile.first, profile.usual.length);
  const ordinary = profile.ahead.map(
    (_, hour) => profile.week[(24 * sinceMonday(first) + hour) % profile.week.length] ?? 0,
  );
  const dateAt = (hour: number) => addDays(first, Math.floor(hour / 24));
  const chart = h("div.chart");
  draw(chart, signal, {
    label: `${name} in the week ahead, by the hour`,
    caption: () => ({ dates: datesText(first, addDays(first, 6)), filter: `counted ${extent}`, credit: config.credit }),
    xTitle: "Day (local time)",
    yTitle: `${capital(unit)} per hour`,
    xRange: [0, 7],
    xLabel: (day) => (day < 7 ? dayName(addDays(first, day)).split(" ", 2).join(" ") : ""),
    data: [profile.ahead.map((_, hour) => hour / 24), profile.ahead, ordinary],
    options: () => ({
      series: [
        { stroke: colour("lull"), width: 2, fill: colour("lull", 0.15) },
        { stroke: colour("text"), width: 1, dash: [4, 3] },
      ],
    }),
    tooltip: (hour) => [
      h("b", {}, `${dayName(dateAt(hour))}, ${minuteText(60 * hour)}`),
      `${about(profile.ahead[hour] ?? 0)} expected; ${about(ordinary[hour] ?? 0)} on an ordinary ${weekdays[weekdayOf(dateAt(hour))]}`,
    ],
  });
  return card(
    "The week ahead",
    "What to expect allows for holidays, and for the chance of another event.",
    chart,
    legend(["line", "lull", "To expect"], ["dash", "text", "An ordinary week"]),
  );
}
