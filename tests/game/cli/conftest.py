import json
from concurrent.futures import Future
from typing import NamedTuple

import pytest

from game.cli import main
from game.jobs.processes import ProcessPool


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def drillyard(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *map(str, more)])
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def here(monkeypatch):
    """Runs the workers' jobs in this process, and lists the arguments of each game."""
    jobs = []

    def submit(_, function, *arguments):
        if arguments:  # the warm-up has none
            jobs.append(arguments)
        future = Future()
        future.set_result(function(*arguments))
        return future

    monkeypatch.setattr(ProcessPool, "submit", submit)
    monkeypatch.setattr("game.cli.tournament.warm_up_battle", tuple)
    return jobs


@pytest.fixture
def short_contest(monkeypatch):
    """For a run whose last ranking is beside the point, and would take most of its time."""
    monkeypatch.setattr("game.training.curriculum._FINAL_TRIALS", 10)


@pytest.fixture(autouse=True)
def _spare_the_workers(request, monkeypatch):
    """They take longer to start than these trainers take to finish."""
    if not request.node.get_closest_marker("workers"):
        monkeypatch.setattr(ProcessPool, "map_in_chunks", lambda _, *work: list(map(*work)))
