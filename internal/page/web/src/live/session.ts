// The server's page: asks for a token, then shows what the source fetches.
import { fill, h } from "../dom";
import type { Report } from "../model";
import { brand, openShell, setTitle } from "../shell";
import { amend, choose } from "../state";
import type { Tab } from "../view";
import { Api, Refused, reasonOf } from "./api";
import { askedTabs } from "./asked";
import { desk, handlingText } from "./desk";
import { health } from "./health";
import { regionsSheet } from "./regions";
import { shiftSheet } from "./shift";
import { follow } from "./source";
import { light, statusLight, unhandledButton } from "./summary";

const tokenKey = "throng-token";

export function openLive(): void {
  // A token's + is itself, not a space.
  const linked = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (linked !== null) amend({}); // writes the address anew, without the token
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
  const api = new Api(token, session.signal);
  const signOut = () => h("button.button.sign-out", { onclick: () => leave("") }, "Sign out");
  const waiting = h("div.card.gate");
  const leave = (problem: string) => {
    session.abort();
    sessionStorage.removeItem(tokenKey);
    waiting.remove();
    setTitle({ mark: "", text: "Throng" });
    askForToken(problem);
  };
  const [lamp, alerts] = [h("button.status-light", { onclick: () => choose({ tab: "health" }) }), h("span")];
  const [shift, overview, feeds] = [h("div.whole"), h("div.whole"), h("div.whole")];
  const tabs = [tabOf("Shift", shift), ...askedTabs(api), tabOf("Regions", overview), tabOf("Health", feeds)];
  const operatorsDesk = desk(api);
  let show: ((report: Report) => void) | undefined;
  sessionStorage.setItem(tokenKey, token);

  void follow(api, session.signal, {
    update(status, report) {
      waiting.remove();
      fill(lamp, statusLight(status)).title = lamp.textContent ?? "";
      refill(alerts, h("span", {}, unhandledButton(status)));
      refill(shift, shiftSheet(status, api));
      refill(overview, regionsSheet(status));
      refill(feeds, health(status, api));
      const count = status.shift.waiting;
      setTitle({ mark: count > 0 ? `(${count}) ` : "" });
      if (!report) return;
      report.desk = status.operator ? operatorsDesk : handlingText;
      if (show) show(report);
      else show = openShell(report, session.signal, { tabs, tools: [alerts, lamp, signOut()] });
    },
    fail(error) {
      if (error instanceof Refused) return leave("The server does not accept that token.");
      fill(lamp, light("Out of touch, retrying", true)).title = reasonOf(error);
      setTitle({ mark: "(?) " });
      const problem = h("p.problem", { role: "alert" }, `The server could not be asked: ${reasonOf(error)}. Retrying.`);
      if (!show) document.body.prepend(fill(waiting, brand(), problem, signOut()));
    },
  });
}

function tabOf(title: string, element: HTMLElement): Tab {
  return {
    id: title.toLowerCase(),
    title,
    spansRegions: true,
    offered: () => true,
    open: () => ({ element, update() {} }),
  };
}

/** Replaces a sheet if it has changed, and keeps the reader's place in it. */
function refill(host: HTMLElement, sheet: HTMLElement): void {
  if (host.firstElementChild?.isEqualNode(sheet)) return;
  const scrolled = host.firstElementChild?.scrollTop ?? 0;
  const focused = host.querySelector<HTMLButtonElement>(":is(button, select):focus")?.name;
  fill(host, sheet);
  sheet.scrollTop = scrolled;
  [...sheet.querySelectorAll<HTMLButtonElement>("button, select")]
    .find((control) => control.name === focused)
    ?.focus({ preventScroll: true });
}
