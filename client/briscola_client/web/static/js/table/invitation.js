// How others get to the table: the guests' QR code, the invite, and the choice of which address both lead to.

import { askFirst } from "../dialog.js";
import { button, choice, field, fill, h } from "../dom.js";
import { known } from "../evening/state.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { _ } from "../words.js";

/** @import { GuestLink } from "../evening/state.js" */
/** @import { TableView } from "./view.js" */

// The owner's choice outlasts the drawing of a lobby, and holds for the next table too.
let chosenHostname = "";

/** @param {string} address HOST:PORT */
const hostnameOf = (address) => address.slice(0, address.lastIndexOf(":"));

/** @param {GuestLink} link */
const hostnameOfLink = (link) => new URL(link.url).hostname;

/**
 * A guest passes on the address that has worked for them.
 * @returns {GuestLink | undefined}
 */
export function chosenLink() {
  const hostname = me.guest ? location.hostname : chosenHostname;
  return known.guest_links.find((link) => hostnameOfLink(link) === hostname) ?? known.guest_links[0];
}

/** @param {TableView} view */
export function invitation(view) {
  const { guest_links: links, evening } = known;
  const [phones, computers] = [h(".phones"), h(".computers")];
  // At somebody else's table the invite's addresses are theirs, and only the guests' are ours to choose from.
  const invitations = (evening?.hosting ?? view.hosting) ? view.invitations : [];
  const hostnames = [
    ...new Set([...invitations.map(({ address }) => hostnameOf(address)), ...links.map(hostnameOfLink)]),
  ];
  const draw = () => {
    const link = chosenLink();
    const invite = invitations.find(({ address }) => hostnameOf(address) === chosenHostname)?.invite ?? view.invite;
    fill(phones, link ? forPhones(link) : mayHaveGuests(view) && phonesSwitch(phones, draw));
    fill(computers, invite && forComputers(invite, view.match_id !== "" && !evening));
  };
  const select = choice(
    hostnames.map((hostname) => [hostname, hostname]),
    chosenHostname,
  );
  select.addEventListener("change", () => {
    chosenHostname = select.value;
    draw();
  });
  draw();
  const turnOff = () => askFirst(_("Turn phones off"), _("Send every guest away, and make this QR code void?"), shut);
  const more = [
    hostnames.length > 1 && field(_("If they cannot connect, try another address"), select),
    links.length > 0 && button(_("Turn phones off"), turnOff, "small"),
  ];
  return [phones, computers, !me.guest && h(".fine", more)];
}

const shut = () => call("TurnPhonesOff");

/** @param {TableView} view */
function mayHaveGuests(view) {
  if (me.guest) return false;
  return known.evening ? known.evening.you?.kind === "player" : !view.match_id && (view.hosting || view.seat !== null);
}

/**
 * @param {HTMLElement} phones
 * @param {() => void} draw
 */
const phonesSwitch = (phones, draw) => [
  h("p", _("Phones on this network can play too, with nothing to install.")),
  button(_("Let phones join"), async () => (await call("LetPhonesIn")) && phones.isConnected && draw(), "primary"),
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
