// Word clouds. The layout has no randomness, so the same words give the same picture.
import { h, svg } from "../dom";
import { type Figure, frame, saveButtons } from "../figures/frame";
import { legible, paint } from "../figures/ink";
import { colour } from "../theme";
import { keysBeside } from "./legend";

export interface Word {
  text: string;
  /** From 0 to 1. */
  weight: number;
  colour: string;
  note: string;
  /** The part of the circle, in turns, that the word should stay in. */
  sector?: [from: number, to: number];
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const longest = 24;

/** Sets the words, heaviest first, on a spiral out of the centre. One that finds no room is left out. */
export function cloud(title: string, words: Word[], width: number, height: number, largest: number): HTMLElement {
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  const placed: PlacedWord[] = [];
  const picture = svg("svg", { class: "cloud", viewBox: `${-width / 2} ${-height / 2} ${width} ${height}` });
  for (const word of words.toSorted((a, b) => b.weight - a.weight)) {
    const letters = [...word.text];
    const text = letters.length > longest ? `${letters.slice(0, longest).join("")}…` : word.text;
    const boldness = word.weight > 0.2 ? 650 : 480;
    if (ruler) ruler.font = `${boldness} 100px Inter, system-ui, sans-serif`;
    const ems = (ruler?.measureText(text).width ?? 60 * letters.length) / 100;
    const size = Math.min(
      11 + (largest - 11) * word.weight ** (word.sector ? 0.9 : 0.65),
      ((word.sector ? 0.36 : 0.9) * width) / ems,
    );
    const box = findRoom({ width: ems * size + 8, height: size * 1.12 }, word.sector, placed, { width, height });
    if (!box) continue;
    placed.push({ ...box, text, size, boldness, colour: word.colour });
    const look = { "font-size": size, "font-weight": boldness, fill: `var(--${word.colour})` };
    picture.append(svg("text", { x: box.x, y: box.y, ...look }, text, svg("title", {}, word.note)));
  }
  const element: HTMLElement = h(
    "div.figure",
    {},
    picture,
    saveButtons(title, () => figureOf(title, element, placed, { width, height })),
  );
  return element;
}

interface PlacedWord extends Box {
  text: string;
  size: number;
  boldness: number;
  colour: string;
}

function figureOf(title: string, host: Element, words: PlacedWord[], whole: Size): Figure {
  const figure = frame({
    title,
    filter: "within a topic, the more posts a tag has, the larger it is",
    keys: keysBeside(host),
  });
  const { x, y, width, height } = figure.box;
  const transform = `translate(${x + width / 2} ${y + height / 2}) scale(${Math.min(width / whole.width, height / whole.height)})`;
  const texts = words.map((word) => {
    const look = { "font-size": word.size, "font-weight": word.boldness, ...paint("fill", colour(word.colour)) };
    return svg("text", { x: word.x, y: word.y + 0.35 * word.size, ...look }, legible(word.text));
  });
  figure.root.append(svg("g", { transform, "text-anchor": "middle" }, ...texts));
  return figure;
}

type Size = Pick<Box, "width" | "height">;

function findRoom(size: Size, sector: Word["sector"], placed: Box[], whole: Size): Box | undefined {
  const steps = 2500;
  const goldenTurn = 0.381966;
  const [from, to] = sector ?? [0, 1];
  for (let step = sector ? 30 : 0; step < steps; step++) {
    const [radius, angle] = [
      0.62 * Math.sqrt(step / steps),
      2 * Math.PI * (from + (to - from) * ((step * goldenTurn) % 1)),
    ];
    const box = { ...size, x: whole.width * radius * Math.sin(angle), y: -whole.height * radius * Math.cos(angle) };
    const inside = 2 * Math.abs(box.x) + box.width <= whole.width && 2 * Math.abs(box.y) + box.height <= whole.height;
    if (inside && !placed.some((other) => overlap(box, other))) return box;
  }
  return undefined;
}

function overlap(a: Box, b: Box): boolean {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}
