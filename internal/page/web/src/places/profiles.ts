import { between } from "../map/shapes";
import type { Profile, Report } from "../model";
import type { Point } from "../values";

const unpacked = new WeakMap<Report, Promise<Profile[]>>();

/** The profiles of a report, which are unpacked when they are first wanted. */
export function profilesOf(report: Report): Promise<Profile[]> {
  const profiles = unpacked.get(report) ?? unpack(report.profiles);
  unpacked.set(report, profiles);
  return profiles;
}

async function unpack(packed: Report["profiles"]): Promise<Profile[]> {
  if (typeof packed !== "string") return packed ?? [];
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).json();
}

/** The smallest square of the map that holds a point. */
export function squareAt(profiles: Profile[], point: Point): Profile | undefined {
  const holds = (square: Profile) => between(square, point).every((metres) => Math.abs(metres) <= square.radius_m + 1);
  return profiles.filter((profile) => !profile.name && holds(profile)).sort((a, b) => a.radius_m - b.radius_m)[0];
}
