"""An ending in plain words: who, at which step, proved or only claimed."""

from collections.abc import Iterable, Sequence

from briscola.v1.game_pb2 import Text
from briscola_node.match.ending import Ending
from briscola_node.refusal import sentence

_CHARGES = {
    "twice": sentence("{name} cheated at step {step}: it signed two different things for one step."),
    "out of turn": sentence("{name} cheated at step {step}: it signed an action that was not its to make."),
    "malformed": sentence("{name} cheated at step {step}: it signed a malformed action."),
    "duplicate": sentence("{name} cheated at step {step}: it put a card in the deck twice."),
    "card": sentence("{name} cheated at step {step}: it showed a card that it did not hold."),
    "seed": sentence("{name} cheated at step {step}: what it revealed does not match its commitment."),
    "shuffle": sentence("{name} cheated at step {step}: its shuffle is not the one that it committed to."),
    "relock": sentence("{name} cheated at step {step}: it tampered with the deck while locking it."),
    "key": sentence("{name} cheated at step {step}: it published a wrong key."),
    "confided": sentence("{name} cheated at step {step}: it showed its partner false cards."),
    "played on": sentence("{name} cheated at step {step}: it played on after it had stopped."),
    "dispute": sentence("{name} cheated at step {step}: it disputed a deal that was fair."),
}


def explain(ending: Ending, names: Sequence[str], writer_left: bool = False) -> list[Text]:
    def listed(seats: Iterable[int]) -> str:
        return ", ".join(names[seat] for seat in seats)

    said = [sentence(_CHARGES[what].id, name=names[seat], step=step) for seat, step, what in ending.charges]
    said += [sentence("{name} resigned.", name=names[seat]) for seat in ending.resigned]
    said += [
        sentence("{name} was absent at step {step}, past the grace time.", name=names[seat], step=ending.step)
        for seat in ending.absent
    ]
    if ending.absent:
        said.append(
            sentence("An absence cannot be proved: this one is claimed by {names}.", names=listed(ending.claimed_by))
        )
    if ending.reason == "drawn":
        said.append(sentence("The match was drawn by agreement."))
    elif ending.reason == "abandoned" and writer_left:
        said.append(sentence("The match was abandoned: this node came back and found nobody at the table."))
    elif ending.reason == "abandoned":
        said.append(sentence("The match was abandoned at step {step}, with no winner.", step=ending.step))
    elif len(ending.winners) == 2:
        first, second = (names[seat] for seat in ending.winners)
        said.append(sentence("{first} and {second} won the match.", first=first, second=second))
    elif len(ending.winners) > 2:
        last = names[ending.winners[-1]]
        said.append(sentence("{first} and {second} won the match.", first=listed(ending.winners[:-1]), second=last))
    elif ending.winners:
        said.append(sentence("{name} won the match.", name=listed(ending.winners)))
    else:
        said.append(sentence("Nobody won the match."))
    return said
