import json
import signal

import pytest

from tests.client.cli.mistakes import refused
from tests.nodes import LOOPBACK, run
from tests.seats import until

posix = pytest.mark.only_on("linux", "darwin")


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in refused("play", "--home", tmp_path / "file" / "home")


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
