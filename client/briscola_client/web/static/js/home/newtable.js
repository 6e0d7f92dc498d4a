// The form for a table's settings. view/form.py describes its fields, so nothing here knows what any of them means.

import { closeDialog, openDialog } from "../dialog.js";
import { field, fill, form, h, refill } from "../dom.js";
import { known } from "../evening/state.js";
import { call } from "../link.js";
import { _ } from "../words.js";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} label
 * @property {string} sentence The words beside a tick box. Empty for a field that is not one.
 * @property {string} answer
 * @property {{answer: string, label: string, locked: boolean}[]} choices
 * @property {string} note
 * @property {boolean} applies
 * @property {boolean} rare
 */

/** @typedef {{element: HTMLElement, show: (row: Row) => void}} Control */

/** @type {(sentence: string, box: HTMLElement) => HTMLElement} */
const ticked = (sentence, box) => h("label.check", box, sentence);

/** @type {(row: Row, give: (answer: string) => void) => Control} */
function tickBox({ name, sentence }, give) {
  const box = h("input", { type: "checkbox", name, onchange: () => give(box.checked ? "yes" : "no") });
  /** @param {Row} row */
  const show = ({ answer }) => {
    box.checked = answer === "yes";
  };
  return { element: ticked(sentence, box), show };
}

/** @type {(row: Row, give: (answer: string) => void) => Control} */
function list({ name, label }, give) {
  const select = h("select", { name, onchange: () => give(select.value) });
  /** @param {Row} row */
  const show = ({ choices, answer }) => {
    refill(select, choices, () =>
      choices.map((each) => h("option", { value: each.answer, disabled: each.locked }, each.label)),
    );
    select.value = answer;
  };
  return { element: field(label, select), show };
}

/** The usual fields of a form, or its rare ones: the lists side by side, then the tick boxes, then the notes. */
class Part {
  #lists = h(".pair.terms-form");
  #ticks = h(".ticks");
  #notes = h(".notes", { "aria-live": "polite" });
  elements = [this.#lists, this.#ticks, this.#notes];

  /**
   * @param {Row[]} rows
   * @param {(row: Row) => HTMLElement} elementOf
   */
  draw(rows, elementOf) {
    const [lists, ticks] = [rows.filter((row) => !row.sentence), rows.filter((row) => row.sentence)];
    const names = rows.map((row) => row.name);
    refill(this.#lists, names, () => lists.map(elementOf));
    refill(this.#ticks, names, () => ticks.map(elementOf));
    fill(
      this.#notes,
      lists.map(({ note }) => note && h("p.note", note)),
    );
  }
}

/**
 * @param {"play" | "host" | "change"} purpose
 * @param {Record<string, string>} answers Those that differ from what the form starts with.
 */
export async function showForm(purpose, answers = {}) {
  const first = await call("FillForm", { purpose, answers });
  if (!first) return;
  const [usual, rare] = [new Part(), new Part()];
  const more = h("details.more", h("summary", _("More options")), h("div", rare.elements));
  /** @type {Record<string, Control>} */
  const controls = {};
  let answersGiven = 0;

  /** @type {(name: string, answer: string) => Promise<void>} */
  async function give(name, answer) {
    answers[name] = answer;
    const given = ++answersGiven;
    const filled = await call("FillForm", { purpose, answers });
    if (filled && given === answersGiven) draw(filled.rows);
  }

  /** @param {Row[]} rows */
  function draw(rows) {
    const focused = document.activeElement;
    for (const row of rows) {
      controls[row.name] ??= (row.sentence ? tickBox : list)(row, (answer) => give(row.name, answer));
      controls[row.name].show(row);
    }
    /** @param {boolean} isRare */
    const shown = (isRare) => rows.filter((row) => row.applies && row.rare === isRare);
    usual.draw(shown(false), (row) => controls[row.name].element);
    rare.draw(shown(true), (row) => controls[row.name].element);
    more.hidden = !shown(true).length;
    // A control loses the focus when fields come or go around it.
    if (focused instanceof HTMLElement) focused.focus();
  }

  // Whether phones are let in is a setting of this page's server and not of the table, so it is not in the form.
  const phones = h("input", { type: "checkbox" });
  const offersPhones = purpose === "host" && !known.guest_links.length;
  async function send() {
    if (phones.checked && !(await call("LetPhonesIn"))) return;
    // A new table replaces the whole screen, and this dialog with it.
    if ((await call("SendForm", { purpose, answers })) && purpose === "change") closeDialog();
  }

  draw(first.rows);
  const go = h("button.primary", { autofocus: true }, first.verb);
  const phonesTick = offersPhones && ticked(_("Let phones join, with a QR code"), phones);
  openDialog(first.title, form(send, usual.elements, phonesTick, more, go));
}
