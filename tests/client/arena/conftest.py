import functools
import subprocess

import pytest

from tests.client.arena.running import BRISCOLA


@pytest.fixture
def briscola(tmp_path):
    def run(*words):
        command = map(str, [*BRISCOLA, "--home", tmp_path / "home", *words])
        done = subprocess.run(list(command), input="", capture_output=True, encoding="utf-8", cwd=tmp_path)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def arena(briscola):
    return functools.partial(briscola, "arena")


@pytest.fixture
def cluster(tmp_path):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    scratch = str(tmp_path / ".dask")
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, local_directory=scratch, **options) as local:
        yield local.scheduler_address
