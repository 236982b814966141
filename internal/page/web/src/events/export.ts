// The events on show as files, with the main columns of the command's own.
import { download, h, icon } from "../dom";
import { pointAt } from "../map/shapes";
import type { Happening } from "../model";

type Row = Record<string, string | number>;

function rowOf(event: Happening, rank: number): Row {
  const { lat, lon } = event.scope === "local" ? event : { lat: "", lon: "" };
  const { id, region, kind, scope, start, end, radius_m, place, observed, expected, unit, score } = event;
  return {
    ...{ rank, id, region, kind, scope, start, end, lat, lon, radius_m, place, observed, expected, unit, score },
    recurrence_days: event.recurrence_days,
    tags: event.tags?.join(" ") ?? "",
    words: event.words?.join(" ") ?? "",
    planned: event.planned ?? "",
    story: event.story ?? "",
    times_here: event.times_here ?? 0,
    district: event.district ?? "",
    status: event.status ?? "",
    novelty: event.novelty ?? "",
    because: event.because ?? "",
    holiday: event.holiday ?? "",
    venue: event.venue ?? "",
    site: event.site ?? "",
    place_id: event.place_id ?? "",
    district_id: event.district_id ?? "",
  };
}

/** Text that a spreadsheet would run gets an apostrophe. */
function cell(value: string | number): string {
  if (typeof value === "number") return String(value);
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function asCsv(rows: Row[]): Blob {
  const lines = [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map(
    (cells) => `${cells.map(cell).join(",")}\n`,
  );
  return new Blob(lines, { type: "text/csv" });
}

/** All that have a place are points, so that a map program opens them as one layer. */
function asGeoJson(rows: Row[]): Blob {
  const features = rows.map((row) =>
    row.scope === "local"
      ? pointAt({ lat: Number(row.lat), lon: Number(row.lon) }, row)
      : { type: "Feature", geometry: null, properties: { ...row, lat: null, lon: null } },
  );
  return new Blob([JSON.stringify({ type: "FeatureCollection", features })], { type: "application/geo+json" });
}

/** Buttons that save some of the events, with their ranks among all. */
export function downloads(region: string, shown: Happening[], all: Happening[]): HTMLElement[] {
  const button = (format: string, write: (rows: Row[]) => Blob) => {
    const rows = () => shown.map((event) => rowOf(event, all.indexOf(event) + 1));
    const onclick = () => download(write(rows()), `${region}-events.${format}`);
    const attributes = { name: format, title: `Download the listed events as ${format}`, onclick };
    return h("button.button", { ...attributes, disabled: shown.length === 0 }, icon("download"), format);
  };
  return [button("CSV", asCsv), button("GeoJSON", asGeoJson)];
}
