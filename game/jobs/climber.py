"""Runs a `Climb` in a worker process, so that the window never waits for a generation."""

import contextlib
from concurrent.futures import CancelledError, Executor, Future

from evolution import Genome
from game.jobs.pool import local_pool
from game.scenarios.ladder import Climb

Generation = tuple[Climb, tuple[Genome, ...]]
"""A run, and its parents with the champion first."""


def _next(climb: Climb) -> Generation:
    climb = climb.next_generation()
    return climb, climb.contest()[0] if climb.won else climb.parents


class Climber:
    """The worker keeps no state: ending it loses at most the generation in hand."""

    def __init__(self) -> None:
        self._stack = contextlib.ExitStack()
        self._pool: Executor | None = None
        self._pending: tuple[Climb, Future[Generation]] | None = None

    def advance(self, climb: Climb) -> Generation | None:
        """The generation after `climb`, if it is ready. Call it again until it is.

        Raises `BrokenExecutor` if the worker has died; `stop` makes way for a new one.
        """
        if self._pending is not None and self._pending[0] is not climb:
            self.stop()
        if self._pool is None:
            self._pool = self._stack.enter_context(local_pool(1))
        if self._pending is None:
            self._pending = climb, self._pool.submit(_next, climb)
        if not (future := self._pending[1]).done():
            return None
        self._pending = None
        return future.result()

    def stop(self) -> None:
        """End the worker now."""
        self._pool = self._pending = None
        with contextlib.suppress(CancelledError), self._stack:
            raise CancelledError  # the pool terminates its workers when its block is cut short
