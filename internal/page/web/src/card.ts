import { type Child, h } from "./dom";
import { capital } from "./words";

/** A page of cards under a title and a sentence that says how to read them. */
export function sheet(title: string, lede: string, ...cards: Child[]): HTMLElement {
  const head = h("header", {}, h("h1", {}, title), h("p", {}, lede));
  return h("div.sheet", {}, h("div.cards", {}, head, ...cards));
}

/** A card that is half as wide as its sheet. */
export function card(title: string, caption: string, ...content: Child[]): HTMLElement {
  return h("section.card", {}, h("h2", {}, title), caption && h("p.muted", {}, caption), ...content);
}

export function wideCard(title: string, caption: string, ...content: Child[]): HTMLElement {
  const element = card(title, caption, ...content);
  element.classList.add("wide");
  return element;
}

export function notesCard(notes: string[]): HTMLElement {
  return wideCard("Notes", "", h("ul.notes", {}, ...notes.map((note) => h("li", {}, capital(note)))));
}
