"""Finds and reads past matches, in a home or in a file."""

from __future__ import annotations

import re
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_client.cli.flags.values import typed_path
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola.v1.player_pb2 import Unfinished
    from briscola.v1.profile_pb2 import Replay
    from briscola_node.store.ledger import Ledger


def open_ledger(home: Path) -> Ledger:
    from briscola_node.store.identity import load_identity
    from briscola_node.store.ledger import Ledger

    identity = load_identity(home)
    return Ledger(home, identity.signer.key if identity else b"")


def unfinished(home: Path) -> list[Unfinished]:
    """The unfinished matches, newest first. A damaged journal gives none, and `briscola resume` explains why."""
    from briscola_node.service.runtime.unfinished import describe
    from briscola_node.store.home import record_path
    from briscola_node.store.journal import Journal

    with suppress(Refusal), closing(Journal(home)) as journal:
        return [describe(journal, one) for one in journal.unfinished() if not record_path(home, one.match_id).exists()]
    return []


def find_record(home: Path, word: str | None) -> Path:
    """The file that a word names: a path, or the start of a match's id. With no word, the latest match's."""
    from briscola_node.store.home import RECORDS, SUFFIX

    if word is None:
        with closing(open_ledger(home)) as ledger:
            latest = next((match.record for match in ledger.history().matches if match.record), None)
        if latest is None:
            raise Refusal("There is no match to replay yet.", Code.NOT_FOUND)
        return Path(latest)
    if not re.fullmatch(r"[0-9a-fA-F]{4,64}", word) or Path(word).exists():
        return typed_path(word).absolute()
    found = list(home.glob(f"{RECORDS}/{word.lower()}*{SUFFIX}"))
    if not found:
        raise Refusal(
            "There is no record of a match {match}. To list them: briscola history", Code.NOT_FOUND, match=word
        )
    if len(found) > 1:
        raise Refusal("Several matches begin with {match}. Give more of it.", Code.AMBIGUOUS, match=word)
    return found[0]


def replay_of(path: Path, home: Path, game: int | None = None, *, advice: bool = False) -> Replay:
    """The replay of a record, or of one game in a contest's folder."""
    from briscola.v1.profile_pb2 import Replay
    from briscola_client.arena.replay import contest_at, saved_replay
    from briscola_client.bots import built_in
    from briscola_client.coach.signal_log import add_signals
    from briscola_node.match.replay import replay as frames_of
    from briscola_node.store.results import load_record, past_match

    advise = built_in("expert") if advice else None
    if game is not None or contest_at(path):
        return saved_replay(path, game, advise)
    verdict = load_record(path)
    match = past_match(path, verdict)
    # The ledger only adds the level that the player reached. If it cannot be read, the replay goes without that.
    with suppress(Refusal), closing(open_ledger(home)) as ledger:
        match = ledger.past_match(path, verdict)
    return add_signals(Replay(match=match, frames=frames_of(verdict, advise)))
