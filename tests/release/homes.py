"""The homes that a release leaves behind. `freeze.py` runs each scene with that release's command.

A scene gives the nodes whose homes are kept. Those that still run are then killed, as by a power cut.
"""

import asyncio
import shutil
from urllib.parse import urlsplit

import aiohttp

from tests.nodes import Nodes, mover, run, until_played

NO_CLOCK = ["--turn-time", 0]
# The flags and the seats of every mode. The first release has only the plain ones.
PLAIN_MODES = {
    f"{rules}-{name}": (["--rules", rules, *flags], seats)
    for rules in ("spanish", "italian")
    for name, flags, seats in (("2", [], 2), ("3", [], 3), ("4", [], 4), ("couples", ["--couples"], 4))
}
MODES = PLAIN_MODES | {
    "spanish-6": ([], 6),
    "italian-6": (["--rules", "italian"], 6),
    "spanish-couples-signals": (["--couples", "--signals"], 4),
    "italian-6-signals": (["--rules", "italian", "--signals"], 6),
    "chiamata": (["--rules", "chiamata"], 5),
}
# A match's events that follow from its deal and its moves alone.
COURSE = ("round_started", "played", "switched", "drew", "trick_won", "round_ended")


def table(nodes, *flags, others=("Bo",), **options):
    """Ana's table, with the others seated in this order."""
    seated = [nodes.start("Ana", "host", *NO_CLOCK, *flags, **options)]
    for name in others:
        seated.append(nodes.start(name, "join", seated[0].invite, **options))
        seated[-1].until(lambda: seated[-1].seen("lobby") or seated[-1].seen("seated"))
    return seated


def mode_flags(mode, people=2):
    flags, seats = MODES[mode]
    return [*flags, "--seats", seats, "--bots", seats - people]


def held(nodes, *flags, cards=5, **options):
    """A table at which so many cards are down, and nobody moves."""
    seated = table(nodes, *flags, policy=until_played(cards), **options)
    stand_still(seated)
    return seated


def stand_still(seated):
    played = len(mover(seated).seen("played"))
    for node in seated:
        node.wait("round_started")
        node.until(lambda node=node: len(node.seen("played")) == played)


def finish(seated):
    for node in seated:
        node.play_on()
    return [node.finish() for node in seated]


def course(events):
    return [event for event in events if event.keys() & COURSE]


def finished(nodes, modes=PLAIN_MODES):
    """One home with a match in each mode, and each ending that honest nodes come to."""
    for mode in modes:
        finish(table(nodes, *mode_flags(mode)))
    finish(table(nodes, "--room", "passport"))
    nodes.start("Ana", "play").finish()

    ana, bo = held(nodes, "--room", "passport")
    bo.send(move="resign")
    assert [node.finish()["reason"] for node in (ana, bo)] == ["resigned"] * 2

    seated = held(nodes)
    offerer = mover(seated)
    next(node for node in seated if node is not offerer).policy = lambda node, turn: "accept"
    offerer.send(move="offer_draw")
    assert [node.finish()["reason"] for node in seated] == ["drawn"] * 2

    for reason, flags, lost in (
        ("absent", ["--room", "passport"], ["Cy"]),
        ("abandoned", ["--room", "passport", "--seats", 3], ["Di", "Eva"]),
    ):
        ana, *others = held(nodes, "--grace", 3, *flags, others=lost)
        for node in others:
            node.kill()
        assert finish([ana])[0]["reason"] == reason
    return [ana]


def finished_in_company(nodes):
    """The same with the later modes, and with the two kinds of match that need version 2 of the record."""
    finished(nodes, MODES)
    ana, bo = seated = held(nodes)
    pause(seated)
    bo.send(move="go_on")
    for node in seated:
        node.wait("unpaused")
    finish(seated)

    ana, gone = held(nodes, "--grace", 3, "--stand-in", "greedy", others=["Flo"])
    gone.kill()
    finish([ana])
    assert ana.seen("seat_replaced")
    return [ana]


def staked(nodes):
    """A deal in which somebody has yet to switch, and that is no tie, since the next deal would not be fixed."""
    while True:
        seated = held(nodes, "--room", "passport", "--private")
        for node in seated:
            node.kill()
        rest = play_copies(seated, nodes.folder / "copies")
        if len(rest[0].seen("switched")) > len(seated[0].seen("switched")) and len(rest[0].seen("round_ended")) == 1:
            for node, copy in zip(seated, rest, strict=True):
                node.facts = {"whole_course": course(copy.events), "settlement": copy.wait("match_ended")["settlement"]}
            return seated
        for node in seated:
            shutil.rmtree(node.home)


