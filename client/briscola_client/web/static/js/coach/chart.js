// A chart whose columns can be chosen by a tap, a drag or the arrow keys.

import { h } from "../dom.js";

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Element[]} children
 */
export function svg(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Put an element at a place in a chart, given in percent from its left and its foot.
 * @param {HTMLElement} element
 * @param {number} x
 * @param {number} y
 */
export function placed(element, x, y) {
  element.style.left = `${x}%`;
  element.style.bottom = `${y}%`;
  return element;
}

/**
 * The middle of a column, in percent.
 * @param {number} column
 * @param {number} count
 */
export const middleOf = (column, count) => (100 * (column + 0.5)) / count;

/**
 * @typedef {object} Plan
 * @property {string} label
 * @property {string[]} scale The marks up its left side, from the foot.
 * @property {{y: number, words: string}[]} columns Each one's height in percent, and what a screen reader says of it.
 * @property {Element[]} shapes Drawn in a square of 100, with y upwards.
 * @property {HTMLElement[]} marks
 * @property {(column: number) => void} chosen
 */

/** @param {Plan} plan */
export function chart({ label, scale, columns, shapes, marks, chosen }) {
  const [cursor, dot] = [h(".cursor"), h(".dot")];
  // The keyboard and screen readers get a real slider. It is unseen, and the plot shows its focus.
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", max: columns.length - 1, "aria-label": label });
  const flipped = svg("g", { transform: "translate(0 100) scale(1 -1)" }, shapes);
  const picture = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" }, [flipped]);
  const plot = h(".plot", picture, cursor, marks, dot, slider);

  /** @param {number} wanted */
  function choose(wanted) {
    const column = Math.max(0, Math.min(columns.length - 1, wanted));
    slider.valueAsNumber = column;
    slider.setAttribute("aria-valuetext", columns[column].words);
    placed(cursor, middleOf(column, columns.length), 0);
    placed(dot, middleOf(column, columns.length), columns[column].y);
    chosen(column);
  }

  /** @param {MouseEvent} event */
  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    choose(Math.floor((columns.length * (event.clientX - left)) / width));
  }

  slider.addEventListener("input", () => choose(slider.valueAsNumber));
  plot.addEventListener("click", point);
  plot.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => event.buttons && point(event));
  const axis = h(
    ".scale",
    { "aria-hidden": "true" },
    scale.map((mark) => h("span", mark)),
  );
  return { element: h(".chart", axis, plot), choose };
}
