// A map for a slide. It is drawn anew out of sight, so that its shape and sharpness do not depend on the window.
import type * as MapLibre from "maplibre-gl";
import { h, svg } from "../dom";
import { between, position } from "../map/shapes";
import { colour } from "../theme";
import type { Point } from "../values";
import { distance } from "../words";
import { type Caption, type Figure, frame, sharpness } from "./frame";
import { type Box, paint, text, widthOf, wrap } from "./ink";

/** A number on the map, which a list beside it explains. */
export interface Pin {
  at: Point;
  number: number;
  colour: string;
  name: string;
  note: string;
}

export interface MapCaption extends Caption {
  /** The first that are on view, and have room, are shown. */
  pins?: Pin[];
}

const [listWidth, rowHeight] = [330, 46];
/** Streets that do not come must not hold the figure up for ever. */
const patienceMs = 30_000;

export async function mapFigure(
  caption: MapCaption,
  style: MapLibre.StyleSpecification,
  bounds: MapLibre.LngLatBoundsLike,
): Promise<Figure> {
  const figure = frame(caption);
  const { pins = [] } = caption;
  const box = {
    ...figure.box,
    height: Math.floor(figure.box.height),
    width: figure.box.width - (pins.length > 0 ? listWidth : 0),
  };
  const container = h("div", {
    style: `position: fixed; top: 0; left: -200vw; width: ${box.width}px; height: ${box.height}px; translate: -100%`,
  });
  document.body.append(container);
  const map = new maplibregl.Map({
    container,
    style,
    bounds,
    pixelRatio: sharpness,
    interactive: false,
    attributionControl: false,
    fadeDuration: 0,
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
  try {
    await Promise.race([map.once("idle"), new Promise((resolve) => setTimeout(resolve, patienceMs))]);
    figure.root.append(
      svg("image", { ...box, href: map.getCanvas().toDataURL() }),
      svg("rect", { ...box, fill: "none", ...paint("stroke", colour("line")) }),
      ...pinShapes(map, pins, box),
      ...scaleBar(map, box),
    );
    return figure;
  } finally {
    map.remove();
    container.remove();
  }
}

function pinShapes(map: MapLibre.Map, pins: Pin[], box: Box): SVGElement[] {
  const shapes: SVGElement[] = [];
  const taken: MapLibre.Point[] = [];
  for (const pin of pins) {
    const at = map.project(position(pin.at));
    const inside = Math.min(at.x, at.y, box.width - at.x, box.height - at.y) > 10;
    if (!inside || taken.some((other) => other.dist(at) < 24)) continue;
    const [x, y] = [box.x + box.width + 30, box.y + 10 + rowHeight * taken.length];
    const line = (words: string, down: number, lettering: { size: number; weight?: number; shade?: string }) =>
      text(wrap(words, listWidth - 52, 1, lettering).join(), x + 22, y + down, lettering);
    shapes.push(
      ...badge(pin, box.x + at.x, box.y + at.y),
      ...badge(pin, x, y + 7),
      line(pin.name, 0, { size: 13, weight: 600, shade: "text" }),
      line(pin.note, 17, { size: 12 }),
    );
    if (rowHeight * (taken.push(at) + 0.8) > box.height) break;
  }
  return shapes;
}

function badge(pin: Pin, x: number, y: number): SVGElement[] {
  const lettering = { size: 11.5, weight: 750, shade: "on-kind", anchor: "middle" } as const;
  const width = Math.max(22, widthOf(String(pin.number), lettering) + 8);
  const look = { ...paint("fill", colour(pin.colour)), ...paint("stroke", colour("map")) };
  return [
    svg("rect", { x: x - width / 2, y: y - 11, width, height: 22, rx: 11, ...look }),
    text(String(pin.number), x, y, lettering),
  ];
}

/** A bar of a round length, which is true at the middle of the map. */
function scaleBar(map: MapLibre.Map, box: Box): SVGElement[] {
  const longest = 130;
  const pointAt = (x: number) => {
    const { lat, lng } = map.unproject([x, box.height / 2]);
    return { lat, lon: lng };
  };
  const [most] = between(pointAt(0), pointAt(longest));
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((times) => times * power <= most) ?? 1);
  const [x, y, length] = [box.x + 14, box.y + box.height - 12, (longest * metres) / most];
  return [
    svg("rect", {
      x: x - 6,
      y: y - 20,
      width: length + 12,
      height: 26,
      rx: 3,
      ...paint("fill", colour("panel", 0.85)),
    }),
    svg("path", {
      d: `M${x} ${y - 6}v6h${length}v-6`,
      fill: "none",
      "stroke-width": 1.5,
      ...paint("stroke", colour("text")),
    }),
    text(distance(metres), x + length / 2, y - 10, { size: 12, shade: "text", anchor: "middle" }),
  ];
}
