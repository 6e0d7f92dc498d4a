"""Flip random bits, one at a time, in each thing that a home stores, and count what the commands would make of it.

python -m scripts.flip_bits                 2,000 flips in each of the journal, the ledger, a record and the identity
python -m scripts.flip_bits --flips 100 --seed 7 journal

It fails on any silent change or traceback. The seed chooses the bits. The journal's bytes also depend on the time and
on SQLite's own random numbers, but its layout does not.
"""

import argparse
import enum
import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from briscola.v1.journal_pb2 import Entry, Opening, SavedChair
from briscola_node.refusal import Refusal
from briscola_node.store import identity, ledger
from briscola_node.store.home import RECORDS
from briscola_node.store.journal import Journal
from briscola_node.store.results import load_record, past_match
from tests.node.store.matches import Game, lost, make_home, settings, signer, won


class Outcome(enum.IntEnum):
    """From best to worst."""

    SAME = enum.auto()
    # The ledger was made again, and reads the same.
    MENDED = enum.auto()
    # The journal gave the start of a match, and said that the rest is lost. The other members send it again.
    KNOWN_SHORT = enum.auto()
    REFUSED = enum.auto()
    SILENT_CHANGE = enum.auto()
    TRACEBACK = enum.auto()


FAULTS = (Outcome.SILENT_CHANGE, Outcome.TRACEBACK)


class Subject(NamedTuple):
    """The sound files to flip bits in, and a function that reads them once one is damaged."""

    files: dict[Path, bytes]
    judge: Callable[[], Outcome]


def stored_journal(home: Path) -> Subject:
    """As a kill leaves it, with its log and marks. One match has a peer, and the other has all its seats here.

    A flip counts as the worse of what it does to the two.
    """
    games = Game(seed=1).play(36), Game(seed=2, holders=[0, 0], kinds=["player", "bot"]).play(24)
    written = {game.charter.match_id: _entries(game) for game in games}
    began = time.time()
    with closing(Journal(home)) as journal:
        # Two entries a commit, the matches in turn, until some are in the database and some only in its log.
        for first in range(0, max(map(len, written.values())), 2):
            for match_id, entries in written.items():
                journal.append(match_id, entries[first : first + 2])
        listed = journal.unfinished(), journal.held()
        # The -shm file holds nothing that lasts: the first to open the database builds it anew.
        paths = [home / "journal.sqlite", home / "journal.sqlite-wal", *sorted(home.glob("journal.marks/*"))]
        files = {path: path.read_bytes() for path in paths}
    killed = time.time()

    def resume(journal: Journal, match_id: bytes) -> Outcome:
        least_away_s = time.time() - killed
        try:
            entries, away_s = journal.read(match_id)
        except Refusal:
            return Outcome.REFUSED
        if not least_away_s <= away_s <= time.time() - began:
            return Outcome.SILENT_CHANGE
        if journal.lost_tail(match_id) and entries == written[match_id][: len(entries)]:
            return Outcome.KNOWN_SHORT
        return _compared(entries, written[match_id])

    def judge() -> Outcome:
        with closing(Journal(home)) as journal:
            journal.check()
            listing = _compared((journal.unfinished(), journal.held()), listed)
            return max(listing, *(resume(journal, match_id) for match_id in written))

    return Subject(files, judge)


def stored_ledger(home: Path) -> Subject:
    games = [*map(won, range(4)), lost(4), won(5, settings(couples=True)), lost(6, settings("")), Game().abandon()]
    for game in games:
        game.save(home)
    # The folder is old, so that reading a sound ledger writes nothing to it.
    os.utime(home / RECORDS, (1, 1))
    path = home / ledger.FILE

    def read() -> object:
        with closing(ledger.Ledger(home, signer("Ana").key)) as opened:
            return opened.profile(0), opened.history()

    def judge() -> Outcome:
        damaged = path.read_bytes()
        if read() != sound:
            return Outcome.SILENT_CHANGE
        return Outcome.SAME if path.read_bytes() == damaged else Outcome.MENDED

    sound = read()
    return Subject({path: path.read_bytes()}, judge)


def stored_record(home: Path) -> Subject:
    path = Game().play().save(home)

    def read() -> object:
        verdict = load_record(path)
        return past_match(path, verdict), list(verdict.evidence.transcript.actions())

    sound = read()
    return Subject({path: path.read_bytes()}, lambda: _compared(read(), sound))


def stored_identity(home: Path) -> Subject:
    path, sound = home / identity.FILE, identity.ensure_identity(home)
    return Subject({path: path.read_bytes()}, lambda: _compared(identity.ensure_identity(home), sound))


SUBJECTS = {"journal": stored_journal, "ledger": stored_ledger, "record": stored_record, "identity": stored_identity}


def _entries(game: Game) -> list[Entry]:
    chair = SavedChair(token="t" * 32, kind="player", nonce=game.charter.message.seats[0].nonce, owner=True)
    opening = Entry(opening=Opening(charter=game.charter.payload, chairs=[chair]))
    return [opening, *(Entry(action=signed) for signed in game.transcript.actions())]


def _compared(found: object, sound: object) -> Outcome:
    return Outcome.SAME if found == sound else Outcome.SILENT_CHANGE


def flip_bits(name: str, flips: int, seed: int) -> Counter[Outcome]:
    """Every bit of the subject's files is as likely as any other. Each fault is told on standard error."""
    chance, outcomes = random.Random(seed), Counter[Outcome]()
    with tempfile.TemporaryDirectory() as folder:
        files, judge = SUBJECTS[name](make_home(Path(folder)))
        for path in chance.choices(list(files), weights=[len(data) for data in files.values()], k=flips):
            byte, bit = divmod(chance.randrange(8 * len(files[path])), 8)
            damaged = bytearray(files[path])
            damaged[byte] ^= 1 << bit
            for each, data in {**files, path: bytes(damaged)}.items():
                each.write_bytes(data)
            try:
                outcome = judge()
            except Refusal:
                outcome = Outcome.REFUSED
            except Exception:
                traceback.print_exc()
                outcome = Outcome.TRACEBACK
            if outcome in FAULTS:
                print(f"{outcome.name}: {path.name}, byte {byte}, bit {bit}", file=sys.stderr)
            outcomes[outcome] += 1
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"any of {', '.join(SUBJECTS)} (all)")
    parser.add_argument("--flips", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.subjects) - SUBJECTS.keys():
        parser.error(f"no such subject: {', '.join(unknown)}")
    titles = [outcome.name if outcome in FAULTS else outcome.name.lower() for outcome in Outcome]
    print(" " * 10 + "".join(f"{title.replace('_', ' '):>15}" for title in titles))
    faults = 0
    for name in args.subjects or SUBJECTS:
        outcomes = flip_bits(name, args.flips, args.seed)
        print(f"{name:<10}" + "".join(f"{outcomes[outcome]:>15}" for outcome in Outcome), flush=True)
        faults += sum(outcomes[fault] for fault in FAULTS)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
