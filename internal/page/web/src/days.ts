import { sheet, wideCard } from "./card";
import { h, table } from "./dom";
import { noFilters } from "./events/filter";
import type { Day, Effect, Scene } from "./model";
import { choose } from "./state";
import { fullDate, spanText } from "./time";
import type { View } from "./view";
import { about, capital, changeFrom, count, figure } from "./words";

const mostDays = 15;

/** Why days were unusual, and what came of the planned happenings. */
export function daysView({ days, planned }: Scene): View {
  const ranked = days.filter((day) => day.unusual).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const holidays = days.filter((day) => day.holiday);
  return {
    element: sheet(
      "Days",
      "A day's score says how far its count, its hours, its places and its tags were from the usual.",
      wideCard(
        "The most unusual days",
        ranked.length > 0 ? "" : "No day stands out from the others.",
        ranked.length > 0 && daysTable(ranked.slice(0, mostDays)),
      ),
      planned.length > 0 &&
        wideCard("What was planned", "Each is measured where and when it was due.", effectsTable(planned)),
      holidays.length > 0 && wideCard("Public holidays", "", daysTable(holidays)),
    ),
  };
}

function daysTable(days: Day[]): HTMLElement {
  const rows = days.map(({ date, score, why, holiday }) => {
    const onclick = () => choose({ ...noFilters, tab: "events", from: date, to: date, event: "" });
    return [h("button.link", { onclick }, fullDate(date)), capital(why ?? holiday ?? ""), figure(score)];
  });
  return table(["Date", "Why", "Score"], rows, ["Score"]);
}

function effectsTable(planned: Effect[]): HTMLElement {
  const rows = planned.map((entry) => {
    const { name, effect, observed, expected } = entry;
    const counts = effect === "not judged" ? ["", ""] : [count(observed), about(expected)];
    const size = effect === "more" || effect === "fewer" ? `, ${changeFrom(expected, observed)}` : "";
    return [name, spanText(entry, true), capital(effect) + size, ...counts];
  });
  return table(["Name", "When", "Effect", "Seen", "Usual"], rows, ["Seen", "Usual"]);
}
