// The question that a lost node raises: a strip above the table, and a dialog with the answers.

import { openDialog } from "../dialog.js";
import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { _ } from "../words.js";
import { deed } from "./person.js";

/** @import { Question } from "../table/view.js" */

export class Asking {
  /** @type {Question | null} */
  #question = null;
  /** @type {HTMLDialogElement | null} */
  #dialog = null;
  #body = h(".question");

  /**
   * The dialog opens by itself when there is something new to answer, and closes when there is nothing.
   * @param {Question | null} question
   */
  draw(question) {
    const before = this.#question;
    this.#question = question?.options.length ? question : null;
    if (!this.#question) return this.#dialog?.close();
    refill(this.#body, question, () => this.#contents());
    if (before?.title !== this.#question.title) this.#open();
  }

  /** @param {Question} question */
  strip({ headline, options }) {
    return h(".alert", h("p", headline), options.length > 0 && button(_("Choose"), () => this.#open(), "small"));
  }

  #open() {
    if (this.#question) this.#dialog = openDialog(this.#question.title, this.#body);
  }

  #contents() {
    if (!this.#question) return [];
    const { headline, notes, options, may_leave } = this.#question;
    return [
      h("p", h("b", headline)),
      notes.map((note) => h("p", note)),
      h(
        ".deeds",
        options.map(({ label, change }) => deed(label, () => call("Arrange", { change }))),
        may_leave && deed(_("Keep it for later"), () => call("Leave")),
      ),
    ];
  }
}
