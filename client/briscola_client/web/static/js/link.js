// The WebSocket to the node. It comes back by itself, and the node then sends the whole table again.

import { notify, showLinkState } from "./notices.js";
import { proves } from "./proof.js";
import { _, loadWords, words } from "./words.js";

/**
 * @typedef {object} Listener
 * @property {() => {languages: readonly string[]}} hello What the page says to be let in.
 * @property {() => string} key What the node must prove that it knows before it is told anything, if there is one.
 * @property {(frame: any) => void} frame Takes whatever the node sends unasked.
 * @property {(denied: boolean) => void} lost
 */
/** @typedef {{result?: any, refused?: string, code?: string}} Answer Empty if the connection was lost. */

const UNKNOWN_TOKEN = 4401;
// A phone that has slept or left the Wi-Fi gets no close event, so silence for this long counts as one.
const PING_MS = 4000;
// A page that has just woken is likelier to hold a dead socket than a slow one, and so it waits less.
const WAKING_MS = 1000;
const TRIES_BEFORE_ADVICE = 2;

/** @type {WebSocket | null} */
let socket = null;
/** @type {Listener | null} */
let listener = null;
let greeted = false;
let everOpened = false;
let silent = false;
let failures = 0;
let retry = 0;
let doubt = 0;
let lastId = 0;
/** @type {Map<number, (answer: Answer) => void>} */
const unanswered = new Map();

/** @param {Listener} newListener */
export function connect(newListener) {
  listener = newListener;
  setInterval(checkPulse, PING_MS);
  addEventListener("online", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  document.addEventListener("visibilitychange", wake);
  reconnect();
}

export function disconnect() {
  listener = null;
  drop();
}

export function reconnect() {
  drop();
  silent = false;
  const opening = new WebSocket(`ws://${location.host}/socket`);
  opening.onopen = () => {
    everOpened = true;
    const key = listener?.key();
    if (key) challenge(opening, key);
    else greet(opening);
  };
  opening.onclose = (event) => lose(event.code === UNKNOWN_TOKEN);
  socket = opening;
}

export const isConnected = () => greeted && socket?.readyState === WebSocket.OPEN;

/**
 * @param {WebSocket} opened
 * @param {string} key
 */
function challenge(opened, key) {
  const fresh = crypto.randomUUID();
  opened.onmessage = async (message) => {
    opened.onmessage = null;
    const proved = await proves(key, fresh, JSON.parse(message.data).proof);
    if (socket !== opened) return;
    if (proved) greet(opened);
    else lose(false);
  };
  opened.send(JSON.stringify({ challenge: fresh }));
}

/** @param {WebSocket} opened */
function greet(opened) {
  greeted = true;
  opened.onmessage = (message) => hear(JSON.parse(message.data));
  opened.send(JSON.stringify(listener?.hello()));
}

/**
 * The call's result; or null, once the person has been told why. Nothing is kept to be sent later.
 * @param {string} method
 * @param {object} fields
 */
export async function call(method, fields = {}) {
  const answer = await request(method, fields);
  if (!answer.result) notify(answer.refused ?? _("There is no connection to the table."));
  return answer.result ?? null;
}

/**
 * Like `call`, for what the page asks of its own accord: a failure is not shown.
 * @param {string} method
 * @param {object} fields
 */
export const callQuietly = async (method, fields = {}) => (await request(method, fields)).result ?? null;

/**
 * @param {string} method
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
async function request(method, fields) {
  if (!socket || !isConnected()) return {};
  socket.send(JSON.stringify({ id: ++lastId, call: method, fields }));
  return new Promise((resolve) => unanswered.set(lastId, resolve));
}

/** @param {Answer & {id?: number}} frame */
function hear(frame) {
  silent = false;
  failures = 0;
  clearTimeout(doubt);
  if (frame.id === undefined) return listener?.frame(frame);
  unanswered.get(frame.id)?.(frame);
  unanswered.delete(frame.id);
}

/** The page is in sight again, or the network is back. Wait neither for the next try nor for the next ping. */
function wake() {
  if (!listener || document.hidden) return;
  if (socket?.readyState !== WebSocket.OPEN) return reconnect();
  clearTimeout(doubt);
  doubt = setTimeout(reconnect, WAKING_MS);
  request("Ping", {});
}

function checkPulse() {
  if (!socket) return;
  if (silent) return void lose(false);
  silent = true;
  request("Ping", {});
}

/** @param {boolean} denied */
async function lose(denied) {
  drop();
  if (!words.code) await loadBrowsersLanguage().catch(() => {}); // With the node gone, English must do.
  if (socket || !listener) return; // Something reconnected, or quit, while the words were loading.
  failures++;
  if (everOpened || failures < TRIES_BEFORE_ADVICE) listener.lost(denied);
  else showLinkState(advice());
  // Even a denied page tries again: the node may be about to resume its match.
  retry = setTimeout(reconnect, denied ? 5000 : Math.min(3000, 125 * 2 ** failures));
}

/** The page loaded, so the node was there. Some releases of iOS open no WebSocket to a bare IP address. */
const advice = () =>
  _(
    "This browser cannot connect to the table. Turn off any VPN or iCloud Private Relay, or ask your host to choose the address that ends in .local and scan the new code.",
  );

/** The node's welcome names the language. A page that has had none goes by the browser's. */
async function loadBrowsersLanguage() {
  const wishes = (listener?.hello().languages ?? []).map((language) => language.slice(0, 2));
  await loadWords("en");
  const offered = /** @type {{languages?: object}} */ (words).languages ?? {};
  await loadWords(wishes.find((code) => code in offered) ?? "en");
}

function drop() {
  clearTimeout(retry);
  clearTimeout(doubt);
  if (socket) {
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = null;
  greeted = false;
  for (const resolve of unanswered.values()) resolve({});
  unanswered.clear();
}
