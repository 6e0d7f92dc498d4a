"""A phone meets plain HTTP at a private address, where browsers withhold features that they allow on 127.0.0.1."""

import re

import pytest

from tests.browsers.guest import NAME, visit
from tests.namespaces import Lan
from tests.nodes import BRISCOLA


@pytest.mark.long
@pytest.mark.timeout(300)
@pytest.mark.parametrize("browser", ["firefox", "webkit"])
def test_a_guest_joins_over_plain_http_reloads_and_finishes_a_match(nodes, browser):
    with Lan() as lan:
        laptop, phone = lan.host(), lan.host()
        # With no turn clock, nobody but the guest can play the guest's cards.
        hosting = ["host", "--web", "--guests", "--turn-time", 0]
        ana = nodes.start("Ana", *hosting, command=laptop.command(BRISCOLA), flags=["--no-discovery"])
        url = ana.wait("table")["guest_url"]
        assert url.startswith(f"http://{laptop.ip}:")

        saw = visit(browser, url, on=phone.command)

        assert saw["secure_context"] is False
        assert saw["broken_pictures"] == []
        assert len(saw["hand_before_reload"]) == 3
        assert saw["hand_after_reload"] == saw["hand_before_reload"]
        assert ana.wait("seated")["names"] == ["Ana", NAME]
        assert ana.wait("match_ended")["reason"] == "played"
        assert {str(points) for points in ana.wait("round_ended")["points"]} <= set(
            re.findall(r"\d+", saw["last_screen"])
        )
