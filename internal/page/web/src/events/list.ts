import { type Child, fill, h, narrowScreen, reveal, svg } from "../dom";
import type { Day, Happening, Scene } from "../model";
import { choose, state, watch } from "../state";
import { datesText, isDate, lastDate, spanText, unix, yearOf } from "../time";
import type { Curve } from "../values";
import { change, count, howMany, kindMarks, plural, subjects, timesHere, title } from "../words";
import { isFiltered, noFilters, orderOf } from "./filter";

const pageSize = () => (narrowScreen.matches ? 12 : 60);

/** The ranked list, with a row for each story, which opens. Arrow keys move through it. */
export function list(signal: AbortSignal) {
  const status = h("p.status", { role: "status" });
  const items = h("ol", { onkeydown: step });
  const foot = h("div.foot");
  const scroller = h("div.list", {}, items, foot);
  let [shown, limit] = [[] as Happening[], pageSize()];
  let stories = new Map<string, Happening[]>();
  const opened = new Set<string>();
  let eventItem = (_: Happening) => h("li");

  const chosen = () => shown.findIndex((event) => event.id === state.event);
  const buttons = () => [...items.querySelectorAll<HTMLElement>(".event")];

  function row(event: Happening): HTMLElement {
    const [item, id] = [eventItem(event), storyOf(event)];
    const story = stories.get(id) ?? [];
    item.classList.toggle("sequel", event !== story[0]);
    if (event === story[0] && story.length > 1) {
      const onclick = () => {
        if (!opened.delete(id)) opened.add(id);
        else if (story.slice(1).some((other) => other.id === state.event)) choose({ event: "" });
        render();
        items.querySelector<HTMLElement>(`.story[name="${CSS.escape(id)}"]`)?.focus();
      };
      const attributes = { name: id, "aria-expanded": opened.has(id), onclick };
      item.append(h("button.story", attributes, storyText(story)));
    }
    return item;
  }

  function render(): void {
    for (const [id, story] of stories) if (story.slice(1).some((event) => event.id === state.event)) opened.add(id);
    shown = [...stories].flatMap(([id, story]) =>
      story.filter((event, i) => i === 0 || event.ongoing || opened.has(id)),
    );
    const focused = buttons().find((button) => button === document.activeElement)?.dataset.id;
    limit = Math.max(limit, chosen() + 1);
    fill(items, ...shown.slice(0, limit).map(row));
    const onclick = () => {
      const next = limit;
      limit += 4 * pageSize();
      render();
      buttons()[next]?.focus();
    };
    if (shown.length > 0) {
      fill(
        foot,
        shown.length > limit && h("button.button", { onclick }, `Show more (${count(shown.length - limit)} left)`),
      );
    }
    mark();
    buttons()
      .find((button) => button.dataset.id === focused)
      ?.focus({ preventScroll: true });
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
    const next = by && shown[buttons().indexOf(key.target as HTMLElement) + by];
    if (!next) return;
    key.preventDefault();
    choose({ event: next.id });
    buttons()[chosen()]?.focus();
  }

  watch(["event"], signal, () => {
    if (chosen() >= limit || (state.event && chosen() < 0)) render();
    mark();
    const button = buttons()[chosen()];
    if (button) reveal(scroller, button);
  });

  const show = (scene: Scene, events: Happening[], nothingFound: () => Child[]) => {
    const ranks = new Map(scene.events.map((event, i) => [event, i + 1]));
    const withYear = new Set(scene.events.map((event) => yearOf(event.start))).size > 1;
    eventItem = (event) => eventRow(event, ranks.get(event) ?? 0, withYear);
    stories = Map.groupBy(ordered(events, orderOf(scene)), storyOf);
    status.hidden = !isFiltered();
    fill(status, ...filterStatus(events.length, scene.events.length, scene.days));
    fill(foot, ...(scene.events.length === 0 ? nothingFound() : ["No event passes these filters."]));
    render();
  };
  const buttonOf = (id: string) => buttons().find((button) => button.dataset.id === id) ?? buttons()[0];
  return { elements: [status, scroller], show, buttonOf };
}

const storyOf = (event: Happening) => event.story ?? event.id;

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

function filterStatus(shown: number, all: number, days: Day[]): Child[] {
  const dates = isDate(state.from) && isDate(state.to) ? `, ${datesText(state.from, state.to)}` : "";
  const why = state.from === state.to && days.find(({ date }) => date === state.from)?.why;
  return [
    `${count(shown)} of ${plural(all, "event")}${dates}${state.area ? ", in the chosen area" : ""}${why ? `: ${why}` : ""}`,
    h("button.link", { onclick: () => choose(noFilters) }, "Clear"),
  ];
}

function eventRow(event: Happening, rank: number, withYear: boolean) {
  const about = subjects(event)
    .filter((subject) => !title(event).startsWith(`${subject},`))
    .slice(0, 3);
  const states = [
    event.muted && "muted",
    event.verdict?.replace("_", " ") || (event.acknowledged && "seen"),
    event.planned && "planned",
    event.status !== "same" && event.status,
  ];
  const badges = [
    ...(event.ongoing ? [h("span.badge.now", {}, "now")] : []),
    ...states.flatMap((text) => (text ? h("span.badge", {}, text) : [])),
  ];
  const text = h(
    "span.text",
    {},
    h("strong", {}, title(event)),
    badges.length > 0 && h("span.badges", {}, ...badges),
    h("span.when", {}, spanText(event, withYear)),
    h("span.many", {}, [howMany(event), timesHere(event)].filter(Boolean).join(" · ")),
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
