"""However `train` ends, with any trainer, the team so far is on disk and opens."""

import errno
import itertools
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.cli import main
from game.cli.trainers import SQUAD_TRAINERS
from game.signals import STOP_SIGNALS
from game.storage.fighters import load_fighter
from game.storage.teams import load_team
from game.training.trainers.duel.kinds import DUEL_TRAINERS
from game.training.trainers.trainer import Trainer
from tests.helpers import ROOT, same_genes, slow_but_for

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")

_SMALL = "--generations 4 --set population=4"
LINES = {
    "rtneat": "flag --seconds 4 --set population=6 --set lifetime=0.5",
    **dict.fromkeys(
        ["trade-offs", "mneat", "neat-mods", "neat-ps", "neat"], f"flag {_SMALL} --set lifetime=1"
    ),
    **dict.fromkeys(
        ["1mode", "mode-mutation", "mm-r", "mm-d", "best"], f"fight {_SMALL} --set trials=1"
    ),
    "annbot": f"duel {_SMALL} --set fights=1 --set frames=60",
    "champion": "duel --generations 4 --set population=2 --set children=1",
    "grandmaster": "duel --generations 4 --set population=2 --set children=1 --set tries=6",
    "pack": "fight-or-flight --generations 4 --set pairs=2 --set habits=3 --set tries=6",
}


class Scene:
    """What a mishap can do to a run. Each strikes in the third step."""

    def __init__(self, monkeypatch):
        self.patch, self.pool, self.trainer = monkeypatch, None, None

    def ctrl_c(self):
        signal.raise_signal(signal.SIGINT)

    def ctrl_c_twice(self):
        self.ctrl_c()
        self.ctrl_c()
        pytest.fail("the second Ctrl-C did not end the step")

    def terminated(self):
        signal.raise_signal(signal.SIGTERM)

    def closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        stream = os.fdopen(writer, "w")
        self.patch.setattr(sys, "stdout", stream)
        self.patch.setattr(sys, "stderr", stream)

    def full_disk(self, struck=lambda path: path.parent == Path.cwd()):
        replace = Path.replace

        def refuse(path, target):
            if struck(target):
                raise OSError(errno.ENOSPC, "No space left on device")
            return replace(path, target)

        self.patch.setattr(Path, "replace", refuse)

    def failing_log(self):
        self.full_disk(lambda path: path.suffix == ".csv")

    def out_became_a_folder(self):
        Path("out.json").mkdir()

    def dead_worker(self):
        self.pool(os._exit, [1])

    def bug(self):
        vars(self.trainer).clear()  # so that it can give no result either
        raise ZeroDivisionError


STATUS = {"ctrl_c": 130, "ctrl_c_twice": 130, "terminated": 130, "bug": None}
MISHAPS = [name for name in vars(Scene) if not name.startswith("_")]


def test_every_trainer_has_a_line():
    assert {*LINES} == {*SQUAD_TRAINERS, *DUEL_TRAINERS}


# They all share one loop, so the quick run has each trainer once, and each mishap with two files.
QUICK = [
    *zip(LINES, itertools.cycle(MISHAPS[:4])),
    *itertools.product(["rtneat", "annbot"], MISHAPS),
]


@pytest.mark.workers
@pytest.mark.parametrize(
    ("trainer", "mishap"), slow_but_for(QUICK, itertools.product(LINES, MISHAPS))
)
def test_every_trainer_survives_every_mishap(trainer, mishap, tmp_path, monkeypatch):
    scene, step, results = Scene(monkeypatch), Trainer.step, []

    def step_with_mishap(self, map_):
        if self.steps == 2:
            scene.trainer, scene.pool = self, map_
            getattr(scene, mishap)()
        step(self)  # with no workers, which would take most of the time to start
        results.append(self.result())

    monkeypatch.setattr(Trainer, "step", step_with_mishap)
    monkeypatch.setattr(Trainer, "finished", property(lambda self: self.steps == 4))
    for kind in (*Trainer.__subclasses__(), *DUEL_TRAINERS.values()):
        monkeypatch.setattr(kind, "finish", Trainer.finish)
    monkeypatch.chdir(tmp_path)
    line = f"train {LINES[trainer]} --trainer {trainer} --out out.json --log log.csv --seed 1"
    with pytest.raises(ZeroDivisionError if mishap == "bug" else SystemExit) as end:
        main(line.split())
    assert getattr(end.value, "code", None) == STATUS.get(mishap, 1)
    [path] = filter(Path.is_file, tmp_path.rglob("out*.json"))
    saved = load_fighter(path) if trainer in DUEL_TRAINERS else load_team(path)
    assert len(results) >= 2
    assert all(map(same_genes, saved.genomes, results[-1].genomes))


