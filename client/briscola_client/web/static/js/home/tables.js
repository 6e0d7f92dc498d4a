// The LAN's tables, kept up to date, and the way in by invite.

import { openDialog } from "../dialog.js";
import { button, field, form, h, refill } from "../dom.js";
import { call, callQuietly } from "../link.js";
import { me } from "../me.js";
import { _, capitalized, ngettext } from "../words.js";

const REFRESH_MS = 3000;

const join = (invite, watch) => call("JoinTable", { invite, watch, name: me.name, lasting: true, enter: true });

function row({ host, terms, stakes, started, lasting, free_seats, invite, tournament }) {
  const seats = tournament || (started ? _("in play") : ngettext("{n} free seat", "{n} free seats", free_seats));
  const way = (label, watch, kind) =>
    button(label, () => join(invite, watch), kind, { "aria-label": `${label}: ${host}` });
  return h(
    "li",
    h(".who", h("b", host), h("small", `${capitalized(terms)} · ${seats}`), stakes && h("small", stakes)),
    way(_("Watch"), true, "small"),
    (lasting || !started) && way(_("Join"), false, "small.primary"),
  );
}

function showInviteForm() {
  const invite = h("input", { type: "text", required: true, autofocus: true, maxlength: 1000, spellcheck: "false" });
  const go = (watch) => invite.reportValidity() && join(invite.value, watch);
  const ways = h(".buttons", button(_("Watch"), () => go(true)), h("button.primary", _("Join")));
  openDialog(_("Join with an invite"), form(() => go(false), field(_("Invite, or HOST:PORT"), invite), ways));
}

export function tablesSection() {
  const list = h("div", h("p.note", _("Looking for tables…")));
  const nothing = _(
    "No table was found. A firewall, a VPN or a guest Wi-Fi can hide one: ask its host for the invite.",
  );
  let open = true;

  async function refresh() {
    if (!open) return;
    const tables = document.hidden ? null : ((await callQuietly("ListTables"))?.tables ?? []);
    if (tables) refill(list, tables, () => (tables.length ? h("ul.rows", tables.map(row)) : h("p.note", nothing)));
    setTimeout(refresh, REFRESH_MS);
  }

  refresh();
  const byInvite = button(_("Join with an invite"), showInviteForm, "small");
  const element = h("section.paper", h("h2", _("Tables on this network")), list, byInvite);
  return { element, close: () => (open = false) };
}
