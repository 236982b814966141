import { type Child, fill, h, narrowScreen, reveal, svg } from "../dom";
import { type Day, type Happening, rankedEvents, type Scene } from "../model";
import { choose, state, watch } from "../state";
import { datesText, isDate, lastDate, spanText, unix, yearOf } from "../time";
import type { Curve } from "../values";
import {
  capital,
  change,
  count,
  handlingBadges,
  howMany,
  kindMarks,
  plural,
  presence,
  subjects,
  timesHere,
  title,
} from "../words";
import { isFiltered, isFolded, noFilters, orderOf } from "./filter";
import { foldContents, foldName, type Group, stories, surprisesFirst } from "./folds";

const pageSize = () => (narrowScreen.matches ? 12 : 60);

/** A line of the list: an event, or with none the head of a fold. */
interface Line {
  group: Group;
  event?: Happening;
}
type Section = "news" | "folds";

/** The ranked list, with a row for each story and each fold, which opens. Arrow keys move through it. */
export function list(signal: AbortSignal) {
  const [tally, clear] = [h("span"), h("button.link", {}, "Clear")];
  const status = h("p.status", { role: "status" }, tally, clear);
  const items = h("ol", { onkeydown: step });
  const foot = h("div.foot");
  const scroller = h("div.list", { tabindex: -1 }, items, foot);
  let [shown, groups] = [[] as Happening[], [] as Group[]];
  const limits: Record<Section, number> = { news: pageSize(), folds: pageSize() };
  const opened = new Set<string>();
  let eventItem = (_: Happening) => h("li");

  const buttons = () => [...items.querySelectorAll<HTMLElement>(".event")];
  const chosen = () => buttons().findIndex((button) => button.dataset.id === state.event);
  const buttonOf = (id: string) => buttons().find((button) => button.dataset.id === id) ?? buttons()[0];
  const toggleOf = (id: string) => items.querySelector<HTMLElement>(`[name="${CSS.escape(id)}"]`);

  const isOpen = (group: Group) => opened.has(group.id);
  const tucked = ({ events, folded }: Group) => events.filter((event, i) => folded || (i > 0 && !event.ongoing));
  const holdsChosen = (group: Group) => tucked(group).some((event) => event.id === state.event);

  function toggle(selector: "button.story" | "button.fold", group: Group, ...text: Child[]): HTMLElement {
    const onclick = () => {
      if (!opened.delete(group.id)) opened.add(group.id);
      else if (holdsChosen(group)) choose({ event: "" });
      render();
      toggleOf(group.id)?.focus();
    };
    return h(selector, { name: group.id, "aria-expanded": isOpen(group), onclick }, ...text);
  }

  function row({ group, event }: Line): HTMLElement {
    const { events, folded } = group;
    if (!event) {
      const text = h("span.text", {}, h("strong", {}, foldName(events)), h("span", {}, foldContents(events)));
      return h("li", {}, toggle("button.fold", group, text));
    }
    const item = eventItem(event);
    const leads = !folded && event === events[0];
    item.classList.toggle("sequel", !leads);
    if (leads && events.length > 1) item.append(toggle("button.story", group, storyText(events)));
    return item;
  }

  function linesOf(group: Group): Line[] {
    const hidden = new Set(isOpen(group) ? [] : tucked(group));
    const lines = group.events.filter((event) => !hidden.has(event)).map((event) => ({ group, event }));
    return group.folded ? [{ group }, ...lines] : lines;
  }

  /** A page of a section's lines. Each section has its own, so that the folds are never far down. */
  function section(name: Section, lines: Line[]): HTMLElement[] {
    limits[name] = Math.max(limits[name], lines.findIndex((line) => line.event?.id === state.event) + 1);
    const limit = limits[name];
    const onclick = () => {
      limits[name] += 4 * pageSize();
      render();
      const next = lines[limit];
      (next?.event ? buttonOf(next.event.id) : toggleOf(next?.group.id ?? ""))?.focus();
    };
    const more = h("li.foot", {}, h("button.button", { onclick }, `Show more (${count(lines.length - limit)} left)`));
    return [...lines.slice(0, limit).map(row), ...(lines.length > limit ? [more] : [])];
  }

  function render(): void {
    for (const group of groups.filter(holdsChosen)) opened.add(group.id);
    const [news, folds] = [groups.filter((group) => !group.folded), groups.filter((group) => group.folded)];
    shown = groups.flatMap(linesOf).flatMap((line) => line.event ?? []);
    const focused = items.querySelector<HTMLButtonElement>(":focus");
    const heading = (text: string, some: Group[]) =>
      folds.length > 0 &&
      h("li.heading", {}, text, h("span", {}, plural(some.flatMap((group) => group.events).length, "event")));
    const isOn = news.some((group) => group.events[0]?.ongoing);
    fill(
      items,
      news.length > 0 && heading(isOn ? "Going on, and surprises" : "Surprises, with their stories", news),
      ...section("news", news.flatMap(linesOf)),
      heading(news.length > 0 ? "No surprise, by place" : "No surprises. The rest, by place", folds),
      ...section("folds", folds.flatMap(linesOf)),
    );
    foot.hidden = groups.length > 0;
    mark();
    const successor =
      buttons().find((button) => button.dataset.id === focused?.dataset.id) ?? toggleOf(focused?.name ?? "");
    successor?.focus({ preventScroll: true });
  }

  function mark(): void {
    const at = chosen();
    for (const [i, button] of buttons().entries()) {
      button.ariaPressed = String(i === at);
      button.tabIndex = i === Math.max(at, 0) ? 0 : -1;
    }
  }

  function step(key: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[key.key];
    const at = shown.findIndex((event) => event.id === (key.target as HTMLElement).dataset.id);
    const next = by && at >= 0 && shown[at + by];
    if (!next) return;
    key.preventDefault();
    choose({ event: next.id });
    buttons()[chosen()]?.focus();
  }

  watch(["event"], signal, () => {
    if (state.event && chosen() < 0) render();
    mark();
    const button = buttons()[chosen()];
    if (button) reveal(scroller, button);
  });

  /** Gives the focus to an event's row or, failing that, to the top of the list. */
  function focus(id: string): void {
    const row = buttons().find((button) => button.dataset.id === id) ?? items.querySelector("button");
    (row ?? scroller).focus({ preventScroll: true });
  }

  clear.onclick = () => {
    choose(noFilters);
    focus(state.event);
  };

  const show = (scene: Scene, events: Happening[], nothingFound: () => Child[]) => {
    const ranks = new Map(rankedEvents(scene).map((event, i) => [event, i + 1]));
    const withYear = new Set(scene.events.map((event) => yearOf(event.start))).size > 1;
    eventItem = (event) => eventRow(event, ranks.get(event) ?? 0, withYear);
    groups = (isFolded() ? surprisesFirst : stories)(ordered(events, orderOf(scene)));
    status.hidden = !isFiltered();
    tally.textContent = filterStatus(events.length, scene.events.length, scene.days);
    fill(foot, ...(scene.events.length === 0 ? nothingFound() : ["No event passes these filters."]));
    render();
  };
  return { elements: [status, scroller], show, focus };
}

