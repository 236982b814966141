import type * as MapLibre from "maplibre-gl";
import type { Key } from "../charts/legend";
import { config, embedded } from "../config";
import { type Child, fill, h, icon, lives } from "../dom";
import { save } from "../figures/frame";
import { type MapCaption, mapFigure } from "../figures/map";
import type { Backdrop } from "../model";
import { colour, onTheme } from "../theme";
import type { Bounds, Point } from "../values";
import { cellLayers, cityOf, labelLayer } from "./backdrop";
import { collection } from "./shapes";
import { streetStyle, streets, streetsHost } from "./streets";

declare global {
  const maplibregl: typeof MapLibre;
}

export interface MapOptions {
  backdrop: Backdrop | undefined;
  /** The layers over the city, drawn from the source "overlay". Called again when the theme changes. */
  layers: () => MapLibre.LayerSpecification[];
  /** What the map opens on and returns to; by default, the heart of the city. */
  home?: Bounds | undefined;
  /** Whether the map sits in a page that scrolls, and so must leave the wheel alone. */
  inline?: boolean;
  /** Whether the city is drawn faintly, under an overlay that is itself fine-grained. */
  quiet?: boolean;
  /** Text for the feature under the pointer, if it has any. */
  describe?: (properties: Record<string, unknown>) => Child[] | undefined;
  pick?: (properties: Record<string, unknown> | undefined, at: Point) => void;
  /** What the map shows now, for its figure. */
  caption: () => MapCaption;
  ready?: (map: MapLibre.Map) => void;
}

const drawing = "Drawing the map…";
const margin = 28;
/** The highest zoom that the map goes to by itself. */
const closest = 15.5;

let workerAddress: string | undefined;

/** A map of a region with an overlay. Without WebGL it says so, and its methods do nothing. */
export class CityMap {
  readonly element = h("div.map");
  private readonly message = h("p.map-message", { role: "status", hidden: true });
  private readonly streetsButton = h("button.button", { title: `Fetch a street map from ${streetsHost()}` });
  private map: MapLibre.Map | undefined;
  private overlay = collection([]);
  private target: Bounds | undefined;
  private covered = 0;
  /** The style of the streets, once it has come, and whether any of their tiles have. */
  private streets: { style: MapLibre.StyleSpecification; drawn: boolean } | undefined;
  private readonly nextFetch: () => AbortSignal;

