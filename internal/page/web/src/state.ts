// What the reader has chosen. It lives in the URL's fragment, so a link reopens the same view.

const blank = {
  tab: "",
  region: "",
  event: "",
  from: "",
  to: "",
  kind: "",
  novelty: "",
  find: "",
  rarity: "",
  order: "",
  map: "",
  day: "",
  slot: "",
  topic: "",
  segment: "",
  area: "",
  place: "",
  hours: "",
};

export type State = typeof blank;
type Key = keyof State;

const listeners = new Set<{ keys: Key[]; call: () => void }>();

export const state: State = fromAddress();

function fromAddress(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = { ...blank };
  for (const key of Object.keys(blank) as Key[]) read[key] = given.get(key) ?? "";
  return read;
}

/** A change to one of these is a new view, which the browser's Back button undoes. */
const viewKeys: Key[] = ["tab", "region", "event", "place"];

let saving = 0;

const address = () => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

function save(): void {
  clearTimeout(saving);
  saving = 0;
  history.replaceState(null, "", address());
}

export function choose(change: Partial<State>): void {
  const isNewView = viewKeys.some((key) => key in change && change[key] !== state[key]);
  if (isNewView && saving) save();
  const changed = assign(change);
  clearTimeout(saving);
  if (isNewView) history.pushState(null, "", address());
  // Browsers limit how often the address may change, and a slider changes it fast.
  saving = isNewView ? 0 : window.setTimeout(save, 150);
  tell(changed);
}

function assign(change: Partial<State>): Key[] {
  const changed = (Object.keys(change) as Key[]).filter((key) => change[key] !== state[key]);
  Object.assign(state, change);
  return changed;
}

function tell(changed: Key[]): void {
  for (const listener of [...listeners]) {
    if (listeners.has(listener) && listener.keys.some((key) => changed.includes(key))) listener.call();
  }
}

/** Chooses a region, and forgets what was chosen within the last one. */
export function chooseRegion(region: string): void {
  choose({ ...blank, tab: state.tab, hours: state.hours, region });
}

/** Opens an event's card, with no filter left that could hide it. */
export function showEvent(region: string, event: string): void {
  choose({ ...blank, tab: "events", hours: state.hours, region, event });
}

/** Calls now, and whenever one of the keys changes until the signal aborts. */
export function watch(keys: Key[], signal: AbortSignal, call: () => void): void {
  const listener = { keys, call };
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  call();
}

addEventListener("hashchange", () => {
  const changed = assign(fromAddress());
  save();
  tell(changed);
});
