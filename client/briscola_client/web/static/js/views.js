// Moving between the owner's pages, in step with the browser's Back button.

import { h, iconButton } from "./dom.js";
import { _ } from "./words.js";

export function visit(view, details = {}) {
  history.pushState({ view, ...details }, "");
  dispatchEvent(new PopStateEvent("popstate"));
}

export const backBar = (title, ...more) =>
  h(
    "header.bar",
    location.search !== "?replay" && iconButton("back", _("Back"), () => history.back()),
    h("h1", title),
    more,
  );
