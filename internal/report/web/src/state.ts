// What the reader has chosen. It lives in the URL's fragment, so a link reopens the same view.

const blank = {
  tab: "",
  region: "",
  event: "",
  from: "",
  to: "",
  kind: "",
  find: "",
  rarity: "",
  order: "",
  map: "",
  day: "",
  slot: "",
  topic: "",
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

let saving = 0;

export function choose(change: Partial<State>): void {
  const changed = (Object.keys(change) as Key[]).filter((key) => change[key] !== state[key]);
  Object.assign(state, change);
  // Browsers limit how often the address may change, and a slider changes it fast.
  clearTimeout(saving);
  saving = window.setTimeout(() => {
    history.replaceState(null, "", `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`);
  }, 150);
  for (const listener of [...listeners]) {
    if (listeners.has(listener) && listener.keys.some((key) => changed.includes(key))) listener.call();
  }
}

/** Chooses a region, and forgets what was chosen within the last one. */
export function chooseRegion(region: string): void {
  choose({ ...blank, tab: state.tab, region });
}

/** Calls now, and whenever one of the keys changes until the signal aborts. */
export function watch(keys: Key[], signal: AbortSignal, call: () => void): void {
  const listener = { keys, call };
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  call();
}

addEventListener("hashchange", () => choose(fromAddress()));
