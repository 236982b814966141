// The tabs whose figures the server works out when they are opened.
import { sheet } from "../card";
import { fill, h } from "../dom";
import { forecastView } from "../forecast/view";
import type { Scene } from "../model";
import { placesView } from "../places/view";
import type { Tab } from "../view";
import { type Api, reasonOf } from "./api";

function askedTab(title: string, view: (scene: Scene, signal: AbortSignal) => Promise<() => HTMLElement>): Tab {
  return {
    id: title.toLowerCase(),
    title,
    offered: ({ report }) => report.regions.length > 0,
    open(scene, signal) {
      const element = h("div.whole", {}, sheet(title, "Waiting for the server."));
      view(scene, signal).then(
        (draw) => signal.aborted || fill(element, draw()),
        (error) => fill(element, sheet(title, `The server cannot give this now: ${reasonOf(error)}.`)),
      );
      return { element, update() {} };
    },
  };
}

export function askedTabs(api: Api): Tab[] {
  return [
    askedTab("Places", async (scene, signal) => {
      const { places, profiles } = await api.places(scene.region.name);
      return () => placesView({ ...scene, places, report: { ...scene.report, profiles } }, signal).element;
    }),
    askedTab("Forecast", async (scene, signal) => {
      const forecast = await api.forecast(scene.region.name);
      return () => forecastView([forecast], signal, scene);
    }),
  ];
}
