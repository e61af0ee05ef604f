"""The worker processes that compile the kernels, and then run training's errands."""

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

_MOST = 6  # each holds 200 MB, and a squad seldom has more errands out
_NICENESS = 10  # so that the window comes first


class WorkerPool:
    """They decline errands until they have loaded or compiled the kernels, which takes a while.

    Unless told to `start`, they do so after `spared` errands, so a short run never pays for them.
    """

    def __init__(self, count: int | None = None, spared: int = 0) -> None:
        self._pool = ProcessPool(count or min(loky.cpu_count(), _MOST), _stand_back)
        self._spared = spared
        self._compiling: dict[WarmUpPart, Future[None]] = {}

    @property
    def ready(self) -> bool:
        """Whether they take errands."""
        return bool(self._compiling) and all(each.done() for each in self._compiling.values())

    def start(self, more: Iterable[WarmUpPart] = ()) -> None:
        """Have them run the parts of the warm-up, and then some `more`."""
        parts = *warmup.MOST_MODES.values(), *more
        self._compiling = {part: self._pool.submit(_compile, part) for part in parts}

    def wait_for(self, part: WarmUpPart) -> None:
        """Until they have put its kernels in the cache, or failed to."""
        if future := self._compiling.get(part):
            future.exception()

    def take(self, work: Callable[[], T]) -> Future[T] | None:
        """Start on an errand, if they are `ready`."""
        try:
            if self.ready:
                return self._pool.submit(work)
            self._spared -= 1
            if self._spared < 0 and not self._compiling:
                self.start()
        except BrokenExecutor as error:
            _log.info("A worker has died, so its jobs are done in this process: %s", error)
            self.stop()
        return None

    def stop(self) -> None:
        """End them now. Whatever they had in hand is then done by whoever sent it."""
        self._compiling = {}
        self._pool.shutdown()

    @contextlib.contextmanager
    def at_work(self) -> Iterator[Self]:
        """A block whose errands they run."""
        try:
            with scheduled_jobs.run_by(self):
                yield self
        finally:
            self.stop()


def _stand_back() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def _compile(part: WarmUpPart) -> None:
    gc.disable()  # a compiler makes a great many objects, and keeps most of them
    try:
        part()
    finally:
        gc.enable()


@contextlib.contextmanager
def ready_workers() -> Iterator[None]:
    """A block whose errands go to the other cores from the first."""
    with WorkerPool().at_work() as workers:
        workers.start()
        for part in warmup.MOST_MODES.values():
            workers.wait_for(part)
        yield
