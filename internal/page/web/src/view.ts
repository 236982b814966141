import type { Scene } from "./model";

export interface View {
  element: HTMLElement;
  /** Shows newer data of the same region. A view without it is built again. */
  update?: (scene: Scene) => void;
}

export interface Tab {
  id: string;
  title: string;
  offered: (scene: Scene) => boolean;
  /** Set if it shows all the regions, whichever is chosen. */
  spansRegions?: boolean;
  /** The signal aborts when the view is taken off the page. */
  open: (scene: Scene, signal: AbortSignal) => View;
}
