"""How long the window takes to start and to draw. It draws off screen, so it needs no display."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from game.play.session import TrainingSession, new_squad
from game.storage.levels import built_in_level
from game.ui.off_screen import DRIVERS, FRAME, Autopilot, off_screen
from game.ui.screens.drill.screen import DrillScreen
from game.worlds.levels import Level
from game.worlds.world import TICKS_PER_SECOND

WINDOWS = {"1080p": (1920, 1080), "4k": (3840, 2160)}
_USUAL = 1280, 800


def frame_time(level: Level, seed: int, size: tuple[int, int] = _USUAL, trained: int = 0) -> float:
    """The mean milliseconds of a whole frame of the drill screen at 4x, with a brain on show.

    The squad has first `trained` for so many seconds.
    """
    with off_screen(seed, size) as pilot:
        session, times = TrainingSession(new_squad(level, pilot.stack.rng)), []
        for _ in range(trained * TICKS_PER_SECOND):
            session.tick()
        pilot.stack.show(DrillScreen(pilot.stack, session))
        for _ in range(900):
            if session.selected is None:
                session.selected = session.squad.ranking()[0]
            times.append(_timed_frame(pilot))
    return statistics.fmean(times[300:])


def milestone_frame_time(seed: int) -> float:
    """The 99th percentile of a frame at 1x, with four milestones being rehearsed and graded."""
    with off_screen(seed) as pilot:
        first, *others = map(built_in_level, ("flag", "enemy", "wall", "range", "turret"))
        session = TrainingSession(new_squad(first, pilot.stack.rng))
        for level in others:
            for _ in range(2 * level.life_ticks):
                session.tick()
            session.set_milestone()
            session.switch_to(level)
        pilot.stack.show(screen := DrillScreen(pilot.stack, session))
        screen.pace.choose(1.0)
        times = [_timed_frame(pilot) for _ in range(1500)]
    return statistics.quantiles(times, n=100)[-1]


def battle_frame_time(seed: int, size: tuple[int, int] = _USUAL) -> float:
    """The mean for the first twelve seconds of the menu's own battle, at 1x."""
    with off_screen(seed, size) as pilot:
        pilot.press("Fight", "Battle", "Start")
        return statistics.fmean(_timed_frame(pilot) for _ in range(720))


def large_frame_times(seed: int) -> dict[str, float]:
    """The mean frame of a drill, a scrimmage and a battle in each of the `WINDOWS`."""
    figures = {}
    for name, size in WINDOWS.items():
        for kind, level in (("drill", "yardstick"), ("scrimmage", "depot")):
            figures[f"{kind}_frame_{name}_ms"] = frame_time(built_in_level(level), seed, size, 100)
        figures[f"battle_frame_{name}_ms"] = battle_frame_time(seed, size)
    return figures


def _timed_frame(pilot: Autopilot) -> float:
    start = time.perf_counter()
    pilot.app.frame(FRAME)
    return 1000 * (time.perf_counter() - start)


def start_time() -> float:
    """The median seconds that a new process takes to reach the menu, with its kernels cached."""
    code = f"import game.cli, {__name__} as window; window.Autopilot(); print(flush=True)"
    times = []
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | DRIVERS | {"DRILLYARD_HOME": home}
        root = Path(__file__).parents[2]
        for _ in range(3):
            start = time.perf_counter()
            command = [sys.executable, "-c", code]
            with subprocess.Popen(
                command, cwd=root, env=environment, stdout=subprocess.PIPE
            ) as game:
                if game.stdout is None or not game.stdout.readline():
                    raise RuntimeError("the game did not reach its menu")
                times.append(time.perf_counter() - start)
    return statistics.median(times)
