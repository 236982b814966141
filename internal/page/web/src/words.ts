// Numbers and events in plain words.
import type { Handling, Happening, Kind, Novelty } from "./model";
import { durationText } from "./time";

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const halfEven = new Intl.NumberFormat("en", { maximumFractionDigits: 0, roundingMode: "halfEven" });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const count = (n: number) => grouped.format(n);
export const short = (n: number) => compact.format(n);
export const figure = (n: number | null | undefined) => (n == null ? "–" : significant.format(n));
export const about = (n: number) => (n < 0.05 ? "<0.1" : n < 9.95 ? n.toFixed(1) : count(n));
export const percent = (share: number) => `${Math.round(100 * share)}%`;
const sign = (n: number) => (n < 0 ? "−" : "+");
export const signed = (n: number) => sign(n) + about(Math.abs(n));
/** Rounds as Go does, so that it agrees with the notes. */
export const signedPercent = (share: number) => `${sign(share)}${halfEven.format(100 * Math.abs(share))}%`;
export const rangeText = ({ low, high }: { low: number; high: number }) =>
  `${count(low)} to ${count(high)}`.replaceAll("-", "−");
export const plural = (n: number, noun: string) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
/** "1 incident", "3 people". */
export const amount = (n: number, unit: string) =>
  `${count(n)} ${n !== 1 ? unit : unit === "people" ? "person" : unit.replace(/s$/, "")}`;
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const regionTitle = (name: string) =>
  /^[a-z_-]+$/.test(name) ? name.split(/[-_]/).map(capital).join(" ") : capital(name);
export const distance = (metres: number) => (metres < 1000 ? `${count(metres)} m` : `${figure(metres / 1000)} km`);

export const per = (seconds: number) => `per ${{ 3600: "hour", 86400: "day" }[seconds] ?? durationText(seconds)}`;

export const kindMarks: Record<Kind, string> = { surge: "▲", lull: "▼", topic: "#", oddity: "◆" };

export function where(event: Happening): string {
  if (event.scope === "citywide") return "Citywide";
  return capital(event.place) || `${event.lat.toFixed(4)}, ${event.lon.toFixed(4)}`;
}

/** A burst of talk goes by its leading tag or word, and any other event by its place. */
export function title(event: Happening): string {
  const subject = event.kind === "topic" && subjects(event)[0];
  return subject ? `${subject}, ${event.scope === "citywide" ? "citywide" : event.place}` : where(event);
}

/** An event that an older release stored, or that one method found, may be news. */
export const noveltyOf = (event: Happening): Novelty => event.novelty ?? "surprise";

/** A published method that was run alone may have no count to expect. */
export const hasUsual = (event: Counted) => event.expected > 0 || event.recurrence_days !== 0;

type Counted = Pick<Happening, "observed" | "expected" | "unit"> &
  Partial<Pick<Happening, "recurrence_days" | "evidence">>;

/** An entry of the schedule to which no crowd came. It is set against the crowd that was due, and not against the usual. */
export const isAbsence = ({ evidence }: Counted) => evidence?.[0]?.method === "schedule";

/** Whether a live event is going on, as a badge says it. */
export const presence = ({ ongoing, unknown }: Pick<Happening, "ongoing" | "unknown">) =>
  unknown ? "unknown" : ongoing ? "now" : "";

export function handlingBadges({ muted, verdict, acknowledged, again }: Handling): string[] {
  const handled = verdict?.replace("_", " ") || (acknowledged && "seen");
  return [muted && "muted", handled || again].flatMap((text) => text || []);
}

/** "171 posts where 4.2 are usual". The figure is as exact as the change beside it needs. */
export function howMany(event: Counted): string {
  const seen = `${count(event.observed)} ${event.unit}`;
  if (!hasUsual(event)) return seen;
  if (isAbsence(event)) return `${seen} where ${about(event.expected)} were expected`;
  return `${seen} where ${event.expected < 0.5 ? "there are usually none" : `${about(event.expected)} are usual`}`;
}

/** "×41", "+35%" or "−80%", or nothing where there is no usual count. */
export function change(event: Happening): string {
  return hasUsual(event) ? changeFrom(event.expected, event.observed) : "";
}

export function changeFrom(expected: number, observed: number): string {
  if (expected < 0.5) return "new";
  const ratio = observed / expected;
  if (ratio >= 2) return `×${about(ratio)}`;
  return `${ratio < 1 ? "−" : "+"}${percent(Math.abs(ratio - 1))}`;
}

/** How long chance alone takes to give an event. */
export function rarity(days: number): string {
  if (days >= 36500) return "100+ years";
  if (days >= 730) return plural(Math.round(days / 365), "year");
  return days >= 1 ? plural(Math.round(days), "day") : "under a day";
}

/** The event's tags and words. */
export function subjects(event: Pick<Happening, "kind" | "words"> & { tags?: string[] | null }): string[] {
  const [tags, words] = [(event.tags ?? []).map((tag) => `#${tag}`), event.words ?? []];
  return event.kind === "topic" ? [...words.slice(0, 1), ...tags, ...words.slice(1)] : [...tags, ...words];
}

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const endings: Record<string, string> = { one: "st", two: "nd", few: "rd" };

/** "33rd event here", or nothing for an event with no place. */
export function timesHere({ times_here: n, kind }: Happening): string {
  if (!n) return "";
  return `${n === 1 ? "first" : count(n) + (endings[ordinals.select(n)] ?? "th")} ${kind === "lull" ? "lull" : "event"} here`;
}
