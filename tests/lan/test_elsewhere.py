"""Friends who are not on one network: over a VPN, or through the creator's forwarded port."""

import pytest

from tests.nodes import finish_together, until_played

pytestmark = pytest.mark.long


@pytest.mark.parametrize("takes_default_route", [False, True])
def test_an_invite_works_over_a_vpn_and_on_the_lan_at_once(lan, start, takes_default_route):
    ana, neighbour, far = lan.host(ipv6=False), lan.host(ipv6=False), lan.host(ipv6=False)
    ana.configure("route add default via 10.77.0.254 metric 600")
    ana.add_tunnel("wg0", "100.64.0.1/32", peer=far)
    far.add_tunnel("wg0", "100.64.0.2/32", peer=ana)
    ana.configure(f"route add {'default' if takes_default_route else '100.64.0.0/10'} dev wg0")
    far.configure("route add 100.64.0.0/10 dev wg0")
    lan.pass_only_tunnels(far)
    host = start(ana, "Ana", "host", "--seats", 3, "--private")
    assert host.wait("table")["address"] == f"{ana.ip}:47440"
    bo, cy = start(neighbour, "Bo", "join", host.invite), start(far, "Cy", "join", host.invite)
    assert cy.wait("table")["address"] == "100.64.0.1:47440"
    finish_together(host, bo, cy)


@pytest.mark.timeout(300)
def test_four_homes_play_through_one_forwarded_port_and_resume_after_kills(lan, start):
    homes = [lan.home() for _ in range(4)]
    router = homes[0].router
    router.forward(5000, 6000)
    hosting = "host", "--seats", 4, "--couples", "--listen", ":6000", "--public-address", f"{router.name}:5000"
    ana = start(homes[0], "Ana", *hosting, policy=until_played(14))
    assert ana.wait("table")["address"] == f"{router.name}:5000"
    bo, cy, di = (
        start(home, name, "join", ana.invite, policy=until_played(14 if name != "Bo" else 4))
        for home, name in zip(homes[1:], ["Bo", "Cy", "Di"], strict=True)
    )
    bo.wait("played", 4)
    bo.kill()
    bo = start(homes[1], "Bo", "resume", policy=until_played(14))
    ana.wait("played", 14)

    # The router gets another number while the creator is down, and only the name follows it.
    ana.kill()
    router.move("10.77.0.200")
    ana = start(homes[0], "Ana", "resume")
    assert ana.wait("table")["address"] == f"{router.name}:5000"
    for player in (bo, cy, di):
        player.play_on()
    finish_together(cy, di, ana, bo)


@pytest.mark.timeout(300)
def test_a_friend_elsewhere_and_a_housemate_both_join_by_an_invite_with_a_public_name(lan, nodes, start):
    home, away = lan.home(), lan.home()
    home.router.forward(5000, 47440)
    hosting = "host", "--seats", 3, "--private", "--public-address", f"{home.router.name}:5000"
    ana = start(home, "Ana", *hosting, policy=until_played(4))
    bo = start(away, "Bo", "join", ana.invite)
    # This router, like many, does not forward what comes from inside.
    cy = start(home, "Cy", "join", ana.invite)
    bo.wait("played", 4)
    bo.kill()
    bo = start(away, "Bo", "resume")
    ana.play_on()
    assert {player.finish()["reason"] for player in (ana, bo, cy)} == {"played"}
