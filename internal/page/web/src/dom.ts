// Elements are built here and text goes in as text nodes, so nothing from a post is ever parsed as markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** Makes an element from a selector such as "button.chip.on". Attributes named on… are listeners. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag as Tag);
  element.classList.add(...classes);
  return dress(element, attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function dress<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, String(value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

const icons = {
  close: "M6 6l12 12M18 6L6 18",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z",
  streets: "M9 4L3 6v14l6-2l6 2l6-2V4l-6 2zM9 4v14M15 6v14",
  download: "M12 4v11M7 11l5 5l5-5M5 20h14",
  frame: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
};

export function icon(name: keyof typeof icons): SVGElement {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: icons[name] }));
}

export function select(label: string, options: [value: string, text: string][], change: (value: string) => void) {
  const element = h(
    "select",
    { "aria-label": label, onchange: () => change(element.value) },
    ...options.map(([value, text]) => h("option", { value }, text)),
  );
  return element;
}

/** A table. Columns whose titles are in `numeric` align to the right, and those in `wide` are left out on a phone. */
export function table(titles: string[], rows: Child[][], numeric: string[] = [], wide: string[] = []): HTMLElement {
  const classes = titles.map((title) => [numeric.includes(title) && "number", wide.includes(title) && "wide-only"]);
  const align = (column: number) => ({ class: classes[column]?.filter(Boolean).join(" ") || undefined });
  const head = h("tr", {}, ...titles.map((title, i) => h("th", { scope: "col", ...align(i) }, title)));
  const body = rows.map((row) => h("tr", {}, ...row.map((cell, i) => h("td", align(i), cell))));
  return h("div.table", { tabindex: 0 }, h("table", {}, h("thead", {}, head), h("tbody", {}, ...body)));
}

export interface Column<Row> {
  title: string;
  numeric?: boolean;
  wide?: boolean;
  cell: (row: Row) => Child;
}

/** A table that leaves out the columns in which no row has anything. */
export function tableOf<Row>(rows: Row[], columns: Column<Row>[]): HTMLElement {
  const filled = columns
    .map((column) => ({ ...column, cells: rows.map(column.cell) }))
    .filter(({ cells }) => cells.some(Boolean));
  return table(
    filled.map(({ title }) => title),
    rows.map((_, i) => filled.map(({ cells }) => cells[i])),
    filled.filter(({ numeric }) => numeric).map(({ title }) => title),
    filled.filter(({ wide }) => wide).map(({ title }) => title),
  );
}

/** A cell that, on a phone, also says what the columns that are left out there would. */
export function withAsides(content: Child, ...asides: Child[]): HTMLElement {
  const lines = asides.map((aside) => aside && h("span.small.narrow-only", {}, aside));
  return h("span.stacked", {}, content, ...lines);
}

/** Scrolls one container, and not the page around it, until the element shows. */
export function reveal(container: Element, element: Element): void {
  const [outer, inner] = [container.getBoundingClientRect(), element.getBoundingClientRect()];
  const beyond = (before: number, after: number) => (before < 0 ? before : Math.max(after, 0));
  container.scrollBy(
    beyond(inner.left - outer.left, inner.right - outer.right),
    beyond(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}

/** Gives a part of a view a life of its own: each call ends the last life and starts one within the parent's. */
export function lives(parent: AbortSignal): () => AbortSignal {
  let current = new AbortController();
  parent.addEventListener("abort", () => current.abort());
  return () => {
    current.abort();
    current = new AbortController();
    return current.signal;
  };
}

export const narrowScreen = matchMedia("(max-width: 860px)");

/** Hands the reader a file. */
export function download(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  const words = name.toLowerCase().match(/[\p{L}\p{N}.]+/gu) ?? [];
  h("a", { href, download: words.join("-").slice(-120) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
