"""The evening's score: a fold over the best endings that this node knows of the matches that the table called."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from briscola.v1.keeping_pb2 import StoredResult, StoredScore, StoredScoreLine
from briscola_node import limits
from briscola_node.match.better import Strength, convinces_anybody, strength
from briscola_node.match.continuation import lost_seats
from briscola_node.match.verdict import Verdict

SHORT_ID = 8  # Bytes of a match's id that are enough to ask another node for it.
# So many of the latest matches keep a result of their own, which better evidence can replace. Older ones are summed.
OPEN_RESULTS = 100
BEST_RANK = 2 * Strength.PROOF + 1

_Sums = dict[tuple[bytes, str], StoredScoreLine]  # By node and name.


def has_all_parts(verdict: Verdict) -> bool:
    return len(verdict.earlier) == verdict.charter.message.continues.parts


def result_of(verdict: Verdict) -> StoredResult:
    charter, ending, shown = verdict.charter, verdict.ending, strength(verdict)
    result = StoredResult(
        parts=[part.charter.match_id for part in (*verdict.earlier, verdict)],
        rank=2 * shown + convinces_anybody(verdict),
        final=shown is not Strength.NOTHING and not lost_seats(verdict.evidence, ending),
    )
    for seat, player in enumerate(verdict.players if ending.reason != "abandoned" else ()):
        node = charter.member_keys[charter.holders[seat]]
        won = int(seat in ending.winners)
        result.lines.add(node=node, name=player.name, played=1, won=won, guest=player.kind == "guest")
    return result


def same_result(one: Verdict, other: Verdict) -> bool:
    """Whether two records of a charter differ, for the score, at most in whom they would convince."""
    first, second = result_of(one), result_of(other)
    return strength(one) is strength(other) and (first.final, first.lines) == (second.final, second.lines)


class Score:
    """Each person's matches and wins. They depend on which endings are known, and not on the order in which they came.

    `changes` rises whenever `stored` would give something new.
    """

    def __init__(self, stored: StoredScore) -> None:
        self._old: _Sums = summed(stored.lines)
        self._old_matches = stored.matches
        # The id of each old match's record, by the short id of its first part.
        self._old_ids = {ids[:SHORT_ID]: ids[SHORT_ID:] for ids in stored.counted}
        self._results = {one.parts[-1][:SHORT_ID]: one for one in stored.results if one.parts}
        self.called = dict.fromkeys(stored.called)  # Those with no result yet, oldest first.
        self.changes = 0
        self._sum_up()

    @property
    def whole(self) -> bool:
        """Whether we still know every match that we have counted, and so can tell a new one from an old."""
        return self._old_matches == sum(map(bool, self._old_ids.values()))

    def note_call(self, match_id: bytes) -> None:
        """We have seen the table call this match."""
        if (short := match_id[:SHORT_ID]) not in self._results and short not in self.called:
            self.called[short] = None
            if len(self.called) > 2 * limits.SCORE_MATCHES:
                del self.called[next(iter(self.called))]
            self.changes += 1

    def hear_calls(self, short_ids: Iterable[bytes]) -> None:
        """Take the word of a node that may have kept the table. However long its list, it pushes out no other call."""
        known = self.ranks()
        for short in short_ids:
            if len(short) == SHORT_ID and short not in known and len(self.called) < limits.SCORE_MATCHES:
                self.note_call(short)

    def was_called(self, match_id: bytes) -> bool:
        return match_id[:SHORT_ID] in self.called or match_id[:SHORT_ID] in self._results

    def count(self, result: StoredResult) -> bool:
        """Returns whether it is better than what we knew of that charter."""
        short = result.parts[-1][:SHORT_ID]
        known = self._results.get(short)
        if result.parts[0][:SHORT_ID] in self._old_ids or (known and known.rank >= result.rank):
            return False
        self._results[short] = result
        self.called.pop(short, None)
        if len(self._results) > OPEN_RESULTS:
            self._close_oldest()
        self.changes += 1
        self._sum_up()
        return True

    def ranks(self) -> dict[bytes, int]:
        """By short id, for every charter of which we know an ending."""
        old = {match_id[:SHORT_ID]: BEST_RANK for match_id in self._old_ids.values() if match_id}
        return old | {short: result.rank for short, result in self._results.items()}

    def unproved(self) -> list[bytes]:
        return [result.parts[-1] for result in self._results.values() if result.rank < BEST_RANK]

    def stored(self) -> StoredScore:
        return StoredScore(
            lines=best_first(self._old),
            matches=self._old_matches,
            counted=[short + match_id for short, match_id in self._old_ids.items()],
            results=self._results.values(),
            called=self.called,
        )

    def whole_ids(self) -> dict[bytes, bytes]:
        """By short id."""
        ids = (*self._old_ids.values(), *(result.parts[-1] for result in self._results.values()))
        return {match_id[:SHORT_ID]: match_id for match_id in ids if match_id}

    def _by_match(self) -> dict[bytes, list[StoredResult]]:
        matches: dict[bytes, list[StoredResult]] = {}
        for result in self._results.values():
            matches.setdefault(result.parts[0], []).append(result)
        return matches

    def _sum_up(self) -> None:
        counted = [result for results in self._by_match().values() if (result := _that_counts(results))]
        self.matches = self._old_matches + len(counted)
        self.lines = best_first(_added(self._old, counted))

    def _close_oldest(self) -> None:
        first_id, results = next(iter(self._by_match().items()))
        for result in results:
            del self._results[result.parts[-1][:SHORT_ID]]
        counted = _that_counts(results)
        self._old_ids[first_id[:SHORT_ID]] = counted.parts[-1] if counted else b""
        if counted:
            self._old, self._old_matches = _added(self._old, [counted]), self._old_matches + 1
        if len(self._old_ids) > limits.SCORE_MATCHES - OPEN_RESULTS:
            del self._old_ids[next(iter(self._old_ids))]


def _that_counts(results: Sequence[StoredResult]) -> StoredResult | None:
    """Of one match's endings. If both halves of a split went on with stand-ins, two are left, and neither counts."""
    final = {result.parts[-1] for result in results if result.final}
    possible = [result for result in results if final.isdisjoint(result.parts[:-1])]
    continued = {part for result in possible for part in result.parts[:-1]}
    last = [result for result in possible if result.parts[-1] not in continued]
    return last[0] if len(last) == 1 and last[0].lines else None


def summed(lines: Iterable[StoredScoreLine]) -> _Sums:
    sums: _Sums = {}
    for line in lines:
        total = sums.setdefault((line.node, line.name), StoredScoreLine(node=line.node, name=line.name, guest=True))
        total.played += line.played
        total.won += line.won
        total.guest &= line.guest
    return sums


def best_first(sums: _Sums) -> list[StoredScoreLine]:
    return sorted(sums.values(), key=lambda line: (-line.won, line.played, line.name, line.node))


def _added(sums: _Sums, results: Iterable[StoredResult]) -> _Sums:
    sums = summed([*sums.values(), *(line for result in results for line in result.lines)])
    while len(sums) > limits.SCORE_LINES:
        del sums[min(sums, key=lambda who: (sums[who].played, sums[who].won, who))]
    return sums