def started(line, tmp_path, **options):
    """A command in a process group of its own, once it is at work."""
    command = [sys.executable, ROOT / "run_game.py", *line.split()]
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}  # so that the bar is drawn
    return subprocess.Popen(
        command, cwd=tmp_path, env=environment, start_new_session=True, **options
    )


def at_work(line, tmp_path, sign):
    process = started(line, tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    read_until(process, sign)
    return process


def read_until(process, sign):
    seen = b""
    while not re.search(sign, seen):
        more = os.read(process.stderr.fileno(), 4096)
        assert more, seen
        seen += more


@posix
def test_ctrl_c_saves_the_progress_and_says_where(tmp_path):
    line = "train flag --out t.json --seconds 1e6 --log log.csv --json"
    process = at_work(line, tmp_path, rb"[1-9]\d% reach")
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=300)
    assert (process.returncode, b"saved in t.json" in err) == (130, True)
    team, rows = load_team(tmp_path / "t.json"), (tmp_path / "log.csv").read_text().splitlines()
    assert team.births == json.loads(out)["births"] > 0
    assert team.ticks == 30 * len(rows[1:])


@posix
@pytest.mark.parametrize(
    "name", slow_but_for(["SIGTERM"], ["SIGHUP", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGXCPU"])
)
def test_a_signal_to_the_whole_group_is_as_ctrl_c(name, tmp_path):
    assert getattr(signal, name) in STOP_SIGNALS
    line = (
        "train field --judge side --set group=1 --set population=4 --seconds 999999 --out out.json"
    )
    earlier = signal.signal(getattr(signal, name), signal.SIG_DFL)  # in case of `nohup`
    process = at_work(line, tmp_path, b"wipe out")
    signal.signal(getattr(signal, name), earlier)
    os.killpg(process.pid, getattr(signal, name))
    os.kill(process.pid, getattr(signal, name))  # as `timeout` does
    _, complaints = process.communicate(timeout=300)
    assert (process.returncode, b"Traceback" in complaints) == (130, False), complaints
    assert load_team(tmp_path / "out.json").births > 0


@posix
@pytest.mark.parametrize("second", [signal.SIGINT, None], ids=["by hand", "by itself"])
def test_a_generation_that_would_take_hours_can_be_left(second, tmp_path):
    line = (
        "train fight-or-flight --trainer best --set population=2000 --set trials=1000 --out o.json"
    )
    process = at_work(line, tmp_path, b"Training on")
    process.send_signal(second or signal.SIGTERM)
    read_until(process, b"Stopping")
    if second:
        process.send_signal(second)
    process.communicate(timeout=300)
    assert process.returncode == 130
    assert len(load_team(tmp_path / "o.json").genomes) == 2000


@posix
def test_a_terminated_tournament_gives_its_standings(tmp_path):
    line = "tournament chargers marksmen --games 200 --size 5 --out cup"
    process = started(line, tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    while process.poll() is None and not list(tmp_path.glob("cup/replays/*.replay")):
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGTERM)
    assert b"Rating" in process.communicate(timeout=300)[0]
    assert process.returncode == 130
    assert (tmp_path / "cup" / "standings.csv").is_file()


def test_a_tournament_on_a_full_disk_gives_its_standings(drillyard, monkeypatch):
    Scene(monkeypatch).full_disk(lambda path: True)
    result = drillyard("tournament chargers marksmen --size 1 --jobs 1 --out cup")
    assert (result.status, "Rating" in result.out, "no space" in result.err) == (1, True, True)


def test_a_pipe_that_is_closed_from_the_start_costs_no_training(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    process = started(
        "train flag --seconds 30 --out o.json", tmp_path, stdout=writer, stderr=writer
    )
    os.close(writer)
    assert process.wait(timeout=300) == 1
    assert load_team(tmp_path / "o.json").ticks == 900
