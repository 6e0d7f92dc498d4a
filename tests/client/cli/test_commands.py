import json
import os
import shlex
import signal
import socket
import subprocess

import pytest

from briscola_client.cli import main, parse
from briscola_node.net.invite import read_invite
from tests.nodes import BRISCOLA, LOOPBACK, mover, run, until_played
from tests.seats import until

posix = pytest.mark.only_on("linux", "darwin")
COMMANDS = [
    "play",
    "host",
    "join",
    "watch",
    "resume",
    "tables",
    "node",
    "verify",
    "history",
    "replay",
    "profile",
    "arena",
    "ask",
    "doctor",
]


def refused(*words, status=1):
    """The one line that a failing command prints."""
    result = run(*words)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1), result
    return result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"Example: briscola {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "usage"),
    [
        (["help"], "briscola [-h]"),
        (["help", "host"], "briscola host"),
        (["--lang", "en", "help", "join"], "briscola join"),
    ],
)
def test_help_is_a_command_too(words, usage, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(words)
    assert capsys.readouterr().out.startswith(f"usage: {usage}")


def test_seats_and_levels_may_be_given_in_everyday_words():
    everyday, exact = (
        parse(["play", *words.split()]) for words in ("--players 3 --against Hard", "--seats 3 --against expert")
    )
    assert (everyday.seats, everyday.against) == (exact.seats, exact.against) == (3, "expert")


def test_damaged_preferences_are_named_and_stop_nothing(tmp_path):
    (tmp_path / "preferences.json").write_text('{"name": "Ana",}')
    done = run("history", "--home", tmp_path)
    assert done.returncode == 0
    assert "preferences.json" in done.stderr


@pytest.mark.long
def test_play_needs_nothing_set_up_and_leaves_a_sound_record(nodes):
    ending = nodes.start("Ana", "play", "--couples", flags=[]).finish()
    assert len(ending["winners"]) == 2
    assert "proved" in run("verify", ending["record"]).stdout


@pytest.mark.long
async def test_a_killed_play_is_mentioned_and_resumes_with_its_bots(nodes):
    first = nodes.start("Ana", "play", "--seats", 3, policy=until_played(4))
    turn = mover([first]).open_turn
    first.kill()
    host = nodes.start("Ana", "host")
    host.wait("table")
    await until(host.errors)  # A node writes its two streams in no fixed order.
    assert "briscola resume" in host.errors()
    host.kill()
    again = nodes.start("Ana", "resume")
    assert again.finish()["reason"] == "played"
    assert again.seen("turn")[0] == turn


def test_each_bad_line_gets_one_refusal_and_the_turn_stays_open(nodes):
    node = nodes.start("Ana", "play", policy=until_played(0))
    turn = node.wait("turn")
    card = turn["legal"][0]
    bad = ["{", "[]", "{}", "[" * 100_000, '{"move": 7}', '{"move": "\\ud800"}', '{"move": "accept"}']
    bad += [json.dumps({"move": card, "turn": wrong}) for wrong in (-1, True, 1e99, "x", turn["id"] + 1)]
    bad.append(json.dumps({"move": turn["legal"][1], "say": "x" * 301}))
    for line in ["", " \r", *bad]:
        node.send(line)
    node.send("\ufeff" + json.dumps({"move": card.upper(), "turn": str(turn["id"]), "new": 1}) + "\r")
    node.until(lambda: {"seat": turn["seat"], "card": card} in node.seen("played"))
    assert len(node.seen("refused")) == len(bad)


def test_a_resignation_that_is_piped_into_a_lobby_waits_for_the_deal(nodes):
    ana = nodes.start("Ana", "host", policy=until_played(0))  # A card that followed the resignation would be refused.
    ana.send(say="anyone?")
    ana.send(move="resign")
    ana.wait("said")
    nodes.start("Bo", "join", ana.invite)
    assert ana.finish()["reason"] == "resigned"
    assert not ana.seen("refused")


def test_at_the_end_of_input_the_clock_plays(nodes):
    node = nodes.start("Ana", "play", "--turn-time", "0.1", policy=until_played(34))
    mover([node])
    node.process.stdin.close()
    assert node.finish()["reason"] == "played"


def test_json_and_plain_players_and_a_watcher_share_a_table(nodes):
    host = nodes.start("Ana", "host", "--no-seat")
    watcher = nodes.start("Cy", "watch", f' "{host.invite}" ')
    watcher.wait("lobby")
    nodes.start("Di", "join", host.wait("table")["address"], "--bot", "random", "--seat", 2).wait("lobby")
    plain = run("join", host.invite, "--bot", "greedy", "--name", "Bo", *LOOPBACK)
    assert (plain.returncode, plain.stderr) == (0, "")
    assert watcher.finish()["winners"] == host.finish()["winners"]
    assert watcher.seen("seated")[0]["names"] == ["Bo", "Di"]


@pytest.mark.long
def test_bot_nodes_play_a_series_on_one_invite(nodes):
    host = nodes.start("Ana", "host", "--private", "--bot", "greedy", "--matches", 3, policy=lambda node, turn: None)
    guest = run("join", host.invite, "--bot", "random", "--matches", 3, "--name", "Bo", *LOOPBACK)
    assert guest.returncode == host.exit() == 0
    assert [line.split(" ", 2)[2][:20] for line in guest.stdout.splitlines()] == [
        f"Match {number}, Ana and Bo:" for number in (1, 2, 3)
    ]


@posix
def test_sigterm_stops_an_endless_bot_node_cleanly(nodes):
    node = nodes.start("Ana", "host", "--bots", 1, "--bot", "random", "--matches", 0, policy=lambda node, turn: None)
    node.wait("match_ended", 2)
    node.process.terminate()
    assert node.exit() == 0


@posix
@pytest.mark.long
def test_ctrl_c_frees_the_seat_in_a_lobby_and_keeps_it_in_a_match(nodes):
    host = nodes.start("Ana", "host", "--seats", 3, "--bots", 0, policy=until_played(0))
    bo = nodes.start("Bo", "join", host.invite)
    bo.wait("lobby")
    bo.process.send_signal(signal.SIGINT)
    assert (bo.exit(), bo.errors()) == (130, "")
    host.until(lambda: len(host.seen("lobby")) == 3 and len(host.seen("lobby")[-1]["occupants"]) == 1)
    bo, _ = (nodes.start(name, "join", host.invite) for name in ("Bo", "Cy"))
    bo.wait("round_started")
    bo.process.send_signal(signal.SIGINT)
    assert bo.exit() == 130
    assert "briscola resume" in bo.errors()


def test_a_public_address_goes_into_the_invite(nodes):
    host = nodes.start("Ana", "host", "--public-address", "127.0.0.2:4000")
    assert "127.0.0.2:4000" in read_invite(host.invite).addresses


def test_an_address_where_nothing_listens_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert address in refused("join", address, *LOOPBACK)


@pytest.mark.long
def test_a_port_in_use_and_a_held_home_are_named(nodes):
    host = nodes.start("Ana", "host")
    address = host.wait("table")["address"]
    assert "is in use" in refused("host", "--listen", address, "--no-discovery")
    assert f"Another Briscola is using the home {host.home}" in refused("play", "--home", host.home)


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in refused("play", "--home", tmp_path / "file" / "home")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["join", "abcdefgh"], 1, "mistyped"),
        (["join"], 1, "Discovery is off"),
        (["node", "--player-listen", "0"], 1, "HOST:PORT"),
        (["host", "--room", "pa\udcf1"], 1, "room"),
        (["resume"], 1, "no unfinished match"),
        (["host", "--bots", "2"], 1, "room for 1"),
        (["host", "--name", ""], 1, "1 to 24 characters"),
        (["play", "--seats", "3", "--couples"], 1, "Couples need 4"),
        (["play", "--bot", "missing.py"], 1, "missing.py"),
        (["play", "--turn-time", "nan"], 2, "not a number of seconds"),
        (["play", "--rounds", "-1"], 2, "not a whole number"),
        (["deal"], 2, 'no command "deal". Try: play, host'),
        (["hots"], 2, "Did you mean briscola host?"),
        (["play", "--seets=3"], 2, "Did you mean --seats? (see: briscola play --help)"),
        (["play", "couples"], 2, "Did you mean --couples?"),
        (["play", "--zzz"], 2, "unrecognized arguments: --zzz"),
        (["play", "--against", "good"], 2, "not easy, medium, hard"),
    ],
)
def test_a_mistake_gets_one_clear_line(words, status, message):
    assert message in refused(*words, *LOOPBACK, status=status)


