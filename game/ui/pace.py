"""Turns real time into ticks. Speed changes how many ticks a frame gets, never what they do."""

import math
import time
from collections.abc import Callable

from game.worlds.world import TICKS_PER_SECOND

FLAT_OUT = math.inf
SPEEDS = (1.0, 4.0, 16.0, FLAT_OUT)
FRAME_RATE = 60
_MOST_TICKING, _LEAST_TICKING = 0.012, 0.004  # seconds of a frame
_ODD_JOBS = 0.002  # those that are neither ticking nor drawing
_NAP = 0.0005  # seconds


class Pace:
    """A clock that can be paused and sped up. It carries part of a tick between frames."""

    def __init__(self, speed: float = 1.0, rate: int = TICKS_PER_SECOND) -> None:
        self.rate = rate  # ticks a second at 1x
        self.speed = speed
        self.paused = False
        self.achieved = 1.0
        """The speed that the machine is really managing, smoothed."""
        self._budget = _MOST_TICKING
        self._overrun = 0.0  # how long the last tick of a frame has lately run past the deadline
        self._owed = 0.0
        self._stopped = 0.0  # seconds left of a `stop`

    @property
    def blend(self) -> float:
        """How far to draw things between the last tick (0) and this one (1)."""
        return 1.0 if self.paused or self.speed > SPEEDS[1] else self._owed

    @property
    def watchable(self) -> bool:
        """Whether it is slow enough for sounds and effects to mean anything."""
        return self.speed <= SPEEDS[1]

    def run(
        self, seconds: float, tick: Callable[[], object], waiting: Callable[[], bool] = bool
    ) -> None:
        """Call `tick` as often as `seconds` are worth, but never while something is `waiting`.

        Ticks that do not fit in the frame are dropped.
        """
        if self.paused or seconds <= 0:
            return
        if self._stopped > 0:
            self._stopped -= seconds
            return
        self._owed += seconds * self.rate * self.speed
        deadline, done = time.perf_counter() + self._budget, 0
        while self._owed >= 1.0:
            if waiting():
                time.sleep(_NAP)
            else:
                tick()
                self._owed -= 1.0
                done += 1
            if self._owed >= 1.0 and time.perf_counter() > deadline:
                self._owed = 0.0
        self._overrun += 0.05 * (max(time.perf_counter() - deadline, 0.0) - self._overrun)
        self.achieved += 0.05 * (done / seconds / self.rate - self.achieved)

    def leave_time_for(self, drawing: float) -> None:
        """Tick for no longer than lets a frame that takes so many seconds to draw be on time."""
        spare = 1 / FRAME_RATE - drawing - self._overrun - _ODD_JOBS
        self._budget = min(max(spare, _LEAST_TICKING), _MOST_TICKING)

    def stop(self, seconds: float) -> None:
        """Stand still for a moment, to give a blow its weight."""
        self._stopped = seconds

    def choose(self, speed: float) -> None:
        """Run at this speed, even if paused."""
        self.speed, self.paused = speed, False

    def step(self, tick: Callable[[], object]) -> None:
        """Pause, and advance by one tick."""
        self.paused = True
        tick()

    def toggle_pause(self) -> None:
        """Pause or resume."""
        self.paused = not self.paused
