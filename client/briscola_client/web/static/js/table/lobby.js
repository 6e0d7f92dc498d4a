// Before the match at a table that is for one match, such as a script's: who sits where, and how others get in.

import { button, choice, field, h } from "../dom.js";
import { known } from "../evening/state.js";
import { guestWarning } from "../home/door.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { policies } from "../policies.js";
import { _, capitalized, listed, ngettext } from "../words.js";
import { invitation } from "./invitation.js";
import { holder } from "./plate.js";
import { hasPartners, ownSeat } from "./view.js";

/** @import { TableView } from "./view.js" */

let chosenBot = "";
const botToAdd = () => chosenBot || policies().usual_bot;

/** @param {TableView} view */
const mayArrange = (view) => !me.guest && (view.seat !== null || view.hosting);

/**
 * @param {TableView} view
 * @param {number} seat
 */
function seatRow(view, seat) {
  const occupant = view.seats[seat];
  const [free, own] = [occupant.kind === "free", seat === view.seat];
  const label = _("Seat {seat}", { seat: seat + 1 });
  /** @type {(words: string, action: () => unknown) => unknown} */
  const act = (words, action) => button(words, action, "small", { "aria-label": `${words}: ${label}` });
  const notes = [
    own && _("you"),
    occupant.level,
    occupant.host && _("host"),
    !free && (!own || me.guest) && holder(occupant),
  ];
  const removable = !free && !own && (view.hosting || occupant.node === ownSeat(view)?.node);
  return h(
    free ? "li.free" : "li",
    { "data-couple": hasPartners(view) ? occupant.side : "" },
    h("span.number", seat + 1),
    h(".who", h("b", free ? _("Free") : occupant.name), h("small", notes.filter(Boolean).join(" · "))),
    free && view.seat !== null && act(_("Sit here"), () => call("ChangeSeat", { seat })),
    free && mayArrange(view) && act(_("Add a bot"), () => call("AddBot", { seat, bot: botToAdd() })),
    removable && mayArrange(view) && act(_("Remove"), () => call("FreeSeat", { seat })),
  );
}

function botField() {
  const select = choice(
    policies().bots.map(({ bot, level }) => [bot, level]),
    botToAdd(),
  );
  select.addEventListener("change", () => {
    chosenBot = select.value;
  });
  return field(_("Bots"), select);
}

/** @param {TableView} view */
export function lobby(view) {
  const free = view.seats.filter((seat) => seat.kind === "free").length;
  if (known.evening) return null;
  // A match against bots passes through here for a moment, and has nobody to invite.
  if (!free && !view.held_up) return h("p.shuffling", _("Shuffling…"));
  const waiting = ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", free);
  const [first, second] = view.sides.map((side) => listed(side.seats.map((seat) => seat + 1)));
  const pairing = hasPartners(view) && _("Seats {first} play against seats {second}.", { first, second });
  return h(
    ".lobby",
    h(
      "section.paper",
      h("h2", free ? waiting : view.held_up),
      h("p.note", `${capitalized(view.terms)}. `, pairing),
      view.stakes && h("p.note", view.stakes),
      h(
        "ol.seats",
        [...view.seats.keys()].map((seat) => seatRow(view, seat)),
      ),
      me.guest && guestWarning(ownSeat(view)?.node),
      mayArrange(view) && botField(),
    ),
    !me.guest && free > 0 && h("section.paper.invitation", h("h2", _("Invite")), invitation(view)),
  );
}
