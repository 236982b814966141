// What the page shows. These types follow the JSON that Throng writes.
import type { Forecast, Planned, Schedule, Step } from "./forecast/model";
import type { Evaluation, Methods } from "./methods/model";
import { dateOf, knownZone, lastDate } from "./time";
import type { Bounds, Curve, Point, Span, Weather, WeatherEffect } from "./values";

/** An oddity comes from a method that cannot tell more from fewer. */
export const kinds = ["surge", "lull", "topic", "oddity"] as const;
export type Kind = (typeof kinds)[number];

/** Whether an event is news, from the most newsworthy. */
export const novelties = ["surprise", "continuing", "explained", "planned", "routine"] as const;
export type Novelty = (typeof novelties)[number];

/** What a server's operators have done about an event. */
export interface Handling {
  acknowledged?: boolean;
  verdict?: "real" | "not_real" | "";
  note?: string;
  muted?: boolean;
  again?: "returned" | "grown";
  lapsed?: { at: string; verdict?: "real" | "not_real"; observed?: number };
}

/** Which events a mute is for. */
export interface Cover {
  tag?: string;
  place?: string;
  centre?: Point;
  radius_m?: number;
}

export interface Mute extends Cover {
  id: string;
  until: string;
  note?: string;
}

export interface Happening extends Point, Span, Handling {
  id: string;
  region: string;
  kind: Kind;
  scope: "local" | "citywide";
  radius_m: number;
  place: string;
  district?: string;
  place_id?: string;
  district_id?: string;
  footprint?: GeoJSON.Polygon;
  observed: number;
  expected: number;
  unit: string;
  score: number;
  recurrence_days: number;
  tags: string[] | null;
  words?: string[];
  samples?: string[];
  evidence: { method: string; detail?: string }[] | null;
  curve?: Curve;
  categories?: { name: string; observed: number }[];
  novelty?: Novelty;
  because?: string;
  holiday?: string;
  venue?: string;
  site?: string;
  story?: string;
  times_here?: number;
  planned?: string;
  detected_at?: string;
  merged_into?: string;
  status?: "new" | "changed" | "same";
  ongoing?: boolean;
  unknown?: boolean;
  /** Those of a server's mutes that cover it. */
  mutes?: Mute[];
}

/** Where the people of a citywide event were, or were missing from. The largest departure comes first. */
export interface Spread {
  term?: string;
  unit: string;
  side_m: number;
  squares: (Point & { observed: number; expected: number })[];
}

export interface Day {
  region: string;
  date: string;
  score: number | null;
  parts?: Record<string, number>;
  unusual?: boolean;
  why?: string;
  holiday?: string;
  observed?: number;
  expected?: number;
  weather?: Weather & Span;
}

/** What was measured during a planned happening. */
export interface Effect extends Planned {
  region: string;
  observed: number;
  expected: number;
  effect: "more" | "fewer" | "none seen" | "not judged";
}

/** A place with its record of events. */
/** A slow change against the rest of the city, in percent, with its 95% range. */
export interface Trend {
  direction: "rising" | "falling";
  percent: number;
  low: number;
  high: number;
  start: string;
  end: string;
}

export interface Site extends Point {
  name: string;
  region: string;
  radius_m: number;
  district?: boolean;
  outline?: GeoJSON.MultiPolygon["coordinates"];
  events: number;
  event_ids: string[];
  excess: number;
  typical?: { observed: number; expected: number; start: string; hours: number; weekdays: number[] };
  trend?: Trend;
}

/** The hours of a site or, with no name, of a square of the map. */
export interface Profile extends Point, Schedule {
  name?: string;
  region: string;
  radius_m: number;
  first: string;
  observed: number[];
  usual: number[];
  /** Runs of those hours, each from one index up to another, that have no data or only some. */
  missing?: [number, number][];
  week: number[];
  ahead: number[];
  days?: Step[];
}

export interface Gap extends Span {
  region: string;
  source?: string;
}

