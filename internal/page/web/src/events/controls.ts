import { dateField } from "../datefield";
import { fill, h, select } from "../dom";
import { type Happening, kinds, novelties } from "../model";
import { choose, edit, state, watch } from "../state";
import { capital, count, kindMarks, noveltyOf } from "../words";
import { filterKeys } from "./filter";

const names = { surge: "Surges", lull: "Lulls", topic: "Topics", oddity: "Odd days" };

/** The filters and the order of the list. */
export function controls(signal: AbortSignal) {
  const dates = { from: dateField("from", "From"), to: dateField("to", "To") };
  const hint = "Find a tag, place or id";
  const find = h("input", { name: "find", type: "search", placeholder: hint, "aria-label": hint });
  find.oninput = () => edit("find", find.value);
  const fields = {
    find,
    rarity: select(
      "Strength",
      [
        ["", "Any strength"],
        ["365", "Once a year or rarer"],
        ["3650", "Once in 10 years or rarer"],
        ["36500", "Once in 100 years or rarer"],
      ],
      (rarity) => choose({ rarity }),
    ),
    order: select(
      "Order",
      [
        ["", "Surprises first"],
        ["strongest", "Strongest first"],
        ["newest", "Newest first"],
        ["oldest", "Oldest first"],
      ],
      (order) => choose({ order }),
    ),
  };
  const chips = kinds.map((kind) => {
    const onclick = () => choose({ kind: state.kind === kind ? "" : kind });
    return { kind, button: h(`button.chip.${kind}`, { onclick }) };
  });
  const noveltyChips = novelties.map((novelty) => {
    const onclick = () => choose({ novelty: state.novelty === novelty ? "" : novelty });
    return { novelty, button: h("button.chip", { name: novelty, onclick }) };
  });
  const files = h("div.row.files");
  const more = h(
    "div.more",
    { hidden: !(state.rarity || state.order) },
    h("label", {}, "From", dates.from.input, dates.from.problem),
    h("label", {}, "To", dates.to.input, dates.to.problem),
    fields.rarity,
    fields.order,
    files,
  );
  const toggle = h("button.button", { "aria-expanded": !more.hidden }, "Filter and save");
  toggle.onclick = () => {
    more.hidden = !more.hidden;
    toggle.ariaExpanded = String(!more.hidden);
  };

  for (const key of ["from", "to"] as const) watch([key], signal, () => dates[key].show(state[key]));
  watch([...filterKeys, "order"], signal, () => {
    for (const key of Object.keys(fields) as (keyof typeof fields)[]) {
      if (fields[key].value !== state[key]) fields[key].value = state[key];
    }
    for (const { kind, button } of chips) button.ariaPressed = String(state.kind === kind);
    for (const { novelty, button } of noveltyChips)
      button.ariaPressed = String(state.novelty.split(",").includes(novelty));
  });

  const element = h(
    "div.controls",
    { role: "search" },
    h("div.row", {}, fields.find, toggle),
    more,
    h("div.chips", {}, ...[...chips, ...noveltyChips].map((chip) => chip.button)),
  );
  const show = (events: Happening[]) => {
    element.hidden = events.length === 0;
    fields.rarity.hidden = !events.some((event) => event.recurrence_days > 0);
    for (const { kind, button } of chips) {
      const n = events.filter((event) => event.kind === kind).length;
      button.hidden = n === 0;
      fill(button, h("i", { "aria-hidden": true }, kindMarks[kind]), `${names[kind]} `, h("b", {}, count(n)));
    }
    const byNovelty = Map.groupBy(events, noveltyOf);
    for (const { novelty, button } of noveltyChips) {
      const n = byNovelty.get(novelty)?.length ?? 0;
      button.hidden = n === 0 || n === events.length;
      fill(button, `${capital(novelty)} `, h("b", {}, count(n)));
    }
  };
  return { element, show, offer: (buttons: HTMLElement[]) => fill(files, ...buttons) };
}