def play_copies(seated, folder):
    shutil.rmtree(folder, ignore_errors=True)
    for node in seated:
        shutil.copytree(node.home, folder / node.name)
    with Nodes(folder) as copies:
        first = copies.start(seated[0].name, "resume")
        back = [first, *(copies.start(node.name, "resume", first.wait("table")["address"]) for node in seated[1:])]
        finish(back)
    return back


def couples(nodes):
    return held(nodes, *mode_flags("italian-couples"))


def chiamata(nodes):
    return held(nodes, *mode_flags("chiamata"))


def practice(nodes):
    """Against bots, whose node has a home inside the player's."""
    seated = [nodes.start("Ana", "play", policy=until_played(5))]
    stand_still(seated)
    return seated


def pause(seated):
    seated[0].send(move="pause")
    for node in seated:
        node.wait("paused")


def paused(nodes):
    """With six seats and a signal, which the journal holds too."""
    seated = held(nodes, *mode_flags("italian-6-signals"), cards=7)
    seated[0].send(signal=seated[0].wait("signals_allowed")["signals"][0])
    pause(seated)
    for node in seated:
        # The journal's summary follows within a second.
        while "paused" not in run("history", "--home", node.home).stdout:
            assert node.process.poll() is None
    return seated


def continued(nodes):
    """Killed in its second part. The grace time is long enough for a slow machine to resume both nodes."""
    ana, bo, cy = held(nodes, "--seats", 3, "--grace", 40, "--stand-in", "greedy", others=["Bo", "Cy"])
    cy.kill()
    for node in (ana, bo):
        node.play_on()
        node.policy = lambda node, turn: None if node.seen("seat_replaced") else turn["legal"][0]
    for node in (ana, bo):
        node.wait("round_started", 2)
    stand_still([ana, bo])
    return [ana, bo]


def evening_of(node):
    return node.seen("evening")[-1] if node.seen("evening") else {}


def start_match(seated, number):
    for node in seated:
        node.until(lambda node=node: evening_of(node).get("state") == "between")
    seated[0].until(lambda: "cannot_start" not in evening_of(seated[0]))
    seated[0].send(arrange={"start": True})
    for node in seated:
        node.wait("seated", number)


def evening(nodes):
    """A lasting table with a match in its score and a line in its chat."""
    ana = nodes.start("Ana", "host", "--lasting", "--private", *NO_CLOCK)
    seated = [ana, nodes.start("Bo", "join", ana.invite, "--lasting")]
    seated[1].wait("evening")
    seated[1].send(say="¡hola!")
    ana.wait("said")
    start_match(seated, 1)
    for node in seated:
        node.until(lambda node=node: (evening_of(node)["matches"], evening_of(node)["state"]) == (1, "between"))
        node.facts = {"score": evening_of(node)["score"]}
    return seated


def between_matches(nodes):
    seated = evening(nodes)
    for node in reversed(seated):
        node.process.terminate()
        node.exit()
    return seated


def lasting_in_play(nodes):
    seated = evening(nodes)
    for node in seated:
        node.policy = until_played(len(node.seen("played")) + 5)
    start_match(seated, 2)
    stand_still(seated)
    return seated


def guest(nodes):
    """A match between the owner of a page and a guest's phone."""
    ana = nodes.start("Ana", "host", "--web", "--guests", *NO_CLOCK, policy=lambda node, turn: None)
    reached = ana.wait("table")
    ana.facts = {"page_token": urlsplit(reached["url"]).fragment}
    ana.facts |= asyncio.run(_sit_as_guest(reached["guest_url"], ana))
    return [ana]


async def _sit_as_guest(url, host):
    origin, facts = f"http://{urlsplit(url).netloc}", {}
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{origin}/socket", origin=origin) as socket:
        await socket.send_json({"token": "", "key": urlsplit(url).fragment, "languages": ["en"]})
        facts["guest_token"] = (await socket.receive_json())["welcome"]["token"]
        await socket.send_json({"id": 1, "call": "Sit", "fields": {"name": "Nonna"}})
        while "guest_cards" not in facts:
            for entry in (await socket.receive_json()).get("events", []):
                if started := entry["event"].get("round_started"):
                    facts["guest_cards"] = started["cards"]
        host.wait("round_started")
        host.kill()
    return facts


FIRST_SCENES = {"finished": finished, "staked": staked, "couples": couples, "practice": practice, "guest": guest}
SCENES = FIRST_SCENES | {
    "finished": finished_in_company,
    "chiamata": chiamata,
    "paused": paused,
    "continued": continued,
    "between-matches": between_matches,
    "lasting-in-play": lasting_in_play,
}
