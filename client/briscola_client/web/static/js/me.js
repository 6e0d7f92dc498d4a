// Who this page is for, and what they prefer. The node remembers for its owner, the browser for a guest.

import { choice, field, h } from "./dom.js";
import { call, reconnect } from "./link.js";
import { _, words } from "./words.js";

const STORED = "briscola.guest.v1";

function recall() {
  try {
    return JSON.parse(localStorage.getItem(STORED)) ?? {};
  } catch {
    return {};
  }
}

// As in preferences.py, and the guest's token.
const REMEMBERED = {
  name: "",
  language: "",
  switch_at_once: false,
  deck: "",
  speed: "normal",
  hide_score: false,
  muted: false,
  show_points: false,
  mark_trumps: false,
  show_gone: false,
  welcomed: false,
  knows_auction: false,
  token: "",
};

export const me = { ...REMEMBERED, ...recall() };

function remember() {
  try {
    localStorage.setItem(STORED, JSON.stringify(me, Object.keys(REMEMBERED)));
  } catch {
    // A browser that stores nothing keeps the seat for as long as the page stays open.
  }
}

export function hello() {
  // The address ends in the owner's token or a ticket for it, or in the key to the guests' door.
  const secret = location.hash.slice(1);
  return { token: me.token || secret, key: secret, languages: me.language ? [me.language] : navigator.languages };
}

export function welcomed(welcome) {
  Object.assign(me, welcome);
  if (me.guest) remember();
  // A ticket is spent by now, and an earlier run's token is void. A reload needs the present one.
  else history.replaceState(history.state, "", `#${me.address_token}`);
}

export const ownersKey = () => (me.guest === false ? me.token : "");

export async function prefer(change) {
  if (!me.guest && !(await call("Prefer", change))) return false;
  Object.assign(me, change);
  if (me.guest) remember();
  dispatchEvent(new Event("preferred"));
  return true;
}

export function languageField(beforeChange = () => {}) {
  const select = choice(Object.entries(words.languages), me.language);
  select.addEventListener("change", async () => {
    await beforeChange();
    await prefer({ language: select.value });
    reconnect();
  });
  return field(_("Language"), select);
}

export const nameInput = () =>
  h("input", { type: "text", value: me.name, required: true, maxlength: 24, autocomplete: "nickname" });
