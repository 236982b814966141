import { card, notesCard, sheet, wideCard } from "./card";
import { config, embedded } from "./config";
import { h, table } from "./dom";
import type { Gap, Region, Scene, Station, Unjudged } from "./model";
import { durationText, spanText, unix } from "./time";
import type { View } from "./view";
import { capital, count } from "./words";

/** What the report was made from, and how. */
export function dataView({ report, region, gaps, unjudged }: Scene): View {
  const { input, notes = [] } = report;
  const skipped = Object.entries(input?.skipped ?? {}).map(([why, n]) => [`Skipped: ${why}`, count(n)]);
  const rows = input && [["Read", count(input.rows)], ...skipped, ["Used as posts", count(input.posts)]];
  const settings = Object.entries(region.settings ?? {}).map(([name, value]) => [
    h("code", {}, name),
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const licences = h(
    "details",
    {},
    h("summary", {}, "Licences of the code in this page"),
    h("pre", {}, embedded("licences")),
  );
  return {
    element: sheet(
      "About the data",
      `Times are in ${region.zone}. The page shows crowds and never individuals: it holds no author, and three people or more are behind each tag and each dot of the map (three posts, if the data names no authors).`,
      notes.length > 0 && notesCard(notes),
      rows && card("Rows", "", table(["", "Rows"], rows, ["Rows"])),
      !!region.stations?.length && stationsCard(region.stations),
      !!region.form_changes?.length && formCard(region),
      region.timeline && gapsCard(gaps),
      unjudged.length > 0 && unjudgedCard(unjudged),
      settings.length > 0 && card("Settings", "", table(["Name", "Value"], settings)),
      card("Credits", config.credit, licences),
    ),
  };
}

function stationsCard(stations: Station[]): HTMLElement {
  const rows = stations.map((station) => [
    station.name || `${station.lat.toFixed(5)}, ${station.lon.toFixed(5)}`,
    spanText({ start: station.first, end: station.last }, true),
    count(station.count),
    `${(100 * station.reported).toFixed(1)}%`,
    (station.breaks ?? []).map((silence) => spanText(silence, true)).join("; "),
  ]);
  return wideCard(
    "Stations",
    "A station that starts, stops or fails is no event. Each count is judged over the stations that reported.",
    table(["Station", "From and to", "Count", "Reported", "Breaks of a day or more"], rows, ["Count", "Reported"]),
  );
}

function formCard({ form_changes: changes = [] }: Region): HTMLElement {
  const rows = changes.map(({ at, what }) => [at.slice(0, 16).replace("T", " "), capital(what)]);
  return card(
    "Changes in the feed",
    "They are no events. Each form is judged by its own days.",
    table(["From", "What"], rows),
  );
}

function gapsCard(gaps: Gap[]): HTMLElement {
  const rows = gaps.map((gap) => [
    spanText(gap, true),
    gap.source || "all",
    durationText(unix(gap.end) - unix(gap.start)),
  ]);
  return card(
    "Gaps",
    "Spans with no posts where many were due. They count as missing data, not as lulls.",
    rows.length > 0 ? table(["When", "Source", "Length"], rows, ["Length"]) : h("p", {}, "None."),
  );
}

const reasons = {
  too_few_days: "Too few days to compare it with",
  too_few_posts: "Only stray rows",
  excluded: "The days to compare it with are all excluded",
};

function unjudgedCard(spans: Unjudged[]): HTMLElement {
  const rows = spans.map((span) => [spanText(span, true), reasons[span.reason]]);
  return card("Not judged", "Spans in which no event could have been found.", table(["When", "Why"], rows));
}
