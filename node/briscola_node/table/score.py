"""The evening's score: a fold over the matches whose records this node has verified, or has followed itself."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from briscola.v1.keeping_pb2 import StoredScore, StoredScoreLine
from briscola.v1.transcript_pb2 import Charter
from briscola_node import limits

SHORT_ID = 8  # Bytes of a match's id that are enough to ask another node for it.


class Score:
    """Each person's matches and wins, by node and name. A match is counted once, in whichever order they come."""

    def __init__(self, stored: StoredScore) -> None:
        self.matches = stored.matches
        self._lines = {(line.node, line.name): (line.played, line.won) for line in stored.lines}
        self._counted = {ids[:SHORT_ID]: ids[SHORT_ID:] for ids in stored.counted}  # The id of each one's record.

    @property
    def lines(self) -> list[StoredScoreLine]:
        """Best first."""
        order = sorted(self._lines.items(), key=lambda line: (-line[1][1], line[1][0], line[0][1]))
        return [StoredScoreLine(node=node, name=name, played=played, won=won) for (node, name), (played, won) in order]

    @property
    def whole(self) -> bool:
        """Whether we still know every match that we have counted, and so can tell a new one from an old."""
        return self.matches == len(self._counted)

    def count(self, first_id: bytes, match_id: bytes, charter: Charter, winners: Collection[int]) -> bool:
        """Returns whether the match was new. One that was continued is known by the id of its first part."""
        if first_id[:SHORT_ID] in self._counted:
            return False
        self._counted[first_id[:SHORT_ID]] = match_id
        self.matches += 1
        for number, seat in enumerate(charter.seats):
            who = charter.members[seat.member].key, seat.name
            played, won = self._lines.get(who, (0, 0))
            self._lines[who] = played + 1, won + (number in winners)
        if len(self._counted) > limits.SCORE_MATCHES:
            del self._counted[next(iter(self._counted))]
        while len(self._lines) > limits.SCORE_LINES:
            del self._lines[min(self._lines, key=self._lines.__getitem__)]
        return True

    def short_ids(self) -> list[bytes]:
        return list(self._counted)

    def lacks_any(self, short_ids: Iterable[bytes]) -> bool:
        return any(short not in self._counted for short in short_ids)

    def beyond(self, short_ids: Iterable[bytes]) -> list[bytes]:
        """The ids of the matches that we count and another node does not."""
        theirs = set(short_ids)
        return [match_id for short, match_id in self._counted.items() if short not in theirs]

    def stored(self) -> StoredScore:
        counted = [short + match_id for short, match_id in self._counted.items()]
        return StoredScore(lines=self.lines, matches=self.matches, counted=counted)
