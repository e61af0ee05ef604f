import gc
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the game; numpy reads it when it is imported

import numpy as np
import pytest
from hypothesis import settings

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

# Many tests start a process, which would otherwise parse the whole game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

gc.set_threshold(20_000)  # a compiler makes a great many objects, and keeps most of them

# The first example may have to compile a kernel, so there is no deadline.
settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real data folder."""
    monkeypatch.setenv("DRILLYARD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _silence(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")  # importing Gymnasium picks another


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=["native rays", "public rays"])
def both_ray_paths(request, monkeypatch):
    monkeypatch.setenv("DRILLYARD_PUBLIC_RAYS", "1" if request.param == "public rays" else "")


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """No test listens on a real network, or looks for games there."""
    monkeypatch.setattr("game.net.addresses.EVERYWHERE", "127.0.0.1")
    monkeypatch.setattr("game.net.addresses.own_addresses", list)
