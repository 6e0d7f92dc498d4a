// The owner's first screen: ways into a match, the rooms, and what has been won.

import { deckField } from "../decks.js";
import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, field, fill, form, h } from "../dom.js";
import { call, callQuietly, disconnect } from "../link.js";
import { languageField, me, nameInput, prefer } from "../me.js";
import { showLinkState } from "../notices.js";
import { showRules } from "../rules.js";
import { visit } from "../views.js";
import { _ } from "../words.js";
import { masthead, messageScreen } from "./door.js";
import { summary } from "./history.js";
import { showNewTable } from "./newtable.js";
import { standing } from "./profile.js";
import { tablesSection } from "./tables.js";

function roomsSection(rooms) {
  const row = (room) =>
    h(
      room.missing ? "li.locked" : "li",
      h(
        ".who",
        h("b", room.title),
        h("small", room.missing || room.stakes.two),
      ),
      !room.missing &&
        button(_("Play"), () => showNewTable({ rooms, room: room.name, bots: true }), "small", {
          "aria-label": `${_("Play")}: ${room.title}`,
        }),
    );
  return [h("h2", _("Rooms")), h("ul.rows", rooms.map(row))];
}

function unfinishedSection(matches) {
  const resume = ({ match_id }) => call("ResumeTable", { match_id });
  const resign = async (match) => (await resume(match)) && call("Send", { move: "resign" });
  const giveUp = (match) => askFirst(_("Give up"), _("Resign, and lose the match?"), () => resign(match));
  const row = (match) =>
    h(
      "li",
      summary(match),
      h(
        ".stacked",
        button(_("Resume"), () => resume(match), "small.primary"),
        match.can_resign && button(_("Give up"), () => giveUp(match), "small"),
      ),
    );
  return [h("h2", _("Unfinished matches")), h("ul.rows", matches.map(row))];
}

function showSettings(greeting) {
  const name = nameInput();
  const save = async () => {
    if (!(await prefer({ name: name.value.trim() }))) return;
    greeting.textContent = me.name;
    closeDialog();
  };
  // A new language builds the screen anew, without this dialog.
  const keepName = () => name.value.trim() && name.value.trim() !== me.name && prefer({ name: name.value.trim() });
  const fields = [field(_("Your name"), name), languageField(keepName), deckField()];
  openDialog(_("Settings"), form(save, fields, h("button.primary", _("Save"))));
}

async function quit() {
  if (!(await call("Quit"))) return;
  disconnect();
  showLinkState("");
  fill(document.getElementById("screen"), messageScreen(_("Briscola has stopped. You can close this tab.")).element);
}

export function homeScreen() {
  let rooms = [];
  const greeting = h("h2", me.name);
  const [level, roomList, unfinished] = [h(".standing"), h("section.paper"), h("section.paper", { hidden: true })];
  const tables = tablesSection();
  call("GetProfile").then((answer) => {
    if (!answer) return;
    rooms = answer.profile.rooms;
    fill(level, standing(answer.profile));
    fill(roomList, roomsSection(rooms));
  });
  callQuietly("ListUnfinished").then((answer) => {
    if (answer?.matches.length) fill(unfinished, unfinishedSection(answer.matches)).hidden = false;
  });
  const ways = h(
    ".ways",
    button(_("Play against bots"), () => showNewTable({ rooms, bots: true }), "primary"),
    button(_("Host a table"), () => showNewTable({ rooms, bots: false })),
    button(_("How to play"), showRules),
  );
  const own = h(
    "section.paper",
    greeting,
    level,
    h(
      ".menu",
      button(_("Profile"), () => visit("profile"), "small"),
      button(_("History"), () => visit("history"), "small"),
      button(_("Settings"), () => showSettings(greeting), "small"),
      button(_("Quit"), () => askFirst(_("Quit"), _("Stop Briscola on this computer?"), quit), "small"),
    ),
  );
  const columns = h(".columns", h(".column", unfinished, tables.element, own), roomList);
  return { element: h("main.home", masthead(), ways, columns), close: tables.close };
}
