// Every screen but the guests' door. They are most of the page, so main.js fetches them while a guest types a name.

import { VIEWS as COACH_VIEWS } from "./coach/hooks.js";
import "./evening/addition.js";
import { historyScreen } from "./home/history.js";
import { profileScreen } from "./home/profile.js";
import { replayScreen } from "./home/replay.js";

export { openLoneReplay } from "./coach/hooks.js";
export { isImporting, reportImport } from "./home/backup.js";
export { homeScreen } from "./home/home.js";
export { TableScreen } from "./table/screen.js";

/** The screens that the browser's history can name. */
export const VIEWS = { profile: profileScreen, history: historyScreen, replay: replayScreen, ...COACH_VIEWS };
