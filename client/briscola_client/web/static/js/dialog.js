// Modal dialogs.

import { button, h, iconButton } from "./dom.js";
import { _ } from "./words.js";

export function openDialog(title, ...content) {
  closeDialog();
  const dialog = h(
    "dialog.paper",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onpointerdown: (event) => event.target === dialog && dialog.close(),
    },
    h(".heading", h("h2", title), iconButton("close", _("Close"), closeDialog)),
    h(".content", { tabindex: 0 }, content),
    h(".notices", { "aria-live": "polite" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Do something that cannot be undone, but only after a question. */
export function askFirst(verb, question, action) {
  const goAhead = () => {
    closeDialog();
    return action();
  };
  const cancel = button(_("Cancel"), closeDialog, "", { autofocus: true });
  openDialog(verb, h("p", question), h(".buttons", cancel, button(verb, goAhead, "danger")));
}
