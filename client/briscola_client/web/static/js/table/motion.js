// How each event is acted out: which cards fly where, and how long the table then rests.

import { cardImage } from "../cards.js";
import { h } from "../dom.js";
import { policies } from "../policies.js";
import { sound } from "./sound.js";

/** @import { Felt } from "./felt.js" */
/** @import { Pace } from "./pace.js" */
/** @import { Entry, Events, TableView } from "./view.js" */

/**
 * @typedef {object} Scene
 * @property {TableView} before
 * @property {TableView} after
 * @property {Felt} felt
 * @property {Pace} pace
 * @property {number} rest_ms How long the table is to rest on this event.
 * @property {(view: TableView) => void} draw
 */

const FLIGHT_MS = 340;
const DEAL_STEP_MS = 70;
const DEAL_MS = 1200;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {HTMLElement} element */
function pose(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const turn = getComputedStyle(element).rotate;
  const scale = Math.min(element.offsetWidth / 200, element.offsetHeight / 310);
  const move = `translate(${left + width / 2 - 100}px, ${top + height / 2 - 155}px)`;
  return `${move} rotate(${turn === "none" ? "0deg" : turn}) scale(${scale})`;
}

/**
 * Send a copy of a card from one element to another. A card at the far end stays hidden until the copy lands.
 * @param {string} card
 * @param {HTMLElement | undefined} from
 * @param {HTMLElement | undefined} to
 * @param {number} duration
 */
function fly(card, from, to, duration, delay = 0) {
  if (stillness.matches || !duration || !from || !to?.offsetWidth) return;
  const lands = to.classList.contains("card");
  const copy = cardImage(card);
  copy.classList.add("flying");
  copy.alt = "";
  document.body.append(copy);
  const path = { transform: [pose(from), pose(to)], opacity: lands ? [1, 1] : [1, 1, 0] };
  copy.animate(path, { duration, delay, easing: "cubic-bezier(.3,.1,.2,1)" }).onfinish = () => copy.remove();
  if (lands) to.animate({ opacity: [0, 0] }, duration + delay);
}

/**
 * The card of a seat's hand that this event changes or, if none is seen to change, the last that lies face down.
 * @param {Scene} scene
 * @param {number} seat
 */
function changedCard({ before, after, felt }, seat) {
  const [was, is] = [before.seats[seat].hand, after.seats[seat].hand];
  const slot = was.findIndex((card, at) => card !== is[at]);
  return felt.held(seat)[slot < 0 ? was.lastIndexOf("") : slot];
}

/** @type {(dealt: Events["round_started"], scene: Scene) => Promise<void>} */
async function deal({ hand: leader }, { after, felt, pace, draw }) {
  draw(after);
  const count = after.seats.length;
  const cards = after.seats.flatMap((seat) => seat.hand).length;
  const step_ms = Math.min(DEAL_STEP_MS, DEAL_MS / cards);
  for (let dealt = 0; dealt < cards; dealt++) {
    const to = felt.held((leader + dealt) % count)[Math.floor(dealt / count)];
    fly("", felt.stock, to, pace.scaled(FLIGHT_MS), pace.scaled(step_ms * dealt));
  }
  if (after.trump) fly(after.trump, felt.stock, felt.trump, pace.scaled(FLIGHT_MS), pace.scaled(step_ms * cards));
  await pace.pause(step_ms * cards + FLIGHT_MS);
}

/** @type {(played: Events["played"], scene: Scene) => Promise<void>} */
async function play({ seat, card }, scene) {
  const { after, felt, pace, draw } = scene;
  draw(after);
  fly(card, changedCard(scene, seat), felt.played(seat), pace.scaled(FLIGHT_MS));
  await pace.pause(FLIGHT_MS / 2);
  if (pace.scaled(1) || seat === after.seat) sound("card");
  await pace.pause(FLIGHT_MS / 2);
}

/** @type {(won: Events["trick_won"], passing: TableView, scene: Scene) => Promise<void>} */
async function takeTrick({ seat }, passing, { after, felt, pace, rest_ms, draw }) {
  draw(passing);
  await pace.pause(rest_ms);
  if (pace.scaled(1)) sound("trick");
  for (const play of passing.trick.plays) {
    fly(play.card, felt.played(play.seat), felt.pile(seat), pace.scaled(FLIGHT_MS));
  }
  draw(after);
  await pace.pause(FLIGHT_MS);
}

/** @type {(switched: Events["switched"], scene: Scene) => Promise<void>} */
async function switchTrump({ seat, gave, took }, scene) {
  const { after, felt, pace, draw } = scene;
  const held = changedCard(scene, seat);
  draw(after);
  fly(gave, held, felt.trump, pace.scaled(2 * FLIGHT_MS));
  fly(took, felt.trump, held, pace.scaled(2 * FLIGHT_MS));
  await pace.pause(scene.rest_ms);
}

/** @type {(drawn: Events["stock_drawn"], scene: Scene) => Promise<void>} */
async function drawCards({ first }, scene) {
  const { after, felt, pace, draw } = scene;
  const count = after.seats.length;
  draw(after);
  for (let drawn = 0; drawn < count; drawn++) {
    const faceUp = !after.stock && drawn === count - 1;
    const [card, from] = faceUp ? [after.trump, felt.trump] : ["", felt.stock];
    const to = changedCard(scene, (first + drawn) % count);
    fly(card, from, to, pace.scaled(FLIGHT_MS), pace.scaled(DEAL_STEP_MS * drawn));
  }
  await pace.pause(DEAL_STEP_MS * count + FLIGHT_MS - 100);
}

/** @type {(lines: string[], scene: Scene) => Promise<void>} */
async function reveal(lines, { after, felt, pace, rest_ms, draw }) {
  draw(after);
  const banner = h("p.reveal", { "aria-hidden": "true" }, lines.join(" "));
  const plates = after.chiamata?.callers.map(felt.plate) ?? [];
  felt.prompt.after(banner);
  for (const plate of plates) plate.classList.add("revealed");
  await pace.pause(rest_ms);
  banner.remove();
  for (const plate of plates) plate.classList.remove("revealed");
}

/**
 * Take the table from `stage.before` to `stage.after`.
 * @param {Entry} entry
 * @param {Omit<Scene, "rest_ms">} stage
 */
export async function actOut({ kind, event, lines, passing, timing }, stage) {
  const scene = { ...stage, rest_ms: 1000 * timing.rest_s };
  if (timing.think_s || kind === "played") await scene.pace.think(1000 * timing.think_s);
  if (kind === "round_started") return deal(event.round_started, scene);
  if (kind === "played") return play(event.played, scene);
  if (kind === "trick_won" && passing) return takeTrick(event.trick_won, passing, scene);
  if (kind === "switched") return switchTrump(event.switched, scene);
  if (kind === "stock_drawn") return drawCards(event.stock_drawn, scene);
  if (kind === "partner_revealed") return reveal(lines, scene);
  scene.draw(scene.after);
  await scene.pace.pause(scene.rest_ms);
  if (kind === "round_ended" && !scene.pace.endIsNext) await scene.pace.linger(policies().score_ms);
}
