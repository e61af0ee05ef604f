"""Work that another core can do while training goes on.

An errand's result depends on its arguments alone, and is taken at a tick that was fixed when it was
sent. So a seed gives one run, whoever does the work and however long they take.
"""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextvars import ContextVar
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")


class JobRunner(Protocol):
    """The helpers, as training sees them."""

    def take(self, work: Callable[[], T]) -> Future[T] | None:
        """Start on `work`, or decline it."""


_workers = ContextVar[JobRunner | None]("helpers", default=None)


@contextlib.contextmanager
def run_by(workers: JobRunner) -> Iterator[None]:
    """Offer them the errands that are sent in this block."""
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


class ScheduledJob(Generic[T]):
    """A call of a function that pickles. If no helper has it, it is made when its result is due."""

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self._work, self._future = partial(function, *arguments), None
        if workers := _workers.get():
            self._future = workers.take(self._work)

    def __del__(self) -> None:
        if self._future:
            self._future.cancel()

    @property
    def away(self) -> bool:
        """Whether `result` would have to wait for a helper."""
        return self._future is not None and not self._future.done()

    def result(self) -> T:
        """Take it, once."""
        with contextlib.suppress(BrokenExecutor, CancelledError):  # the helper has died
            if self._future:
                return self._future.result()
        return self._work()