def test_verify_refuses_what_is_no_record(tmp_path):
    assert "cannot be read" in refused("verify", tmp_path / "missing")
    assert "not a Briscola record" in refused("verify", __file__)


@pytest.mark.long
def test_name_and_language_are_remembered(tmp_path):
    run("play", "--bot", "random", "--name", "Zoë", "--lang", "it", "--json")
    assert json.loads(run("play", "--bot", "random", "--json").stdout.splitlines()[0])["table"]["host"] == "Zoë"
    assert "unfinished" not in refused("resume", *LOOPBACK)


@pytest.mark.long
def test_a_record_that_cannot_be_written_is_reported_and_comes_with_resume(nodes, tmp_path):
    (tmp_path / "Ana").mkdir()
    (tmp_path / "Ana" / "records").touch()
    node = nodes.start("Ana", "host", "--bots", 1)
    assert node.exit() == 1
    assert "cannot be written" in node.errors()
    (tmp_path / "Ana" / "records").unlink()
    assert nodes.start("Ana", "resume").finish()["reason"] == "played"


@posix
@pytest.mark.long
async def test_a_node_that_stays_for_a_player_says_so_and_ctrl_c_ends_the_stay(nodes, tmp_path):
    # Bo's node cannot write its record, so it stops without ever saying that it has the ending.
    (tmp_path / "Bo").mkdir()
    (tmp_path / "Bo" / "records").touch()
    ana = nodes.start("Ana", "host")
    nodes.start("Bo", "join", ana.invite)
    assert ana.wait("match_ended")["reason"] == "played"
    await until(ana.errors)
    ana.process.send_signal(signal.SIGINT)
    assert ana.exit() == 130
    assert ana.errors() == "Waiting for a player who has not heard how the match ended. Ctrl-C leaves now.\n"


