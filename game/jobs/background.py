"""Runs generations in a worker process, so that the window never waits for one."""

import contextlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from typing import Generic, TypeVar

from game.jobs.pool import hang_up, local_pool

State = TypeVar("State")
Result = TypeVar("Result")


class Stepper(Generic[State, Result]):
    """The worker keeps no state: ending it loses at most the step in hand."""

    def __init__(self, step: Callable[[State], Result]) -> None:
        self._step = step
        self._stack = contextlib.ExitStack()
        self._pool: Executor | None = None
        self._pending: tuple[State, Future[Result]] | None = None

    def prepare(self, work: Callable[[], object]) -> None:
        """Start the worker now, with something to do before its first step."""
        self._worker().submit(work)

    def advance(self, state: State) -> Result | None:
        """The step from `state`, if it is ready. Call it again until it is.

        Raises `BrokenExecutor` if the worker has died. The next call starts a new one.
        """
        if self._pending is not None and self._pending[0] is not state:
            if not self._pending[1].done():
                self.stop()
            self._pending = None
        try:
            if self._pending is None:
                self._pending = state, self._worker().submit(self._step, state)
            if not (future := self._pending[1]).done():
                return None
            self._pending = None
            return future.result()
        except BrokenExecutor:
            self.stop()
            raise

    def _worker(self) -> Executor:
        if self._pool is None:
            self._pool = self._stack.enter_context(local_pool(1))
            self._pool.submit(int)  # the first job starts the worker
            hang_up(self._pool)
        return self._pool

    def stop(self) -> None:
        """End the worker now."""
        self._pool = self._pending = None
        with contextlib.suppress(CancelledError), self._stack:
            raise CancelledError  # the pool terminates its workers when its block is cut short
