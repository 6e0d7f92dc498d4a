"""What scripts do at a table. `freeze.py` runs each scene with a release's command, and the tests with today's.

A scene gives, for each of its commands, the outline of its events, their fields and its exit status. It first waits
for every command to exit by itself, with its input still open.
"""

import json
import sys
from functools import partial
from pathlib import Path

from tests.nodes import run
from tests.release.frozen import RELEASE, thaw
from tests.release.homes import MODES, NO_CLOCK, mode_flags
from tests.release.outline import fields, outline

# Whether a node that has just started hears of these depends on who is linked to whom first.
OF_THE_LINKS = {"away", "back", "held_up", "host_changed"}


def summary(events, status, **options):
    return {"events": outline(events, **options), "fields": fields(events, **options), "exit": status}


def told(*nodes, edit=list, **options):
    statuses = [node.exit() for node in nodes]
    return {
        node.name: summary(edit(node.events), status, **options) for node, status in zip(nodes, statuses, strict=True)
    }


def without(kinds, events):
    return [event for event in events if not event.keys() & kinds]


def never(node, turn):
    return None


def watched_table(nodes, *flags, others=("Bo",), joining=(), **options):
    """Ana, the others and a watcher. Each comes once everybody has seen the last, so that lobbies do not race."""
    seated = [nodes.start("Ana", "host", *flags, **options)]
    watcher = nodes.start("Eye", "watch", seated[0].invite)
    for name in others:
        for node in (watcher, seated[-1]):
            node.until(lambda node=node: seated[-1].name in json.dumps(node.seen("lobby")))
        seated.append(nodes.start(name, "join", seated[0].invite, *joining, **options))
    return [*seated, watcher]


# Matches that are played out.


def played_out(nodes, flags):
    return told(*watched_table(nodes, *flags))


def chiamata(nodes):
    """Ana bids and the rest pass, so the auction is the same whoever opens it."""

    def policy(node, turn):
        return "bid:A" if node.name == "Ana" and turn["decision"] == "bid" else turn["legal"][0]

    seated = watched_table(nodes, "--rules", "chiamata", others=["Bo", "Cy", "Di", "Eva"], policy=policy)
    return told(*seated)


def host_with_no_seat(nodes):
    ana = nodes.start("Ana", "host", "--no-seat", "--bots", 1)
    return told(ana, nodes.start("Bo", "join", ana.invite))


def play(nodes):
    return told(nodes.start("Ana", "play"))


def bots_decide(nodes):
    return told(*watched_table(nodes, "--bot", "greedy", joining=["--bot", "greedy"], policy=never))


def series(nodes):
    """`evening` comes with every change, and changes race. So its fields are noted, and its places are not."""
    flags = ["--matches", 2, "--bot", "greedy"]
    seated = watched_table(nodes, *flags, joining=flags, policy=never)
    found = told(*seated, edit=partial(without, {"evening"}))
    for node in seated:
        found[node.name]["fields"] = fields(node.events)
    return found


def rematch(nodes):
    program = run(Path(__file__).with_name("rematch.py"), nodes.folder, command=[sys.executable])
    assert program.stdout, program.stderr
    return {name: summary(events, program.returncode) for name, events in json.loads(program.stdout).items()}


def resume(nodes):
    """The deal is that of the frozen homes, so each turn and each switch has one place."""
    thaw(RELEASE, "staked", nodes.folder)
    ana = nodes.start("Ana", "resume", policy=never)
    bo = nodes.start("Bo", "resume", ana.wait("table")["address"])
    ana.play_on()
    return told(ana, bo, edit=lambda events: _once(without(OF_THE_LINKS, events)), any_deal=False)


def _once(events):
    """A wait and its turn are told again when the links change."""
    kept = []
    for event in events:
        if "waiting" in event:
            again = [number for number in (-2, -1) if kept[number:] and _same_wait(kept[number], event)]
            if again and (again[-1] == -1 or "turn" in kept[-1]):
                del kept[again[-1] :]
        if "turn" in event and "turn" in kept[-1]:
            kept.pop()
        kept.append(event)
    return kept


def _same_wait(one, other):
    return "waiting" in one and all(one["waiting"][key] == other["waiting"][key] for key in ("seats", "what"))


# Matches in which something happens at Ana's first turn.


def wait_for_card(node, seat):
    """Until the node has told its script that this seat is to play."""
    node.until(lambda: any((wait["seats"], wait["what"]) == ([seat], "card") for wait in node.seen("waiting")))


def at_anas_turn(nodes, *flags):
    def policy(node, turn):
        return turn["legal"][0] if node.name == "Bo" and not node.seen("played") else None

    seated = watched_table(nodes, *flags, policy=policy)
    for node in seated:
        wait_for_card(node, seat=0)
    seated[0].wait("turn")
    return seated


