"""The promises that an evening must keep. They are judged by the homes' records and by what clients are told."""

import traceback

from briscola_node.match.continuation import lost_seats
from briscola_node.match.record import read_record
from briscola_node.store.home import RECORDS
from briscola_node.store.rooms import STARTING_CHIPS
from tests.joined.plan import Cut


class Broken(AssertionError):
    def __init__(self, check, what):
        super().__init__(f"[{check}] {what}")
        self.check = check


def require(condition, check, what):
    if not condition:
        raise Broken(check, what)


class Records:
    """Reads each record as a home stores it, and holds it against all that the others count at that moment."""

    def __init__(self, world):
        self._world = world
        self.counted = {}  # By match id, and then by laptop: the verdict.
        self.ever = []  # Also those that were replaced.
        self._conflict = None

    def match_ids(self):
        return set(self.counted)

    def tally(self):
        """A word for each record that was written, and for each that was of a continued match or was replaced."""
        kept = sum(map(len, self.counted.values()))
        words = [verdict.ending.reason for verdict in self.ever] + ["replaced"] * (len(self.ever) - kept)
        return words + ["continued" for verdict in self.ever if verdict.charter.carried]

    def reach(self):
        """The checks that apply only to some runs, and that applied to this one."""
        world, first = self._world, self.ever[0].charter if self.ever else None
        applied = {
            "waited": only_waited(world),
            "even cut": first and world.faults.happened and _split_evenly(world, first),
            "score": world.same_table,
            "chips": world.plan.stakes == "room",
        }
        return [check for check in applied if applied[check]]

    def note_file(self, path):
        if path.parent.name != RECORDS or self._world.over:
            return
        laptop = next(laptop for laptop in self._world.laptops if laptop.folder == path.parent.parent)
        self.ever.append(verdict := read_record(path.read_bytes()))
        homes = self.counted.setdefault(verdict.charter.match_id, {})
        homes[laptop] = verdict
        self._world.tell(f"{laptop} RECORDS {path.name[:6]}: {_told(verdict)}")
        try:
            # A home that has stopped waiting and names no winner counts none yet. A draw is a result.
            results = {one.ending.winners for one in homes.values() if one.ending.winners or not one.gave_up}
            require(len(results) < 2, "winners", f"Two homes count different winners: {_all(homes)}")
            decided = verdict.ending.absent and _split_evenly(self._world, verdict.charter)
            require(not decided, "even cut", f"A cut decided an evenly split match: {_all(homes)}")
        except Broken as broken:  # We are inside the node's own write, which must not see it.
            self._conflict = self._conflict or broken

    def raise_conflict(self):
        if self._conflict:
            raise self._conflict


def no_crash(world):
    for error in world.timeline.crashes():
        place = traceback.extract_tb(error.__traceback__)[-1:]
        raise Broken("crash", f"{error!r} at {[f'{frame.filename}:{frame.lineno}' for frame in place]}") from error


def agreement(world):
    """Once everybody has met again."""
    world.records.raise_conflict()
    for laptop in world.laptops:
        for person in laptop.people.values():
            playing = not person.gone and (person.evening.state != "between" if person.evening else person.playing)
            require(not playing, "unfinished", f"{laptop} is still in a match.")
    for match_id, homes in world.records.counted.items():
        require(len(set(map(_result, homes.values()))) == 1, "agreement", f"The homes disagree: {_all(homes)}")
        verdict = next(iter(homes.values()))
        # A member that never had every signature of the charter has no record. That will do if nothing came of it.
        for laptop in world.laptops if verdict.ending.reason != "abandoned" else ():
            holds = laptop in homes or _went_on_from(world, match_id, laptop)
            member = verdict.charter.member_with(laptop.key)
            seats = member is not None and list(verdict.charter.seats_of(member))
            # A member without a seat that has missed the end may keep no record.
            missed = not seats and match_id.hex() not in laptop.endings_seen
            require(
                holds or member is None or missed, "agreement", f"{laptop}, with seats {seats}, lacks {_all(homes)}"
            )
    if world.same_table:
        _scores(world)


def _scores(world):
    evenings = {laptop: laptop.owner and laptop.owner.evening for laptop in world.laptops}
    require(all(evenings.values()), "table", "Somebody has lost the table.")
    scores = {
        laptop: (evening.matches, sorted((line.name, line.played, line.won) for line in evening.score))
        for laptop, evening in evenings.items()
    }
    first = scores[world.laptops[0]]
    require(all(score == first for score in scores.values()), "score", f"The scores differ: {scores}")
    verdicts = [next(iter(homes.values())) for homes in world.records.counted.values()]
    if not any(verdict.charter.carried for verdict in verdicts):
        results = [verdict.ending.winners for verdict in verdicts if verdict.ending.reason != "abandoned"]
        wanted, found = (len(results), sum(map(len, results))), (first[0], sum(won for _, _, won in first[1]))
        require(found == wanted, "score", f"The score has {found} matches and wins, and the records have {wanted}.")


