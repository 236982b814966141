// The squares in which a citywide event or a topic had its excess.
import type { Key } from "../charts/legend";
import { feature, square } from "../map/shapes";
import type { Happening, Scene, Spread } from "../model";
import { about, amount, count, distance } from "../words";

type Square = Spread["squares"][number];

const opacities = [0.3, 0.55, 0.85];
const excessOf = ({ observed, expected }: Square) => Math.round(observed - expected);
const colourOf = (sign: number, { kind }: Happening) => (sign < 0 ? "lull" : kind === "topic" ? "topic" : "surge");

/** An event's spread, if it has one with something to show. */
export function spreadOf({ report }: Scene, event: Happening | undefined): Spread | undefined {
  const spread = event && report.spreads?.[event.id];
  return spread && drawnSquares(spread).length > 0 ? spread : undefined;
}

/** Where each shade begins: up to three round numbers, below the largest departure. */
function thresholds({ squares }: Spread): number[] {
  const top = Math.max(...squares.map((one) => Math.abs(excessOf(one))));
  const round = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);
  return [...new Set([top / 15, top / 4, top / 1.5].map((limit) => round.findLast((n) => n <= limit) ?? 1))];
}

/** The squares that hold nine tenths of what is drawn. A faint one far out would shrink the map. */
export function mainSquares(spread: Spread): Square[] {
  const squares = drawnSquares(spread);
  let left = 0.9 * squares.reduce((sum, one) => sum + Math.abs(excessOf(one)), 0);
  return squares.filter((one) => {
    const wanted = left > 0;
    left -= Math.abs(excessOf(one));
    return wanted;
  });
}

function drawnSquares(spread: Spread): Square[] {
  const [least = 1] = thresholds(spread);
  return spread.squares.filter((one) => Math.abs(excessOf(one)) >= least);
}

const shadeOf = (one: Square, from: number[]) => from.findLastIndex((least) => Math.abs(excessOf(one)) >= least);

export function spreadFeatures(spread: Spread, event: Happening): GeoJSON.Feature[] {
  const from = thresholds(spread);
  return drawnSquares(spread).map((one) =>
    feature(square(one, spread.side_m), {
      kind: colourOf(excessOf(one), event),
      opacity: opacities[shadeOf(one, from)],
      note: `${amount(one.observed, spread.unit)}, usually ${about(one.expected)}`,
    }),
  );
}

/** A key for each shade that is used. */
export function spreadKeys(spread: Spread, event: Happening): Key[] {
  const [from, squares] = [thresholds(spread), drawnSquares(spread)];
  return [1, -1].flatMap((sign) =>
    from.flatMap((least, shade): Key[] => {
      const next = from[shade + 1];
      const size = !next
        ? `${count(least)}+`
        : next === least + 1
          ? count(least)
          : `${count(least)}–${count(next - 1)}`;
      const used = squares.some((one) => Math.sign(excessOf(one)) === sign && shadeOf(one, from) === shade);
      return used ? [["area", colourOf(sign, event), `${size} ${sign > 0 ? "more" : "fewer"}`, opacities[shade]]] : [];
    }),
  );
}

export function spreadText({ term, unit, side_m }: Spread): string {
  const using = term ? ` with ${term.startsWith("#") ? term : `“${term}”`}` : "";
  return `${unit}${using} against the usual, in squares of ${distance(side_m)}`;
}
