import { sheet, wideCard } from "../card";
import { h, table } from "../dom";
import { choose, chooseRegion } from "../state";
import { dayName, durationText, hourOf, knownZone, unix, wall } from "../time";
import { count, regionTitle } from "../words";
import type { Feed, RegionStatus } from "./api";

export function light(text: string, bad: boolean): HTMLElement {
  return h(bad ? "span.light.bad" : "span.light", {}, text);
}

/** What an operator should look into, in a word or two. */
export function trouble(region: RegionStatus): string | undefined {
  if (region.problem) return "Not being judged";
  return region.feeds?.some((feed) => feed.silent_since) ? "Feed silent" : undefined;
}

export function localTime(time: string, zone: string): string {
  const local = wall(unix(time), knownZone(zone, time));
  return `${dayName(local)}, ${hourOf(local)}`;
}

/** Each region's progress, and the state of each of its feeds. */
export function health(regions: RegionStatus[]): HTMLElement {
  return sheet(
    "Regions and feeds",
    "A feed is silent when it sends nothing where many posts were due. That is a gap, not a lull.",
    regions.length === 0 &&
      wideCard(
        "No regions yet",
        "",
        h("p", {}, "Send posts with ", h("code", {}, "throng push"), ", and they appear here."),
      ),
    ...regions.map(regionCard),
  );
}

function regionCard(region: RegionStatus): HTMLElement {
  const fact = (value: number, name: string) => h("div", {}, h("dt", {}, name), h("dd", {}, count(value)));
  const judged = region.judged_until
    ? `Judged until ${localTime(region.judged_until, region.tz)}`
    : "Nothing is judged yet";
  const onclick = () => {
    chooseRegion(region.name);
    choose({ tab: "events" });
  };
  const feeds = (region.feeds ?? []).map((feed) => feedRow(feed, region.tz));
  return wideCard(
    regionTitle(region.name),
    `${judged} (${region.tz}, ${region.clock} clock).`,
    region.problem && h("p.problem", {}, region.problem),
    h(
      "dl.facts",
      {},
      fact(region.open_events, "going on"),
      fact(region.posts, "posts"),
      fact(region.waiting, "waiting"),
      fact(region.late, "late"),
      fact(region.repeats, "repeats"),
    ),
    feeds.length > 0 &&
      table(["Feed", "State", "Newest post", "Last heard", "Posts", "Late"], feeds, ["Posts", "Late"]),
    h("div.row", {}, h("button.button", { name: region.name, onclick }, "Show its events")),
  );
}

function feedRow(feed: Feed, zone: string) {
  const ago = Date.now() / 1000 - unix(feed.last_received);
  return [
    feed.source || h("span.muted", {}, "unnamed"),
    feed.silent_since ? light(`Silent since ${localTime(feed.silent_since, zone)}`, true) : light("No gap", false),
    localTime(feed.last_post, zone),
    ago < 60 ? "just now" : `${durationText(ago)} ago`,
    count(feed.posts),
    count(feed.late),
  ];
}