  constructor(
    private readonly options: MapOptions,
    signal: AbortSignal,
  ) {
    this.element.append(this.message);
    this.nextFetch = lives(signal);
    // The map needs its size, and the rest of the page should not wait for it.
    const observer = new ResizeObserver(() => {
      if (!this.element.clientWidth) return;
      observer.disconnect();
      setTimeout(() => signal.aborted || this.start());
    });
    observer.observe(this.element);
    onTheme(signal, () => void this.loadStreets());
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.map?.remove();
      this.map = undefined;
    });
  }

  show(features: GeoJSON.Feature[]): void {
    this.overlay = collection(features);
    void this.map?.getSource<MapLibre.GeoJSONSource>("overlay")?.setData(this.overlay);
  }

  setBackdrop(backdrop: Backdrop | undefined): void {
    const before = this.options.backdrop;
    if (backdrop === before) return;
    this.options.backdrop = backdrop;
    const source = (id: string) => this.map?.getSource<MapLibre.GeoJSONSource>(id);
    if (backdrop && source("cells")) {
      void source("cells")?.setData(cityOf(backdrop).cells);
      void source("labels")?.setData(cityOf(backdrop).labels);
    } else {
      this.restyle();
    }
    if (!before) this.frame();
  }

  /** Moves to the bounds, or home, and keeps them clear of so many pixels on the right. */
  frame(bounds?: Bounds, covered = 0): void {
    [this.target, this.covered] = [bounds, Math.min(covered, this.element.clientWidth / 2)];
    const to = bounds ?? this.home();
    const right = margin + this.covered;
    const padding = { top: margin, bottom: margin, left: margin, right };
    if (to) this.map?.fitBounds(to, { padding, maxZoom: closest, duration: 900 });
  }

  setQuiet(quiet: boolean): void {
    if (quiet === Boolean(this.options.quiet)) return;
    this.options.quiet = quiet;
    this.paintCity();
  }

  private cityLayers(): MapLibre.LayerSpecification[] {
    const { backdrop, quiet } = this.options;
    return backdrop ? cellLayers(cityOf(backdrop), quiet || this.streets?.drawn ? 0.28 : 1) : [];
  }

  /** A new style would load the city again. */
  private paintCity(): void {
    for (const { id, paint } of this.cityLayers() as MapLibre.CircleLayerSpecification[]) {
      if (!this.map?.getLayer(id)) continue;
      for (const name of ["circle-color", "circle-opacity"] as const)
        this.map.setPaintProperty(id, name, paint?.[name]);
    }
  }

  /** Says that nothing lies over the map any more. */
  uncover(): void {
    this.covered = 0;
  }

  private home(): Bounds | undefined {
    const { home, backdrop } = this.options;
    return home ?? (backdrop && cityOf(backdrop).heart);
  }

  private say(text: string): void {
    this.message.hidden = !text;
    this.message.textContent = text;
  }

  private start(): void {
    if (!document.createElement("canvas").getContext("webgl2")) {
      this.element.classList.add("missing");
      this.say("The map needs WebGL 2, which this browser lacks or has turned off. All else on the page works.");
      return;
    }
    workerAddress ??= URL.createObjectURL(new Blob([embedded("map-worker")], { type: "text/javascript" }));
    maplibregl.setWorkerUrl(workerAddress);
    const map = new maplibregl.Map({
      container: this.element,
      bounds: this.target ?? this.home(),
      fitBoundsOptions: { padding: margin, maxZoom: closest },
      attributionControl: { compact: false, customAttribution: config.credit },
      cooperativeGestures: this.options.inline ?? false,
      dragRotate: false,
      touchPitch: false,
      maxZoom: 18,
      fadeDuration: 0,
    });
    this.map = map;
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new maplibregl.ScaleControl({}), "bottom-left");
    map.addControl(new maplibregl.NavigationControl({ showCompass: false }), "top-left");
    map.on("error", ({ error }) => this.fail(error));
    map.on("style.load", () => this.show(this.overlay.features));
    map.on("style.load", () => this.paintCity());
    map.on("dataloading", () => this.element.setAttribute("aria-busy", "true"));
    map.on("idle", () => this.element.setAttribute("aria-busy", "false"));
    this.say(drawing);
    map.on("sourcedata", (data) => this.hear(data));
    this.addTools();
    this.followPointer(map);
    void this.loadStreets();
    this.options.ready?.(map);
  }

  private hear({ sourceId, tile, isSourceLoaded }: MapLibre.MapSourceDataEvent): void {
    if (isSourceLoaded && this.message.textContent === drawing) this.say("");
    if (tile && this.streets && !this.streets.drawn && sourceId in this.streets.style.sources) {
      this.streets.drawn = true;
      setTimeout(() => this.restyle());
    }
  }

  private fail(error: { message: string }): void {
    if (streets.wanted) this.say(`Streets could not be loaded from ${streetsHost()}.`);
    else console.error(error);
  }

  /** Draws the city at once, and the streets under it if and when they come. */
  private async loadStreets(): Promise<void> {
    const signal = this.nextFetch();
    this.streets = undefined;
    this.restyle();
    if (!streets.wanted || !this.map) return;
    try {
      this.streets = { style: await streetStyle(signal), drawn: false };
    } catch (error) {
      if (signal.aborted) return;
      this.fail(error as Error);
      streets.wanted = false;
    }
    this.restyle();
  }

  private addTools(): void {
    fill(this.streetsButton, icon("streets"), "Streets").onclick = () => {
      streets.wanted = !streets.wanted;
      this.say("");
      void this.loadStreets();
    };
    const whole = { "aria-label": "Show the whole map", title: "Show the whole map", onclick: () => this.frame() };
    const saving = {
      "aria-label": "Save the map as PNG",
      title: "Save the map as PNG",
      onclick: () => this.saveFigure(),
    };
    const saver = h("button.button.save-map", saving, icon("download"));
    this.element.append(h("div.map-tools", {}, h("button.button", whole, icon("frame")), this.streetsButton, saver));
  }

  /** Saves what is on view and not covered. */
  private async saveFigure(): Promise<void> {
    const { map, element, options } = this;
    if (!map) return;
    const caption = options.caption();
    const keys: Key[] = [...caption.keys];
    if (options.backdrop) keys.push(["dot", "city-1", "Where posts are, on all days", options.quiet ? 0.4 : 0.8]);
    const credit =
      element.querySelector(".maplibregl-ctrl-attrib")?.textContent?.replaceAll(" | ", " · ") ?? config.credit;
    const corners = [
      map.unproject([0, element.clientHeight]),
      map.unproject([element.clientWidth - this.covered, 0]),
    ] as const;
    this.say("Drawing the figure…");
    try {
      await save(await mapFigure({ ...caption, keys, credit }, this.style(), [...corners]), "PNG");
      this.say("");
    } catch (error) {
      this.say(`The figure could not be drawn: ${error}`);
    }
  }

  private followPointer(map: MapLibre.Map): void {
    const { describe, pick, layers } = this.options;
    const ids = layers().map((layer) => layer.id);
    const at = ({ point }: MapLibre.MapMouseEvent) =>
      map.getSource("overlay") && map.queryRenderedFeatures(point, { layers: ids })[0]?.properties;
    const tip = this.element.appendChild(h("div.tip", { hidden: true }));
    map.on("mousemove", (move) => {
      const properties = at(move);
      const text = properties && describe?.(properties);
      map.getCanvas().style.cursor = text && pick ? "pointer" : "";
      tip.hidden = !text;
      fill(tip, ...(text ?? []));
      tip.style.left = `${Math.min(move.point.x + 14, this.element.clientWidth - tip.offsetWidth)}px`;
      tip.style.top = `${move.point.y + 14}px`;
    });
    for (const name of ["mouseout", "movestart"] as const) map.on(name, () => tip.toggleAttribute("hidden", true));
    map.on("click", (click) => pick?.(at(click), { lat: click.lngLat.lat, lon: click.lngLat.wrap().lng }));
  }

  private restyle(): void {
    this.streetsButton.ariaPressed = String(streets.wanted);
    // MapLibre would wait for the last style to load.
    if (!this.map?.getSource("overlay")) this.map?.setStyle(null);
    this.map?.setStyle(this.style(), { diff: false });
  }

  private style(): MapLibre.StyleSpecification {
    const base: MapLibre.StyleSpecification = this.streets?.style ?? { version: 8, sources: {}, layers: [] };
    const { backdrop, layers } = this.options;
    const city = backdrop && cityOf(backdrop);
    const source = (data: GeoJSON.FeatureCollection) => ({ type: "geojson" as const, data, maxzoom: 16 });
    return {
      ...base,
      sources: {
        ...base.sources,
        ...(city && { cells: { ...source(city.cells), buffer: 32 }, labels: source(city.labels) }),
        overlay: source(this.overlay),
      },
      layers: [
        { id: "paper", type: "background", paint: { "background-color": colour("map") } },
        ...base.layers,
        ...this.cityLayers(),
        ...layers(),
        ...(city && !this.streets?.drawn && !base.glyphs ? [labelLayer()] : []),
      ],
    };
  }
}
