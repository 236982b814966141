// One list for whoever takes over: all the regions, whatever the filters.
import { sheet, wideCard } from "../card";
import { type Child, fill, h, select } from "../dom";
import type { Gap } from "../model";
import { choose, showEvent, state } from "../state";
import { dayName, hourOf, spanText } from "../time";
import { capital, count, handlingBadges, howMany, kindMarks, plural, presence, regionTitle, subjects } from "../words";
import { type Api, type Brief, type Entry, reasonOf, type Status } from "./api";
import { light, trouble } from "./summary";

const spans: [string, string][] = [
  ["12", "12 hours"],
  ["", "24 hours"],
  ["72", "3 days"],
  ["168", "7 days"],
];

export function shiftSheet({ shift, regions, operator }: Status, api: Api): HTMLElement {
  const list = (entries: Entry[], none: string) =>
    entries.length > 0
      ? h("ol.entries", {}, ...entries.map((entry) => row(entry, operator ? api : undefined)))
      : h("p.muted", {}, none);
  const blind = regions.filter(trouble).map((region) => {
    const text = `${regionTitle(region.name)}: ${trouble(region)}`;
    return h("button.link", { name: region.name, onclick: () => choose({ tab: "health" }) }, light(text, true));
  });
  const hours = select("How far back", spans, (hours) => choose({ hours }));
  hours.name = "hours";
  for (const option of hours.options) option.defaultSelected = option.value === state.hours;
  const { going_on, unhandled, past, waiting, left_out } = shift;
  return sheet(
    waiting > 0 ? `${plural(waiting, "alert")} unhandled` : "No alert is unhandled",
    "An alert counts as unhandled until someone acknowledges it or gives a verdict, however long ago it ended.",
    wideCard(
      "Going on",
      "",
      blind.length > 0 && h("div.row.wraps", {}, ...blind),
      list(going_on, "Nothing is known to be."),
    ),
    wideCard(
      "Over, and unhandled",
      "",
      list(unhandled, "None."),
      operator &&
        unhandled.length > 1 &&
        h("div.row", {}, acknowledge(api, unhandled, "all", `Acknowledge these ${count(unhandled.length)}`)),
    ),
    wideCard(
      "Also lately",
      "",
      h("label.row", {}, "Gaps, and handled or muted events, of the last", hours),
      list(past, "None."),
      left_out !== undefined && h("p.muted", {}, `The lists have no room for ${count(left_out)} older ones.`),
    ),
  );
}

function row(entry: Entry, operator: Api | undefined): HTMLElement {
  const { region, event, gap, unhandled } = entry;
  const onclick = () => (event ? showEvent(region, event.id) : choose({ tab: "health" }));
  const text = event ? eventText(event) : gap ? gapText(gap, entry.open) : [];
  return h(
    unhandled ? "li.unhandled" : "li",
    {},
    h(
      `button.entry.${event?.kind ?? "oddity"}`,
      { name: event?.id, onclick },
      h("b", {}, regionTitle(region)),
      ...text,
    ),
    unhandled &&
      (operator
        ? acknowledge(operator, [entry], `seen-${event?.id}`, "Acknowledge")
        : h("span.badge", {}, "unhandled")),
  );
}

/** An event's kind, place and state, on one line. */
export function briefTitle(event: Brief): Child[] {
  const now = presence(event);
  return [
    h("i", {}, kindMarks[event.kind]),
    ` ${event.scope === "local" ? capital(event.place) : "Citywide"}`,
    now && h(`span.badge.${now}`, {}, now),
    ...handlingBadges(event).map((text) => h("span.badge", {}, text)),
  ];
}

function eventText(event: Brief): Child[] {
  const facts = [howMany(event), ...subjects(event).slice(0, 3), event.novelty !== "surprise" && event.novelty];
  return [
    h("strong", {}, ...briefTitle(event)),
    h("span", {}, spanText(event), event.unknown && ", when its feed fell silent"),
    h("bdi.muted", {}, facts.filter(Boolean).join(" · ")),
    event.note && h("bdi.said", {}, event.note),
  ];
}

function gapText(gap: Gap, open: boolean): Child[] {
  return [
    h("strong", {}, `Gap: no posts from ${gap.source ?? "any feed"}`, open && h("span.badge.now", {}, "now")),
    h("span", {}, open ? `Since ${dayName(gap.start)}, ${hourOf(gap.start)}` : spanText(gap)),
    h("span.muted", {}, gap.source ? "Crowds may have been missed" : "No crowd could be seen"),
  ];
}

function acknowledge(api: Api, entries: Entry[], name: string, text: string): HTMLElement {
  const onclick = async (click: MouseEvent) => {
    if (click.detail > 1) return; // the next row may have moved under the pointer
    try {
      for (const { region, event } of entries) if (event) await api.review(region, event.id, { acknowledged: true });
    } catch (error) {
      fill(button, `Not saved: ${reasonOf(error)}`);
    }
  };
  const button: HTMLElement = h("button.button", { name, onclick }, text);
  return button;
}
