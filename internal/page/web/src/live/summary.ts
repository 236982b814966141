// What the bar and the tab's title say of all the regions.
import { type Child, h } from "../dom";
import { choose, chooseRegion, state } from "../state";
import { dayName, hourOf, knownZone, unix, wall } from "../time";
import { capital, plural, regionTitle } from "../words";
import type { OpenAlert, RegionStatus, Status } from "./api";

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

/** The alerts that no one has acknowledged. */
export function unseen({ regions }: Status): [RegionStatus, OpenAlert][] {
  return regions.flatMap((region) =>
    (region.alerts ?? [])
      .filter((alert) => !alert.acknowledged)
      .map((alert): [RegionStatus, OpenAlert] => [region, alert]),
  );
}

export function showAlert(region: RegionStatus, alert: OpenAlert): void {
  if (region.name !== state.region) chooseRegion(region.name);
  choose({ tab: "events", event: alert.id });
}

/** The trouble of the region on show comes first, then that of the others, then the webhooks'. */
export function statusLight(status: Status): HTMLElement {
  const shown = shownRegion(status);
  const troubled = status.regions.filter(trouble).sort((a, b) => Number(b === shown) - Number(a === shown));
  const [first, ...others] = [
    ...troubled.map((region) => `${regionTitle(region.name)}: ${trouble(region)}`),
    ...status.webhooks.filter((hook) => hook.reason).map((hook) => `Webhook ${hook.name} is failing`),
  ];
  if (first) return light(others.length > 0 ? `${first} +${others.length}` : first, true);
  const element = light(shown ? capital(shown.state) : "No regions", !shown);
  if (shown?.judged_until) element.append(h("span.muted.until", {}, localTime(shown.judged_until, shown.tz)));
  return element;
}

/** Names the alerts that wait in the regions that are not on show. */
export function elsewhere(status: Status): Child {
  const waiting = unseen(status).filter(([region]) => region !== shownRegion(status));
  const [first] = waiting;
  if (!first) return null;
  const regions = new Set(waiting.map(([region]) => region)).size;
  const onclick = () => (regions > 1 ? choose({ tab: "regions" }) : showAlert(...first));
  const where = regions > 1 ? `${regions} other regions` : regionTitle(first[0].name);
  return h("button.button.elsewhere", { name: "elsewhere", onclick }, `${plural(waiting.length, "alert")} in ${where}`);
}
