// Lets a table's events onto the screen one by one. Each comes with its timing, from view/pacing.py.

/** @import { Entry } from "./view.js" */

// A player never falls this far behind. So such a queue is a table's past, sent to a late watcher, and is skipped.
const LONG_QUEUE = 60;
// The moments worth a look of their own, at which hurrying stops.
const LANDMARKS = ["trick_won", "round_ended", "called", "partner_revealed"];
const LOOK_AGAIN_MS = 250;

/**
 * @typedef {object} Audience
 * @property {(entry: Entry, pace: Pace) => Promise<void>} show Acts an event out.
 * @property {(entry: Entry) => void} skip Takes an event that there is no time to show.
 * @property {() => boolean} hasTime Whether a result may stay until it is dismissed.
 * @property {() => number} speed What every usual time is multiplied by.
 */

export class Pace {
  /** @type {Entry[]} */
  #queue = [];
  #audience;
  #running = false;
  #hurried = false;
  #showing = "";
  // When the screen must have caught up with the queue.
  #showBy_ms = Infinity;
  #lastMove_ms = -Infinity;
  #wake = () => {};

  /** @param {Audience} audience */
  constructor(audience) {
    this.#audience = audience;
  }

  /** @param {Entry[]} entries */
  add(entries) {
    this.#queue.push(...entries);
    for (const { within_s } of entries.map((entry) => entry.timing)) {
      if (within_s !== null) this.#showBy_ms = Math.min(this.#showBy_ms, performance.now() + 1000 * within_s);
      if (within_s === 0) this.#wake();
    }
    // The match's end repeats the round's score, so it need not wait for that to be read.
    if (this.#showing === "round_ended" && this.endIsNext) this.#wake();
    if (!this.#running) this.#run();
  }

  get endIsNext() {
    return this.#queue.find((entry) => entry.kind !== "waiting")?.kind === "match_ended";
  }

  /** Drop the pauses, up to the next trick or score. */
  hurry() {
    this.#hurried = this.#running;
    this.#wake();
  }

  /** Drop all that is waiting to be shown, and give it to the caller. */
  stop() {
    const dropped = this.#queue.splice(0);
    this.hurry();
    return dropped;
  }

  /** @param {number} usual_ms */
  scaled(usual_ms) {
    if (this.#hurried || document.hidden) return 0;
    return Math.max(0, Math.min(usual_ms * this.#audience.speed(), this.#showBy_ms - performance.now()));
  }

  /**
   * Wait before showing a move, until this long has passed since the last one.
   * @param {number} usual_ms
   */
  async think(usual_ms) {
    await this.pause(usual_ms - (performance.now() - this.#lastMove_ms) / this.#audience.speed());
    this.#lastMove_ms = performance.now();
  }

  /** @param {number} usual_ms */
  async pause(usual_ms) {
    if (!this.scaled(usual_ms)) return;
    await new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(resolve, this.scaled(usual_ms));
    });
  }

  /**
   * A pause that goes on, after its usual time, for as long as there is no reason to end it.
   * @param {number} usual_ms
   */
  async linger(usual_ms) {
    await this.pause(usual_ms);
    while (this.scaled(LOOK_AGAIN_MS) && this.#audience.hasTime()) await this.pause(LOOK_AGAIN_MS);
  }

  async #run() {
    this.#running = true;
    try {
      let skipping = false;
      for (let entry = this.#queue.shift(); entry; entry = this.#queue.shift()) {
        skipping = this.#queue.length > 0 && (skipping || !entry.view || this.#queue.length >= LONG_QUEUE);
        if (LANDMARKS.includes(entry.kind)) this.#hurried = false;
        this.#showing = entry.kind;
        if (skipping) this.#audience.skip(entry);
        else await this.#audience.show(entry, this);
      }
    } finally {
      this.#running = false;
      this.#hurried = false;
      this.#showBy_ms = Infinity;
    }
  }
}
