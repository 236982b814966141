import { card } from "../card";
import { fill, h, table } from "../dom";
import type { Backdrop, Site } from "../model";
import { placeNames, search } from "../search";
import { capital, count, plural } from "../words";

export function listCard(sites: Site[], backdrop: Backdrop | undefined, pick: (site: Site) => void): HTMLElement {
  const list = h("div");
  const input = h("input", { type: "search", placeholder: "Find a place", "aria-label": "Find a place" });
  const names = new Map<Site, string[]>();
  const namesOf = (site: Site) => {
    if (!names.has(site)) names.set(site, placeNames(site, capital(site.name), backdrop));
    return names.get(site) ?? [];
  };
  const show = () => fill(list, sitesTable("Place", search(sites, namesOf, input.value, backdrop), pick));
  input.oninput = show;
  show();
  return card(plural(sites.length, "place"), "", input, list);
}

/** The table is one stop for the Tab key, and the arrow keys move through it. */
export function sitesTable(title: string, sites: Site[], pick: (site: Site) => void): HTMLElement {
  const numbers = ["Events", "Usual size", "Extra in all"];
  const links: HTMLElement[] = sites.map((site, i) => {
    const onkeydown = (key: KeyboardEvent) => {
      const next = links[{ ArrowDown: i + 1, ArrowUp: i - 1, Home: 0, End: sites.length - 1 }[key.key] ?? -1];
      if (next) key.preventDefault();
      next?.focus();
    };
    const onfocus = () => {
      for (const [n, link] of links.entries()) link.tabIndex = n === i ? 0 : -1;
    };
    return h(
      "button.link",
      { name: site.name, tabindex: i === 0 ? 0 : -1, onclick: () => pick(site), onkeydown, onfocus },
      capital(site.name),
    );
  });
  const rows = sites.map(({ events, typical, excess }, i) => [
    links[i],
    count(events),
    typical && count(typical.observed),
    typical && count(excess),
  ]);
  const element = table([title, ...numbers], rows, numbers);
  element.tabIndex = -1;
  return element;
}
