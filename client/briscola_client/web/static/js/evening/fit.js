// Nobody scrolls a television, so what it shows is made smaller until all of it is in sight.

const STEP = 0.04;

/**
 * Set the element's `--fit`, by which its styles multiply its type, to the most at which it does not overflow its parent.
 * @param {HTMLElement} element
 * @param {number} least Below this, scrolling is the lesser evil.
 */
export function fit(element, least) {
  const frame = element.parentElement;
  if (!frame) return;
  for (let scale = 1; scale >= least; scale -= STEP) {
    element.style.setProperty("--fit", scale.toFixed(2));
    if (frame.scrollHeight <= frame.clientHeight) return;
  }
}
