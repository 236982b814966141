import { sheet, wideCard } from "../card";
import { h, table } from "../dom";
import { choose, chooseRegion, showEvent } from "../state";
import { capital, count, regionTitle } from "../words";
import type { Entry, RegionStatus, Status } from "./api";
import { briefTitle } from "./shift";
import { light, localTime, trouble } from "./summary";

/** Every region on a line, with those that want attention first. */
export function regionsSheet({ regions, shift }: Status): HTMLElement {
  const byRegion = Map.groupBy([...shift.going_on, ...shift.unhandled], (entry) => entry.region);
  const entriesOf = (region: RegionStatus) => byRegion.get(region.name) ?? [];
  const urgency = (region: RegionStatus) => 2 * waiting(entriesOf(region)) + Number(Boolean(trouble(region)));
  const rows = regions.toSorted((a, b) => urgency(b) - urgency(a)).map((region) => row(region, entriesOf(region)));
  return sheet(
    "All regions",
    "Those with unhandled alerts come first, and then those in trouble.",
    wideCard("Now", "", table(["Region", "Going on", "Unhandled", "State", "Judged until"], rows)),
  );
}

const waiting = (entries: Entry[]) => entries.filter((entry) => entry.unhandled).length;

function row(region: RegionStatus, entries: Entry[]) {
  const onclick = () => {
    chooseRegion(region.name);
    choose({ tab: "events" });
  };
  const events = entries
    .flatMap(({ event }) => (event?.ongoing ? event : []))
    .map((event) =>
      h(
        `button.link.alert.${event.kind}`,
        { name: event.id, onclick: () => showEvent(region.name, event.id) },
        ...briefTitle(event),
      ),
    );
  return [
    h("button.link", { name: region.name, onclick }, regionTitle(region.name)),
    events.length > 0 ? h("div", {}, ...events) : h("span.muted", {}, "None"),
    h(
      "button.link",
      { name: `shift-${region.name}`, onclick: () => choose({ tab: "shift" }) },
      count(waiting(entries)),
    ),
    light(capital(trouble(region) ?? region.state), Boolean(trouble(region))),
    region.judged_until && localTime(region.judged_until, region.tz),
  ];
}
