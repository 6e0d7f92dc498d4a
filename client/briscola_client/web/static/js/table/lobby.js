// Before the match: who sits where, and how others get in.

import { button, choice, field, h } from "../dom.js";
import { guestWarning } from "../home/door.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { _, botLevels, capitalized, ngettext, terms } from "../words.js";
import { isMember, ownOccupant, seatsOf } from "./picture.js";
import { holder } from "./plate.js";

let botLevel = "greedy";

const mayArrange = (picture) => !me.guest && isMember(picture);

function seatRow(picture, seat) {
  const occupant = picture.occupants.find((candidate) => candidate.seat === seat);
  const label = _("Seat {seat}", { seat: seat + 1 });
  const act = (words, action) => button(words, action, "small", { "aria-label": `${words}: ${label}` });
  const notes = occupant ? [seat === picture.seat && !me.guest ? "" : holder(occupant)] : [];
  if (occupant?.kind === "player" && occupant.name === picture.host) notes.unshift(_("host"));
  if (seat === picture.seat) notes.unshift(_("you"));
  const ours = picture.hosting || occupant?.node === ownOccupant(picture)?.node;
  const removable = occupant && seat !== picture.seat && ours;
  return h(
    occupant ? "li" : "li.free",
    { "data-couple": picture.settings.couples ? seat % 2 : "" },
    h("span.number", seat + 1),
    h(".who", h("b", occupant?.name ?? _("Free")), h("small", notes.filter(Boolean).join(" · "))),
    !occupant && picture.seat !== null && act(_("Sit here"), () => call("ChangeSeat", { seat })),
    !occupant && mayArrange(picture) && act(_("Add a bot"), () => call("AddBot", { seat, bot: botLevel })),
    removable && mayArrange(picture) && act(_("Remove"), () => call("FreeSeat", { seat })),
  );
}

function botField() {
  const select = choice(botLevels(), botLevel);
  select.addEventListener("change", () => (botLevel = select.value));
  return field(_("Bots"), select);
}

export function invitation({ table }) {
  const command = `briscola join ${table.invite}`;
  return [
    me.qr && [
      h("p", _("On a phone, scan this code. There is nothing to install.")),
      h("img.qr", { src: me.qr, alt: _("QR code of the guests' address") }),
      h("code", me.guest_url),
    ],
    h("p", _("Others can join with this command:")),
    h("code", command),
    navigator.clipboard && button(_("Copy"), () => navigator.clipboard.writeText(command), "small"),
  ];
}

export function lobby(picture) {
  const free = seatsOf(picture).length - picture.occupants.length;
  const waiting = ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", free);
  const pairing = _("Seats 1 and 3 play against seats 2 and 4.");
  return h(
    ".lobby",
    h(
      "section.paper",
      h("h2", free ? waiting : _("Shuffling…")),
      h("p.note", `${capitalized(terms(picture.settings))}. `, picture.settings.couples && pairing),
      h("ol.seats", seatsOf(picture).map((seat) => seatRow(picture, seat))),
      me.guest && guestWarning(ownOccupant(picture)?.node),
      mayArrange(picture) && botField(),
    ),
    !me.guest && h("section.paper.invitation", h("h2", _("Invite")), invitation(picture)),
  );
}
