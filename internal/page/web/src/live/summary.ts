// What the bar and the tab's title say of all the regions.
import { type Child, h } from "../dom";
import { choose, state } from "../state";
import { dayName, hourOf, knownZone, unix, wall } from "../time";
import { capital, count, plural, regionTitle } from "../words";
import type { RegionStatus, Status } from "./api";

export function light(text: string, bad: boolean): HTMLElement {
  return h(bad ? "span.light.bad" : "span.light", {}, text);
}

export function localTime(time: string, zone: string): string {
  const local = wall(unix(time), knownZone(zone, time));
  return `${dayName(local)}, ${hourOf(local)}`;
}

export function shownRegion({ regions }: Status): RegionStatus | undefined {
  return regions.find(({ name }) => name === state.region) ?? regions[0];
}

export const isBlind = ({ state }: RegionStatus) => state !== "watching" && state !== "replaying";

export function whyBlind(region: RegionStatus): string | undefined {
  return isBlind(region) ? `${capital(region.state)}: ${region.reason}.` : undefined;
}

/** What an operator should look into, in a few words. */
export function trouble(region: RegionStatus): string | undefined {
  const [silent] = (region.feeds ?? []).flatMap((feed) => feed.silent_since ?? []).sort();
  if (region.state === "stopped") return "stopped";
  if (silent) return `feed silent since ${localTime(silent, region.tz)}`;
  if (region.problem) return "posts lost";
  return isBlind(region) ? region.state : undefined;
}

/** The trouble of the region on show comes first, then that of the others, then the webhooks'. */
export function statusLight(status: Status): HTMLElement {
  const shown = shownRegion(status);
  const troubled = status.regions.filter(trouble).sort((a, b) => Number(b === shown) - Number(a === shown));
  const [first, ...others] = [
    ...troubled.map((region) => `${regionTitle(region.name)}: ${trouble(region)}`),
    ...status.webhooks.flatMap(({ name, reason, given_up }) =>
      reason
        ? `Webhook ${name} is failing`
        : given_up
          ? `Webhook ${name} missed ${plural(given_up.alerts, "alert")}`
          : [],
    ),
  ];
  if (first) return light(others.length > 0 ? `${first} +${others.length}` : first, true);
  const element = light(shown ? capital(shown.state) : "No regions", !shown);
  if (shown?.judged_until) element.append(h("span.muted.until", {}, localTime(shown.judged_until, shown.tz)));
  return element;
}

/** Counts the unhandled alerts, and names their region if that is not the one on show. */
export function unhandledButton(status: Status): Child {
  const { going_on, unhandled, waiting } = status.shift;
  const regions = new Set([...going_on, ...unhandled].filter((entry) => entry.unhandled).map((entry) => entry.region));
  const [only = ""] = regions;
  const isElsewhere = regions.size === 1 && only !== shownRegion(status)?.name;
  const text = isElsewhere ? `${plural(waiting, "alert")} in ${regionTitle(only)}` : `${count(waiting)} unhandled`;
  return waiting > 0 && h("button.button.waiting", { name: "waiting", onclick: () => choose({ tab: "shift" }) }, text);
}
