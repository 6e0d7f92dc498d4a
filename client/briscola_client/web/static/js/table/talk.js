// The chat, among the story of the match: beside the table on a wide screen, and over it on a phone.

import { form, h, iconButton } from "../dom.js";
import { call } from "../link.js";
import { clearNotices, notify } from "../notices.js";
import { _ } from "../words.js";

const MOST_LINES = 400;

export class Talk {
  constructor() {
    this.log = h("ol");
    this.scroller = h(".log", { tabindex: 0, role: "group", "aria-label": _("What has happened") }, this.log);
    this.input = h("input", {
      type: "text",
      maxlength: 300,
      autocomplete: "off",
      enterkeyhint: "send",
      "aria-label": _("Message"),
      placeholder: _("Message"),
    });
    this.opener = iconButton("chat", _("Chat"), () => this.open());
    this.element = h(
      "aside.talk",
      {
        "aria-label": _("Chat"),
        onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.close(),
      },
      h(
        ".heading",
        h("h2", _("Chat")),
        iconButton("close", _("Close"), () => this.close()),
      ),
      this.scroller,
      form(() => this.#send(), this.input, h("button.primary", _("Send"))),
    );
  }

  open() {
    clearNotices();
    this.element.classList.add("open");
    this.opener.classList.remove("unread");
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.input.focus();
  }

  close() {
    this.element.classList.remove("open");
    this.input.blur();
    this.opener.focus();
  }

  get hasFocus() {
    return this.element.contains(document.activeElement);
  }

  clear() {
    this.log.replaceChildren();
  }

  /**
   * @param {import("./view.js").Entry} entry
   * @param {boolean} live
   */
  write({ event: { said }, lines }, live) {
    if (!lines.length) return;
    if (said) this.log.append(h("li.said", h("b", said.name), h("bdi", said.text)));
    else this.log.append(...lines.map((line) => h("li", line)));
    // The story goes first: what people said is worth more.
    while (this.log.children.length > MOST_LINES) {
      (this.log.querySelector("li:not(.said)") ?? this.log.firstChild).remove();
    }
    if (said && live && !this.element.offsetWidth) {
      this.opener.classList.add("unread");
      notify(`${said.name}: ${said.text}`, "chat");
    }
  }

  async #send() {
    const say = this.input.value.trim();
    if (say && (await call("Send", { say })) && this.input.value.trim() === say) this.input.value = "";
  }
}
