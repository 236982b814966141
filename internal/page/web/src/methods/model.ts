// What the page shows of the published methods. See page_methods.go for what is left out.
import type { Point, Span } from "../values";

export interface RankedDay {
  date: string;
  score: number | null;
  rank?: number;
  trend?: number;
  anomalous: boolean;
  echo_of?: string;
  /** The score with its sign, where a method has one. */
  change?: number;
}

export interface Ranking {
  threshold: { trend: "exponential" | "power"; rank: number; days: number } | null;
  days: RankedDay[];
}

export interface Entropy extends Ranking {
  grid: { side: number; corners: [Point, Point, Point, Point]; cells_visited: number };
  /** By date, in even steps through the day's slots. */
  curves: Record<string, { windowed: number[]; cumulative: number[] }>;
  /** By date, for the days that rank highest. */
  tracks: Record<string, [minute: number, group: number, lon: number, lat: number][]>;
}

export interface Difference extends Point {
  minute: number;
  class: "normal" | "moderate_high" | "extreme_high" | "moderate_low" | "extreme_low" | "unexpected" | "missing";
  radius_m: number;
  posts: number;
  usual: number;
  doa: number;
}

export interface Clusters extends Ranking {
  eps_m: number;
  min_points: number;
  /** By date, for the days that rank highest. */
  details: Record<string, { slots: [minute: number, doa: number][]; differences: Difference[]; omitted: number }>;
}

export interface Topic {
  number: number;
  label: string;
  posts: number;
  size: number;
  tags: { name: string; uses: number }[];
}

export interface Similarity {
  topics: {
    topic: number;
    label: string;
    intra: number;
    max_inter: number | null;
    min_inter: number | null;
    mean_inter: number | null;
  }[];
  mean_intra: number | null;
  mean_inter: number | null;
}

export interface Topics {
  tags: number;
  communities: number;
  modularity: number;
  topics: Topic[];
  similarity?: Similarity;
}

export interface GeiSeries {
  topic: number;
  label: string;
  posts: number[];
  gei: (number | null)[];
  outliers: number[] | null;
}

export interface LeiMap {
  topic: number;
  segment: number;
  cells: (Point & { posts: number; lei: number; quadrant: string })[];
  withheld: number;
}

export interface Moran {
  cell_m: number;
  segments: Span[];
  series: GeiSeries[];
  /** The strongest first. */
  maps: LeiMap[];
}

export interface Methods {
  entropy?: Entropy;
  clusters?: Clusters;
  topics?: Topics;
  moran?: Moran;
}

export interface DayScore {
  days: number;
  special_days: number;
  days_in_top_10: number;
  days_in_top_20: number;
  curve: number[] | null;
}

export interface MethodScore extends DayScore {
  method: string;
  places: number;
  places_found: number;
  tagged: number;
  tagged_named: number;
  events: number;
  other_events: number;
  median_delay_minutes: number | null;
  outcomes: { found: boolean; event_rank?: number; day_rank?: number }[];
}

export interface Setting extends DayScore {
  slot_minutes: number;
  side: number;
  weeks: number;
  cumulative: boolean;
}

export interface Sensitivity {
  minutes: number;
  trials: number;
  half: number;
  sizes: { people: number; caught: number }[];
  sites: { name: string; trials: number; caught: number[] }[];
}

export interface Evaluation {
  per_day: number;
  known?: (Span & { name: string; centre?: Point })[];
  methods?: MethodScore[];
  gap_share?: number;
  sweep?: Setting[];
  sensitivity?: Sensitivity;
}
