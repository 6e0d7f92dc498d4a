// Keeps a key, click or tap that was meant for a pause from answering a question that its player has not seen.
// The rule is that of view/gate.py.

import { policies } from "../policies.js";

export class Gate {
  /** @type {number | string | null} */
  #question = null;
  #shown_ms = 0;
  #tooEarly = { source: "", at_ms: 0 };
  /** @type {{question: number | string | null} | null} The press under way, and the question that it may answer. */
  #press = null;
  #listening = new AbortController();

  constructor() {
    const options = { capture: true, signal: this.#listening.signal };
    addEventListener("keydown", (event) => this.#pressed(event.key, event.timeStamp, event.repeat), options);
    addEventListener("pointerdown", (event) => this.#pressed("pointer", event.timeStamp, false), options);
    for (const end of ["keyup", "click", "pointercancel"]) addEventListener(end, () => this.#released(), options);
  }

  /** @param {number | string | null} question What the screen is asking now, if anything. */
  show(question) {
    if (question === this.#question) return;
    this.#question = question;
    this.#shown_ms = performance.now();
  }

  /** Whether the input being handled began with the question in sight. A screen reader's click has no press. */
  get admits() {
    return this.#question !== null && (this.#press === null || this.#press.question === this.#question);
  }

  close() {
    this.#listening.abort();
  }

  /**
   * @param {string} source
   * @param {number} at_ms
   * @param {boolean} heldDown
   */
  #pressed(source, at_ms, heldDown) {
    const repeats =
      heldDown || (source === this.#tooEarly.source && at_ms - this.#tooEarly.at_ms < policies().gesture_ms);
    const early = this.#question === null || at_ms < this.#shown_ms || repeats;
    if (early) this.#tooEarly = { source, at_ms };
    this.#press = { question: early ? null : this.#question };
  }

  // The click that a release makes comes after it, so the press is forgotten only once that has been handled.
  #released() {
    const press = this.#press;
    setTimeout(() => {
      if (this.#press === press) this.#press = null;
    });
  }
}
