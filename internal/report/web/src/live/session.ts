// The server's page: asks for a token, then shows what the source fetches.
import { fill, h } from "../dom";
import type { Report } from "../model";
import { brand, openShell } from "../shell";
import { choose, state } from "../state";
import type { Tab } from "../view";
import { Api, Refused, type RegionStatus } from "./api";
import { health, light, localTime, trouble } from "./health";
import { follow } from "./source";

const tokenKey = "throng-token";

export function openLive(): void {
  // A token's + is itself, not a space.
  const linked = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (linked !== null) choose({}); // writes the address anew, without the token
  const token = linked ?? sessionStorage.getItem(tokenKey);
  if (token === null) askForToken("");
  else connect(token);
}

function askForToken(problem: string): void {
  const input = h("input", { type: "password", name: "token", autocomplete: "current-password" });
  const onsubmit = (submit: Event) => {
    submit.preventDefault();
    form.remove();
    connect(input.value.trim());
  };
  const form = h(
    "form.card.gate",
    { onsubmit },
    brand(),
    h("label", {}, "Access token", input),
    problem && h("p.problem", { role: "alert" }, problem),
    h("button.button.primary", {}, "Open"),
    h("p.small", {}, "The token is kept in this tab until you close it or sign out."),
  );
  document.body.prepend(form);
  input.focus();
}

function connect(token: string): void {
  const session = new AbortController();
  const leave = (problem: string) => {
    session.abort();
    sessionStorage.removeItem(tokenKey);
    askForToken(problem);
  };
  const status = h("button.status-light", { onclick: () => choose({ tab: "health" }) });
  const tools = [status, h("button.button.sign-out", { onclick: () => leave("") }, "Sign out")];
  const feeds = h("div.whole");
  const tab: Tab = {
    id: "health",
    title: "Health",
    offered: () => true,
    open: () => ({ element: feeds, update() {} }),
  };
  let show: ((report: Report) => void) | undefined;

  void follow(new Api(token, session.signal), session.signal, {
    update(regions, report) {
      sessionStorage.setItem(tokenKey, token);
      fill(status, summary(regions)).title = "";
      refill(feeds, health(regions));
      if (report && show) show(report);
      else if (report) show = openShell(report, session.signal, { tabs: [tab], tools });
    },
    fail(error) {
      const reason = error instanceof Error ? error.message : String(error);
      if (error instanceof Refused) leave("The server does not accept that token.");
      else if (!show) leave(`The server could not be asked: ${reason}`);
      else fill(status, light("Out of touch, retrying", true)).title = reason;
    },
  });
}

function summary(regions: RegionStatus[]): HTMLElement {
  const problem = regions.map(trouble).find(Boolean);
  const region = regions.find(({ name }) => name === state.region) ?? regions[0];
  const element = light(problem ?? "Live", Boolean(problem));
  if (region?.judged_until) element.append(h("span.muted.until", {}, localTime(region.judged_until, region.tz)));
  return element;
}

/** Replaces a sheet, and keeps the reader's place in it. */
function refill(host: HTMLElement, sheet: HTMLElement): void {
  const scrolled = host.firstElementChild?.scrollTop ?? 0;
  const focused = host.querySelector<HTMLButtonElement>("button:focus")?.name;
  fill(host, sheet);
  sheet.scrollTop = scrolled;
  [...sheet.querySelectorAll("button")].find((button) => button.name === focused)?.focus({ preventScroll: true });
}
