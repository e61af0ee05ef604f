"""A run of `train` that is killed has saved its progress, and has said how to go on."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.cli import checkpoints
from game.storage import trash
from game.storage.fighters import load_fighter
from game.storage.teams import load_team
from game.training.trainers.duel.kinds import DUEL_TRAINERS
from game.training.trainers.trainer import Trainer
from tests.game.cli.test_mishaps import LINES
from tests.helpers import ROOT, same_genes, slow_but_for

NOTE = Path("out.json.unfinished.txt")


def wait_until(done):
    """The limit only keeps a fault from hanging the tests."""
    for _ in range(12_000):
        if done():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def command_in_note():
    [line] = [line for line in NOTE.read_text().splitlines() if line.startswith("drillyard ")]
    return shlex.split(line)[1:]


def rows_in(name):
    return Path(name).read_text("utf-8").splitlines()[1:] if Path(name).exists() else []


@pytest.mark.parametrize(
    "trainer", slow_but_for(["rtneat", "neat", "1mode", "pack", "annbot"], LINES)
)
def test_finished_steps_are_saved_during_a_long_one(drillyard, monkeypatch, trainer):
    load = load_fighter if trainer in DUEL_TRAINERS else load_team
    step, checkpoint, saved, commands = Trainer.step, checkpoints.Checkpoints._checkpoint, [], []

    def spied_checkpoint(self, progress):
        saved.append((checkpoint(self, progress), progress.row_count, progress.command_to_go_on))
        return saved[-1][0]

    def slow_step(self, map_):
        if self.steps in (1, 2) and not commands[1:]:
            rows = self.steps
            wait_until(lambda: saved and saved[-1][:2] == (True, rows) and saved[self.steps - 1 :])
            on_disk = load(Path("out.json")).genomes
            assert all(map(same_genes, on_disk, self.result().genomes))
            assert len(rows_in("log.csv")) == rows
            commands.append(command_in_note())
        step(self)

    monkeypatch.setattr(checkpoints, "AUTOSAVE_SECONDS", 0.01)
    monkeypatch.setattr(checkpoints.Checkpoints, "_checkpoint", spied_checkpoint)
    monkeypatch.setattr(Trainer, "step", slow_step)
    for kind in (*Trainer.__subclasses__(), *DUEL_TRAINERS.values()):
        monkeypatch.setattr(kind, "finish", Trainer.finish)
    for name in ("out.json", "log.csv"):
        Path(name).write_text("old")
    line = f"train {LINES[trainer]} --trainer {trainer} --out out.json --log log.csv --seed 1"
    assert drillyard(line).status == 0
    assert [item.listing.path.read_text() for item in trash.contents()] == ["old", "old"]
    assert not NOTE.exists()

    assert drillyard("", *commands[1]).status == 0
    assert len(rows_in("continued-log.csv")) == 2


def test_after_kill_9_the_note_finishes_the_run(drillyard):
    start = "from game import cli; cli.checkpoints.AUTOSAVE_SECONDS = 0.05; cli.main()"
    line = "train flag --seconds 9999 --no-shuffle --set population=6 --out out.json --log log.csv"
    command = [sys.executable, "-c", start, *line.split(), "--name", "Night shift"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "LOKY_MAX_CPU_COUNT": "1"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: len(rows_in("log.csv")) > 2)
        finally:
            process.kill()
    killed, words = load_team(Path("out.json")), command_in_note()
    left = int(words[words.index("--seconds") + 1])
    assert 9999 - killed.ticks // 30 <= left < 9997
    assert "--no-shuffle" in words
    assert trash.contents() == []

    assert drillyard("", *words, "--seconds", 1).status == 0
    finished = load_team(Path("out.json"))
    assert (finished.name, finished.ticks) == ("Night shift", killed.ticks + 30)
    assert not NOTE.exists()


def test_the_same_command_says_where_the_killed_run_is(drillyard):
    drillyard(line := "train flag --seconds 1 --set population=4 --out out.json")
    NOTE.write_text("left behind")
    killed, result = Path("out.json").read_bytes(), drillyard(line)
    [item] = trash.contents()
    assert f"--from {item.listing.path}" in result.err
    assert (item.listing.path.read_bytes(), NOTE.exists()) == (killed, False)