/** "6 more of this story, 8 May to 12 May 2014". */
function storyText(story: Happening[]): string {
  const [first, last] = [story.map((event) => event.start).sort()[0], story.map(lastDate).sort().at(-1)];
  return `${count(story.length - 1)} more of this story, ${datesText(first ?? "", last ?? "")}`;
}

/** Events that are still going on come first, whatever the order. */
function ordered(events: Happening[], order: string): Happening[] {
  const sign = order === "newest" ? -1 : Number(order === "oldest");
  return events.toSorted(
    (a, b) => Number(b.ongoing ?? 0) - Number(a.ongoing ?? 0) || sign * (unix(a.start) - unix(b.start)),
  );
}

function filterStatus(shown: number, all: number, days: Day[]): string {
  const dates = isDate(state.from) && isDate(state.to) ? `, ${datesText(state.from, state.to)}` : "";
  const why = state.from === state.to && days.find(({ date }) => date === state.from)?.why;
  return `${count(shown)} of ${plural(all, "event")}${dates}${state.area ? ", in the chosen area" : ""}${why ? `: ${why}` : ""}`;
}

function eventRow(event: Happening, rank: number, withYear: boolean) {
  const about = subjects(event)
    .filter((subject) => !title(event).startsWith(`${subject},`))
    .slice(0, 3);
  const states = [
    ...handlingBadges(event),
    event.planned ? "planned" : event.novelty !== "surprise" && event.novelty,
    event.status !== "same" && event.status,
  ];
  const badges = [
    ...(presence(event) ? [h(`span.badge.${presence(event)}`, {}, presence(event))] : []),
    ...states.flatMap((text) => (text ? h("span.badge", {}, text) : [])),
  ];
  const text = h(
    "span.text",
    {},
    h("strong", {}, title(event)),
    badges.length > 0 && h("span.badges", {}, ...badges),
    h("span.when", {}, spanText(event, withYear)),
    h("span.many", {}, [howMany(event), !event.because && timesHere(event)].filter(Boolean).join(" · ")),
    event.because && h("span.many", {}, capital(event.because)),
    about.length > 0 && h("span.about", {}, ...about.map((subject) => h("bdi", {}, subject))),
  );
  const size = h(
    "span.size",
    {},
    h("b", {}, h("i", { role: "img", "aria-label": event.kind }, kindMarks[event.kind]), change(event)),
    event.curve && sparkline(event.curve),
  );
  const onclick = () => choose({ event: state.event === event.id ? "" : event.id });
  const attributes = { "data-id": event.id, onclick };
  return h("li", {}, h(`button.event.${event.kind}`, attributes, h("span.rank", {}, String(rank)), text, size));
}

function sparkline({ observed, expected }: Curve): SVGElement {
  const [width, height] = [68, 26];
  const top = Math.max(1, ...observed, ...expected);
  const points = (values: number[]) =>
    values.map((value, i) => `${(width * i) / Math.max(values.length - 1, 1)},${height * (1 - value / top)}`).join(" ");
  return svg(
    "svg",
    { class: "spark", width, height, "aria-hidden": true },
    svg("polygon", { points: `0,${height} ${points(observed)} ${width},${height}` }),
    svg("polyline", { class: "usual", points: points(expected) }),
    svg("polyline", { points: points(observed) }),
  );
}
