import { draw, legend, shade } from "../charts/plot";
import { config } from "../config";
import { type Child, h, icon } from "../dom";
import type { Happening, Scene } from "../model";
import { choose } from "../state";
import { colour } from "../theme";
import { dateOf, dayName, durationText, hourOf, spanText, stepTimes, unix, wall } from "../time";
import type { Curve } from "../values";
import {
  about,
  amount,
  capital,
  change,
  count,
  distance,
  figure,
  hasUsual,
  isAbsence,
  kindMarks,
  per,
  presence,
  rarity,
  subjects,
  timesHere,
  title,
} from "../words";
import { eventCaption } from "./caption";
import { spreadKeys, spreadOf, spreadText } from "./spread";

const meanings = {
  surge: "More than usual",
  lull: "Fewer than usual",
  topic: "More talk than usual",
  oddity: "Unlike other days",
};

const presences = { now: ", still going on", unknown: ", until its feed fell silent", "": "" };

/** All that is known of one event. */
export function detail(event: Happening, scene: Scene, signal: AbortSignal): HTMLElement {
  const { region, places, report } = scene;
  const site = places.find(({ event_ids }) => event_ids.includes(event.id));
  const toSite = { onclick: () => choose({ tab: "places", place: site?.name, day: dateOf(event.start) }) };
  const absent = isAbsence(event);
  const close = { "aria-label": "Close", onclick: () => choose({ event: "" }) };
  const fact = (value: string, name: string) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const tags = subjects(event).map((find) => h("button.chip", { onclick: () => choose({ find }) }, h("bdi", {}, find)));
  const evidence = (event.evidence ?? []).map(({ method, detail }) =>
    h("li", {}, h("b", {}, capital(method)), detail ?? "saw it too"),
  );
  return h(
    `section.detail.${event.kind}`,
    { "aria-label": "The chosen event" },
    h("button.tool.close", close, icon("close")),
    h(
      "p.kind",
      {},
      `${kindMarks[event.kind]} ${absent ? "A planned crowd did not come" : meanings[event.kind]}${presences[presence(event)]}`,
    ),
    h("h2", {}, title(event)),
    h("p.muted", {}, spanText(event, true)),
    h(
      "dl.facts",
      {},
      fact(count(event.observed), event.unit),
      hasUsual(event) && fact(about(event.expected), absent ? "expected" : "usual"),
      hasUsual(event) && fact(change(event), "change"),
    ),
    event.novelty &&
      h(
        "p.novelty",
        {},
        h("b", {}, capital(event.novelty)),
        event.because && ": ",
        event.because && h("bdi", {}, event.because),
      ),
    absent &&
      h("p", {}, "The expected count is the place's ordinary one, plus the crowd that its other entries bring."),
    report.desk?.(event, region.zone),
    ...spreadPart(event, scene),
    ...(event.curve ? curveChart(event, event.curve, region.zone, signal) : []),
    ...part("By category", categoryRows(event), "categories"),
    event.recurrence_days > 0
      ? h("p", {}, "Chance alone gives this once in ", h("b", {}, rarity(event.recurrence_days)), ".")
      : h(
          "p",
          {},
          `One method's finding, with a score of ${figure(event.score)}. It has not been tested against chance.`,
        ),
    timesHere(event) && h("p", {}, `This is the ${timesHere(event)}.`),
    site && h("button.link", toSite, "See this place's day and week"),
    event.planned && !event.novelty && h("p", {}, "Planned: ", h("b", {}, event.planned)),
    tags.length > 0 && h("div.chips", {}, ...tags),
    ...part("What each method saw", evidence, "evidence"),
    ...part("Some of its posts", event.samples?.map((text) => h("li", { dir: "auto" }, text)) ?? [], "samples"),
    h("p.small", {}, smallPrint(event)),
  );
}

function part(heading: string, items: HTMLElement[], style: string): Child[] {
  return items.length > 0 ? [h("h3", {}, heading), h(`ul.${style}`, {}, ...items)] : [];
}

function categoryRows({ categories = [], observed: all }: Happening): HTMLElement[] {
  return categories.map(({ name, observed }) =>
    h(
      "li",
      { style: `--share: ${Math.min((100 * observed) / all, 100)}%` },
      h("bdi", {}, name.replaceAll("_", " ")),
      h("b", {}, count(observed)),
    ),
  );
}

function spreadPart(event: Happening, scene: Scene): Child[] {
  const spread = spreadOf(scene, event);
  if (!spread)
    return [
      scene.report.spreads?.[event.id] && h("p.muted", {}, "Too few of its posts share an exact place for a map."),
    ];
  return [
    h("h3", {}, "On the map"),
    legend(...spreadKeys(spread, event)),
    h("p.small", {}, `${capital(spreadText(spread))}. Thin squares and vague places are left out.`),
  ];
}

function smallPrint(event: Happening): string {
  const after = (time: string) => durationText(unix(time) - unix(event.start));
  const centre = `${event.lat.toFixed(4)}, ${event.lon.toFixed(4)}`;
  const extent = `${event.recurrence_days > 0 ? "80% of it" : "mostly"} within ${distance(event.radius_m)} of ${centre}`;
  const [length, area] = isAbsence(event)
    ? ["Planned for", `counted around ${centre}`]
    : [presence(event) ? "So far" : "Lasted", extent];
  return [
    `${length} ${after(event.end)}`,
    event.scope === "local" && area,
    event.detected_at && `first seen after ${after(event.detected_at)}`,
    `id ${event.id}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function curveChart(event: Happening, curve: Curve, zone: string, signal: AbortSignal): Child[] {
  const host = h("div.chart");
  const starts = stepTimes(curve);
  const { observed, expected, low = expected, high = expected } = curve;
  const unit = curve.unit ?? event.unit;
  draw(host, signal, {
    label: `${capital(event.unit)} around the event, against the usual range`,
    caption: () => ({ ...eventCaption(event), credit: event.scope === "local" ? config.credit : undefined }),
    yTitle: `${capital(unit)} ${per(curve.step_minutes * 60)}`,
    zone,
    data: [starts.map((start) => start + curve.step_minutes * 30), high, low, expected, observed],
    options: () => ({
      series: [
        { width: 0 },
        { width: 0 },
        { stroke: colour("muted"), width: 1, dash: [4, 3] },
        { stroke: colour(event.kind), width: 2 },
      ],
      bands: [{ series: [1, 2], fill: colour("muted", 0.22) }],
      hooks: { drawAxes: [(plot) => shade(plot, unix(event.start), unix(event.end), colour(event.kind, 0.12))] },
    }),
    tooltip: (i) => {
      const time = wall(starts[i] ?? 0, zone);
      return [
        h("b", {}, `${dayName(time)}, ${hourOf(time)}`),
        `${amount(observed[i] ?? 0, unit)}, usually ${figure(expected[i])}`,
      ];
    },
  });
  return [
    host,
    legend(
      ["line", event.kind, "Observed"],
      ["dash", "muted", "Usual"],
      !!curve.low && ["area", "muted", "Usual range"],
      ["area", event.kind, "The event", 0.12],
    ),
  ];
}
