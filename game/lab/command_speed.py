"""The speed of whole commands, in the processor time of all their processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from game.errors import InputError
from game.lab.benchmarks import yardstick_level
from game.worlds.world import TICKS_PER_SECOND

_ROOT = Path(__file__).parents[2]
_THIS_GAME = ["-c", f"import sys; sys.path[0] = {str(_ROOT)!r}; import game.start as s; s.main()"]
_TURNS = 3
_TRAINING_SECONDS = 7_200  # long, since brains grow and the first minutes are the quickest
_BASELINE_TICKS = 2_000  # short, for the same reason, which favours the baseline
_ENTRIES = "rifles", "long-guns", "bats", "rookies", "marksmen"
_GAMES = 40  # for each pair in each colour


def training_speed(seed: int) -> dict[str, float]:
    """Time `train yardstick` with default settings, start-up included, beside the usual way."""
    from game.lab.baseline import NeatPythonDrill  # needs the `dev` extra

    ours = usual = 0.0
    for turn in range(seed, seed + _TURNS):
        options = ["--seconds", _TRAINING_SECONDS, "--seed", turn, "--out", "team.json"]
        ours += _run(_THIS_GAME, "train", "yardstick", *options)[0]
        baseline, start = NeatPythonDrill(yardstick_level(), turn), time.process_time()
        for _ in range(_BASELINE_TICKS):
            baseline.tick()
        usual += time.process_time() - start
    rate = _TURNS * _TRAINING_SECONDS * TICKS_PER_SECOND / ours
    usual_rate = _TURNS * _BASELINE_TICKS / usual
    return {
        "drill_ticks_per_second": rate,
        "baseline_ticks_per_second": usual_rate,
        "drill_speedup": rate / usual_rate,
    }


def tournament_speed(seed: int, beside: Path | None) -> dict[str, float]:
    """Time `tournament`, start-up included, and beside it that of another checkout if one is given.

    Both play the other checkout's built-in teams, since an older release cannot read newer ones.
    """
    programs = [_THIS_GAME, *([[str(beside.resolve() / "run_game.py")]] if beside else [])]
    teams = [(beside or _ROOT).resolve() / "assets" / "teams" / f"{each}.json" for each in _ENTRIES]
    ticks, seconds = [0] * len(programs), [0.0] * len(programs)
    for program in programs:
        _run(program, "tournament", *teams)  # compiles the kernels
    for turn in range(seed, seed + _TURNS):
        for n, program in enumerate(programs):
            spent, result = _run(program, "tournament", *teams, "--games", _GAMES, "--seed", turn)
            ticks[n] += sum(game["ticks"] for game in result["games"])
            seconds[n] += spent
    figures = {"tournament_ticks_per_second": ticks[0] / seconds[0]}
    if beside:
        figures["tournament_speedup"] = ticks[0] / seconds[0] / (ticks[1] / seconds[1])
    return figures


def _run(program: list[str], *arguments: object) -> tuple[float, Any]:
    """Run one of a program's commands in an empty folder, and return its processor time and JSON.

    Windows does not report a child's processor time, so there the time is that of the clock.
    """
    command = [sys.executable, *program, *map(str, arguments), "--json"]
    with tempfile.TemporaryDirectory() as folder:
        environment, before = os.environ | {"DRILLYARD_HOME": folder}, _children_seconds()
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # a player's start uses cached bytecode
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"{arguments[0]} failed: {done.stderr.strip()}")
        return _children_seconds() - before, json.loads(done.stdout)


def _children_seconds() -> float:
    times = os.times()
    return time.perf_counter() if os.name == "nt" else times.children_user + times.children_system