def as_if_ana_led(events):
    """Without the first card, if Bo played it."""
    kinds = [next(iter(event)) for event in events]
    dealt = kinds.index("round_started")
    if events[dealt]["round_started"]["hand"] == 0:
        return events
    return events[: dealt + 1] + events[kinds.index("played") + 1 :]


def all_see(seated, kind, count=1):
    for node in seated:
        node.wait(kind, count)


def resign(nodes):
    seated = at_anas_turn(nodes)
    seated[1].send(move="resign")
    return told(*seated, edit=as_if_ana_led)


def chat(nodes):
    ana, bo, _ = seated = at_anas_turn(nodes)
    for count, node in enumerate((bo, ana), 1):
        node.send(say="¡hola!")
        all_see(seated, "said", count)
    ana.send(move="resign")
    return told(*seated, edit=as_if_ana_led)


def refusals(nodes):
    ana, bo, watcher = seated = at_anas_turn(nodes)
    turn = ana.open_turn
    lines = [
        (ana, "no JSON"),
        (ana, json.dumps({"move": "no such card"})),
        (ana, json.dumps({"move": turn["legal"][0], "turn": turn["id"] + 1})),
        (ana, json.dumps({"signal": "ace"})),
        (ana, json.dumps({"move": "go_on"})),
        (bo, json.dumps({"move": turn["legal"][0]})),
        (watcher, json.dumps({"move": "resign"})),
    ]
    for node, line in lines:
        count = len(node.seen("refused"))
        node.send(line)
        node.wait("refused", count + 1)
    late = told(nodes.start("Cy", "join", ana.invite))
    ana.send(move="resign")
    return told(*seated, edit=as_if_ana_led) | late


def draw(nodes, answer):
    ana, bo, _ = seated = at_anas_turn(nodes)
    bo.policy = lambda node, turn: answer
    ana.send(move="offer_draw")
    if answer == "decline":
        ana.wait("turn", 2)
        all_see(seated, "draw_declined")
        ana.send(move="resign")
    return told(*seated, edit=as_if_ana_led)


def pause(nodes):
    ana, bo, _ = seated = at_anas_turn(nodes)
    bo.send(move="pause")
    all_see(seated, "paused")
    ana.send(move="go_on")
    all_see(seated, "unpaused")
    ana.wait("turn", 2)
    ana.send(move="resign")
    return told(*seated, edit=as_if_ana_led)


def late_watcher(nodes):
    ana, *_ = at_anas_turn(nodes)
    late = nodes.start("Late", "watch", ana.invite)
    wait_for_card(late, seat=0)
    ana.send(move="resign")
    return told(late, edit=as_if_ana_led)


def killed_and_back(nodes):
    """As the node that stays sees it."""
    ana, bo, _ = at_anas_turn(nodes, *NO_CLOCK)
    bo.kill()
    ana.wait("away")
    nodes.start("Bo", "resume", policy=never)
    ana.wait("back")
    ana.send(move="resign")
    return told(ana, edit=as_if_ana_led)


def killed_for_good(nodes):
    """From the moment of the loss. The machine stays up, so the node that stays can tell that the other is down."""
    ana = nodes.start("Ana", "host", "--grace", 3)
    bo = nodes.start("Bo", "join", ana.invite, policy=never)
    bo.wait("turn")
    wait_for_card(ana, seat=1)
    before = len(ana.events)
    bo.kill()
    return told(ana, edit=lambda events: events[before:])


def host_lost_in_the_lobby(nodes):
    ana = nodes.start("Ana", "host", "--seats", 3)
    bo = nodes.start("Bo", "join", ana.invite)
    bo.until(lambda: any("seat" in lobby for lobby in bo.seen("lobby")))
    ana.kill()
    return told(bo)


SCENES = {mode: partial(played_out, flags=mode_flags(mode)) for mode in MODES} | {
    "chiamata": chiamata,
    "two-rounds": partial(played_out, flags=["--rounds", 2]),
    "staked": partial(played_out, flags=["--room", "passport", "--private"]),
    "host-with-no-seat": host_with_no_seat,
    "play": play,
    "bots-decide": bots_decide,
    "series": series,
    "rematch": rematch,
    "resume": resume,
    "resign": resign,
    "chat": chat,
    "refusals": refusals,
    "draw-accepted": partial(draw, answer="accept"),
    "draw-declined": partial(draw, answer="decline"),
    "pause": pause,
    "late-watcher": late_watcher,
    "killed-and-back": killed_and_back,
    "killed-for-good": killed_for_good,
    "host-lost-in-the-lobby": host_lost_in_the_lobby,
}
