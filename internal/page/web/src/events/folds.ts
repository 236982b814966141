// Sets the news apart from what was to be expected, as throng.Fold does for the table.
import type { Happening } from "../model";
import { noveltyOf, plural, title, where } from "../words";

/** Events that share a line of the list. A story shows its first and hides the others; a fold hides all. */
export interface Group {
  id: string;
  events: Happening[];
  folded?: boolean;
}

const storyOf = (event: Happening) => event.story ?? event.id;

export function stories(events: Happening[]): Group[] {
  return [...Map.groupBy(events, storyOf)].map(([id, events]) => ({ id, events }));
}

/** The stories that have a surprise or are still going on, and then the other events by place. */
export function surprisesFirst(events: Happening[]): Group[] {
  const urgency = (event: Happening) => 2 * Number(event.ongoing ?? 0) + Number(noveltyOf(event) === "surprise");
  const inTheNews = new Set(events.filter(urgency).map(storyOf));
  const news = events.filter((event) => inTheNews.has(storyOf(event)));
  const rest = events.filter((event) => !inTheNews.has(storyOf(event)));
  return [
    ...stories(news.toSorted((a, b) => urgency(b) - urgency(a))),
    ...[...Map.groupBy(rest, foldOf)].map(([id, events]) => ({ id, events, folded: true })),
  ];
}

function foldOf(event: Happening): string {
  if (event.scope === "local") return `at ${event.site ?? event.id}`;
  return `${event.kind} ${event.kind === "topic" ? (event.tags?.[0] ?? event.words?.[0]) : ""}`;
}

/** Each text with how often it comes, the commonest first. */
function tally(texts: string[]): [string, number][] {
  const counts = [...Map.groupBy(texts, (text) => text)].map(([text, all]): [string, number] => [text, all.length]);
  return counts.sort((a, b) => b[1] - a[1]);
}

/** The name that most of a fold's events go by. */
export function foldName(events: Happening[]): string {
  const name = (event: Happening) =>
    event.scope === "local" ? where(event) : title({ ...event, words: event.tags?.length ? [] : event.words });
  return tally(events.map(name))[0]?.[0] ?? "";
}

/** "39 routine crowds, 1 explained lull", with the reason if they all have the same. */
export function foldContents(events: Happening[]): string {
  const noun = ({ kind, scope }: Happening) =>
    kind === "topic" ? "burst" : kind === "surge" && scope === "local" ? "crowd" : kind;
  const sorts = tally(events.map((event) => `${noveltyOf(event)} ${noun(event)}`)).map(([sort, n]) => plural(n, sort));
  const [because, ...others] = new Set(events.map((event) => event.because));
  return sorts.join(", ") + (because && others.length === 0 ? `: ${because}` : "");
}
