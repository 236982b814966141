import type { Report } from "./model";

interface Config {
  basemap?: string;
  credit: string;
  /** Missing on a server's page. */
  report?: Report;
}

/** The text of an element that the page's writer put beside the script. */
export function embedded(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

export const config: Config = JSON.parse(embedded("config"));
