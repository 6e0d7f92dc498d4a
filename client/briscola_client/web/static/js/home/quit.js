// Stopping Briscola from its page.

import { askFirst } from "../dialog.js";
import { fill } from "../dom.js";
import { known } from "../evening/state.js";
import { call, disconnect } from "../link.js";
import { showLinkState } from "../notices.js";
import { askAtPrice } from "../table/price.js";
import { _, ngettext } from "../words.js";
import { messageScreen } from "./door.js";

async function quit() {
  if (!(await call("Quit"))) return;
  disconnect();
  showLinkState("");
  fill(document.getElementById("screen"), messageScreen(_("Briscola has stopped. You can close this tab.")).element);
}

/** @param {import("../table/view.js").TableView} [view] The table that the owner is at, if any. */
export function askToQuit(view) {
  const guests = known.guests_seated;
  const lines = [
    _("Stop Briscola on this computer?"),
    guests > 0 &&
      ngettext(
        "Your guest plays through this computer, and cannot go on without it.",
        "Your {n} guests play through this computer, and cannot go on without it.",
        guests,
      ),
    !view?.in_play && known.evening && _("The table and its score are kept for when you come back."),
  ];
  const question = lines.filter(Boolean).join(" ");
  if (view?.in_play) askAtPrice(_("Quit"), view, (now) => `${question} ${now.leaving}`, quit);
  else askFirst(_("Quit"), question, quit);
}
