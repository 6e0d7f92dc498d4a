// Events come as fast as bots can play. This lets them through at a pace that a person can follow.

import { kindOf } from "./picture.js";

// More than a player can fall behind: this is a table's past, as a late watcher gets it.
const LONG_QUEUE = 60;
// The moments worth a look of their own, at which hurrying stops.
const LANDMARKS = ["trick_won", "round_ended"];

export class Pace {
  #queue = [];
  #running = false;
  #hurried = false;
  #wake = null;

  /** `show(entry, pace)` is awaited for each event. `skip(entry)` takes one that there is no time to show. */
  constructor(picture, show, skip) {
    Object.assign(this, { picture, show, skip });
  }

  add(entries) {
    this.#queue.push(...entries);
    // The match's end repeats the round's score, so it need not wait for it to be read.
    if (this.picture.roundEnd && this.endIsNext) this.#wake?.();
    if (!this.#running) this.#run();
  }

  get endIsNext() {
    return this.#queue.find((entry) => kindOf(entry) !== "waiting")?.event.match_ended !== undefined;
  }

  hurry() {
    this.#hurried = this.#running;
    this.#wake?.();
  }

  stop() {
    this.#queue = [];
    this.hurry();
  }

  /** A usual time, cut short when a bot has the seat or the turn clock leaves little to spare. */
  scaled(ms) {
    if (this.#hurried || document.hidden) return 0;
    const clock = this.picture.settings.turn_time_ms || Infinity;
    return ms * Math.min(this.picture.autopilot.bot ? 0.6 : 1, clock / 20000);
  }

  async pause(ms) {
    if (!this.scaled(ms)) return;
    await new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, this.scaled(ms));
    });
  }

  async #run() {
    this.#running = true;
    try {
      while (this.#queue.length) {
        if (this.#queue.length > LONG_QUEUE) {
          for (const entry of this.#queue.splice(0, this.#queue.length - 1)) this.skip(entry);
        }
        const entry = this.#queue.shift();
        if (LANDMARKS.includes(kindOf(entry))) this.#hurried = false;
        await this.show(entry, this);
      }
    } finally {
      this.#running = this.#hurried = false;
    }
  }
}
