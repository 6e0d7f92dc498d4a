// Long work at the node, with a progress bar. The node works only while it is being asked, so to cancel is to stop.

import { button, h } from "../dom.js";
import { call } from "../link.js";
import { _ } from "../words.js";

/**
 * @param {string} title
 * @param {() => void} cancelled
 */
export function working(title, cancelled) {
  let stopped = false;
  /** @type {HTMLProgressElement} */
  const bar = h("progress", { value: 0, max: 1, "aria-label": title });
  const stop = () => {
    stopped = true;
  };
  const cancel = () => {
    stop();
    cancelled();
  };

  /**
   * Ask until the work is done. Gives the last answer; or null if it failed or was stopped.
   * @param {string} method
   * @param {object} fields
   * @param {(answer: any) => void} each Takes every answer.
   */
  async function run(method, fields, each = () => {}) {
    for (;;) {
      const answer = await call(method, fields);
      if (stopped || !answer) return null;
      bar.value = answer.done;
      each(answer);
      if (answer.done >= 1) return answer;
    }
  }

  const element = h(".working", h("div", h("p", title), bar), button(_("Cancel"), cancel, "small"));
  return { element, run, stop, isStopped: () => stopped };
}