def ledgers(world):
    chips = {}
    for laptop in world.laptops:
        profile, history = laptop.ask("GetProfile").profile, laptop.ask("ListHistory")
        require(not laptop.ask("ListUnfinished").matches, "unfinished", f"{laptop} has a match to resume.")
        require(not profile.chips_held, "unfinished", f"{laptop} has {profile.chips_held} chips at stake.")
        listed = {match.match_id: (match.reason, tuple(match.winners)) for match in history.matches}
        own = {key.hex(): homes[laptop] for key, homes in world.records.counted.items() if laptop in homes}
        recorded = {match_id: (verdict.ending.reason, _final_winners(verdict)) for match_id, verdict in own.items()}
        require(listed == recorded and not history.problems, "ledger", f"{laptop} lists {listed}, not {recorded}.")
        chips[laptop] = profile.chips - STARTING_CHIPS
        settled = sum(match.settlement.chips for match in history.matches)
        require(chips[laptop] == settled, "ledger", f"{laptop} has gained {chips[laptop]}, and lists {settled}.")
    # A guest or a bot has no home, so the stake that it loses comes from nowhere, and a prize that it wins is gone.
    charters = [next(iter(homes.values())).charter for homes in world.records.counted.values()]
    homeless = sum(c.settings.stakes.stake for c in charters for seat in c.message.seats if seat.kind != "player")
    require(sum(chips.values()) <= homeless, "chips", f"Chips were made: {chips}")


def only_waited(world):
    """Whether there were people at every node, and none of them, nor a stand-in, ended the match early."""
    plan = world.plan
    people = plan.stakes != "stand_in" and not any(home.script for home in plan.homes)
    return people and not (world.stopped_waiting or world.resigned)


def played_out(world):
    for homes in world.records.counted.values() if only_waited(world) else ():
        # In a room or after the last card, evidence of an absence ends the match with no question asked.
        unasked = world.plan.stakes == "room" or any(one.evidence.transcript.state.decided for one in homes.values())
        fair = ("played", "drawn", "absent") if unasked else ("played", "drawn")
        played = all(verdict.ending.reason in fair for verdict in homes.values())
        require(played or any(map(_never_began, homes.values())), "waited", f"Everybody waited, and yet: {_all(homes)}")


def played_in_peace(world, match_ids):
    for match_id in match_ids:
        homes = world.records.counted[match_id]
        require(not any(one.gave_up for one in homes.values()), "table", f"The next match went wrong: {_all(homes)}")


def _split_evenly(world, charter):
    """Whether each fault so far was a cut between the same two halves of the seats, with no member to break the tie."""
    faults = world.faults.happened
    if not all(isinstance(fault, Cut) for fault in faults) or len(set(charter.holders)) < len(charter.member_keys):
        return False
    halves = set()
    for cut in faults:
        keys = [world.laptops[number].key for number in cut.side]
        side = [charter.member_keys[holder] in keys for holder in charter.holders]
        if len(set(side)) > 1:
            halves.add(tuple(with_it == side[0] for with_it in side))
    return len(halves) <= 1 and all(2 * sum(half) == len(half) for half in halves)


def _never_began(verdict):
    """Whether a seat's node has ended the match with no result, having had no action from another seat's node."""
    charter = verdict.charter
    signers = {charter.holders[seat] for seat in verdict.evidence.transcript.last_steps}
    silent = set(charter.holders) - signers - {verdict.writer}
    return verdict.ending.reason == "abandoned" and verdict.writer in charter.holders and bool(silent)


def _went_on_from(world, match_id, laptop):
    own = (homes[laptop] for homes in world.records.counted.values() if laptop in homes)
    return any(part.charter.match_id == match_id for verdict in own for part in verdict.earlier)


def _final_winners(verdict):
    """A home whose seats the others have filled holds only a part of the match, and cannot know who won it."""
    replaced = set(lost_seats(verdict.evidence, verdict.ending)) & set(verdict.charter.seats_of(verdict.writer))
    return () if replaced else tuple(verdict.ending.winners)


def _result(verdict):
    return verdict.ending.reason, verdict.ending.winners, verdict.ending.standings


def _told(verdict):
    ending = verdict.ending
    seats = {"winners": ending.winners, "absent": ending.absent, "resigned": ending.resigned, "fault": ending.at_fault}
    flags = {"provisional": verdict.provisional, "was away": verdict.was_away, "left": verdict.writer_left}
    words = [f"{name} {list(held)}" for name, held in seats.items() if held] + [name for name in flags if flags[name]]
    return ", ".join([f"{ending.reason} at step {ending.step}", *words])


def _all(homes):
    return "; ".join(f"{laptop}: {_told(verdict)}" for laptop, verdict in homes.items())
