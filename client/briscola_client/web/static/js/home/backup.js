// Saving the profile as a file, and bringing one in. web/backups.py answers.

import { askFirst, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { isConnected } from "../link.js";
import { notify } from "../notices.js";
import { _, words } from "../words.js";

/** @type {File | null} The file that the node has stopped to import. */
let importing = null;

/**
 * The node's answer; or null, once the person has been told why not.
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {File} [body]
 */
async function ask(path, query, body) {
  const address = `${path}?${new URLSearchParams({ ...query, language: words.code })}`;
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  const request = { method: body ? "POST" : "GET", headers, body };
  // A profile holds a secret key. With no connection, whatever has the port may not be our node.
  const response = isConnected() ? await fetch(address, request).catch(() => null) : null;
  const isJson = response?.headers.get("Content-Type")?.includes("json");
  const refused = response?.ok ? isJson && (await response.clone().json()).refused : _("Briscola did not answer.");
  if (refused) notify(refused);
  return refused ? null : response;
}

async function download() {
  const response = await ask("backup", {});
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `briscola-${new Date().toLocaleDateString("sv")}.zip` }).click();
  const warning = decodeURIComponent(response.headers.get("Briscola-Warning") ?? "");
  notify(warning || _("Keep it private: whoever has it can play as you."), warning ? "fault" : "news");
}

/**
 * @param {File} file
 * @param {Record<string, string>} query
 */
async function upload(file, query = {}) {
  importing = file;
  if (await ask("backup", { ...query, name: file.name }, file)) openDialog(_("Import"), h("p", _("Importing…")));
  else importing = null;
}

export const isImporting = () => importing !== null;

/** Call when the node is back. It stops for an import, which may change who it is. */
export async function reportImport() {
  const file = importing;
  if (!file) return;
  const outcome = await (await ask("backup/outcome", {}))?.json();
  if (!outcome?.lines.length) return;
  importing = null;
  if (!outcome.clash) {
    /** @type {string[]} */
    const lines = outcome.lines;
    return void openDialog(
      _("Import"),
      lines.map((line) => h("p", line)),
    );
  }
  const question = _("This computer has another player's profile. Put it aside, in a folder of its own, and import?");
  askFirst(_("Import"), question, () => upload(file, { replace: "" }));
}

export function showBackup() {
  const picker = h("input", { type: "file", accept: ".zip", hidden: true });
  picker.addEventListener("change", async () => {
    if (picker.files[0]) await upload(picker.files[0]);
    picker.value = "";
  });
  openDialog(
    _("Backup"),
    h("p", _("One file holds your key, your matches and your chips. Take it to another computer, or keep it safe.")),
    h(
      ".buttons",
      button(_("Import"), () => picker.click()),
      button(_("Export"), download, "primary"),
    ),
    picker,
  );
}
