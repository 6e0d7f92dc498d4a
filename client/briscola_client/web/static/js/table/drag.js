// Playing a card by dragging it out of the hand. One that is let go before it has left the hand slides back.

// A finger wanders this far in a plain tap.
const SLACK_PX = 12;
// Of the card's width, how far it must have gone up or out of the hand.
const FAR_ENOUGH = 0.6;
// A card that was dropped but has not been played, perhaps for want of a connection, goes back after this long.
const RETURN_MS = 900;

/** @param {HTMLElement} card */
export function putBack(card) {
  card.classList.remove("dragged");
  card.style.transform = "";
}

/**
 * A drop is a click on the button, and so passes the same checks as a tap.
 * @param {HTMLElement} button
 * @param {HTMLElement} card The picture in it, which follows the pointer.
 */
export function makeDraggable(button, card) {
  /** @type {PointerEvent | null} */
  let grab = null;
  let moved = false;
  button.addEventListener("pointerdown", (event) => {
    moved = false;
    grab = event.button === 0 && button.getAttribute("aria-disabled") === "false" ? event : null;
    if (grab) button.setPointerCapture(event.pointerId);
  });
  button.addEventListener("pointermove", (event) => {
    if (event.pointerId !== grab?.pointerId) return;
    const [across, down] = [event.clientX - grab.clientX, event.clientY - grab.clientY];
    moved ||= Math.hypot(across, down) > SLACK_PX;
    if (!moved) return;
    card.classList.add("dragged");
    card.style.transform = `translate(${across}px, ${down}px)`;
  });
  button.addEventListener("pointerup", (event) => {
    if (event.pointerId !== grab?.pointerId) return;
    // On a phone held sideways, the table is to the left of the hand.
    const leftOfHand = (button.parentElement?.getBoundingClientRect().left ?? 0) - event.clientX;
    const dropped = Math.max(grab.clientY - event.clientY, leftOfHand) > FAR_ENOUGH * button.offsetWidth;
    grab = null;
    if (!dropped) return putBack(card);
    button.click();
    setTimeout(() => grab || putBack(card), RETURN_MS);
  });
  button.addEventListener("pointercancel", () => {
    grab = null;
    putBack(card);
  });
  // The browser's own click at the end of a drag would play a card that was put back.
  button.addEventListener("click", (event) => moved && event.detail && event.stopImmediatePropagation(), true);
}
