// The owner's first screen: ways into a match, the rooms, and what has been won.

import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, field, fill, form, h } from "../dom.js";
import { call, callQuietly, disconnect } from "../link.js";
import { languageField, me, nameInput, prefer } from "../me.js";
import { showLinkState } from "../notices.js";
import { showRules } from "../rules.js";
import { visit } from "../views.js";
import { _, capitalized, listed, render, terms } from "../words.js";
import { masthead, messageScreen } from "./door.js";
import { showNewTable } from "./newtable.js";
import { standing } from "./profile.js";
import { tablesSection } from "./tables.js";

function roomsSection(rooms) {
  const row = (room) =>
    h(
      room.missing ? "li.locked" : "li",
      h(
        ".who",
        h("b", capitalized(room.name)),
        h("small", room.missing ? render(room.missing) : _("Stake: {chips} chips", { chips: room.stake })),
      ),
      !room.missing &&
        button(_("Play"), () => showNewTable({ rooms, room: room.name, bots: true }), "small", {
          "aria-label": `${_("Play")}: ${capitalized(room.name)}`,
        }),
    );
  return [h("h2", _("Rooms")), h("ul.rows", rooms.map(row))];
}

function unfinishedSection(matches) {
  const row = (match) =>
    h(
      "li",
      h(".who", h("b", listed(match.names)), h("small", capitalized(terms(match.settings)))),
      button(_("Resume"), () => call("ResumeTable", { match_id: match.match_id }), "small.primary"),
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
  const fields = [field(_("Your name"), name), languageField()];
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
