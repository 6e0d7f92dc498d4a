// The drawn faces: one for each built-in bot, and one for each signal. scripts/draw_deck/faces.py draws them.

import { h } from "../dom.js";

/**
 * The name or the meaning always stands beside it, so it has no words of its own.
 * @param {string} name A bot's picture, or a signal's word.
 */
export const face = (name) => h("img.face", { src: `faces/${name}.svg`, alt: "", draggable: "false" });
