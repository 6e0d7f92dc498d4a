// What the page must do just as the other screens do. web/policies.py sends it with the welcome.

import { me } from "./me.js";

/**
 * @typedef {object} Policies
 * @property {string} stand_in The bot that plays for a person.
 * @property {string} usual_bot The bot that a free seat gets, unless another is chosen.
 * @property {{bot: string, level: string}[]} bots Those that menus offer, weakest first.
 * @property {Record<string, number>} speeds What each speed of play multiplies the pauses by.
 * @property {number} gesture_ms Presses that come closer together than this are one gesture, such as a double tap.
 * @property {number} score_ms How long a result is shown to somebody who is not free to go on reading it.
 */

/** @returns {Policies} */
export const policies = () => me.policies;
