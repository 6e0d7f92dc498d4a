// How others get to the table: the guests' QR code, the invite, and the choice of which address both lead to.

import { button, choice, field, fill, h } from "../dom.js";
import { me } from "../me.js";
import { _ } from "../words.js";

/** @import { TableView } from "./view.js" */
/** @typedef {{url: string, qr: string}} GuestLink */

// The owner's choice outlasts the drawing of a lobby, and holds for the next table too.
let chosenHost = "";

/** @param {string} address HOST:PORT */
const hostOf = (address) => address.slice(0, address.lastIndexOf(":"));

/** @param {GuestLink} link */
const hostOfLink = (link) => new URL(link.url).hostname;

/** @param {TableView} view */
export function invitation(view) {
  /** @type {GuestLink[]} */
  const links = me.guest_links;
  // At somebody else's table the invite's addresses are theirs, and only the guests' are ours to choose from.
  const invitations = view.hosting ? view.invitations : [];
  const hosts = [...new Set([...invitations.map(({ address }) => hostOf(address)), ...links.map(hostOfLink)])];
  const [phones, computers] = [h(".invitation"), h(".invitation")];
  const draw = () => {
    const link = links.find((each) => hostOfLink(each) === chosenHost) ?? links[0];
    const invite = invitations.find(({ address }) => hostOf(address) === chosenHost)?.invite ?? view.invite;
    fill(phones, link && forPhones(link));
    fill(computers, forComputers(invite, view.match_id !== ""));
  };
  const select = choice(
    hosts.map((host) => [host, host]),
    chosenHost,
  );
  select.addEventListener("change", () => {
    chosenHost = select.value;
    draw();
  });
  draw();
  return [
    links.length > 0 && phones,
    computers,
    hosts.length > 1 && field(_("If they cannot connect, try another address"), select),
  ];
}

/** @param {GuestLink} link */
function forPhones({ url, qr }) {
  return [
    h("p", _("On a phone, scan this code. There is nothing to install.")),
    h("img.qr", { src: qr, alt: _("QR code of the guests' address") }),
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
    h("code", command),
    navigator.clipboard && button(_("Copy"), () => navigator.clipboard.writeText(command), "small"),
  ];
}
