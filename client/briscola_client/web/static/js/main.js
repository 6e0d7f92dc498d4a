// Chooses the screen, and hands it what the node sends. A screen has an `element`, and may have `key` and `close`.

import { keepScreenOn } from "./awake.js";
import { loadDeck } from "./decks.js";
import { closeDialog } from "./dialog.js";
import { fill, isTaken } from "./dom.js";
import { doorScreen, messageScreen } from "./home/door.js";
import { historyScreen } from "./home/history.js";
import { homeScreen } from "./home/home.js";
import { profileScreen } from "./home/profile.js";
import { replayScreen } from "./home/replay.js";
import { connect, reconnect } from "./link.js";
import { hello, me, welcomed } from "./me.js";
import { clearNotices, showLinkState } from "./notices.js";
import { showRules } from "./rules.js";
import { TableScreen } from "./table/screen.js";
import { _, loadWords, words } from "./words.js";

const VIEWS = { profile: profileScreen, history: historyScreen, replay: replayScreen };

let screen = null;
let showing = "";
let table = null;
let frames = Promise.resolve();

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
  if (state && !me.guest) show(JSON.stringify(state), () => VIEWS[state.view](state));
  else if (table) show("table", () => table);
  else if (me.guest) show("door", doorScreen);
  else show("home", homeScreen);
}

async function take(frame) {
  if (frame.welcome) {
    welcomed(frame.welcome);
    await loadWords(me.language);
    loadDeck();
    showLinkState("");
  } else if (frame.doorway) {
    Object.assign(me, frame.doorway);
  } else if (!frame.fresh) {
    table.add(frame.events);
  } else {
    if (!frame.events.length || table?.language !== words.code) {
      table?.stop();
      table = frame.events.length ? new TableScreen(frame.events) : null;
    }
    keepScreenOn(table !== null);
    route();
    table?.begin(frame.events);
  }
}

async function lost(denied) {
  if (!denied) return showLinkState(_("The connection is lost. Trying again…"));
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

addEventListener("popstate", () => "guest" in me && route());
addEventListener("hashchange", reconnect);
addEventListener("keydown", (event) => {
  if (!screen || isTaken(event)) return;
  if (event.key === "?") showRules();
  else screen.key?.(event);
});
// `briscola replay --web` opens the page on one replay, with no screen behind it.
if (location.search === "?replay") history.replaceState({ view: "replay", match: "" }, "");
connect({ hello, frame: inTurn(take), lost: inTurn(lost) });
