// Times are shown on the region's clock, wherever the reader is.
import type { Curve, Span } from "./values";

export const weekdays = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
export const secondsPerDay = 86400;

export function unix(time: string): number {
  return Date.parse(time) / 1000;
}

export function stepTimes(curve: Curve): number[] {
  const start = unix(curve.start);
  return curve.observed.map((_, i) => start + i * curve.step_minutes * 60);
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** What the zone's clock shows at a Unix time, as 2017-09-10T15:30. */
export function wall(seconds: number, zone: string): string {
  // Swedish writes dates in the ISO order.
  const clock =
    clocks.get(zone) ?? new Intl.DateTimeFormat("sv", { timeZone: zone, dateStyle: "short", timeStyle: "short" });
  clocks.set(zone, clock);
  return clock.format(seconds * 1000).replace(" ", "T");
}

/** A span as the zone's clock shows it. A schedule's times may be written with any offset. */
export function onClock({ start, end }: Span, zone: string): Span {
  return { start: wall(unix(start), zone), end: wall(unix(end), zone) };
}

/** The zone if this browser knows it, or else the fixed offset of a time in it. */
export function knownZone(zone: string, time = ""): string {
  try {
    wall(0, zone);
    return zone;
  } catch {
    return time.match(/[+-]\d\d:\d\d$/)?.[0] ?? "UTC";
  }
}

/** The Unix time at which a date begins in the zone. */
export function midnight(date: string, zone: string): number {
  const target = unix(`${date}T00:00Z`);
  const correct = (guess: number) => guess + target - unix(`${wall(guess, zone)}Z`);
  const first = correct(target);
  return wall(first, zone).startsWith(`${date}T00:00`) ? first : correct(first);
}

/** A field gives the year 0014 for "14", and no data is from then. */
export function isDate(text: string): boolean {
  return /^[12]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;
}

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * secondsPerDay * 1000).toISOString().slice(0, 10);
}

// The functions below take a local date or time, and read it as written.

export const dateOf = (time: string) => time.slice(0, 10);
export const hourOf = (time: string) => time.slice(11, 16);
export const yearOf = (time: string) => time.slice(0, 4);
export const monthName = (time: string) => months[Number(time.slice(5, 7)) - 1] ?? "";
export const weekdayOf = (time: string) => new Date(dateOf(time)).getUTCDay();
export const dayMonth = (time: string) => `${Number(time.slice(8, 10))} ${monthName(time)}`;
export const dayName = (time: string) => `${weekdays[weekdayOf(time)]?.slice(0, 3)} ${dayMonth(time)}`;
export const minuteText = (minute: number) => hourOf(new Date(minute * 60_000).toISOString());
export const fullDate = (time: string) => `${dayName(time)} ${yearOf(time)}`;

/** The last date that a span touches: its end is exclusive. */
export function lastDate(span: Span): string {
  return addDays(dateOf(span.end), hourOf(span.end) === "00:00" ? -1 : 0);
}

/** "Sun 10 Sep, 10:00 to 15:30". */
export function spanText(span: Span, withYear = false): string {
  const first = withYear ? fullDate(span.start) : dayName(span.start);
  const [from, to] = [hourOf(span.start), hourOf(span.end)];
  if (from === "00:00" && to === "00:00") {
    return lastDate(span) === dateOf(span.start) ? `${first}, all day` : `${first} to ${dayName(lastDate(span))}`;
  }
  const brief = lastDate(span) <= dateOf(span.start);
  return `${first}, ${from} to ${brief ? to : `${dayName(span.end)}, ${to}`}`;
}

/** "26 Aug to 11 Sep 2017". */
export function datesText(first: string, last: string): string {
  const start = yearOf(first) === yearOf(last) ? dayMonth(first) : `${dayMonth(first)} ${yearOf(first)}`;
  return `${dateOf(first) === dateOf(last) ? "" : `${start} to `}${dayMonth(last)} ${yearOf(last)}`;
}

export function durationText(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (minutes < 120) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Number((minutes / 60).toFixed(1))} h`;
  return `${Number((minutes / 1440).toFixed(1))} days`;
}
