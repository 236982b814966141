// The server's API. The token travels in a header and never in an address.
import type { Forecast } from "../forecast/model";
import type { Backdrop, Cover, Gap, Handling, Happening, Mute, Profile, Report, Site } from "../model";
import type { Span } from "../values";

export interface Feed {
  source: string;
  posts: number;
  late: number;
  last_post: string;
  last_received: string;
  silent_since?: string;
}

export type Brief = Handling &
  Span &
  Pick<
    Happening,
    "id" | "kind" | "scope" | "place" | "observed" | "expected" | "unit" | "words" | "novelty" | "ongoing" | "unknown"
  > & { tags?: string[] };

/** An event or a gap. */
export interface Entry {
  region: string;
  event?: Brief;
  gap?: Gap;
  open: boolean;
  unhandled: boolean;
}

export interface Shift {
  going_on: Entry[];
  unhandled: Entry[];
  past: Entry[];
  waiting: number;
  left_out?: number;
}

export interface Review extends Pick<Handling, "acknowledged" | "verdict" | "note"> {
  note_was?: string;
}

export interface Webhook {
  name: string;
  pending: number;
  failing_since?: string;
  reason?: string;
  gone?: boolean;
  given_up?: { alerts: number; at: string; region: string; event?: string; reason: string };
}

/** A feed that the server polls itself. */
export interface Collector {
  region: string;
  name: string;
  kind: string;
  state: "starting" | "collecting" | "silent" | "failing" | "stalled";
  reason?: string;
  failing_since?: string;
  last_heard?: string;
  last_poll: { accepted: number; skipped: Record<string, number> | null };
  gaps?: (Span & { reason: string })[];
  credit?: string;
}

export interface Status {
  operator: boolean;
  regions: RegionStatus[];
  webhooks: Webhook[];
  collectors: Collector[];
  shift: Shift;
}

export interface RegionStatus {
  name: string;
  tz: string;
  clock: "wall" | "manual";
  posts: number;
  late: number;
  repeats: number;
  waiting: number;
  judged_until: string | null;
  state: "watching" | "learning" | "stale" | "replaying" | "stopped";
  reason?: string;
  recent_gaps?: Gap[];
  mutes?: Mute[];
  problem?: string;
  feeds: Feed[] | null;
}

export type RegionReport = Omit<Report, "backdrops"> & {
  handling: Record<string, Handling> | null;
  mutes?: Record<string, Mute[]>;
  merged?: Record<string, string>;
  backdrop?: Backdrop | null;
};

export class Refused extends Error {}

/** A server that hangs must not pass for one with no news. */
const patienceMs = 20_000;

const pathOf = (region: string) => `regions/${encodeURIComponent(region)}`;

export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export class Api {
  constructor(
    private readonly token: string,
    private readonly signal: AbortSignal,
  ) {}

  /** The shift goes back so many hours, or by default a day. */
  async status(hours: string): Promise<Status> {
    const [status, shift] = await Promise.all([
      this.text("status"),
      this.text(/^[1-9]\d{0,2}$/.test(hours) ? `shift?hours=${hours}` : "shift"),
    ]);
    return { ...JSON.parse(status), shift: JSON.parse(shift) };
  }

  async places(region: string): Promise<{ places: Site[]; profiles: Profile[] }> {
    return JSON.parse(await this.text(`${pathOf(region)}/places`));
  }

  async forecast(region: string): Promise<Forecast> {
    return JSON.parse(await this.text(`${pathOf(region)}/forecast`));
  }

  review(region: string, id: string, review: Review): Promise<string> {
    return this.text(`${pathOf(region)}/events/${encodeURIComponent(id)}/review`, "PUT", review);
  }

  mute(region: string, cover: Cover, length: string): Promise<string> {
    return this.text(`${pathOf(region)}/mutes`, "POST", { ...cover, for: length });
  }

  unmute(region: string, id: string): Promise<string> {
    return this.text(`${pathOf(region)}/mutes/${encodeURIComponent(id)}`, "DELETE");
  }

  /** The region's report as text, in which a caller can see cheaply that nothing has changed. It has the event given, if there is one. */
  report(name: string, event: string): Promise<string> {
    return this.text(`${pathOf(name)}/report${event && `?event=${encodeURIComponent(event)}`}`);
  }

  clearGivenUp(webhook: string): Promise<string> {
    return this.text(`webhooks/${encodeURIComponent(webhook)}/given-up`, "DELETE");
  }

  /** Calls on each server-sent event, until the stream ends. EventSource cannot send a header. */
  async listen(news: () => void): Promise<void> {
    const stream = await this.send("changes", { signal: this.signal });
    const reader = stream.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      if (lines.some((line) => line.startsWith("data:"))) news();
    }
  }

  private async text(path: string, method = "GET", body?: object): Promise<string> {
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(patienceMs)]);
    return (await this.send(path, { signal, method, body: body && JSON.stringify(body) })).text();
  }

  private async send(path: string, request: RequestInit): Promise<Response> {
    const headers = new Headers(this.token ? { Authorization: `Bearer ${this.token}` } : {});
    const response = await fetch(`v1/${path}`, { ...request, headers, cache: "no-cache" });
    if (response.ok) return response;
    const { detail = response.statusText } = await response.json().catch(() => ({}));
    throw response.status === 401 ? new Refused(detail) : new Error(`${response.status} ${detail}`);
  }
}
