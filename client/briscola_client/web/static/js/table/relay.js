// A table that friends anywhere can join: the message to send them, and a strip for as long as its relay fails.

import { button, h, refill } from "../dom.js";
import { _ } from "../words.js";
import { addToTable } from "./additions.js";

/**
 * @typedef {object} Relay See web/relay_json.py.
 * @property {string} note Who needs Briscola, in words.
 * @property {string} message To copy and send. It holds the invite, so it is empty for a guest.
 * @property {string} trouble Why the relay cannot be reached, in words. Empty while it can.
 */

/** @type {(note: string, message: string) => unknown} */
export const forFriends = (note, message) => [
  h("p", note),
  h("code.for-friends", message),
  navigator.clipboard && button(_("Copy the message"), () => navigator.clipboard.writeText(message), "small"),
];

addToTable(({ banner }) => ({
  draw({ relay }) {
    refill(banner, [relay?.trouble], () => relay?.trouble && h(".alert.relay", h("p", relay.trouble)));
  },
}));
