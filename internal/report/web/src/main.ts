import { config } from "./config";
import { openShell } from "./shell";
import { followSystemTheme } from "./theme";

followSystemTheme();
if (config.report) openShell(config.report, new AbortController().signal);
