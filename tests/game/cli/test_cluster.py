"""Against a real scheduler and real worker processes, all on 127.0.0.1."""

import os
import re
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from distributed import LocalCluster, Security

from game.jobs import cluster as cluster_module
from game.storage.results import ResultStore
from tests.game.cli.test_training import rows
from tests.helpers import ROOT

pytestmark = pytest.mark.filterwarnings("ignore")


def local_cluster(**options):
    return LocalCluster(
        host="127.0.0.1",
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=50,
        **options,
    )


def cluster_in_this_process(protocol="tcp://", **options):
    return local_cluster(n_workers=1, processes=False, protocol=protocol, **options)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(n_workers=2) as cluster:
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


def test_when_the_last_worker_goes_the_games_so_far_are_kept(drillyard, monkeypatch, here):
    monkeypatch.setattr(cluster_module, "_GRACE", 0.2)
    monkeypatch.setattr(cluster_module, "_BETWEEN_COUNTS", 0.02)
    line, add = "tournament chargers marksmen --size 1 --games 6 --out cup", ResultStore.add
    with cluster_in_this_process() as cluster, monkeypatch.context() as patch:

        def add_and_end_the_worker(*arguments):
            add(*arguments)
            for worker in cluster.workers.values():
                cluster.sync(worker.close)

        patch.setattr(ResultStore, "add", add_and_end_the_worker)
        result = drillyard(f"{line} --cluster {cluster.scheduler_address}")
    assert (result.status, "lost its last worker" in result.err) == (1, True)
    kept = len(rows("cup/games.csv"))
    assert f"Stopped after {kept} of 12 games" in result.err
    assert (drillyard(line).status, len(here)) == (0, 12 - kept)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_cluster_with_the_manuals_key_admits_only_that_key(drillyard, monkeypatch):
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    [command] = re.findall("(?m)^openssl .*", manual)
    for name in ("cluster.pem", "other.pem"):
        subprocess.run(command.replace("cluster.pem", name).split(), check=True)
    Path("empty.pem").touch()
    files = "ca_file", "scheduler_cert", "worker_cert", "client_cert"
    security = Security(**{f"tls_{each}": str(Path("cluster.pem").resolve()) for each in files})
    with cluster_in_this_process("tls://", security=security) as cluster:
        line = f"tournament chargers marksmen --size 1 --json --cluster {cluster.scheduler_address}"
        assert len(drillyard(f"{line} --cluster-key cluster.pem").json["games"]) == 2
        monkeypatch.setattr(cluster_module, "_PATIENCE", 0.5)
        for option, message in (
            ("--cluster-key other.pem", "no Dask scheduler with that key"),
            ("--cluster-key empty.pem", "not a key with its certificate"),
            ("", "give the cluster's key"),
        ):
            result = drillyard(f"{line} {option}")
            assert (result.status, message in result.err) == (2, True)


def test_the_manuals_dask_commands_leave_no_address_to_dask():
    """Without either option, Dask listens on every interface."""
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    scheduler, worker = re.findall("(?m)^dask .*", manual)
    for option in ("--host 127.0.0.1 ", "--dashboard-address 127.0.0.1:", "--tls-ca-file"):
        assert option in scheduler and option in worker
