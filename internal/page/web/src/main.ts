import { config } from "./config";
import { openLive } from "./live/session";
import { openShell } from "./shell";
import { followSystemTheme } from "./theme";

followSystemTheme();
// Word clouds and charts measure their text, so the typeface comes first.
void document.fonts.load("14px Inter").finally(() => {
  if (config.report) openShell(config.report, new AbortController().signal);
  else openLive();
});
