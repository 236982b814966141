// The shapes and texts of a saved figure, in the plain SVG that office and drawing programs read.
import { type Key, opacityOf } from "../charts/legend";
import { svg } from "../dom";
import { colour } from "../theme";

export const typeface = "Inter, Helvetica, Arial, sans-serif";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The attributes for a colour of the theme. Many programs do not know rgba(). */
export function paint(what: "fill" | "stroke", rgba: string): Record<string, string> {
  const [r, g, b, opacity = "1"] = rgba.match(/[\d.]+/g) ?? [];
  return { [what]: `rgb(${r},${g},${b})`, [`${what}-opacity`]: opacity };
}

export interface Lettering {
  size: number;
  weight?: number;
  shade?: string;
  anchor?: "middle" | "end";
}

/** A line of text, centred on y. XML has no place for control characters. */
export function text(
  words: string,
  x: number,
  y: number,
  { size, weight, shade = "muted", anchor }: Lettering,
): SVGElement {
  const look = { "font-size": size, "font-weight": weight, "text-anchor": anchor, ...paint("fill", colour(shade)) };
  return svg("text", { x, y: y + 0.35 * size, ...look }, legible(words));
}

export const legible = (words: string) => words.replace(/\s+/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "�");

const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(words: string, { size, weight = 400 }: Lettering): number {
  if (ruler) ruler.font = `${weight} ${size}px ${typeface}`;
  return ruler?.measureText(words).width ?? 0.6 * size * words.length;
}

/** Breaks a text into at most so many lines, and cuts off what is left. */
export function wrap(words: string, width: number, most: number, lettering: Lettering): string[] {
  const lines = [""];
  for (const word of words.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.length < most && lines.at(-1) && widthOf(longer, lettering) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => {
    if (widthOf(line, lettering) <= width) return line;
    const letters = [...line].slice(0, 400);
    while (letters.length > 1 && widthOf(`${letters.join("")}…`, lettering) > width) letters.pop();
    return `${letters.join("")}…`;
  });
}

/** Stripes over a box, as lines, since patterns are often lost on import. */
export function hatch({ x, y, width, height }: Box): SVGElement {
  let d = "";
  for (let along = 4; along < width + height; along += 7) {
    const [low, high] = [Math.min(along, height), Math.min(along, width)];
    d += `M${x + along - low} ${y + low}L${x + high} ${y + along - high}`;
  }
  const ground = svg("rect", { x, y, width, height, ...paint("fill", colour("muted", 0.15)) });
  return svg("g", {}, ground, svg("path", { d, ...paint("stroke", colour("muted", 0.6)) }));
}

export const swatchWidth = 22;

/** A key's sample, from x and centred on y. */
export function swatch(key: Key, x: number, y: number): SVGElement {
  const ink = colour(key[1], opacityOf(key));
  const [box, circle] = [
    { x, y: y - 6, width: swatchWidth, height: 12 },
    { cx: x + swatchWidth / 2, cy: y, r: 5.5 },
  ];
  const line = (d: string, dashes?: string) =>
    svg("path", { d, ...paint("stroke", ink), "stroke-width": 2, "stroke-dasharray": dashes });
  const shapes = {
    line: () => line(`M${x} ${y}h${swatchWidth}`),
    dash: () => line(`M${x} ${y}h${swatchWidth}`, "5 3.5"),
    post: () => line(`M${circle.cx} ${y - 7}v14`),
    area: () => svg("rect", { ...box, ...paint("fill", ink) }),
    hatch: () => hatch(box),
    dot: () => svg("circle", { ...circle, ...paint("fill", ink) }),
    ring: () => svg("circle", { ...circle, fill: "none", "stroke-width": 1.5, ...paint("stroke", ink) }),
  };
  return shapes[key[0]]();
}
