// The small types that all others are made of.

export interface Point {
  lat: number;
  lon: number;
}

export interface Span {
  start: string;
  end: string;
}

export interface Curve {
  start: string;
  step_minutes: number;
  unit?: string;
  observed: number[];
  expected: number[];
  low?: number[];
  high?: number[];
}

export type Bounds = [west: number, south: number, east: number, north: number];

/** What is left out is unknown. */
export interface Weather {
  rain_mm?: number;
  temp_c?: number;
  snow_cm?: number;
}

export interface WeatherEffect {
  cause: string;
  change: number;
  low: number;
  high: number;
}
