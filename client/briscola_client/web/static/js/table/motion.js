// How each event is acted out: which cards fly where, and how long the table then rests.

import { cardImage } from "../cards.js";
import { gather, placeOf, seatsOf } from "./picture.js";

const FLIGHT_MS = 340;
const TRICK_MS = 1100;
const SCORE_MS = 6000;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function pose(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const turn = getComputedStyle(element).rotate;
  const scale = Math.min(element.offsetWidth / 200, element.offsetHeight / 310);
  const move = `translate(${left + width / 2 - 100}px, ${top + height / 2 - 155}px)`;
  return `${move} rotate(${turn === "none" ? "0deg" : turn}) scale(${scale})`;
}

/** Send a copy of a card from one element to another. A card at the far end stays hidden until the copy lands. */
function fly(card, from, to, duration, delay = 0) {
  if (stillness.matches || !duration || !to.offsetWidth) return;
  const lands = to.classList.contains("card");
  const copy = cardImage(card);
  copy.classList.add("flying");
  copy.alt = "";
  document.body.append(copy);
  const path = { transform: [pose(from), pose(to)], opacity: lands ? [1, 1] : [1, 1, 0] };
  copy.animate(path, { duration, delay, easing: "cubic-bezier(.3,.1,.2,1)" }).onfinish = () => copy.remove();
  if (lands) to.animate({ opacity: [0, 0] }, duration + delay);
}

// Each is given the event and {picture, felt, pace, apply}. `apply` folds the event in and draws the table.
export const ACTS = {
  async round_started({ hand }, { picture, felt, pace, apply }) {
    apply();
    const seats = seatsOf(picture);
    const step = 70;
    for (let dealt = 0; dealt < 3 * seats.length; dealt++) {
      const [seat, place] = [(hand + dealt) % seats.length, Math.floor(dealt / seats.length)];
      fly("", felt.stock, felt.held(seat, place), pace.scaled(FLIGHT_MS), pace.scaled(step * dealt));
    }
    fly(picture.trump, felt.stock, felt.trump, pace.scaled(FLIGHT_MS), pace.scaled(step * 3 * seats.length));
    await pace.pause(step * 3 * seats.length + FLIGHT_MS);
  },

  async played({ seat, card }, { picture, felt, pace, apply }) {
    if (seat !== picture.seat || picture.autopilot.bot) await pace.pause(200);
    const from = felt.held(seat, placeOf(picture.hands[seat], card));
    apply();
    fly(card, from, felt.played(seat), pace.scaled(FLIGHT_MS));
    await pace.pause(FLIGHT_MS);
  },

  async trick_won({ seat }, { picture, felt, pace, apply }) {
    apply();
    await pace.pause(TRICK_MS);
    for (const play of picture.trick) fly(play.card, felt.played(play.seat), felt.plate(seat), pace.scaled(FLIGHT_MS));
    gather(picture);
    felt.draw(picture);
    await pace.pause(FLIGHT_MS);
  },

  async switched({ seat, gave, took }, { picture, felt, pace, apply }) {
    const held = felt.held(seat, placeOf(picture.hands[seat], gave));
    apply();
    fly(gave, held, felt.trump, pace.scaled(2 * FLIGHT_MS));
    fly(took, felt.trump, held, pace.scaled(2 * FLIGHT_MS));
    await pace.pause(3 * FLIGHT_MS);
  },

  async stock_drawn({ first, stock }, { picture, felt, pace, apply }) {
    const places = picture.hands.map((hand) => hand.indexOf(null));
    const step = 70;
    apply();
    for (const drawn of places.keys()) {
      const seat = (first + drawn) % places.length;
      const [card, from] = !stock && drawn === places.length - 1 ? [picture.trump, felt.trump] : ["", felt.stock];
      fly(card, from, felt.held(seat, places[seat]), pace.scaled(FLIGHT_MS), pace.scaled(step * drawn));
    }
    await pace.pause(step * places.length + FLIGHT_MS - 100);
  },

  async round_ended(ended, { pace, apply }) {
    apply();
    if (!pace.endIsNext) await pace.pause(SCORE_MS);
  },
};
