"""Measures how long the game takes to start and to draw a frame. It needs no display."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import pygame

from game.jobs.processes import ProcessPool, result_of
from game.jobs.workers import WorkerPool, ready_workers
from game.play.session import TrainingSession, new_squad
from game.storage.levels import built_in_level
from game.training.drills.drill import Drill
from game.ui.app import App
from game.ui.off_screen import DRIVERS, FRAME, OffScreenGame, off_screen
from game.ui.pace import FLAT_OUT
from game.ui.screens.drill.screen import DrillScreen
from game.ui.screens.menu import MenuScreen
from game.worlds.levels import Level
from game.worlds.world import TICKS_PER_SECOND

WINDOWS = {"1080p": (1920, 1080), "4k": (3840, 2160)}
_USUAL_SIZE = 1280, 800
_EVENING = (  # the buttons and keys that lead from the menu to each mode
    ("Play",),
    ("Arms race", "OK"),
    ("Train", "Maze", "4"),
    ("Train", "Fight or Flight", "4"),
    ("Train", "Scrimmage", "Depot", "4"),
    ("Train", "Scrimmage", "Warren", "4"),
    ("Fight", "Battle", "Start", "space"),
    ("Fight", "Territory", "Start", "space"),
    ("Fight", "Spar", "Start", "a"),
    ("Fight", "Nemesis", "a"),
    ("Fight", "Duel", "Fight"),
    ("Level editor",),
    ("Teams",),
)


def frame_time(
    level: Level, seed: int, size: tuple[int, int] = _USUAL_SIZE, trained: int = 0
) -> float:
    """Return the mean milliseconds per frame of the drill screen at 4x, with a brain on show.

    The squad first trains for `trained` game seconds.
    """
    with off_screen(seed, size) as game, ready_workers():
        session, times = TrainingSession(new_squad(level, game.stack.rng)), []
        for _ in range(trained * TICKS_PER_SECOND):
            session.tick()
        game.stack.show(DrillScreen(game.stack, session))
        for _ in range(900):
            if session.selected is None:
                session.selected = session.squad.ranking()[0]
            times.append(_timed_frame(game))
    return statistics.fmean(times[300:])


def milestone_frame_times(drill: Drill, seed: int) -> dict[str, float]:
    """Return frame times in milliseconds for a drill that rehearses and tests its milestones.

    They are the 99th percentile at 1x, and the mean and the 99th percentile at Max speed.
    """
    usual, flat_out = _frames_at((1.0, FLAT_OUT), drill, seed)
    return {
        "milestone_frame_ms": statistics.quantiles(usual, n=100)[-1],
        "milestone_max_frame_ms": statistics.fmean(flat_out),
        "milestone_max_slowest_frame_ms": statistics.quantiles(flat_out, n=100)[-1],
    }


def max_frame_time(drill: Drill, seed: int) -> float:
    """Return the mean milliseconds per frame of the drill screen at Max speed."""
    return statistics.fmean(*_frames_at((FLAT_OUT,), drill, seed))


def _frames_at(speeds: Iterable[float], drill: Drill, seed: int) -> list[list[float]]:
    """Return the milliseconds of 1,500 frames of the drill screen at each of the `speeds`."""
    with off_screen(seed) as game, ready_workers():
        game.stack.show(screen := DrillScreen(game.stack, TrainingSession(drill)))
        times = []
        for speed in speeds:
            screen.pace.choose(speed)
            times.append([_timed_frame(game) for _ in range(1500)])
    return times


def battle_frame_time(seed: int, size: tuple[int, int] = _USUAL_SIZE) -> float:
    """Return the mean milliseconds per frame over the default battle's first 12 seconds, at 1x."""
    with off_screen(seed, size) as game:
        game.press("Fight", "Battle", "Start", "space")
        return statistics.fmean(_timed_frame(game) for _ in range(720))


def large_frame_times(seed: int) -> dict[str, float]:
    """Return the mean frame times of a drill, a scrimmage and a battle in each of the `WINDOWS`."""
    figures = {}
    for name, size in WINDOWS.items():
        for kind, level in (("drill", "yardstick"), ("scrimmage", "depot")):
            figures[f"{kind}_frame_{name}_ms"] = frame_time(built_in_level(level), seed, size, 100)
        figures[f"battle_frame_{name}_ms"] = battle_frame_time(seed, size)
    return figures


def _timed_frame(game: OffScreenGame) -> float:
    start = time.perf_counter()
    game.app.frame(FRAME)
    return 1000 * (time.perf_counter() - start)


def peak_memory() -> dict[str, float]:
    """Return the peak MB of a new process that plays each mode. Windows does not report it."""
    if sys.platform == "win32":
        return {}
    with ProcessPool(1) as pool:
        return {"peak_memory_mb": result_of(pool.submit(_play_every_mode))}


def _play_every_mode() -> float:
    import resource  # Windows lacks it

    with ready_workers(), off_screen(0) as game:
        for route in _EVENING:
            game.stack.show(MenuScreen(game.stack))
            game.press(*route)
            game.wait(10)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1024**2 if sys.platform == "darwin" else 1024)


def start_times() -> dict[str, float]:
    """Return the seconds that a new process takes to start, with and without cached kernels."""
    warm = statistics.median(_timed_start({})[0] for _ in range(3))
    with tempfile.TemporaryDirectory() as empty:
        menu, lesson, compiled = _timed_start({"NUMBA_CACHE_DIR": empty})
    return {
        "warm_start_seconds": warm,
        "first_menu_seconds": menu,
        "first_lesson_seconds": lesson,
        "compile_seconds": compiled,
    }


def _timed_start(settings: dict[str, str]) -> list[float]:
    """Run `start_playing` in a new process, and return the seconds to each of its three stages.

    `settings` holds extra environment variables.
    """
    code = f"import game.cli, {__name__} as window; window.start_playing()"
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | DRIVERS | settings | {"DRILLYARD_HOME": home}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # a warm start needs cached bytecode
        start, root = time.perf_counter(), Path(__file__).parents[2]
        command = [sys.executable, "-c", code]
        with subprocess.Popen(
            command, cwd=root, env=environment, stdout=subprocess.PIPE
        ) as process:
            times = [time.perf_counter() - start for line in process.stdout or () if line.isspace()]
    if process.returncode:
        raise RuntimeError("the game did not start")
    return times


def start_playing() -> None:
    """Start the game and its first lesson, and print a blank line at each of three stages.

    The lines come when the menu is drawn, when the lesson is running, and when the kernels for most
    other modes are ready.
    """
    with WorkerPool().at_work() as workers, contextlib.closing(app := App(0, _USUAL_SIZE, workers)):
        clock, stack = pygame.Clock(), app.stack

        def play_until(done: Callable[[], object]) -> None:
            while not done():
                app.frame(clock.tick(60) / 1000)
            app.frame(FRAME)
            print(flush=True)

        play_until(lambda: True)
        stack.top.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, scancode=0, mod=0))
        play_until(lambda: isinstance(stack.top, DrillScreen))
        play_until(stack.kernel_loader.has)
