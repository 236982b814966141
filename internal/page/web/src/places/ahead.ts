// A place's week ahead: its hours, its daily totals, and what is planned.
import { card } from "../card";
import { bars, draw, legend } from "../charts/plot";
import { config } from "../config";
import { type Child, h } from "../dom";
import { annotations } from "../forecast/annotations";
import { entriesCard } from "../forecast/entries";
import { totalsCard } from "../forecast/totals";
import { colour } from "../theme";
import { addDays, datesText, dayName, minuteText, weekdayOf, weekdays } from "../time";
import { about, capital } from "../words";
import { hoursSince, isDaily, type Subject, sinceMonday, sum } from "./subject";

const firstAhead = ({ profile }: Subject) => addDays(profile.first, profile.usual.length);

export function aheadCards(subject: Subject, signal: AbortSignal): Child[] {
  const { profile, unit, scene } = subject;
  const { days = [], ahead } = profile;
  const first = firstAhead(subject);
  const hours = ahead.map((expected, hour) => ({
    start: `${addDays(first, Math.floor(hour / 24))}T${minuteText(60 * hour)}`,
    expected,
  }));
  return [
    weekCard(subject, signal),
    days.length > 0 && totalsCard(days, isDaily(profile) ? [] : hours, unit),
    entriesCard(profile, days, scene.region.zone),
  ];
}

function weekCard(subject: Subject, signal: AbortSignal): HTMLElement {
  const { profile, name, extent, unit, entries, scene } = subject;
  const first = firstAhead(subject);
  const [step, perDay] = isDaily(profile) ? ["day", 1] : ["hour", 24];
  const inSteps = (hours: number[]) =>
    Array.from({ length: 7 * perDay }, (_, i) => sum(hours.slice((24 * i) / perDay, (24 * (i + 1)) / perDay)));
  const monday = 24 * sinceMonday(first);
  const expected = inSteps(profile.ahead);
  const ordinary = inSteps([...profile.week.slice(monday), ...profile.week.slice(0, monday)]);
  // A day's name stands under its bar, or else at its midnight.
  const left = perDay === 1 ? -0.5 : 0;
  const xRange: [number, number] = [left, left + 7];
  const xOf = (time: string) => left + hoursSince(first, time, scene.region.zone) / 24;
  const marks = annotations({ entries, days: profile.days ?? [], xOf, xRange });
  const chart = h("div.chart");
  draw(chart, signal, {
    label: `${name} in the week ahead, by the ${step}`,
    caption: () => ({ dates: datesText(first, addDays(first, 6)), filter: `counted ${extent}`, credit: config.credit }),
    xTitle: "Day (local time)",
    yTitle: `${capital(unit)} per ${step}`,
    xRange,
    xLabel: (day) => (day < 7 ? dayName(addDays(first, day)).split(" ", 2).join(" ") : ""),
    headroom: marks.headroom,
    data: [expected.map((_, i) => left + (i + 0.5) / perDay), expected, ordinary],
    options: () => ({
      series: [
        perDay === 1 ? bars("lull", 0.8) : { stroke: colour("lull"), width: 2, fill: colour("lull", 0.15) },
        { stroke: colour("text"), width: 1, dash: [4, 3] },
      ],
      hooks: { drawAxes: [marks.paint] },
    }),
    tooltip: (i) => {
      const date = addDays(first, Math.floor(i / perDay));
      const usually = `${about(ordinary[i] ?? 0)} on an ordinary ${weekdays[weekdayOf(date)]}`;
      return [
        h("b", {}, dayName(date), perDay > 1 && `, ${minuteText(60 * i)}`),
        h("span", {}, `${about(expected[i] ?? 0)} expected; ${usually}`),
        ...marks.tooltip(left + i / perDay, left + (i + 1) / perDay),
      ];
    },
  });
  const allowed = [
    "holidays",
    profile.planned ? "the schedule" : "the chance of another event",
    ...(profile.days?.some((day) => day.weather) ? ["the weather"] : []),
  ];
  return card(
    "The week ahead",
    `What to expect allows for ${new Intl.ListFormat("en-GB").format(allowed)}.`,
    chart,
    legend(
      perDay === 1 ? ["area", "lull", "To expect", 0.8] : ["line", "lull", "To expect"],
      ["dash", "text", "An ordinary week"],
      ...marks.keys,
    ),
  );
}