export interface Unjudged extends Span {
  region: string;
  reason: "too_few_days" | "too_few_posts" | "excluded";
}

export interface Station {
  name: string;
  lat: number;
  lon: number;
  first: string;
  last: string;
  count: number;
  reported: number;
  breaks?: Span[];
}

export interface Region {
  name: string;
  zone: string;
  posts: number;
  first?: string;
  last?: string;
  settings?: Record<string, unknown>;
  timeline?: Curve;
  weather?: WeatherEffect[];
  stations?: Station[];
  form_changes?: { at: string; what: string }[];
  period?: Span & { judged: number; enough: boolean };
  /** Set while a source knows no more of the region than its name. */
  loading?: boolean;
  /** Why a server would raise no alert for it now. */
  blind?: string;
}

export interface Backdrop {
  bounds: Bounds;
  shades: { zoom: number; level: number; steps: number[] }[];
  labels: (Point & { name: string; borough?: string })[];
}

export interface Report {
  input?: { rows: number; posts: number; skipped: Record<string, number> | null };
  regions: Region[];
  /** In rank order. */
  events: Happening[];
  days: Day[];
  gaps: Gap[];
  unjudged?: Unjudged[];
  notes?: string[];
  backdrops: Record<string, Backdrop | undefined>;
  /** By region. */
  methods?: Record<string, Methods>;
  evaluation?: Evaluation;
  forecasts?: Forecast[];
  planned?: Effect[];
  places?: Site[];
  categories?: { region: string; name: string; trend?: Trend }[];
  /** In a file, their JSON, deflated, in base 64. */
  profiles?: string | Profile[];
  /** By event. */
  spreads?: Record<string, Spread | undefined>;
  /** By tab. */
  method_notes?: Record<string, string[] | undefined>;
  title?: string;
  /** Whether it comes from a server, and will grow. */
  live?: boolean;
  /** How many events a server has, of which the report may hold only some. */
  total?: number;
  verdicts?: { real: number; not_real: number };
  /** A server's tools for an event's card. */
  desk?: (event: Happening, zone: string) => HTMLElement;
  /** The tab to open first, if not the events. */
  opens?: string;
}

/** A report cut down to the region on show. */
export interface Scene extends Methods {
  report: Report;
  region: Region;
  events: Happening[];
  days: Day[];
  gaps: Gap[];
  unjudged: Unjudged[];
  forecasts: Forecast[] | undefined;
  backdrop: Backdrop | undefined;
  planned: Effect[];
  places: Site[];
}

/** The first and the last date that a region is reported on, or "" if it has no posts. */
export const firstDate = ({ period, first }: Region) => dateOf(period?.start ?? first ?? "");
export const finalDate = ({ period, last }: Region) => (period ? lastDate(period) : dateOf(last ?? ""));

/** The events that ranks are among. A file's are those of all its regions, as in the table and the CSV. */
export const rankedEvents = ({ report, events }: Scene) => (report.live ? events : report.events);

export const unitOf = ({ timeline }: Region) => timeline?.unit ?? "posts";

/** What a row of the region's data is. */
export const rowNoun = ({ stations }: Region) => (stations?.length ? "reading" : "post");

export function sceneOf(report: Report, name: string): Scene {
  const wanted = name || report.forecasts?.[0]?.region;
  const region = report.regions.find((r) => r.name === wanted) ?? report.regions[0] ?? { name, zone: "UTC", posts: 0 };
  const here = (item: { region: string }) => item.region === region.name;
  return {
    ...report.methods?.[region.name],
    report,
    region: { ...region, zone: knownZone(region.zone, region.first) },
    events: report.events.filter(here),
    days: report.days.filter(here),
    gaps: report.gaps.filter(here),
    unjudged: report.unjudged?.filter(here) ?? [],
    forecasts: report.forecasts?.some(here) ? report.forecasts.filter(here) : undefined,
    planned: report.planned?.filter(here) ?? [],
    places: report.places?.filter(here) ?? [],
    backdrop: report.backdrops[region.name],
  };
}
