// A figure that stands alone, in the shape of a slide: title, place and dates, legend, picture and credits.
import type { Key } from "../charts/legend";
import { download, h, icon, svg } from "../dom";
import { finalDate, firstDate, rowNoun, type Scene } from "../model";
import { colour } from "../theme";
import { datesText } from "../time";
import { plural, regionTitle } from "../words";
import { type Box, type Lettering, legible, paint, swatch, swatchWidth, text, typeface, widthOf, wrap } from "./ink";

export interface Caption {
  title: string;
  /** By default, the dates of the report. */
  dates?: string | undefined;
  filter?: string | undefined;
  keys: Key[];
  credit?: string | undefined;
}

export interface Figure {
  root: SVGSVGElement;
  /** The room that is left for the picture. */
  box: Box;
  name: string;
}

const [width, height, margin] = [960, 540, 28];
/** A PNG has so many pixels to each unit of the figure. */
export const sharpness = 3;

let source = { place: "", dates: "", credit: "" };

/** Tells all figures what they are of. */
export function setSource({ region, report }: Scene): void {
  const span = (first = "", last = "") => (region.posts > 0 && first && last ? datesText(first, last) : "");
  const rows = plural(region.posts, rowNoun(region));
  const data = [rows, span(region.first, region.last)].filter(Boolean).join(", ");
  source = {
    place: regionTitle(region.name),
    dates: span(firstDate(region), finalDate(region)),
    credit: `${report.title ? `${report.title}. ` : ""}Made with Throng from ${data}`,
  };
}

export function frame({ title, dates = source.dates, filter, keys, credit }: Caption): Figure {
  const inner = width - 2 * margin;
  const about = [source.place, dates, filter].filter(Boolean).join(" · ");
  const root = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": typeface },
    svg("title", {}, legible(`${title}. ${about}`)),
    svg("style", {}, fontFace()),
    svg("rect", { width, height, ...paint("fill", colour("panel")) }),
  );
  const write = (lines: string[], top: number, lettering: Lettering) => {
    const step = 1.3 * lettering.size;
    root.append(...lines.map((line, i) => text(line, margin, top + step * (i + 0.5), lettering)));
    return top + step * lines.length;
  };
  const [large, medium, small] = [{ size: 23, weight: 650, shade: "text" }, { size: 15 }, { size: 11 }];
  const headed = write(wrap(about, inner, 2, medium), write(wrap(title, inner, 2, large), 20, large) + 2, medium);
  const top = drawKeys(root, keys, headed + 8) + 8;
  const credits = wrap([source.credit, credit].filter(Boolean).join(" · "), inner, 3, small);
  const bottom = height - 14 - 1.3 * small.size * credits.length;
  write(credits, bottom, small);
  return {
    root,
    box: { x: margin, y: top, width: inner, height: bottom - 8 - top },
    name: `${title.slice(0, 70)} ${dates}`,
  };
}

/** Sets the keys in rows, and returns where they end. */
function drawKeys(root: SVGElement, keys: Key[], top: number): number {
  const [lettering, rowHeight] = [{ size: 13.5, shade: "text" }, 21];
  let [x, bottom] = [width, top];
  for (const key of keys) {
    const [words = ""] = wrap(key[2], width / 2, 1, lettering);
    const wide = swatchWidth + 6 + widthOf(words, lettering);
    if (x + wide > width - margin) [x, bottom] = [margin, bottom + rowHeight];
    const y = bottom - rowHeight / 2;
    root.append(swatch(key, x, y), text(words, x + swatchWidth + 6, y, lettering));
    x += wide + 18;
  }
  return bottom;
}

/** The page's typeface, which a figure takes with it. */
function fontFace(): string {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  return rules.find((rule) => rule instanceof CSSFontFaceRule)?.cssText ?? "";
}

export async function save({ root, name }: Figure, format: "SVG" | "PNG"): Promise<void> {
  const drawing = new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
  if (format === "SVG") return download(drawing, `${name}.svg`);
  const image = h("img", { src: await dataAddress(drawing) });
  await image.decode();
  const canvas = h("canvas", { width: sharpness * width, height: sharpness * height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => blob && download(blob, `${name}.png`));
}

function dataAddress(blob: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => reader.addEventListener("load", () => resolve(String(reader.result))));
}

export function saveButtons(subject: string, figure: () => Figure | Promise<Figure>): HTMLElement {
  const button = (format: "SVG" | "PNG") => {
    const onclick = async () => save(await figure(), format);
    return h(
      "button",
      { name: format, title: `Save as ${format}`, "aria-label": `Save as ${format}: ${subject}`, onclick },
      format,
    );
  };
  return h("span.save", {}, icon("download"), button("SVG"), button("PNG"));
}
