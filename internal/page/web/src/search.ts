// Finding events and places by the names that a reader knows them by.
import { between } from "./map/shapes";
import type { Backdrop } from "./model";
import type { Point } from "./values";

const spelledOut: Record<string, string> = { ß: "ss", ø: "o", ł: "l", æ: "ae", œ: "oe", đ: "d", ı: "i" };

/** Text as people type it in a hurry: in lower case, with no accents or signs. */
export function plain(text: string): string {
  const letters = text.toLowerCase().normalize("NFKD");
  return letters
    .replace(/[\u0300-\u036f'’`.]/g, "")
    .replace(/[ßøłæœđı]/g, (letter) => spelledOut[letter] ?? letter)
    .replace(/[^\p{L}\p{N}\p{M}\p{So}]+/gu, " ");
}

/** The "0.9 km north-east of" of a name. It says nothing of which place it is, and would match every East. */
const bearing = /(\d[\d.]*) km (?:north|south|east|west)\S* of (?:the centre)?/i;

/** The plain names that a place goes by: its own, those on the map that it lies under, and its borough's. */
export function placeNames(at: Point, name: string, backdrop: Backdrop | undefined): string[] {
  const labels = (backdrop?.labels ?? [])
    .map((label) => ({ ...label, away: Math.hypot(...between(at, label)) }))
    .sort((a, b) => a.away - b.away);
  const ownAway = name.startsWith("Near ") ? 0 : 1000 * Number(name.match(bearing)?.[1] ?? Infinity);
  const reach = Math.max(1.25 * Math.min(labels[0]?.away ?? 0, ownAway), 600);
  const under = labels.filter(({ away }) => away <= reach).map((label) => label.name);
  return [name.replace(bearing, ""), ...under, labels[0]?.borough ?? ""].map(plain);
}

export function labelNamed(query: string, backdrop: Backdrop | undefined): Point | undefined {
  const phrase = plain(query).trim();
  return backdrop?.labels.find(({ name }) => plain(name) === phrase);
}

/** The items with a name that holds the query. Only if it is no name at all may its words be of different names. */
export function search<T>(
  items: T[],
  namesOf: (item: T) => string[],
  query: string,
  backdrop: Backdrop | undefined,
): T[] {
  const phrase = plain(query.replace(bearing, "")).trim();
  if (!phrase) return items;
  const has = (item: T, text: string) => namesOf(item).some((name) => name.includes(text));
  const whole = items.filter((item) => has(item, phrase));
  if (whole.length > 0 || labelNamed(phrase, backdrop)) return whole;
  return items.filter((item) => phrase.split(" ").every((word) => has(item, word)));
}
