// Chooses the screen, and hands it what the node sends. A screen has an `element`, and may have `key` and `close`.

import { keepScreenOn } from "./awake.js";
import { loadDeck } from "./decks.js";
import { closeDialog } from "./dialog.js";
import { fill, isTaken } from "./dom.js";
import { known, learn, learnTables } from "./evening/state.js";
import { doorScreen, messageScreen } from "./home/door.js";
import { callQuietly, connect, reconnect } from "./link.js";
import { hello, me, ownersKey, welcomed } from "./me.js";
import { clearNotices, showLinkState } from "./notices.js";
import { showRules } from "./rules.js";
import { _, loadWords, words } from "./words.js";

const ADVICE_AFTER_MS = 8000;

let screens = null;
let fetching = null;
let screen = null;
let showing = "";
let table = null;
let frames = Promise.resolve();
let lostAt = null;
// If the node is started again under this tab, the tab takes its owner back to the table that it was showing.
let restarted = false;
let wayBack = null;

function show(name, make) {
  if (showing === `${name} ${words.code}`) return;
  showing = `${name} ${words.code}`;
  screen?.close?.();
  closeDialog();
  clearNotices();
  document.title = "Briscola";
  screen = make();
  fill(document.getElementById("screen"), screen.element);
  scrollTo(0, 0);
}

function route() {
  const state = history.state;
  if (state && !me.guest) show(JSON.stringify(state), () => screens.VIEWS[state.view](state));
  else if (table) show("table", () => table);
  else if (me.guest) show("door", doorScreen);
  else show("home", screens.homeScreen);
}

function fetchScreens() {
  fetching ??= import("./screens.js").then(
    (fetched) => {
      screens = fetched;
      if (location.search === "?replay") screens.openLoneReplay();
    },
    () => {},
  );
  return fetching;
}

async function take(frame) {
  if (frame.welcome) {
    restarted = "run" in me && me.run !== frame.welcome.run;
    welcomed(frame.welcome);
    await loadWords(me.language);
    fetchScreens();
    loadDeck();
    lostAt = null;
    showLinkState("");
  }
  if (frame.doorway) learn(frame.doorway);
  if (!frame.events) return;
  if (frame.events.length || !me.guest) {
    await fetchScreens();
    if (!screens) return location.reload();
  }
  if (frame.fresh && restarted) {
    restarted = false;
    if (!frame.events.length && wayBack && (await callQuietly("ResumeTable", wayBack))) return;
    showing = table ? showing : ""; // The home screen's figures may have changed.
  }
  if (frame.fresh) begin(frame);
  else table.add(frame.events);
  if ("evening" in frame) learn({ evening: frame.evening });
  if (frame.tables) learnTables(frame.tables);
  const view = frame.events.at(-1)?.view;
  wayBack = known.evening ? { table_id: known.evening.table_id, lasting: true } : null;
  if (view?.match_id && !view.over && !view.coaching.exercise && !wayBack) wayBack = { match_id: view.match_id };
}

function begin({ events, evening }) {
  known.evening = evening; // Quietly, since the screen is about to be drawn anew.
  if (!events.length || table?.language !== words.code) {
    table?.stop();
    table = events.length ? new screens.TableScreen(events) : null;
  }
  // Somebody who is looking at a replay must not miss the start of the evening's next match.
  if (evening && !evening.between && history.state) history.replaceState(null, "");
  keepScreenOn(table !== null);
  route();
  table?.begin(events);
  screens?.reportImport();
}

async function lost(denied) {
  if (screens?.isImporting() || showing.startsWith("denied")) return;
  if (!denied) {
    lostAt ??= Date.now();
    const advice = me.guest ? _("Your place is kept.") : _("If Briscola has stopped, run briscola --web again.");
    const lines = [_("The connection is lost. Trying again…"), Date.now() - lostAt > ADVICE_AFTER_MS && advice];
    return showLinkState(lines.filter(Boolean).join(" "));
  }
  showLinkState("");
  const advice = _("This address opens no seat. Scan the table's QR code, or open the address that Briscola shows.");
  show("denied", () => messageScreen(advice));
}

/** Frames are taken one at a time, since a welcome has to wait for its words. */
function inTurn(work) {
  return (value) => {
    frames = frames
      .then(() => work(value))
      .catch((error) => {
        reportError(error);
        setTimeout(reconnect, 2000);
      });
  };
}

addEventListener("popstate", () => "guest" in me && (me.guest || screens) && route());
addEventListener("hashchange", reconnect);
addEventListener("keydown", (event) => {
  if (!screen || isTaken(event)) return;
  if (event.key === "?") showRules();
  else screen.key?.(event);
});
connect({ hello, key: ownersKey, frame: inTurn(take), lost: inTurn(lost) });
