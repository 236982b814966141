import { h } from "../dom";

export type Swatch = "line" | "dash" | "area" | "dot" | "ring" | "hatch" | "post";

/** One entry of a legend. An area is faint unless it has an opacity of its own. */
export type Key = [swatch: Swatch, colour: string, text: string, opacity?: number];

export const opacityOf = ([swatch, , , opacity]: Key) => opacity ?? (swatch === "area" ? 0.25 : 1);

const keysOfLegends = new WeakMap<Element, Key[]>();

export function legend(...entries: (false | Key)[]): HTMLElement {
  const keys = entries.filter((entry) => entry !== false);
  const items = keys.map((key) =>
    h("span", {}, h(`i.swatch.${key[0]}`, { style: `--colour: var(--${key[1]}); opacity: ${opacityOf(key)}` }), key[2]),
  );
  const element = h("div.legend", {}, ...items);
  keysOfLegends.set(element, keys);
  return element;
}

/** The keys of the legend that goes with a picture: the next one, or else that of its section. */
export function keysBeside(host: Element): Key[] {
  const next = host.nextElementSibling;
  const element = next?.matches(".legend") ? next : host.closest("section")?.querySelector(".legend");
  return (element && keysOfLegends.get(element)) || [];
}
