import json
import subprocess

import pytest

from tests.nodes import run
from tests.windows.wine import Windows, why_not

NETWORKS = """
link add name a up type veth peer name a-end
link add name b up type veth peer name b-end
link set a-end up
link set b-end up
addr add 10.2.0.2/24 dev a
addr add 10.20.0.57/16 dev b
route add default via 10.20.0.1
"""


@pytest.mark.long
@pytest.mark.timeout(300)
def test_the_windows_build_matches_a_gateway_to_its_adapter_though_one_library_names_it_by_guid():
    if reason := why_not():
        pytest.skip(reason)
    with Windows() as windows:
        subprocess.run(windows.linux(["ip", "-batch", "-"]), input=NETWORKS, text=True, check=True)
        report = json.loads(run("doctor", "--json", "--no-discovery", command=windows.briscola).stdout)
    kinds = [(one["address"], one["kind"]) for one in report["addresses"]]
    assert kinds == [("10.20.0.57", "router"), ("10.2.0.2", "no_router")]
