"""Scheduled jobs: work that a worker process can do while training goes on.

A job's result depends only on its arguments, and is collected at a tick that was fixed when the job
was made. A seed therefore gives the same run, whichever process does the work and however long it
takes.
"""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextvars import ContextVar
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")


class JobRunner(Protocol):
    """The interface that training needs from a pool of workers."""

    def take(self, work: Callable[[], T]) -> Future[T] | None:
        """Start `work` and return its future, or return None to decline it."""


_workers = ContextVar[JobRunner | None]("workers", default=None)


@contextlib.contextmanager
def run_by(workers: JobRunner) -> Iterator[None]:
    """Offer `workers` every scheduled job that is made inside the `with` block."""
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


class ScheduledJob(Generic[T]):
    """A function call that is offered to a worker. The function and arguments must pickle.

    If no worker takes the job, the call is made in this process when `result` is called.
    """

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self._work, self._future = partial(function, *arguments), None
        if workers := _workers.get():
            self._future = workers.take(self._work)

    def __del__(self) -> None:
        if self._future:
            self._future.cancel()

    @property
    def away(self) -> bool:
        """Whether `result` would have to wait for a worker."""
        return self._future is not None and not self._future.done()

    def wait(self) -> None:
        """Wait until the job is no longer `away`."""
        if self._future:
            wait([self._future])

    def result(self) -> T:
        """Return the result, waiting for the worker or doing the work here. Call it only once."""
        with contextlib.suppress(BrokenExecutor, CancelledError):  # the worker has died
            if self._future:
                return self._future.result()
        return self._work()
