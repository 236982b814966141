import { sheet, wideCard } from "../card";
import { h, table } from "../dom";
import { choose, chooseRegion, showEvent } from "../state";
import { durationText, spanText, unix } from "../time";
import { capital, count, plural, regionTitle } from "../words";
import type { Api, Entry, Feed, RegionStatus, Status, Webhook } from "./api";
import { actionLink, coverText } from "./desk";
import { isBlind, light, localTime } from "./summary";

/** Each region's progress, and the state of each of its feeds. */
export function health({ regions, webhooks, operator, shift }: Status, api: Api): HTMLElement {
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
      wideCard(
        "Webhooks",
        "",
        table(
          ["Receiver", "State", "Waiting"],
          webhooks.map((hook) => webhookRow(hook, operator ? api : undefined)),
          ["Waiting"],
        ),
      ),
    ...regions.map((region) => regionCard(region, shift.going_on, operator ? api : undefined)),
  );
}

function webhookRow({ name, pending, reason, failing_since, gone, given_up }: Webhook, operator: Api | undefined) {
  const since = (time: string) => durationText(Date.now() / 1000 - unix(time));
  const failing = gone
    ? "Stopped until the server restarts"
    : `Failing${failing_since ? ` for ${since(failing_since)}` : ""}`;
  const { region = "", event } = given_up ?? {};
  const state = h(
    "div.row.wraps",
    {},
    reason ? light(`${failing}: ${reason}`, true) : !given_up && light("Well", false),
    given_up &&
      light(
        `${plural(given_up.alerts, "alert")} given up, the last ${since(given_up.at)} ago: ${given_up.reason}`,
        true,
      ),
    event && h("button.link", { name: event, onclick: () => showEvent(region, event) }, "Show its event"),
    given_up && operator && actionLink(`clear-${name}`, "Clear", () => operator.clearGivenUp(name)),
  );
  return [name, state, count(pending)];
}

function regionCard(region: RegionStatus, goingOn: Entry[], operator: Api | undefined): HTMLElement {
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
    operator && actionLink(mute.id, "Unmute", () => operator.unmute(region.name, mute.id)),
  ]);
  return wideCard(
    regionTitle(region.name),
    `${judged} (${region.tz}, ${region.clock} clock).`,
    h("p", {}, light([capital(region.state), region.reason].filter(Boolean).join(": "), isBlind(region))),
    region.problem !== region.reason && region.problem && h("p.problem", {}, capital(region.problem)),
    h(
      "dl.facts",
      {},
      fact(
        goingOn.filter((entry) => entry.region === region.name && entry.event && !entry.event.unknown).length,
        "going on",
      ),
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
