// These types follow event/forecast.go.
import type { Curve, Point, Span, Weather } from "../values";

export interface Step extends Span {
  expected: number;
  low: number;
  high: number;
  /** The part of the expected count that the schedule brings. */
  planned?: number;
  holiday?: string;
  weather?: Weather;
}

/** A line of the schedule. */
export interface Planned extends Span {
  name: string;
  centre?: Point;
  radius_m?: number;
  open_ended?: boolean;
  brings?: number;
}

/** A line of the schedule, with what it should bring to one place. */
export interface Entry extends Planned {
  brings: number;
  low: number;
  high: number;
  precedents: number;
  borrowed?: boolean;
}

/** A place's entries. A file may have no room for the smallest. */
export interface Schedule {
  planned?: Entry[];
  planned_left_out?: number;
}

interface Errors {
  step: number;
  day: number;
}

export interface Check {
  weeks: number;
  forecast: Errors;
  seasonal: Errors;
  outside: number;
  daily: number;
}

export interface Forecast extends Point, Schedule {
  place: string;
  region: string;
  radius_m: number;
  unit: string;
  too_few?: boolean;
  steps: Step[];
  days: Step[];
  check?: Check;
  recent: Curve;
}
