// The server's API. The token travels in a header and never in an address.
import type { Backdrop, Report } from "../model";

export interface Feed {
  source: string;
  posts: number;
  late: number;
  last_post: string;
  last_received: string;
  silent_since?: string;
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
  open_events: number;
  problem?: string;
  feeds: Feed[] | null;
}

export type RegionReport = Omit<Report, "backdrops"> & { open: string[]; backdrop?: Backdrop | null };

export class Refused extends Error {}

/** A server that hangs must not pass for one with no news. */
const patienceMs = 20_000;

export class Api {
  constructor(
    private readonly token: string,
    private readonly signal: AbortSignal,
  ) {}

  async regions(): Promise<RegionStatus[]> {
    return JSON.parse(await this.text("regions")).regions ?? [];
  }

  /** The region's report as text, in which a caller can see cheaply that nothing has changed. */
  report(name: string): Promise<string> {
    return this.text(`regions/${encodeURIComponent(name)}/report`);
  }

  /** Calls on each server-sent event, until the stream ends. EventSource cannot send a header. */
  async listen(news: () => void): Promise<void> {
    const stream = await this.get("alerts?all=true", this.signal);
    const reader = stream.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      if (lines.some((line) => line.startsWith("data:"))) news();
    }
  }

  private async text(path: string): Promise<string> {
    return (await this.get(path, AbortSignal.any([this.signal, AbortSignal.timeout(patienceMs)]))).text();
  }

  private async get(path: string, signal: AbortSignal): Promise<Response> {
    const headers = new Headers(this.token ? { Authorization: `Bearer ${this.token}` } : {});
    const response = await fetch(`v1/${path}`, { headers, signal, cache: "no-cache" });
    if (response.ok) return response;
    const { detail = response.statusText } = await response.json().catch(() => ({}));
    throw response.status === 401 ? new Refused(detail) : new Error(`${response.status} ${detail}`);
  }
}
