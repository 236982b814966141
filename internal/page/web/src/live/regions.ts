import { sheet, wideCard } from "../card";
import { h, table } from "../dom";
import { choose, chooseRegion } from "../state";
import { capital, kindMarks, regionTitle } from "../words";
import type { RegionStatus, Status } from "./api";
import { light, localTime, showAlert, trouble } from "./summary";

/** Every region on a line, with those that want attention first. */
export function regionsSheet({ regions }: Status): HTMLElement {
  const waiting = (region: RegionStatus) => (region.alerts ?? []).filter((alert) => !alert.acknowledged).length;
  const urgency = (region: RegionStatus) => 2 * waiting(region) + Number(Boolean(trouble(region)));
  const rows = regions.toSorted((a, b) => urgency(b) - urgency(a)).map(row);
  return sheet(
    "All regions",
    "An alert stays here until its event closes. The tab's title counts those that no one has acknowledged.",
    wideCard("Now", "", table(["Region", "Alerts", "State", "Judged until"], rows)),
  );
}

function row(region: RegionStatus) {
  const onclick = () => {
    chooseRegion(region.name);
    choose({ tab: "events" });
  };
  const alerts = (region.alerts ?? []).map((alert) =>
    h(
      `button.link.alert.${alert.kind}`,
      { name: alert.id, onclick: () => showAlert(region, alert) },
      `${kindMarks[alert.kind]} ${alert.scope === "local" ? capital(alert.place) : "Citywide"}`,
      alert.ongoing ? h("span.badge.now", {}, "now") : h("span.badge", {}, "over"),
      alert.acknowledged && h("span.badge", {}, "seen"),
    ),
  );
  return [
    h("button.link", { name: region.name, onclick }, regionTitle(region.name)),
    alerts.length > 0 ? h("div", {}, ...alerts) : h("span.muted", {}, "None"),
    light(capital(trouble(region) ?? region.state), Boolean(trouble(region))),
    region.judged_until && localTime(region.judged_until, region.tz),
  ];
}
