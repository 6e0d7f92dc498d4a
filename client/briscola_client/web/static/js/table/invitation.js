// How others get to the table: the guests' QR code, the invite, and the choice of which address both lead to.

import { askFirst } from "../dialog.js";
import { button, choice, field, h, refill } from "../dom.js";
import { known } from "../evening/state.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { _ } from "../words.js";
import { addToTable } from "./additions.js";
import { forFriends } from "./relay.js";

/** @import { GuestLink } from "../evening/state.js" */
/** @import { TableView } from "./view.js" */

// The owner's choice outlasts the drawing of a lobby, and holds for the next table too.
let chosenHostname = "";
/** @type {TableView | null} As it was last drawn. A dialog knows only the view that it was opened with. */
let present = null;
/** @type {WeakMap<Element, () => void>} How to draw each invitation again, by its part for phones. */
const redraws = new WeakMap();

// The computer's addresses may change at any time, so every invitation on the page follows the table, wherever it is.
addToTable(() => ({
  draw(view) {
    present = view;
    for (const phones of document.querySelectorAll(".phones")) redraws.get(phones)?.();
  },
  stop() {
    present = null;
  },
}));

/** @param {string} address HOST:PORT */
const hostnameOf = (address) => address.slice(0, address.lastIndexOf(":"));

/** @param {GuestLink} link */
const hostnameOfLink = (link) => new URL(link.url).hostname;

/**
 * A guest passes on the address that has worked for them. There is none while the computer is on no network.
 * @returns {GuestLink | undefined}
 */
export function chosenLink() {
  const hostname = me.guest ? location.hostname : chosenHostname;
  const links = known.guest_links.filter(({ qr }) => qr);
  return links.find((link) => hostnameOfLink(link) === hostname) ?? links[0];
}

/** @param {TableView} opened The table when the invitation is first shown. */
export function invitation(opened) {
  const [phones, computers, fine] = [h(".phones"), h(".computers"), h(".fine")];
  const draw = () => {
    const [view, link, { guest_links: links, evening }] = [present ?? opened, chosenLink(), known];
    // At somebody else's table the invite's addresses are theirs, and only the guests' are ours to choose from.
    const invitations = (evening?.hosting ?? view.hosting) ? view.invitations : [];
    const hostnames = [
      ...new Set([...invitations.map(({ address }) => hostnameOf(address)), ...links.map(hostnameOfLink)]),
    ];
    const invite = invitations.find(({ address }) => hostnameOf(address) === chosenHostname)?.invite ?? view.invite;
    const started = view.match_id !== "" && !evening;
    refill(phones, [link?.url, links.length, mayHaveGuests(view)], () => {
      if (link) return forPhones(link);
      if (links.length)
        return h("p", _("This computer is on no network. The code for phones appears when it joins one."));
      return mayHaveGuests(view) && phonesSwitch();
    });
    refill(computers, [invite, started, evening?.league, view.relay?.message], () => {
      if (invite && view.relay) return forFriends(view.relay.note, view.relay.message.replace(view.invite, invite));
      return invite && forComputers(invite, started);
    });
    refill(fine, [hostnames, links.length], () => !me.guest && ownersChoices(hostnames, draw));
  };
  redraws.set(phones, draw);
  draw();
  return [phones, computers, fine];
}

/**
 * @param {string[]} hostnames
 * @param {() => void} draw
 */
function ownersChoices(hostnames, draw) {
  const select = choice(
    hostnames.map((hostname) => [hostname, hostname]),
    chosenHostname,
  );
  select.addEventListener("change", () => {
    chosenHostname = select.value;
    draw();
  });
  const turnOff = () => askFirst(_("Turn phones off"), _("Send every guest away, and make this QR code void?"), shut);
  return [
    hostnames.length > 1 && field(_("If they cannot connect, try another address"), select),
    known.guest_links.length > 0 && button(_("Turn phones off"), turnOff, "small"),
  ];
}

const shut = () => call("TurnPhonesOff");

/** @param {TableView} view */
function mayHaveGuests(view) {
  if (me.guest) return false;
  return known.evening ? known.evening.you?.kind === "player" : !view.match_id && (view.hosting || view.seat !== null);
}

const phonesSwitch = () => [
  h("p", _("Phones on this network can play too, with nothing to install.")),
  button(_("Let phones join"), () => call("LetPhonesIn"), "primary"),
];

/** @param {GuestLink} link */
function forPhones({ url, qr }) {
  return [
    h("img.qr", { src: qr, alt: _("QR code of the guests' address") }),
    h("p", _("On a phone, scan this code. There is nothing to install.")),
    h("code", url),
  ];
}

/**
 * @param {string} invite
 * @param {boolean} started
 */
function forComputers(invite, started) {
  const command = `briscola ${started ? "watch" : "join"} ${invite}`;
  return [
    h("p", started ? _("Others can watch with this command:") : _("Others can join with this command:")),
    h(
      ".command",
      h("code", command),
      navigator.clipboard && button(_("Copy"), () => navigator.clipboard.writeText(command), "small"),
    ),
    known.evening?.league && h("p", _("For a bot, add:"), " ", h("code", "--bot BOT --matches 0")),
  ];
}
