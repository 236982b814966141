// The frame around the views. It is given reports, and does not know where they come from.
import { sheet } from "./card";
import { dataView } from "./data";
import { daysView } from "./days";
import { type Child, fill, h, icon, lives, select, svg } from "./dom";
import { eventsView } from "./events/view";
import { setSource } from "./figures/frame";
import { methodTabs } from "./methods/tabs";
import { type Report, sceneOf } from "./model";
import { placesView } from "./places/view";
import { choose, chooseRegion, state, watch } from "./state";
import { isDark, setDark } from "./theme";
import type { Tab, View } from "./view";
import { regionTitle } from "./words";

export function brand(): HTMLElement {
  const dots = [
    [12, 12, 4.6],
    [4, 7, 1.9],
    [20.5, 8.5, 2.1],
    [14, 2.6, 1.5],
    [5.5, 19, 2.2],
    [18, 20, 1.7],
  ];
  const mark = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    ...dots.map(([cx, cy, r]) => svg("circle", { cx, cy, r })),
  );
  return h("span.brand", {}, mark, h("span", {}, "Throng"));
}

const title = { mark: "", text: "Throng" };

/** Changes a part of the browser tab's title. */
export function setTitle(change: Partial<typeof title>): void {
  Object.assign(title, change);
  document.title = title.mark + title.text;
}

/** The commands whose results hold no events. */
const eventless = ["topics", "evaluation", "forecast"];

export interface Extras {
  tabs?: Tab[];
  /** Shown in the bar, beside the theme switch. */
  tools?: Child[];
}

/** Takes over the page until the signal aborts. The function returned shows a newer report. */
export function openShell(first: Report, signal: AbortSignal, extras: Extras = {}): (report: Report) => void {
  const tabs: Tab[] = [
    {
      id: "events",
      title: "Events",
      offered: ({ report }) => report.regions.length > 0 && !eventless.includes(report.opens ?? ""),
      open: eventsView,
    },
    { id: "places", title: "Places", offered: ({ report }) => Boolean(report.profiles), open: placesView },
    { id: "days", title: "Days", offered: ({ days }) => days.some((day) => day.why), open: daysView },
    ...methodTabs,
    ...(extras.tabs ?? []),
    { id: "data", title: "Data", offered: () => true, open: dataView },
  ];
  const [nav, regions, main] = [h("nav", { "aria-label": "Views" }), h("span.regions"), h("main")];
  const theme = { "aria-label": "Switch between light and dark", onclick: () => setDark(!isDark()) };
  const bar = h(
    "header.bar",
    {},
    brand(),
    regions,
    nav,
    ...(extras.tools ?? []),
    h("button.tool", theme, icon("theme")),
  );
  const nextLife = lives(signal);
  let report = first;
  let open: { key: string; report: Report; view: View } | undefined;
  let barKey = "";

  function render(): void {
    const scene = sceneOf(report, state.region);
    const offered = tabs.filter((tab) => tab.offered(scene));
    const tab = offered.find(({ id }) => id === (state.tab || report.opens)) ?? offered[0];
    if (!tab) return;
    setTitle({ text: [report.title, regionTitle(scene.region.name), "Throng"].filter(Boolean).join(" · ") });
    setSource(scene);
    const nextBarKey = JSON.stringify([offered.map(({ id }) => id), report.regions.map(({ name }) => name)]);
    if (nextBarKey !== barKey) {
      barKey = nextBarKey;
      fill(
        nav,
        ...offered.map(({ id, title }) => h("button", { name: id, onclick: () => choose({ tab: id }) }, title)),
      );
      const found = Map.groupBy(report.events, (event) => event.region);
      const tally = (name: string) => (found.has(name) && !report.live ? ` (${found.get(name)?.length})` : "");
      const names = report.regions.map(({ name }): [string, string] => [name, regionTitle(name) + tally(name)]);
      fill(regions, names.length > 1 && select("Region", names, chooseRegion));
    }
    for (const button of nav.querySelectorAll("button")) button.ariaCurrent = button.name === tab.id ? "page" : null;
    for (const menu of regions.querySelectorAll("select")) menu.value = scene.region.name;

    if (scene.region.loading && !tab.spansRegions) {
      open = undefined;
      nextLife();
      fill(main, sheet(regionTitle(scene.region.name), "Waiting for the server."));
      return;
    }
    const key = `${tab.id} ${tab.spansRegions || scene.region.name}`;
    if (open?.key === key && open.report === report) return;
    if (open?.key === key && open.view.update) {
      open.report = report;
      open.view.update(scene);
    } else {
      const scrolled = open?.key === key ? open.view.element.scrollTop : 0;
      open = { key, report, view: tab.open(scene, nextLife()) };
      fill(main, open.view.element);
      open.view.element.scrollTop = scrolled;
    }
  }

  document.body.prepend(bar, main);
  signal.addEventListener("abort", () => {
    bar.remove();
    main.remove();
  });
  watch(["tab", "region"], signal, render);
  return (next) => {
    report = next;
    render();
  };
}
