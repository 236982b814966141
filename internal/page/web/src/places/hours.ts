// A place's hours: a chosen day against the usual one, the ordinary week, and the week ahead.
import { card } from "../card";
import { bars, draw, legend } from "../charts/plot";
import { fill, h, lives } from "../dom";
import type { Profile } from "../model";
import { choose, state, watch } from "../state";
import { colour } from "../theme";
import { addDays, dayName, fullDate, isDate, minuteText, secondsPerDay, weekdayOf, weekdays } from "../time";
import { about, changeFrom, count, plural } from "../words";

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

export function dayCard(
  profile: Profile,
  name: string,
  firstShown: string | undefined,
  signal: AbortSignal,
): HTMLElement {
  const [min, max] = [profile.first, addDays(profile.first, profile.usual.length - 1)];
  const input = h("input", {
    type: "date",
    name: "day",
    "aria-label": "Day",
    min,
    max,
    oninput: () => choose({ day: input.value }),
  });
  const [verdict, chart] = [h("span.muted"), h("div.chart")];
  const nextLife = lives(signal);
  watch(["day"], signal, () => {
    const date = [state.day, firstShown ?? ""].find((day) => isDate(day) && day >= min && day <= max) ?? max;
    const index = (Date.parse(date) - Date.parse(min)) / 1000 / secondsPerDay;
    const observed = profile.observed.slice(24 * index, 24 * index + 24);
    const shape = profile.week.slice(24 * sinceMonday(date), 24 * sinceMonday(date) + 24);
    const total = profile.usual[index] ?? 0;
    const usual = shape.map((share) => (share * total) / (sum(shape) || 1));
    const known = hours.filter((hour) => !isMissing(profile, 24 * index + hour));
    if (document.activeElement !== input) input.value = date;
    fill(verdict, `${dayName(date)}: ${comparison(known, observed, usual)}`);
    draw(chart, nextLife(), {
      label: `${name} on ${fullDate(date)}, by the hour`,
      xRange: [-0.5, 23.5],
      xLabel: (hour) => minuteText(60 * hour),
      data: [hours, observed, usual],
      options: () => ({ series: [bars("surge", 0.8), { stroke: colour("text"), width: 1.5, dash: [4, 3] }] }),
      tooltip: (hour) => [
        h("b", {}, minuteText(60 * hour)),
        `${known.includes(hour) ? count(observed[hour] ?? 0) : "Data missing"}, usually ${about(usual[hour] ?? 0)}`,
      ],
    });
  });
  const key = legend(["area", "surge", "That day"], ["dash", "text", "A usual one"]);
  return card("A day against the usual", "", h("div.row.wraps", {}, input, verdict), chart, key);
}

export function weekCard(profile: Profile, name: string, signal: AbortSignal): HTMLElement {
  const first = addDays(profile.first, profile.usual.length);
  const ordinary = profile.ahead.map(
    (_, hour) => profile.week[(24 * sinceMonday(first) + hour) % profile.week.length] ?? 0,
  );
  const dateAt = (hour: number) => addDays(first, Math.floor(hour / 24));
  const chart = h("div.chart");
  draw(chart, signal, {
    label: `${name} in the week ahead, by the hour`,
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
