import { sheet, wideCard } from "../card";
import { h, table } from "../dom";
import { choose, chooseRegion } from "../state";
import { durationText, spanText, unix } from "../time";
import { capital, count, regionTitle } from "../words";
import type { Api, Feed, RegionStatus, Status, Webhook } from "./api";
import { coverText, unmuteButton } from "./desk";
import { isBlind, light, localTime } from "./summary";

/** Each region's progress, and the state of each of its feeds. */
export function health({ regions, webhooks, operator }: Status, api: Api): HTMLElement {
  return sheet(
    "Regions and feeds",
    "A feed is silent when it sends nothing where many posts were due. That is a gap, not a lull.",
    regions.length === 0 &&
      wideCard(
        "No regions yet",
        "",
        h("p", {}, "Send posts with ", h("code", {}, "throng push"), ", and they appear here."),
      ),
    webhooks.length > 0 &&
      wideCard("Webhooks", "", table(["Receiver", "State", "Waiting"], webhooks.map(webhookRow), ["Waiting"])),
    ...regions.map((region) => regionCard(region, operator ? api : undefined)),
  );
}

function webhookRow({ name, pending, reason, failing_since, gone }: Webhook) {
  const since = failing_since ? ` for ${durationText(Date.now() / 1000 - unix(failing_since))}` : "";
  const state = reason ? `${gone ? "Stopped until the server restarts" : `Failing${since}`}: ${reason}` : "Well";
  return [name, light(state, Boolean(reason)), count(pending)];
}

function regionCard(region: RegionStatus, operator: Api | undefined): HTMLElement {
  const fact = (value: number, name: string) => h("div", {}, h("dt", {}, name), h("dd", {}, count(value)));
  const judged = region.judged_until
    ? `Judged until ${localTime(region.judged_until, region.tz)}`
    : "Nothing is judged yet";
  const onclick = () => {
    chooseRegion(region.name);
    choose({ tab: "events" });
  };
  const feeds = (region.feeds ?? []).map((feed) => feedRow(feed, region.tz));
  const gaps = (region.recent_gaps ?? []).toReversed().map((gap) => [spanText(gap), gap.source ?? "all"]);
  const mutes = (region.mutes ?? []).map((mute) => [
    coverText(mute),
    localTime(mute.until, region.tz),
    mute.note,
    operator && unmuteButton(operator, region.name, mute),
  ]);
  return wideCard(
    regionTitle(region.name),
    `${judged} (${region.tz}, ${region.clock} clock).`,
    h("p", {}, light([capital(region.state), region.reason].filter(Boolean).join(": "), isBlind(region))),
    region.problem !== region.reason && region.problem && h("p.problem", {}, capital(region.problem)),
    h(
      "dl.facts",
      {},
      fact(region.alerts?.filter((alert) => alert.ongoing).length ?? 0, "going on"),
      fact(region.posts, "posts"),
      fact(region.waiting, "waiting"),
      fact(region.late, "late"),
      fact(region.repeats, "repeats"),
    ),
    feeds.length > 0 &&
      table(["Feed", "State", "Newest post", "Last heard", "Posts", "Late"], feeds, ["Posts", "Late"]),
    gaps.length > 0 && table(["Recent gap", "Feed"], gaps),
    mutes.length > 0 && table(["Muted", "Until", "Note", ""], mutes),
    h("div.row", {}, h("button.button", { name: region.name, onclick }, "Show its events")),
  );
}

function feedRow(feed: Feed, zone: string) {
  const ago = Date.now() / 1000 - unix(feed.last_received);
  return [
    feed.source || h("span.muted", {}, "unnamed"),
    feed.silent_since ? light(`Silent since ${localTime(feed.silent_since, zone)}`, true) : light("No open gap", false),
    localTime(feed.last_post, zone),
    ago < 60 ? "just now" : `${durationText(ago)} ago`,
    count(feed.posts),
    count(feed.late),
  ];
}
