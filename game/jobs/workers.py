"""The worker processes that compile the numba kernels, and then run training's scheduled jobs."""

import contextlib
import gc
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Self, TypeVar

import loky

from game.jobs.processes import ProcessPool
from game.training import scheduled_jobs, warmup

_log = logging.getLogger(__name__)

T = TypeVar("T")
WarmUpPart = Callable[[], object]

_MOST_WORKERS = 6  # each takes 200 MB, and a squad seldom has more jobs pending
_NICENESS = 10  # a low priority, so that the window gets the processor first


class WorkerPool:
    """Worker processes that run scheduled jobs once they have loaded or compiled the kernels.

    That takes a while, and until then the pool declines jobs. Unless `start` is called, the workers
    start only once `jobs_before_start` have been declined, so a short run never pays for them.
    """

    def __init__(self, count: int | None = None, jobs_before_start: int = 0) -> None:
        self._pool = ProcessPool(count or min(loky.cpu_count(), _MOST_WORKERS), lower_priority)
        self._jobs_before_start = jobs_before_start
        self._compiling: dict[WarmUpPart, Future[None]] = {}

    @property
    def ready(self) -> bool:
        """Whether the workers have finished warming up, and so accept jobs."""
        return bool(self._compiling) and all(each.done() for each in self._compiling.values())

    def start(self, extra_parts: Iterable[WarmUpPart] = ()) -> None:
        """Start the workers, and have them run the usual warm-up followed by `extra_parts`."""
        parts = *warmup.MOST_MODES.values(), *extra_parts
        self._compiling = {part: self._pool.submit(_compile, part) for part in parts}

    def wait_for(self, part: WarmUpPart) -> None:
        """Wait until a worker has put the kernels of `part` in the cache, or has failed to."""
        if future := self._compiling.get(part):
            future.exception()

    def take(self, work: Callable[[], T]) -> Future[T] | None:
        """Submit a job and return its future, or return None if the workers are not `ready`."""
        try:
            if self.ready:
                return self._pool.submit(work)
            self._jobs_before_start -= 1
            if self._jobs_before_start < 0 and not self._compiling:
                self.start()
        except BrokenExecutor as error:
            _log.info("A worker has died, so its jobs are done in this process: %s", error)
            self.stop()
        return None

    def stop(self) -> None:
        """End the workers now. Any unfinished job is then run by the code that scheduled it."""
        self._compiling = {}
        self._pool.shutdown()

    @contextlib.contextmanager
    def at_work(self) -> Iterator[Self]:
        """Give this pool the jobs that are scheduled in the `with` block, and then stop it."""
        try:
            with scheduled_jobs.run_by(self):
                yield self
        finally:
            self.stop()


def lower_priority() -> None:
    """Let other processes have the processor before this one, where the system allows it."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def _compile(part: WarmUpPart) -> None:
    gc.disable()  # a compiler makes a great many objects, and keeps most of them
    try:
        part()
    finally:
        gc.enable()


@contextlib.contextmanager
def ready_workers(count: int | None = None) -> Iterator[None]:
    """Run the `with` block beside worker processes that have already compiled their kernels."""
    with WorkerPool(count).at_work() as workers:
        workers.start()
        for part in warmup.MOST_MODES.values():
            workers.wait_for(part)
        yield
