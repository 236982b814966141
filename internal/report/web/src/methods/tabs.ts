import type { Tab } from "../view";
export const methodTabs: Tab[] = [];
