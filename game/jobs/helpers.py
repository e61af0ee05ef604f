"""The worker processes that run a training's errands: its rehearsals and its tests."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import TypeVar

import loky

from game.jobs.pool import WorkerPool
from game.training import errands
from game.training.warmup import warm_up

T = TypeVar("T")

_MOST = 6  # each holds 200 MB, and a squad seldom has more errands out
_NICENESS = 10  # so that the window comes first


class Helpers:
    """They decline all work until they have started, which takes a few seconds.

    They start at the errand after the first `spared`, so that a short run never pays for them.
    """

    def __init__(self, count: int | None = None, spared: int = 0) -> None:
        self._pool = WorkerPool(count or min(loky.cpu_count(), _MOST), _get_ready)
        self._spared = spared
        self._started: Future[int] | None = None

    @property
    def ready(self) -> bool:
        """Whether they take work."""
        return self._started is not None and self._started.done()

    def start(self) -> None:
        """Have them get ready now, unless they have."""
        self._started = self._started or self._pool.submit(int)

    def take(self, work: Callable[[], T]) -> Future[T] | None:
        """Start on `work`, if they are `ready`."""
        try:
            if self.ready:
                return self._pool.submit(work)
            self._spared -= 1
            if self._spared < 0:
                self.start()
        except BrokenExecutor:
            self.stop()
        return None

    def stop(self) -> None:
        """End them now. Whatever they had in hand is then done by whoever sent it."""
        self._started = None
        self._pool.shutdown()

    @contextlib.contextmanager
    def at_work(self) -> Iterator["Helpers"]:
        """A block whose errands they run."""
        try:
            with errands.run_by(self):
                yield self
        finally:
            self.stop()


def _get_ready() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    list(warm_up())
