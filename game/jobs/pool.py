"""Local worker processes, which can be stopped at once and never outlive the program."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future
from typing import Any, TypeVar, cast

import loky

T = TypeVar("T")

_MOST_WORKERS = 60 if os.name == "nt" else 512  # Windows can wait on no more
_LARGEST_CHUNK = 6


class WorkerPool(Executor):
    """`jobs` workers, by default one a core. They start with the first job after any `shutdown`."""

    def __init__(self, jobs: int | None = None) -> None:
        self._size = min(jobs or loky.cpu_count(), _MOST_WORKERS)
        self._workers: Any = None

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return cast(Future[T], self._started().submit(fn, *args, **kwargs))

    def map_in_chunks(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Iterable[T]:
        """`map`, sending a few jobs at a time when there are many."""
        size = min(1 + len(jobs) // (8 * self._size), _LARGEST_CHUNK)
        return cast(Iterable[T], self._started().map(function, jobs, chunksize=size))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the workers now, whatever they are doing."""
        workers, self._workers = self._workers, None
        if workers is not None:
            workers.shutdown(kill_workers=True)

    def _started(self) -> Any:
        if self._workers is None:
            # Spawn, not fork: it is all that Windows has, so every system behaves alike.
            context = multiprocessing.get_context("spawn")
            self._workers = loky.ProcessPoolExecutor(
                self._size, context=context, initializer=_tie_to_parent
            )
        return self._workers


def _tie_to_parent() -> None:
    """Leave Ctrl-C to the parent, and exit if the parent dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
