"""Turns real time into ticks. The speed changes how many ticks a frame runs, not what they do."""

import math
import time
from collections.abc import Callable

from game.worlds.world import TICKS_PER_SECOND

FLAT_OUT = math.inf
SLOW = 0.25
SPEEDS = (1.0, 4.0, 16.0, FLAT_OUT)
FRAME_RATE = 60
_MOST_TICKING, _LEAST_TICKING = 0.012, 0.004  # limits on the seconds per frame spent on ticks
_OTHER_WORK = 0.002  # seconds per frame for work other than ticks and drawing
_NAP = 0.0005  # seconds to sleep while a tick has to wait


class Pace:
    """A game clock that can be paused and sped up. Part of a tick carries over between frames."""

    def __init__(self, speed: float = 1.0, rate: int = TICKS_PER_SECOND) -> None:
        self.rate = rate  # ticks per second at 1x
        self.speed = speed
        self.paused = False
        self.achieved = 1.0
        """The speed that the machine really reaches, as a moving average."""
        self._budget = _MOST_TICKING
        # A moving average of the seconds by which a frame's last tick runs past the deadline.
        self._overrun = 0.0
        self._ticks_due = 0.0
        self._stopped = 0.0  # seconds left of a `stop`

    @property
    def blend(self) -> float:
        """How far to interpolate drawing between the previous tick (0) and the latest one (1)."""
        return 1.0 if self.paused or self.speed > SPEEDS[1] else self._ticks_due

    @property
    def watchable(self) -> bool:
        """Whether the speed is low enough for sounds and effects to be worth playing."""
        return self.speed <= SPEEDS[1]

    def run(
        self, seconds: float, tick: Callable[[], object], waiting: Callable[[], bool] = bool
    ) -> None:
        """Call `tick` once for each tick that is due in `seconds` of real time.

        No tick runs while `waiting` returns True. Ticks that do not fit in the frame's time budget
        are dropped.
        """
        if self.paused or seconds <= 0:
            return
        if self._stopped > 0:
            self._stopped -= seconds
            return
        self._ticks_due += seconds * self.rate * self.speed
        deadline, done = time.perf_counter() + self._budget, 0
        while self._ticks_due >= 1.0:
            if waiting():
                time.sleep(_NAP)
            else:
                tick()
                self._ticks_due -= 1.0
                done += 1
            if self._ticks_due >= 1.0 and time.perf_counter() > deadline:
                self._ticks_due = 0.0
        self._overrun += 0.05 * (max(time.perf_counter() - deadline, 0.0) - self._overrun)
        self.achieved += 0.05 * (done / seconds / self.rate - self.achieved)

    def leave_time_for(self, drawing: float) -> None:
        """Set the time budget for ticks, so that a frame has `drawing` seconds left to draw."""
        spare = 1 / FRAME_RATE - drawing - self._overrun - _OTHER_WORK
        self._budget = min(max(spare, _LEAST_TICKING), _MOST_TICKING)

    def stop(self, seconds: float) -> None:
        """Freeze the game for a moment, so that a hit feels heavy."""
        self._stopped = seconds

    def choose(self, speed: float) -> None:
        """Set the speed, and resume if paused."""
        self.speed, self.paused = speed, False

    def choose_next(self) -> None:
        """Go on to the next of the `SPEEDS`, or from the last to the first."""
        self.choose(next((speed for speed in SPEEDS if speed > self.speed), SPEEDS[0]))

    def step(self, tick: Callable[[], object]) -> None:
        """Pause, and advance by one tick."""
        self.paused = True
        tick()

    def toggle_pause(self) -> None:
        """Pause or resume."""
        self.paused = not self.paused
