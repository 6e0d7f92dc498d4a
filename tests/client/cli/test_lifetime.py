import os
import shlex
import signal
import subprocess

import pytest

from tests.nodes import BRISCOLA, until_played

posix = pytest.mark.only_on("linux", "darwin")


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
