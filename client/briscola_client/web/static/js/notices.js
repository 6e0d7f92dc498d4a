// Passing messages: on the screen, and to a screen reader.

import { h } from "./dom.js";

const SHOWN_MS = 3000;

export function notify(text, kind = "fault", picture = undefined) {
  // A modal dialog covers the page, and hides it from screen readers.
  const notices = document.querySelector("dialog[open] .notices") ?? document.getElementById("notices");
  const notice = h(`p.${kind}`, { "aria-hidden": kind === "chat" && "true" }, picture, text);
  notices.querySelector(`.${kind}`)?.remove();
  notices.append(notice);
  setTimeout(() => notice.remove(), SHOWN_MS + 40 * text.length);
}

export function clearNotices(kinds = "*") {
  for (const notice of document.querySelectorAll(`#notices p:not(#link):is(${kinds})`)) notice.remove();
}

export function announce(text) {
  const announcer = document.getElementById("announcer");
  announcer.append(h("p", text));
  while (announcer.children.length > 20) announcer.firstChild.remove();
}

/** Stays until it is called with no text. */
export function showLinkState(text) {
  const state = document.getElementById("link");
  if (state.textContent !== text) state.textContent = text;
  state.hidden = !text;
}
