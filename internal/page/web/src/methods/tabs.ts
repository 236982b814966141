import { notesCard } from "../card";
import { forecastView } from "../forecast/view";
import type { Scene } from "../model";
import type { Tab } from "../view";
import { clustersView } from "./clusters";
import { entropyView } from "./entropy";
import { evaluationView } from "./evaluation";
import { moranView } from "./moran";
import { topicsView } from "./topics";

/** A tab that is offered when the scene has its part. */
function tab<Part>(
  title: string,
  part: (scene: Scene) => Part | undefined,
  view: (part: Part, signal: AbortSignal, scene: Scene) => HTMLElement,
): Tab {
  return {
    id: title.toLowerCase(),
    title,
    offered: (scene) => part(scene) !== undefined,
    open(scene, signal) {
      const element = view(part(scene) as Part, signal, scene);
      const notes = scene.report.method_notes?.[title.toLowerCase()] ?? [];
      if (notes.length > 0) element.querySelector("header")?.after(notesCard(notes));
      return { element };
    },
  };
}

export const methodTabs: Tab[] = [
  tab("Entropy", (scene) => scene.entropy, entropyView),
  tab("Clusters", (scene) => scene.clusters, clustersView),
  tab("Topics", (scene) => scene.topics, topicsView),
  tab("Moran", (scene) => scene.moran, moranView),
  tab("Forecast", (scene) => scene.forecasts, forecastView),
  tab("Evaluation", (scene) => scene.report.evaluation, evaluationView),
];
