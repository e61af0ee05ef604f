"""Local worker processes, which can be stopped at once and never outlive the program."""

import abc
import contextlib
import multiprocessing
import os
import queue
import signal
import threading
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import Any, TypeVar, cast

import loky

from game import signals

T = TypeVar("T")

_MOST_WORKERS = 60 if os.name == "nt" else 512  # Windows cannot wait on more processes
_LARGEST_CHUNK = 6
_LONGEST_WAIT = 0.1  # seconds

# loky mistakes the memory used by compiling for a leak. It restarts the worker, and no job is lost.
warnings.filterwarnings("ignore", "A worker was restarted", module="loky")


class Workers(Executor, abc.ABC):
    """Processes here or on a cluster. A job whose worker dies raises `BrokenProcessPool`."""

    @property
    @abc.abstractmethod
    def capacity(self) -> int:
        """How many jobs can run at once."""

    def revive(self) -> None:
        """Get ready for more jobs after a worker has died. Raises `BrokenExecutor` if none run."""
        result_of(self.submit(int))


class ProcessPool(Workers):
    """A pool of `jobs` worker processes, by default one for each core.

    The workers start when the first job is submitted, and likewise after a `shutdown`. Each worker
    calls `prepare` before its first job.
    """

    def __init__(self, jobs: int | None = None, prepare: Callable[[], object] = int) -> None:
        self._prepare = prepare
        self._size = min(jobs or loky.cpu_count(), _MOST_WORKERS)
        self._workers: Any = None

    @property
    def capacity(self) -> int:
        return self._size

    def revive(self) -> None:
        self.shutdown()  # one death breaks the whole pool
        super().revive()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return cast(Future[T], self._started().submit(fn, *args, **kwargs))

    def map_in_chunks(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Iterable[T]:
        """Return `function`'s result for each job, in order. Many jobs are sent a few at a time."""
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
            # The pool starts processes that track its locks, and they must not get stop signals.
            with signals.held_back():
                self._workers = loky.ProcessPoolExecutor(
                    self._size,
                    context=context,
                    initializer=_tie_to_parent,
                    initargs=(self._prepare,),
                )
            # Nor must the workers, which the first job starts. This needs a block of its own, since
            # starting a tracker process unblocks two of the signals.
            with signals.held_back():
                self._workers.submit(int)
        return self._workers


def as_finished(futures: Collection[Future[T]]) -> Iterator[Future[T]]:
    """Yield each future as it finishes, like `concurrent.futures.as_completed`.

    It waits in short spells, because on Windows Ctrl-C cannot interrupt a wait.
    """
    finished: queue.SimpleQueue[Future[T]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with contextlib.suppress(queue.Empty):
            yield finished.get(timeout=_LONGEST_WAIT)
            left -= 1


def finished_soon(futures: Collection[Future[T]]) -> set[Future[T]]:
    """Wait until one of `futures` has finished, but only briefly, and return all that have."""
    return wait(futures, _LONGEST_WAIT, FIRST_COMPLETED).done


def result_of(future: Future[T]) -> T:
    """Wait for a future and return its result. Ctrl-C can interrupt the wait, even on Windows."""
    return next(as_finished([future])).result()


def _run_all(function: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    return list(map(function, jobs))


def _tie_to_parent(prepare: Callable[[], object]) -> None:
    """Set up a worker to ignore Ctrl-C and to exit if its parent dies, and then call `prepare`.

    Ctrl-C is the parent's to handle, and on Windows `signals.held_back` cannot block it.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    prepare()
