import { card, notesCard, sheet, wideCard } from "./card";
import { config, embedded } from "./config";
import { type Column, h, table, tableOf, withAsides } from "./dom";
import { type Gap, type Region, rowNoun, type Scene, type Station, type Unjudged } from "./model";
import { datesText, durationText, lastDate, spanText, unix } from "./time";
import type { Span } from "./values";
import type { View } from "./view";
import { capital, count, plural } from "./words";

const natures = {
  post: "The page shows crowds and never individuals: it holds no author, and three people or more are behind each tag and each dot of the map (three posts, if the data names no authors).",
  reading: "Each row is a reading: what one station counted in one interval.",
};

/** What the report was made from, and how. */
export function dataView({ report, region, gaps, unjudged }: Scene): View {
  const { input, notes = [] } = report;
  const skipped = Object.entries(input?.skipped ?? {}).map(([why, n]) => [`Skipped: ${why}`, count(n)]);
  const rows = input && [["Read", count(input.rows)], ...skipped, [`Used as ${rowNoun(region)}s`, count(input.posts)]];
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
      `Times are in ${region.zone}. ${natures[rowNoun(region)]}`,
      notes.length > 0 && notesCard(notes),
      !!region.stations?.length && stationsCard(region.stations),
      rows && card("Rows", "", table(["", "Rows"], rows, ["Rows"])),
      !!region.form_changes?.length && formCard(region),
      region.timeline && gapsCard(gaps, rowNoun(region)),
      unjudged.length > 0 && unjudgedCard(unjudged),
      settings.length > 0 && card("Settings", "", table(["Name", "Value"], settings)),
      card("Credits", config.credit, licences),
    ),
  };
}

function stationsCard(stations: Station[]): HTMLElement {
  const name = (station: Station) =>
    withAsides(
      station.name || `${station.lat.toFixed(5)}, ${station.lon.toFixed(5)}`,
      inUse(station),
      silences(station) && `Silent ${silences(station)}`,
    );
  const columns: Column<Station>[] = [
    { title: "Station", cell: name },
    { title: "Counted in all", numeric: true, cell: (station) => count(station.count) },
    // Rounded down, so that 100% means all.
    { title: "Readings given", numeric: true, cell: ({ reported }) => `${Math.floor(1000 * reported) / 10}%` },
    { title: "In use", wide: true, cell: inUse },
    { title: "Silent for a day or more", wide: true, cell: silences },
  ];
  const worstFirst = stations.toSorted((a, b) => a.reported - b.reported);
  return wideCard(
    plural(stations.length, "station"),
    "Those that missed most readings come first. One that starts, stops or fails is no event: each count is judged over those that reported.",
    tableOf(worstFirst, columns),
  );
}

const datesOf = (span: Span) => datesText(span.start, lastDate(span));
const inUse = ({ first, last }: Station) => datesOf({ start: first, end: last });

function silences({ breaks = [] }: Station): string {
  const most = 3;
  const more = breaks.length > most ? [`and ${count(breaks.length - most)} more`] : [];
  return [...breaks.slice(0, most).map(datesOf), ...more].join("; ");
}

function formCard({ form_changes: changes = [] }: Region): HTMLElement {
  const rows = changes.map(({ at, what }) => [at.slice(0, 16).replace("T", " "), capital(what)]);
  return card(
    "Changes in the feed",
    "They are no events. Each form is judged by its own days.",
    table(["From", "What"], rows),
  );
}

function gapsCard(gaps: Gap[], noun: string): HTMLElement {
  const rows = gaps.map((gap) => [
    spanText(gap, true),
    gap.source || "all",
    durationText(unix(gap.end) - unix(gap.start)),
  ]);
  return card(
    "Gaps",
    `Spans with no ${noun}s where many were due. They count as missing data, not as lulls.`,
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
