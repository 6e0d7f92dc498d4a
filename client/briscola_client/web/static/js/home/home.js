// The owner's first screen: ways into a match, the rooms, and what has been won.

import { firstVisit, homeOffers } from "../coach/hooks.js";
import { deckField } from "../decks.js";
import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, field, fill, form, h, refill } from "../dom.js";
import { known, whenChanged } from "../evening/state.js";
import { call, callQuietly } from "../link.js";
import { languageField, me, nameInput, prefer } from "../me.js";
import { showRules } from "../rules.js";
import { optionFields } from "../table/options.js";
import { visit } from "../views.js";
import { _, capitalized, listed, ngettext } from "../words.js";
import { showBackup } from "./backup.js";
import { masthead } from "./door.js";
import { summary } from "./history.js";
import { showForm } from "./newtable.js";
import { standing } from "./profile.js";
import { askToQuit } from "./quit.js";
import { tablesSection } from "./tables.js";

function roomsSection(rooms) {
  const row = (room) =>
    h(
      room.missing ? "li.locked" : "li",
      h(
        ".who",
        h("b", room.title),
        h("small", room.stakes.two),
        room.missing && h("small", room.missing),
      ),
      !room.missing &&
        button(_("Play"), () => showForm("play", { room: room.name }), "small", {
          "aria-label": `${_("Play")}: ${room.title}`,
        }),
    );
  return [h("h2", _("Rooms")), h("ul.rows", rooms.map(row))];
}

function unfinishedSection(matches, tables) {
  const resume = ({ match_id }) => call("ResumeTable", { match_id });
  const resign = async (match) => (await resume(match)) && call("Send", { move: "resign" });
  const giveUp = (match) => askFirst(_("Give up"), match.giving_up, () => resign(match));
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
  const goBack = (table_id) => call("ResumeTable", { table_id, lasting: true });
  const forget = (table_id) =>
    askFirst(_("Forget"), _("Leave this table for good? Its matches stay in your history."), async () => {
      if (await goBack(table_id)) await call("Leave");
    });
  const tableRow = ({ table_id, names, terms, tournament }) =>
    h(
      "li",
      h(".who", h("b", tournament || names), h("small", capitalized(terms))),
      h(
        ".stacked",
        button(_("Go back"), () => goBack(table_id), "small.primary"),
        !tournament && button(_("Forget"), () => forget(table_id), "small"),
      ),
    );
  // A table whose match is unfinished is listed once, with that match's score.
  const idle = tables.filter(({ match_id }) => !matches.some((match) => match.match_id === match_id));
  return [
    idle.length > 0 && [h("h2", _("Your table")), h("ul.rows", idle.map(tableRow))],
    matches.length > 0 && [h("h2", _("Unfinished matches")), h("ul.rows", matches.map(row))],
  ];
}

function waitingLine() {
  const names = known.guests_waiting;
  const line = ngettext("{names} is waiting for a table.", "{names} are waiting for a table.", names.length, {
    names: listed(names),
  });
  return names.length > 0 && line;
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
  const fields = [field(_("Your name"), name), languageField(keepName), deckField(), optionFields()];
  openDialog(_("Settings"), form(save, fields, h("button.primary", _("Save"))));
}

// A new language builds the screen anew, so a name that has been typed waits here.
let typedName = null;

function welcome(greeting) {
  const card = firstVisit(() => fill(greeting, me.name));
  if (!card) return null;
  const name = card.querySelector("input");
  name.value = typedName ?? name.value;
  card.querySelector("form").before(languageField(() => (typedName = name.value)));
  return card;
}

export function homeScreen() {
  const waiting = h("p.waiting-guests", { "aria-live": "polite" });
  const drawWaiting = () => refill(waiting, known.guests_waiting, waitingLine);
  const stopListening = whenChanged(drawWaiting);
  drawWaiting();
  const greeting = h("h2", me.name);
  const [level, roomList, unfinished] = [h(".standing"), h("section.paper"), h("section.paper", { hidden: true })];
  const tables = tablesSection();
  call("GetProfile").then((answer) => {
    if (!answer) return;
    fill(level, standing(answer.profile));
    fill(roomList, roomsSection(answer.profile.rooms));
  });
  Promise.all([callQuietly("ListUnfinished"), callQuietly("ListOpenTables")]).then(([kept, open]) => {
    fill(unfinished, unfinishedSection(kept?.matches ?? [], open?.tables ?? []));
    unfinished.hidden = !unfinished.firstChild;
  });
  const ways = h(
    ".ways",
    button(_("Play against bots"), () => showForm("play"), "primary"),
    button(_("Host a table"), () => showForm("host")),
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
      homeOffers(),
      button(_("Settings"), () => showSettings(greeting), "small"),
      me.backups && button(_("Backup"), showBackup, "small"),
      button(_("Quit"), () => askToQuit(), "small"),
    ),
  );
  const columns = h(".columns", h(".column", unfinished, tables.element, own), roomList);
  const close = () => {
    tables.close();
    stopListening();
  };
  return { element: h("main.home", masthead(), welcome(greeting), waiting, ways, columns), close };
}
