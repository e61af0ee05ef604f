"""How long the window takes to start and to draw. It draws off screen, so it needs no display."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from game.play.session import TrainingSession, new_squad
from game.storage.levels import built_in_level
from game.ui.app import App
from game.ui.screens.battle_setup import BattleSetup
from game.ui.screens.drill.screen import DrillScreen
from game.ui.screens.loading import Loading
from game.worlds.levels import Level

_SIZE = (1280, 800)
_FRAME = 1 / 60
_OFF_SCREEN = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


def at_menu(seed: int = 0) -> App:
    """A game that has finished loading."""
    app = App(seed, _SIZE)
    while isinstance(app.stack.top, Loading):
        app.frame(_FRAME)
    return app


def frame_time(level: Level, seed: int) -> float:
    """The mean milliseconds of a whole frame of the drill screen at 4x, with a brain on show."""
    with _off_screen(seed) as app:
        session, times = TrainingSession(new_squad(level, app.stack.rng)), []
        app.stack.show(DrillScreen(app.stack, session))
        for _ in range(900):
            session.selected = session.squad.ranking()[0]
            times.append(_timed_frame(app))
        session.close()
    return statistics.fmean(times[300:])


def milestone_frame_time(seed: int) -> float:
    """The 99th percentile of a frame at 1x, with four milestones being rehearsed and graded."""
    with _off_screen(seed) as app:
        first, *others = map(built_in_level, ("flag", "enemy", "wall", "range", "turret"))
        session = TrainingSession(new_squad(first, app.stack.rng))
        for level in others:
            for _ in range(2 * level.life_ticks):
                session.tick()
            session.set_milestone()
            session.switch_to(level)
        app.stack.show(screen := DrillScreen(app.stack, session))
        screen.pace.choose(1.0)
        times = [_timed_frame(app) for _ in range(1500)]
        session.close()
    return statistics.quantiles(times, n=100)[-1]


def battle_frame_time(seed: int) -> float:
    """The same for the first eight seconds of a battle of 50 a side, at 1x."""
    with _off_screen(seed) as app:
        app.stack.show(setup := BattleSetup(app.stack, "battle"))
        setup.start()
        return statistics.fmean(_timed_frame(app) for _ in range(480))


@contextlib.contextmanager
def _off_screen(seed: int) -> Iterator[App]:
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, _OFF_SCREEN, DRILLYARD_HOME=home),
        contextlib.closing(at_menu(seed)) as app,
    ):
        yield app


def _timed_frame(app: App) -> float:
    start = time.perf_counter()
    app.frame(_FRAME)
    return 1000 * (time.perf_counter() - start)


def start_time() -> float:
    """The median seconds that a new process takes to reach the menu, with its kernels cached."""
    code = f"import game.cli, {__name__} as window; window.at_menu(); print(flush=True)"
    times = []
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | _OFF_SCREEN | {"DRILLYARD_HOME": home}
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
