import { type Child, fill, h, lives, narrowScreen } from "../dom";
import { type Happening, rankedEvents, rowNoun, type Scene } from "../model";
import { amend, choose, state, watch } from "../state";
import { datesText, spanText } from "../time";
import type { View } from "../view";
import { count, percent, plural, regionTitle } from "../words";
import { calendar } from "./calendar";
import { controls } from "./controls";
import { detail } from "./detail";
import { downloads } from "./export";
import { filtered, filterKeys } from "./filter";
import { list } from "./list";
import { eventMap } from "./map";
import { timeline } from "./timeline";

/** The list, the map, the timeline and the calendar, tied together by the chosen event and the filters. */
export function eventsView(first: Scene, signal: AbortSignal): View {
  let scene = first;
  const [filters, ranked, chart, dates] = [controls(signal), list(signal), timeline(signal), calendar(signal)];
  const map = eventMap(scene, signal);
  const [summary, card] = [h("div.summary"), h("div.card-slot")];
  const nextCard = lives(signal);

  const showFiltered = () => {
    const events = filtered(scene);
    const isChosen = ({ id }: Happening) => id === state.event;
    if (scene.events.some(isChosen) && !events.some(isChosen)) amend({ event: "" });
    filters.offer(downloads(scene.region.name, events, rankedEvents(scene)));
    ranked.show(scene, events, () => nothingFound(scene));
    chart.show(scene, events);
    map.show(scene, events);
  };
  // On a phone the card covers the list, so the page goes to the map, and back when the card closes.
  let readingAt: number | undefined;
  const scrollFor = (event: Happening | undefined) => {
    if (event) {
      readingAt ??= scrollY;
      map.element.scrollIntoView({ block: "start" });
    } else if (readingAt !== undefined) {
      scrollTo(0, readingAt);
      readingAt = undefined;
    }
  };
  let shownId = "";
  const showChosen = () => {
    const focused = card.querySelector<HTMLElement>(":focus");
    const life = nextCard();
    const event = scene.events.find(({ id }) => id === state.event);
    const scrolled = shownId === state.event ? (card.firstElementChild?.scrollTop ?? 0) : 0;
    fill(card, event && detail(event, scene, life));
    card.firstElementChild?.scrollTo(0, scrolled);
    const successor = focused?.isConnected ? focused : card.querySelector("button");
    if (focused) successor?.focus({ preventScroll: true });
    if (!event && shownId && document.activeElement === document.body) ranked.focus(shownId);
    shownId = state.event;
    if (narrowScreen.matches) queueMicrotask(() => scrollFor(event)); // a new view is not on the page yet
  };
  const showScene = () => {
    fill(summary, ...headline(scene));
    filters.show(scene.events);
    dates.show(scene);
  };
  showScene();
  watch([...filterKeys, "order"], signal, showFiltered);
  watch(["event"], signal, showChosen);
  addEventListener("keydown", (key) => key.key === "Escape" && choose({ event: "" }), { signal });

  return {
    element: h(
      "div.events",
      {},
      summary,
      h("section.ranking", { "aria-label": "Events" }, filters.element, ...ranked.elements),
      h("div.stage", {}, card, map.element),
      h("div.time", {}, chart.element, dates.element),
    ),
    update(next) {
      const chosen = () => scene.events.find(({ id }) => id === state.event);
      const before = JSON.stringify(chosen());
      scene = next;
      showScene();
      showFiltered();
      if (JSON.stringify(chosen()) !== before) showChosen();
    },
  };
}

function headline({ region, events, days, unjudged, report }: Scene): Child[] {
  const open = events.filter((event) => event.ongoing && !event.unknown).length;
  const unknown = events.filter((event) => event.ongoing && event.unknown).length;
  const blind = unjudged.length > 0 && days.every((day) => day.score === null);
  const none = blind
    ? "Nothing could be judged"
    : region.period?.enough === false
      ? "Too little could be judged"
      : "No events";
  const found = events.length === 0 ? none : plural(report.total ?? events.length, "event");
  const dates = region.posts > 0 && region.first && region.last ? `, ${datesText(region.first, region.last)}` : "";
  const elsewhere = report.events.length - events.length;
  const notes = report.notes ?? [];
  const more = { onclick: () => choose({ tab: "data" }) };
  const { period } = region;
  const { real = 0, not_real = 0 } = report.verdicts ?? {};
  const marked = real + not_real;
  const chosen = period && region.first && period.start !== region.first;
  return [
    report.title && h("p.title", {}, report.title),
    h("h1", {}, open > 0 ? `${count(open)} going on` : found, " in ", h("bdi", {}, regionTitle(region.name))),
    h("p.muted", {}, `${open > 0 ? `${found} in all, from ` : ""}${plural(region.posts, rowNoun(region))}${dates}`),
    (report.total ?? 0) > events.length &&
      h("p.muted", {}, `The list has the ${count(events.length)} strongest and latest.`),
    marked > 0 &&
      h("p.muted", {}, `${percent(real / marked)} marked real: ${count(real)} of the ${count(marked)} with a verdict`),
    unknown > 0 && h("p.problem", {}, `A feed is silent, so ${plural(unknown, "event")} may or may not be going on.`),
    region.blind && h("p.problem", {}, region.blind),
    chosen && h("p.muted", {}, `Reported: ${spanText(period, true)}`),
    elsewhere > 0 &&
      h(
        "p.muted",
        {},
        `${count(elsewhere)} more in ${plural(report.regions.length - 1, "other region")}, in the menu above`,
      ),
    notes.length > 0 &&
      h("button.note", more, h("span", {}, notes[0]), notes.length > 1 && h("b", {}, `+${notes.length - 1}`)),
  ];
}

function nothingFound({ days, unjudged, report }: Scene): Child[] {
  const judged = days.filter((day) => day.score !== null).length;
  const advice = !report.live
    ? [
        judged > 0 &&
          report.opens === "events" &&
          h("li", {}, h("code", {}, "--false-alarms 1/1d"), " shows weaker events, at the price of some false ones."),
        h("li", {}, h("code", {}, "throng inspect"), " tells what this data can support."),
        judged < 21 && h("li", {}, "A few weeks of posts give a much sharper idea of what is usual."),
      ]
    : [h("li", {}, "New events appear here as they are found.")];
  const verdict =
    judged > 0
      ? `Nothing stood out from the usual in ${plural(judged, "judged day")}.`
      : unjudged.some(({ reason }) => reason === "excluded")
        ? "Nearly every day is kept out of the baseline."
        : "There are too few posts to tell what is usual.";
  return [h("div.nothing", {}, h("p", {}, h("strong", {}, verdict)), h("ul", {}, ...advice))];
}
