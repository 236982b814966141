// What the figures of events say of them.
import type { Key } from "../charts/legend";
import type { MapCaption, Pin } from "../figures/map";
import { type Happening, kinds, rankedEvents, type Scene } from "../model";
import { spanText } from "../time";
import { amount, change, howMany, plural, title } from "../words";
import { chosenDates, filterText } from "./filter";
import { spreadKeys, spreadOf, spreadText } from "./spread";

const kindNames = { surge: "A surge", lull: "A lull", topic: "A topic's burst", oddity: "An odd day" };

/** A key for each kind among some events. */
export function kindKeys(events: Happening[]): Key[] {
  return kinds
    .filter((kind) => events.some((event) => event.kind === kind))
    .map((kind) => ["dot", kind, kindNames[kind]]);
}

export const eventCaption = (event: Happening) => ({
  title: `${title(event)}: ${howMany(event)}`,
  dates: spanText(event, true),
});

export function mapCaption(scene: Scene, shown: Happening[], chosen: Happening | undefined): MapCaption {
  const spread = spreadOf(scene, chosen);
  if (chosen && spread)
    return { ...eventCaption(chosen), filter: spreadText(spread), keys: spreadKeys(spread, chosen) };
  const local = shown.filter((event) => event.scope === "local");
  if (chosen?.scope === "local") {
    const others = kindKeys(local.filter((event) => event !== chosen));
    const keys: Key[] = [
      ["area", chosen.kind, "The area of this event"],
      ...others.map(([swatch, colour, text]): Key => [swatch, colour, text.replace(/^An?/, "Another"), 0.4]),
    ];
    return { ...eventCaption(chosen), filter: filterText() && `other events: ${filterText()}`, keys };
  }
  const ranks = new Map(rankedEvents(scene).map((event, i) => [event, i + 1]));
  const pins = local.map(
    (event): Pin => ({
      at: event,
      number: ranks.get(event) ?? 0,
      colour: event.kind,
      name: title(event),
      note: [spanText(event).split(",")[0], amount(event.observed, event.unit), change(event)]
        .filter(Boolean)
        .join(" · "),
    }),
  );
  const filter = [filterText(), "numbered by rank, and the larger the stronger"].filter(Boolean).join(" · ");
  return {
    title: `Where ${plural(local.length, "local event")} took place`,
    dates: chosenDates(scene),
    filter,
    keys: kindKeys(local),
    pins,
  };
}
