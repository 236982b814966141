// What the reader has chosen. It lives in the URL's fragment, so a link reopens the same view.
import { isDate } from "./time";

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
  entropy: "",
  clusters: "",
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

const dateKeys = ["from", "to", "day", "entropy", "clusters"] as const;

export const state: State = fromAddress();

function fromAddress(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = { ...blank };
  for (const key of Object.keys(blank) as Key[]) read[key] = given.get(key) ?? "";
  for (const key of dateKeys) if (!isDate(read[key])) read[key] = "";
  return read;
}

let saving = 0;
/** The key whose typing or sliding made the present entry of the history. */
let editing: Key | undefined;

const address = () => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

/** In a notebook the page is the text of a frame, and has no address to keep its state in. */
const addressBar = location.protocol === "about:" ? undefined : history;

function save(): void {
  clearTimeout(saving);
  saving = 0;
  addressBar?.replaceState(null, "", address());
}

/** Makes a choice, which the browser's Back button undoes. */
export function choose(change: Partial<State>): void {
  if (saving) save();
  const changed = assign(change);
  if (changed.length === 0) return;
  editing = undefined;
  addressBar?.pushState(null, "", address());
  tell(changed);
}

/** Changes what follows from a choice, or the map's position, with no step for Back to undo. */
export function amend(change: Partial<State>): void {
  const changed = assign(change);
  clearTimeout(saving);
  // Browsers limit how often the address may change, and a slider changes it fast.
  saving = window.setTimeout(save, 150);
  tell(changed);
}

/** Follows a field or a slider. Back undoes a run of its changes at once. */
export function edit(key: Key, value: string): void {
  if (value === state[key]) return;
  (editing === key ? amend : choose)({ [key]: value });
  editing = key;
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
  editing = undefined;
  save();
  tell(changed);
});
