// The colours are custom properties in the style sheet; canvases read them from there.

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();

export function isDark(): boolean {
  return document.documentElement.dataset.theme === "dark";
}

export function setDark(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  changes.dispatchEvent(new Event("change"));
}

export function followSystemTheme(): void {
  setDark(systemDark.matches);
  systemDark.addEventListener("change", () => setDark(systemDark.matches));
}

export function onTheme(signal: AbortSignal, call: () => void): void {
  changes.addEventListener("change", call, { signal });
}

/** A colour of the theme, such as "surge". It must be written in hex. */
export function colour(name: string, opacity = 1): string {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const digits = hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex;
  const [r, g, b] = [1, 3, 5].map((at) => Number.parseInt(digits.slice(at, at + 2), 16));
  return `rgba(${r},${g},${b},${opacity})`;
}

/** The name of the colour of one of several series. */
export function seriesColour(index: number): string {
  return `series-${index % 7}`;
}
