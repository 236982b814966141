import { fill, h, reveal } from "../dom";
import type { Day, Scene } from "../model";
import { choose, state, watch } from "../state";
import { addDays, dateOf, fullDate, monthName, weekdayOf, weekdays, yearOf } from "../time";
import { figure } from "../words";

const shades = 5;

/** Each date coloured by how unusual it was. Choosing one filters to it; with Shift, to a range. */
export function calendar(signal: AbortSignal) {
  const months = h("div.months", { onkeydown: step });
  const key = Array.from({ length: shades }, (_, shade) => h(`i.shade-${shade}`));
  const element = h(
    "section.calendar",
    {},
    h(
      "header",
      {},
      h("h2", {}, "Unusual days"),
      h("div.ramp", {}, "usual", ...key, "unusual", h("i.holiday"), "holiday"),
    ),
    months,
  );
  const cells = new Map<string, HTMLElement>();
  let scene: Scene | undefined;

  function step(key: KeyboardEvent): void {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 }[key.key];
    const date = (key.target as HTMLElement).dataset.date;
    if (!by || !date) return;
    key.preventDefault();
    cells.get(addDays(date, by))?.focus();
  }

  function mark(): void {
    const eventDate = dateOf(scene?.events.find((event) => event.id === state.event)?.start ?? "");
    const current = cells.get(state.from) ?? cells.get(eventDate);
    const stop = current ?? cells.values().next().value;
    for (const [date, cell] of cells) {
      const within = date >= state.from && (!state.to || date <= state.to);
      cell.ariaPressed = String(within && Boolean(state.from || state.to));
      cell.classList.toggle("outside", !within);
      cell.classList.toggle("current", date === eventDate);
      cell.tabIndex = cell === stop ? 0 : -1;
    }
    if (current?.parentElement) reveal(months, current.parentElement);
  }
  watch(["event", "from", "to"], signal, mark);

  const show = (next: Scene) => {
    scene = next;
    element.hidden = next.days.length === 0;
    cells.clear();
    const shadeOf = shading(next.days);
    for (const day of next.days) cells.set(day.date, dayCell(day, shadeOf));
    const names = new Set(next.days.map((day) => day.date.slice(0, 7)));
    fill(months, ...[...names].map((name) => month(name, cells)));
    mark();
    queueMicrotask(mark); // a new view is not on the page yet, so it cannot scroll
  };
  return { element, show };
}

/** Methods score days on scales of their own, so shades run from the median day to the top one. */
function shading(days: Day[]): (score: number) => number {
  const scores = days.flatMap((day) => day.score ?? []).sort((a, b) => a - b);
  const [median = 0, top = 0] = [scores[scores.length >> 1], scores.at(-1)];
  return (score) => (score > median ? Math.round((shades - 1) * Math.sqrt((score - median) / (top - median))) : 0);
}

function dayCell({ date, score, why, holiday }: Day, shadeOf: (score: number) => number): HTMLElement {
  const label = `${fullDate(date)}: ${score === null ? "not judged" : why || `score ${figure(score)}`}`;
  const onclick = (click: MouseEvent) => {
    const [from, to] = [click.shiftKey && state.from ? state.from : date, date].sort();
    choose(state.from === from && state.to === to ? { from: "", to: "" } : { from, to });
  };
  const attributes = { "data-date": date, title: label, "aria-label": label, onclick };
  return h(
    `button.${score === null ? "unjudged" : `shade-${shadeOf(score)}`}${holiday ? ".holiday" : ""}`,
    attributes,
    String(Number(date.slice(8))),
  );
}

function month(name: string, cells: Map<string, HTMLElement>): HTMLElement {
  const first = `${name}-01`;
  const grid = h("div.month", {}, h("h3", {}, `${monthName(first)} ${yearOf(first)}`));
  grid.append(...[1, 2, 3, 4, 5, 6, 0].map((day) => h("abbr", { title: weekdays[day] }, weekdays[day]?.charAt(0))));
  for (let date = first; date.startsWith(name); date = addDays(date, 1)) {
    const cell = cells.get(date) ?? h("span", { "aria-hidden": true }, String(Number(date.slice(8))));
    if (date === first) cell.style.gridColumnStart = String(weekdayOf(first) || 7);
    grid.append(cell);
  }
  return grid;
}
