import signal

import pytest

pytestmark = [pytest.mark.long, pytest.mark.only_on("linux", "darwin")]


def test_a_joiner_that_slept_gets_its_seat_back_from_a_released_host(nodes, briscola):
    host = nodes.start("Ana", "host", "--seats", 3, command=briscola["release"])
    bo = nodes.start("Bo", "join", host.invite)
    bo.wait("lobby")
    bo.process.send_signal(signal.SIGSTOP)
    host.wait("lobby", 3)  # Her seat, his, and his freed.
    bo.process.send_signal(signal.SIGCONT)
    host.wait("lobby", 4)
    nodes.start("Cy", "join", host.invite)
    assert bo.finish()["reason"] == "played"
    assert bo.seat == 1
