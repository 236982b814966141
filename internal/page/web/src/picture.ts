// Saves a chart or a map as a PNG that can stand alone: with its title, its legend and its credits.
import { download, h, icon } from "./dom";
import { colour } from "./theme";

export function saveButton(subject: string, onclick: () => void): HTMLElement {
  const label = "Save as an image";
  return h("button.tool.save", { title: label, "aria-label": `${label}: ${subject}`, onclick }, icon("download"));
}

interface Captions {
  title: string;
  legend?: Element | null;
  credit?: string;
  /** Texts of the page that lie over the canvas, such as a map's pins. */
  overlays?: Iterable<Element>;
}

const [margin, lineHeight, leastWidth] = [16, 22, 480];

/** Saves a canvas, if there is one, that fills the host. */
export function savePicture(canvas: HTMLCanvasElement | undefined, host: Element, captions: Captions): void {
  const box = host.getBoundingClientRect();
  const credits = [...(captions.credit?.split(" | ") ?? []), document.title];
  const entries = [...(captions.legend?.children ?? [])];
  const top = margin + lineHeight * (entries.length > 0 ? 2 : 1);
  const [width, height] = [
    Math.max(box.width, leastWidth) + 2 * margin,
    top + box.height + margin * (credits.length + 1.5),
  ];
  const scale = Math.max(devicePixelRatio, 2);
  const picture = h("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const pen = picture.getContext("2d");
  if (!pen) return;
  pen.scale(scale, scale);
  pen.fillStyle = colour("panel");
  pen.fillRect(0, 0, width, height);
  if (canvas) pen.drawImage(canvas, margin, top, box.width, box.height);

  const write = (text: string, font: string, shade: string, x: number, y: number) => {
    pen.font = `${font} Inter, system-ui, sans-serif`;
    pen.fillStyle = colour(shade);
    pen.fillText(text, x, y, width - margin - x);
    return x + pen.measureText(text).width;
  };
  pen.textBaseline = "middle";
  write(captions.title, "620 15px", "text", margin, margin + 4);
  let x = margin;
  for (const entry of entries) {
    pen.fillStyle = getComputedStyle(entry.firstElementChild ?? entry).getPropertyValue("--colour");
    pen.fillRect(x, margin + lineHeight, 12, 6);
    x = write(entry.textContent ?? "", "11.5px", "muted", x + 17, margin + lineHeight + 3) + 14;
  }
  for (const [i, credit] of credits.entries())
    write(credit, "10.5px", "muted", margin, top + box.height + margin * (i + 1));
  pen.translate(margin - box.x, top - box.y);
  for (const overlay of captions.overlays ?? []) copyText(pen, overlay);
  picture.toBlob((blob) => blob && download(blob, `${captions.title}.png`));
}

/** Draws an element's own text where it is on the page, on its background. */
function copyText(pen: CanvasRenderingContext2D, element: Element): void {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  const drawn = element instanceof SVGGraphicsElement;
  const zoom = drawn ? (element.getScreenCTM()?.a ?? 1) : 1;
  pen.fillStyle = style.backgroundColor;
  pen.beginPath();
  pen.roundRect(box.x, box.y, box.width, box.height, Number.parseFloat(style.borderRadius) || 0);
  pen.fill();
  pen.font = `${style.fontWeight} ${zoom * Number.parseFloat(style.fontSize)}px ${style.fontFamily}`;
  pen.fillStyle = drawn ? style.fill : style.color;
  pen.textAlign = "center";
  pen.fillText(element.firstChild?.textContent ?? "", box.x + box.width / 2, box.y + box.height / 2);
}
