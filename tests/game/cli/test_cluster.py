"""Against a real scheduler and real worker processes, all on 127.0.0.1."""

import os
import socket
import threading
import time
from pathlib import Path

import pytest
from distributed import LocalCluster

from game.jobs import cluster as cluster_module
from tests.game.cli.test_training import rows

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as cluster:
        yield cluster


@pytest.mark.slow
def test_a_worker_that_dies_mid_run_loses_no_run_and_doubles_none(drillyard, cluster):
    killed = []

    def kill_a_busy_worker():
        for _ in range(6000):
            time.sleep(0.01)
            busy = [each.address for each in cluster.scheduler.workers.values() if each.processing]
            if busy and any(Path("far/runs").glob("*.json")):
                [nanny] = (n for n in cluster.workers.values() if n.worker_address == busy[0])
                os.kill(nanny.pid, 9)
                killed.append(nanny.pid)
                return

    study = "lab learning --seconds 10 --runs 3 --json"
    (killer := threading.Thread(target=kill_a_busy_worker, daemon=True)).start()
    assert drillyard(f"{study} --out far --cluster {cluster.scheduler_address}").json["runs"] == 6
    killer.join()
    assert killed
    drillyard(f"{study} --out near")
    assert len(rows("far/runs.csv")) == 6
    assert Path("far/runs.csv").read_bytes() == Path("near/runs.csv").read_bytes()


def test_a_tournament_gives_the_same_games_and_its_replays_come_home(drillyard, cluster):
    line = "tournament chargers marksmen --size 4 --seed 0 --json"
    far = drillyard(f"{line} --out far --cluster {cluster.scheduler_address}").json
    assert far["games"] == drillyard(f"{line} --jobs 1").json["games"]
    assert len(list(Path("far/replays").iterdir())) == 2


def test_a_worker_with_other_code_is_refused(drillyard, cluster, monkeypatch):
    job = cluster_module._Job.__init__

    def from_another_version(self, *call):
        job(self, *call)
        self._expected = "other"

    monkeypatch.setattr(cluster_module._Job, "__init__", from_another_version)
    result = drillyard(f"lab learning --runs 1 --cluster {cluster.scheduler_address}")
    assert (result.status, "same version of Drillyard" in result.err) == (2, True)


def test_an_address_with_no_scheduler_is_named(drillyard, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster_module, "_PATIENCE", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = drillyard(f"lab learning --cluster {address}")
    assert (result.status, f"{address}: no Dask scheduler" in result.err) == (2, True)
    assert not list(tmp_path.iterdir())
