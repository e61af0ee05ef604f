"""Turns real time into ticks. Speed changes how many ticks a frame gets, never what they do."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.sprites import sprite
from game.ui.widgets.base import Callback, Cutter, Live, Widget, now
from game.ui.widgets.controls import Button, Icon, option
from game.ui.widgets.layer import Shortcuts
from game.worlds.geometry import Point
from game.worlds.world import TICKS_PER_SECOND

FLAT_OUT = math.inf
SPEEDS = (1.0, 4.0, 16.0, FLAT_OUT)
_FRAME_BUDGET = 0.012  # seconds of ticking, after which the frame is drawn regardless
_SPARE_TIME = 0.002


class Pace:
    """A clock that can be paused and sped up. It carries part of a tick between frames."""

    def __init__(self, speed: float = 1.0, rate: int = TICKS_PER_SECOND) -> None:
        self.rate = rate  # ticks a second at 1x
        self.speed = speed
        self.paused = False
        self.achieved = 1.0
        """The speed that the machine is really managing, smoothed."""
        self._owed = 0.0

    @property
    def blend(self) -> float:
        """How far to draw things between the last tick (0) and this one (1)."""
        return 1.0 if self.paused or self.speed > SPEEDS[1] else self._owed

    @property
    def audible(self) -> bool:
        """Whether it is slow enough for sounds to mean anything."""
        return self.speed <= SPEEDS[1]

    def run(self, seconds: float, tick: Callable[[], object]) -> None:
        """Call `tick` as often as `seconds` are worth. Ticks that do not fit are dropped."""
        if self.paused or seconds <= 0:
            return
        self._owed += seconds * self.rate * self.speed
        deadline, done = time.perf_counter() + _FRAME_BUDGET, 0
        while self._owed >= 1.0:
            tick()
            self._owed -= 1.0
            done += 1
            if self._owed >= 1.0 and time.perf_counter() > deadline:
                self._owed = 0.0
        self.achieved += 0.05 * (done / seconds / self.rate - self.achieved)

    def choose(self, speed: float) -> None:
        """Run at this speed, even if paused."""
        self.speed, self.paused = speed, False

    def toggle_pause(self) -> None:
        """Pause or resume."""
        self.paused = not self.paused


def in_spare_time(work: Callable[[], object], paused: bool) -> None:
    """Call `work` for a part of a frame. It must not affect what is being played."""
    deadline = time.perf_counter() + _SPARE_TIME * (4 if paused else 1)
    work()
    while time.perf_counter() < deadline:
        work()


def icon(shape: Live[str], colour: Colour | None = None) -> Icon:
    """One of the sprites as a button's face; in the button's own ink unless `colour` is given."""

    def paint(canvas: Canvas, at: Point, ink: Colour) -> None:
        sprite(canvas, now(shape), colour if colour and ink == theme.TEXT else ink, at, 6.5)

    return paint


def time_keys(pace: Pace, step: Callback) -> Shortcuts:
    """The keys that the tips of `time_controls` name."""
    speeds = {str(number): partial(pace.choose, speed) for number, speed in enumerate(SPEEDS, 1)}
    return {"space": pace.toggle_pause, ".": step, **speeds}


def time_controls(
    row: Cutter, pace: Pace, step: Callback, speeds: Sequence[float] = SPEEDS, keyed: bool = True
) -> Iterator[Widget]:
    """Cut pause, step and the speeds from the left of `row`. If `keyed`, tips name their keys."""
    face = icon(lambda: "play" if pace.paused else "pause")
    tip = "Pause or resume" + " (Space)" * keyed
    cell = row.left(30, 2)
    yield Button(cell, "Pause", pace.toggle_pause, tip=tip, selected=lambda: pace.paused, icon=face)
    tip = "Advance one tick" + " (.)" * keyed
    yield Button(row.left(30, 6), "Step", step, tip=tip, icon=icon("step"))
    for number, speed in enumerate(speeds, 1):
        name = "Max" if speed == FLAT_OUT else f"{speed:g}×"
        tip = "As fast as this computer can" if speed == FLAT_OUT else f"{name} game speed"
        tip += f" ({number})" * keyed
        cell = row.left(40 if speed > 4 else 30, 2)
        yield option(cell, name, speed, lambda: pace.speed, pace.choose, tip=tip)
