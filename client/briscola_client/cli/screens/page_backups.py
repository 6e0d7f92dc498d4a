"""Export and import for the page. An import may replace the node's identity, so the node stops and starts for it."""

from __future__ import annotations

import tempfile
from pathlib import Path

from briscola.v1.game_pb2 import Text
from briscola_node.refusal import Refusal, sentence
from briscola_node.store.archive import open_archive
from briscola_node.store.transfer import export_profile, import_profile


class PageBackups:
    def __init__(self, home: Path) -> None:
        # Whether the node has been started again, after an import.
        self.imported = False
        self._home = home
        self._waiting: tuple[Path, str, bool] | None = None
        self._news: list[Text] = []
        self._clash = False

    def export(self) -> tuple[bytes, list[Text]]:
        warnings: list[Text] = []
        with tempfile.TemporaryDirectory(dir=self._home) as folder:
            file = Path(folder) / "profile.zip"
            export_profile(self._home, file, lambda: True, warnings.append)
            return file.read_bytes(), warnings

    def import_later(self, file: Path, name: str, *, replace: bool) -> None:
        try:
            with open_archive(file):
                self._waiting = file, name, replace
        except Refusal as refusal:
            raise _by_name(refusal, file, name) from None

    def outcome(self) -> tuple[list[Text], bool]:
        found = self._news, self._clash
        self._news, self._clash = [], False
        return found

    def import_now(self) -> bool:
        """Carry out the import that is waiting. False if there is none."""
        if self._waiting is None:
            return False
        (file, name, replace), self._waiting = self._waiting, None
        self.imported = True

        def may_replace() -> bool:
            self._clash = not replace
            return replace

        try:
            records, moved = import_profile(self._home, file, may_replace, self._news.append)
            self._news.append(sentence("The profile is imported. New matches: {records}.", records=records))
            if moved:
                self._news.append(sentence("The earlier profile is kept. To use it: --home {home}", home=moved))
        except Refusal as refusal:
            self._news.append(_by_name(refusal, file, name).text)
        finally:
            file.unlink(missing_ok=True)
        return True


def _by_name(refusal: Refusal, file: Path, name: str) -> Refusal:
    """The same refusal, with the name of the file that the person chose in place of the path of its uploaded copy."""
    text = refusal.text
    text.values.update({key: name for key, value in refusal.values.items() if value == str(file)})
    return Refusal.from_text(text)