def test_a_series_gives_up_on_what_waiting_cannot_mend(nodes):
    assert "no such seat" in refused(
        "join", nodes.start("Ana", "host").invite, "--seat", 4, "--bot", "random", "--matches", 0, *LOOPBACK
    )


@pytest.mark.long
def test_a_series_that_loses_the_race_for_a_seat_waits_quietly_for_the_next_table(nodes):
    host = nodes.start("Ana", "host", "--bot", "random", "--matches", 2, policy=lambda node, turn: None)
    quick = nodes.start("Bo", "join", host.invite, "--name", "Bo", policy=until_played(0))
    quick.wait("seated")
    slow = nodes.start("Cy", "join", host.invite, "--bot", "random", "--matches", 1, policy=lambda node, turn: None)
    # A third node gets the same refusal as Cy, who started earlier.
    assert "is full" in refused("join", host.invite, *LOOPBACK)
    quick.play_on()
    assert slow.finish()["reason"] == "played"
    assert slow.errors() == ""


def test_the_language_may_come_before_the_command():
    assert "partida" in refused("--lang", "es", "resume", *LOOPBACK)


@posix
def test_a_node_in_the_background_of_a_terminal_plays_on():
    master, terminal = os.openpty()
    job = shlex.join([*BRISCOLA, "play", "--bot", "random", "--json"])
    # The shell takes the terminal for its own, and runs the node as a job.
    script = f"exec <{os.ttyname(terminal)} 2>&0; set -m; {job} & wait $!"
    done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, start_new_session=True, timeout=60)
    os.close(master)
    os.close(terminal)
    assert done.returncode == 0
    assert b"match_ended" in done.stdout


@pytest.mark.long
@pytest.mark.parametrize("series", [[], ["--matches", 1]], ids=["a table of one match", "a series"])
def test_a_series_that_began_at_a_friendly_table_takes_no_seat_in_a_room(nodes, series):
    first = nodes.start("Ana", "host", "--bot", "greedy", "--matches", 1, policy=lambda node, turn: None)
    bo = nodes.start(
        "Bo", "join", first.wait("table")["address"], "--bot", "random", "--matches", 2, policy=first.policy
    )
    assert first.exit() == 0

    again, flags = (
        ["--room", "passport", "--bot", "greedy", *series],
        [*LOOPBACK, "--listen", first.wait("table")["address"]],
    )
    second = nodes.start("Ana", "host", *again, policy=first.policy, flags=flags)

    assert bo.exit() == 1 and "Join again to accept" in bo.errors()
    assert len(bo.seen("seated")) == 1 and not second.seen("seated")
