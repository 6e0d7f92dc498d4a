import asyncio
import contextlib
import threading

import pytest
import wakepy

from briscola_node.net import awake


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(awake, "CHECK_S", 0.01)


async def test_the_machine_is_kept_awake_from_another_thread_for_as_long_as_a_table_is_live(monkeypatch, owner):
    held, released, threads = threading.Event(), threading.Event(), []

    @contextlib.contextmanager
    def running(on_fail):
        threads.append(threading.current_thread())
        held.set()
        yield
        released.set()

    monkeypatch.setattr(wakepy.keep, "running", running)
    seat = await (await owner("Ana")).create_table("Ana")
    assert await asyncio.to_thread(held.wait, 60)
    assert not released.is_set()
    await seat.leave()
    assert await asyncio.to_thread(released.wait, 60)
    assert threading.current_thread() not in threads


@pytest.mark.filterwarnings("error")
def test_a_system_that_cannot_be_kept_awake_causes_no_error_and_no_output(monkeypatch, capfd, caplog):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    (release := threading.Event()).set()
    awake._hold(release)
    monkeypatch.setattr(wakepy.keep, "running", lambda on_fail: 1 / 0)
    awake._hold(release)
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")
