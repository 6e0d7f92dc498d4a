// The WebSocket to the node. It comes back by itself, and the node then sends the whole table again.

import { notify } from "./notices.js";
import { _ } from "./words.js";

const UNKNOWN_TOKEN = 4401;
// A phone that has slept or left the Wi-Fi gets no close event, so silence for this long counts as one.
const PING_MS = 4000;

let socket = null;
let listener = null;
let silent = false;
let failures = 0;
let retry = 0;
let lastId = 0;
const unanswered = new Map();

/** The listener has hello(), frame(frame) and lost(denied). */
export function connect(newListener) {
  listener = newListener;
  setInterval(checkPulse, PING_MS);
  const wake = () => listener && !document.hidden && (socket ? ping() : reconnect());
  addEventListener("online", wake);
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
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => socket.send(JSON.stringify(listener.hello()));
  socket.onclose = (event) => lose(event.code === UNKNOWN_TOKEN);
  socket.onmessage = (message) => {
    silent = false;
    failures = 0;
    const frame = JSON.parse(message.data);
    if (!("id" in frame)) return listener.frame(frame);
    unanswered.get(frame.id)?.(frame);
    unanswered.delete(frame.id);
  };
}

/** The call's result; or null, once the person has been told why. Nothing is kept to be sent later. */
export async function call(method, fields = {}) {
  const answer = await request(method, fields);
  if (!answer.result) notify(answer.refused ?? _("There is no connection to the table."));
  return answer.result ?? null;
}

/** Like `call`, for what the page asks of its own accord: a failure is not shown. */
export const callQuietly = async (method, fields = {}) => (await request(method, fields)).result ?? null;

function request(method, fields) {
  if (socket?.readyState !== WebSocket.OPEN) return {};
  socket.send(JSON.stringify({ id: ++lastId, call: method, fields }));
  return new Promise((resolve) => unanswered.set(lastId, resolve));
}

const ping = () => request("Ping", {});

function checkPulse() {
  if (!socket) return;
  if (silent) return lose(false);
  silent = true;
  ping();
}

function lose(denied) {
  drop();
  listener.lost(denied);
  // Even a denied page tries again: the node may be about to resume its match.
  retry = setTimeout(reconnect, denied ? 5000 : Math.min(3000, 250 * 2 ** failures++));
}

function drop() {
  clearTimeout(retry);
  if (socket) {
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = null;
  for (const resolve of unanswered.values()) resolve({});
  unanswered.clear();
}
