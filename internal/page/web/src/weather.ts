// A day's weather in words, and what the weather has been seen to do.
import { card } from "./card";
import { type Child, table } from "./dom";
import type { Weather, WeatherEffect } from "./values";
import { capital, signedPercent } from "./words";

const depth = (n: number) => Number(n.toFixed(n < 10 ? 1 : 0)) || "<0.1";
const degrees = (n: number | undefined) => (n === undefined ? "" : `${String(Math.round(n)).replace("-", "−")} °C`);
const joined = (...parts: string[]) => parts.filter(Boolean).join(", ");

/** The rain includes the snow as water, so a day is told by the one that made most of it. */
function fallen({ rain_mm: rain, snow_cm: snow }: Weather): { brief: string; full: string } {
  if (snow && 2 * snow >= (rain ?? 0)) return { brief: `${depth(snow)} cm snow`, full: `${depth(snow)} cm of snow` };
  if (rain) return { brief: `${depth(rain)} mm`, full: `${depth(rain)} mm of rain${snow ? " and snow" : ""}` };
  return rain === 0 ? { brief: "dry", full: "dry" } : { brief: "", full: "" };
}

/** "6.1 mm of rain, 18 °C", or nothing if it is unknown. */
export const weatherText = (weather: Weather = {}) => joined(fallen(weather).full, degrees(weather.temp_c));

/** Ways to label a day, from the longest. */
export function weatherLabels(weather: Weather): string[] {
  const [{ brief }, warmth] = [fallen(weather), degrees(weather.temp_c)];
  return [weatherText(weather), joined(brief, warmth), brief || warmth];
}

/** The millimetres of water that fell. A centimetre of snow melts to about one. */
export const wetness = (weather: Weather = {}) => Math.max(weather.rain_mm ?? 0, weather.snow_cm ?? 0);

/** Weather services count a day as wet from 1 mm. */
export const isWet = (weather: Weather | undefined) => wetness(weather) >= 1;

export function weatherCard(effects: WeatherEffect[] = []): Child {
  if (effects.length === 0) return undefined;
  const rows = effects.map(({ cause, change, low, high }) => [
    capital(cause),
    signedPercent(change),
    `${signedPercent(low)} to ${signedPercent(high)}`,
  ]);
  const numbers = ["A day's count", "Range"];
  return card(
    "What the weather does",
    "Learned from the past days of the whole region.",
    table(["Weather", ...numbers], rows, numbers),
  );
}
