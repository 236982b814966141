// A place whose hours are on show, with the schedule and the weather that bear on them.
import type { Planned } from "../forecast/model";
import { between } from "../map/shapes";
import type { Happening, Profile, Scene } from "../model";
import { unix, wall, weekdayOf } from "../time";

export interface Subject {
  profile: Profile;
  name: string;
  /** Such as "within 150 m of its centre". */
  extent: string;
  unit: string;
  events: Happening[];
  entries: Planned[];
  scene: Scene;
}

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const sinceMonday = (date: string) => (weekdayOf(date) + 6) % 7;

/** A profile has 24 hours for each date, so its charts go by the clock, whatever time has passed. */
export const hoursSince = (date: string, time: string, zone: string) =>
  (unix(`${wall(unix(time), zone)}Z`) - unix(date)) / 3600;

/** Whether the data has dates but no times. A day's count then sits in its first hour. */
export const isDaily = ({ observed, ahead }: Profile) =>
  sum(ahead) > 0 && [observed, ahead].every((counts) => counts.every((n, hour) => n === 0 || hour % 24 === 0));

/** A profile has the entries of its last weeks. Older ones are taken from the report, if they are centred within a distance. */
export function entriesAt(profile: Profile, withinM: number, { planned: measured }: Scene): Planned[] {
  const own = profile.planned ?? [];
  const key = ({ name, start }: Planned) => `${unix(start)} ${name}`;
  const taken = new Set(own.map(key));
  const isHere = ({ centre }: Planned) => centre && Math.hypot(...between(profile, centre)) < withinM;
  return [...own, ...measured.filter((entry) => isHere(entry) && !taken.has(key(entry)))];
}
