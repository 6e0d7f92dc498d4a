// When play stands still: a pause, a pause that is asked for, and coming back to a table where nobody is.

import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { _ } from "../words.js";
import { askAtPrice } from "./price.js";

/** @import { Gate } from "./gate.js" */
/** @import { TableView } from "./view.js" */

export const pause = () => call("Send", { move: "pause" });
export const goOn = () => call("Send", { move: "go_on" });

export class Standstill {
  sheet = h(".over");
  // Play goes on while a pause is only asked for, so that question covers nothing.
  strip = h(".box.pause-asked");
  /** @type {string} What the viewer has read, and has chosen to wait through. */
  #waitedOut = "";
  #gate;

  /** @param {Gate} gate Keeps a tap that was meant for a card from pressing a button here. */
  constructor(gate) {
    this.#gate = gate;
  }

  /** @param {TableView} view */
  draw(view) {
    const { standstill, pause_asked: asked } = view;
    if (!standstill) this.#waitedOut = "";
    const shown = standstill && JSON.stringify(standstill) !== this.#waitedOut ? standstill : null;
    const isNew = shown && !this.sheet.firstChild;
    refill(this.sheet, shown, () => {
      if (!shown) return [];
      const buttons = shown.kind === "deserted" ? this.#deserted(view) : this.#paused(view);
      return h(
        `section.paper.sheet.standstill.${shown.kind}`,
        { tabindex: -1, "aria-label": shown.headline },
        h("h2", shown.headline),
        shown.details.map((line) => h("p", line)),
        (view.in_play || view.may_pause) && h(".choices", buttons),
      );
    });
    if (isNew && document.activeElement?.tagName !== "INPUT") this.sheet.querySelector("section")?.focus();
    refill(this.strip, asked, () => {
      if (!asked) return [];
      const answers = [button(_("Pause"), pause, "small.primary"), button(_("Play on"), goOn, "small")];
      return [h("p", asked.line), view.in_play && answers.slice(asked.yours ? 0 : 1)];
    });
  }

  /** @type {(label: string, action: () => unknown, kind?: string) => HTMLElement} */
  #choice = (label, action, kind = "") => button(label, () => this.#gate.admits && action(), kind);

  // A guest cannot resume a match, and has only to leave the page open.
  #later = () => !me.guest && this.#choice(_("Keep it for later"), () => call("Leave"));

  /** @param {TableView} view */
  #paused({ standstill, in_play }) {
    return [standstill?.kind === "paused" && this.#choice(_("Go on"), goOn, "primary"), in_play && this.#later()];
  }

  /** @param {TableView} view */
  #deserted(view) {
    const wait = () => {
      this.#waitedOut = JSON.stringify(view.standstill);
      this.draw(view);
    };
    return [this.#choice(_("Wait"), wait, "primary"), this.#later(), this.#choice(_("Give up"), () => giveUp(view))];
  }
}

/** @param {TableView} view */
export function giveUp(view) {
  const verb = view.standstill?.kind === "deserted" ? _("Give up") : _("Resign");
  const resign = () => call("Send", { move: "resign" });
  askAtPrice(verb, view, (now) => now.giving_up, resign);
}
