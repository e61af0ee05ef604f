"""Local worker processes, which can be stopped at once and never outlive the program."""

import contextlib
import multiprocessing
import os
import queue
import signal
import threading
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from typing import Any, TypeVar, cast

import loky

from game import signals

T = TypeVar("T")

_MOST_WORKERS = 60 if os.name == "nt" else 512  # Windows can wait on no more
_LARGEST_CHUNK = 6
_LONGEST_WAIT = 0.1  # seconds

# loky takes a compiler's memory for a leak. It replaces that worker, and loses no job.
warnings.filterwarnings("ignore", "A worker was restarted", module="loky")


class ProcessPool(Executor):
    """`jobs` workers, by default one a core. They start with the first job after any `shutdown`.

    Each calls `prepare` before its first job.
    """

    def __init__(self, jobs: int | None = None, prepare: Callable[[], object] = int) -> None:
        self._prepare = prepare
        self._size = min(jobs or loky.cpu_count(), _MOST_WORKERS)
        self._workers: Any = None

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return cast(Future[T], self._started().submit(fn, *args, **kwargs))

    def map_in_chunks(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Iterable[T]:
        """`map`, sending a few jobs at a time when there are many."""
        size = min(1 + len(jobs) // (8 * self._size), _LARGEST_CHUNK)
        starts = range(0, len(jobs), size)
        chunks = [self.submit(_run_all, function, jobs[start : start + size]) for start in starts]
        return [each for chunk in chunks for each in result_of(chunk)]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the workers now, whatever they are doing."""
        workers, self._workers = self._workers, None
        if workers is not None:
            workers.shutdown(kill_workers=True)

    def _started(self) -> Any:
        if self._workers is None:
            # Spawn, not fork: it is all that Windows has, so every system behaves alike.
            context = multiprocessing.get_context("spawn")
            with signals.held_back():  # from the processes that track its locks
                self._workers = loky.ProcessPoolExecutor(
                    self._size,
                    context=context,
                    initializer=_tie_to_parent,
                    initargs=(self._prepare,),
                )
            with signals.held_back():  # from the workers; starting a tracker lets two through
                self._workers.submit(int)
        return self._workers


def as_finished(futures: Collection[Future[T]]) -> Iterator[Future[T]]:
    """`as_completed`, but waking often: on Windows, Ctrl-C is not heard during a wait."""
    finished: queue.SimpleQueue[Future[T]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with contextlib.suppress(queue.Empty):
            yield finished.get(timeout=_LONGEST_WAIT)
            left -= 1


def result_of(future: Future[T]) -> T:
    """Wait for one job, as `as_finished` does."""
    return next(as_finished([future])).result()


def _run_all(function: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    return list(map(function, jobs))


def _tie_to_parent(then: Callable[[], object]) -> None:
    """Leave Ctrl-C to the parent on Windows too, and exit if the parent dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    then()
