import { h } from "./dom";
import { edit } from "./state";
import { datesText, isDate } from "./time";

/** A field for a date of the state. It refuses one that is of no use, and drops it when the reader leaves. */
export function dateField(key: "from" | "to" | "day", label: string, range?: { min: string; max: string }) {
  const input = h("input", { type: "date", name: key, "aria-label": label, ...range });
  const problem = h("span.problem", { role: "status" });
  const takes = (date: string) =>
    range ? isDate(date) && date >= range.min && date <= range.max : !date || isDate(date);
  const advice = range ? `Choose a day from ${datesText(range.min, range.max)}.` : "Give the year in four digits.";
  let inUse = "";
  const complain = (text: string) => {
    problem.textContent = text;
    input.ariaInvalid = String(Boolean(text));
  };
  const show = (date: string) => {
    inUse = date;
    if (input.value !== date) input.value = date;
    complain("");
  };
  input.oninput = () => {
    if (input.validity.badInput) return; // it is half typed
    complain(takes(input.value) ? "" : advice);
    if (takes(input.value)) edit(key, input.value);
  };
  input.onblur = () => show(inUse);
  input.addEventListener("keydown", ({ key }) => key === "Enter" && show(inUse));
  return { input, problem, show };
}
