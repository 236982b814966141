// Keeps a report of the chosen region up to date from a server.
import type { Report } from "../model";
import { amend, state, watch } from "../state";
import { type Api, Refused, type RegionReport, type RegionStatus, type Status } from "./api";
import { shownRegion, whyBlind } from "./summary";

/** Time moves on without news, so the source also asks this often. */
const pollMs = 5000;
/** News comes in bursts; the source asks no more often than this. */
const calmMs = 400;

export interface Watcher {
  /** The report is undefined if it has not changed. */
  update: (status: Status, report: Report | undefined) => void;
  fail: (error: unknown) => void;
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function follow(api: Api, signal: AbortSignal, watcher: Watcher): Promise<void> {
  let wake = () => {};
  watch(["region", "event", "find", "hours"], signal, () => wake());
  void hearNews(api, signal, () => wake());
  const load = loader(api);
  while (!signal.aborted) {
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    try {
      watcher.update(...(await load()));
    } catch (error) {
      if (!signal.aborted) watcher.fail(error);
    }
    await Promise.all([pause(calmMs), Promise.race([woken, pause(pollMs)])]);
  }
}

/** A broken stream is opened again. Polling covers the time between, and reports a server that is gone. */
async function hearNews(api: Api, signal: AbortSignal, news: () => void): Promise<void> {
  while (!signal.aborted) {
    const refused = await api.listen(news).catch((error) => error instanceof Refused);
    if (refused) return;
    await pause(pollMs);
  }
}

const soughtId = () => state.find.match(/\b[0-9a-f]{16}\b/)?.[0] ?? "";

function loader(api: Api): () => Promise<[Status, Report | undefined]> {
  let last: string | undefined;
  let drawn: { text: string; backdrop: RegionReport["backdrop"] } | undefined;
  return async () => {
    const status = await api.status(state.hours);
    const { regions } = status;
    const shown = shownRegion(status);
    const name = shown?.name;
    const text = name === undefined ? "" : await api.report(name, soughtId() || state.event);
    const key = `${regions.map((region) => region.name)} ${shown?.reason} ${text}`;
    if (key === last) return [status, undefined];
    last = key;
    if (name === undefined) return [status, { regions: [], events: [], days: [], gaps: [], backdrops: {} }];

    const { handling, mutes, merged, backdrop, ...report }: RegionReport = JSON.parse(text);
    for (const [id, into] of Object.entries(merged ?? {})) {
      if (soughtId() === id) amend({ find: into });
      if (state.event === id) amend({ event: into });
    }
    // The map redraws only for a backdrop that is a new object.
    if (JSON.stringify(backdrop) !== drawn?.text) drawn = { text: JSON.stringify(backdrop), backdrop };
    const unloaded = ({ name, tz, posts }: RegionStatus) => ({ name, zone: tz, posts, loading: true });
    return [
      status,
      {
        ...report,
        live: true,
        regions: regions.map((region) =>
          region.name === name && report.regions[0]
            ? { ...report.regions[0], blind: whyBlind(region) }
            : unloaded(region),
        ),
        events: report.events.map((event) => ({ ...event, ...handling?.[event.id], mutes: mutes?.[event.id] })),
        backdrops: { [name]: drawn?.backdrop ?? undefined },
      },
    ];
  };
}
