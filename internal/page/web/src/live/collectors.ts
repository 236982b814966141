// The feeds that the server polls itself, for the Health view.
import { wideCard } from "../card";
import { h, table } from "../dom";
import { durationText, unix } from "../time";
import { capital, count, regionTitle } from "../words";
import type { Collector, RegionStatus } from "./api";
import { agoText, isAmiss, light, localTime } from "./summary";

export function collectorsCard(collectors: Collector[], regions: RegionStatus[]): HTMLElement {
  const gaps = collectors.flatMap(({ region, name, gaps = [] }) => {
    const zone = regions.find((other) => other.name === region)?.tz ?? "UTC";
    return gaps
      .toReversed()
      .map((gap) => [
        `${localTime(gap.start, zone)} to ${localTime(gap.end, zone)}`,
        regionTitle(region),
        name,
        capital(gap.reason),
      ]);
  });
  const credits = new Set(collectors.flatMap(({ credit }) => credit ?? []));
  return wideCard(
    "Collectors",
    [...credits].join(" "),
    table(["Collector", "Region", "State", "Last poll", "New", "Skipped"], collectors.map(row), ["New"]),
    gaps.length > 0 && table(["Not collected in full", "Region", "Collector", "Why"], gaps),
  );
}

function row(feed: Collector) {
  const since = (time: string) => durationText(Math.max(60, Date.now() / 1000 - unix(time)));
  const lasting = feed.state === "failing" && feed.failing_since ? ` for ${since(feed.failing_since)}` : "";
  const skipped = Object.entries(feed.last_poll.skipped ?? {}).map(([reason, rows]) => `${reason} (${count(rows)})`);
  return [
    feed.name,
    regionTitle(feed.region),
    light([capital(feed.state) + lasting, feed.reason].filter(Boolean).join(": "), isAmiss(feed)),
    feed.last_heard ? agoText(feed.last_heard) : h("span.muted", {}, "none yet"),
    count(feed.last_poll.accepted),
    skipped.join(", "),
  ];
}
