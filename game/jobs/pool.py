"""A pool of local worker processes that never outlive the program."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor


def usable_cores() -> int:
    """The cores that this process may run on."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def tie_to_parent() -> None:
    """Call in a worker: leave Ctrl-C to the parent, and exit if the parent dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def follow() -> None:
        if parent is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


def hang_up(pool: Executor) -> None:
    """Close our own copy of the pipe that results come down, once no more workers will start.

    While it is open, the pool waits for ever for the rest of a result whose sender was killed.
    The standard library has no public way to do this.
    """
    if (results := getattr(pool, "_result_queue", None)) is not None:
        results._writer.close()


@contextlib.contextmanager
def local_pool(jobs: int | None) -> Iterator[Executor]:
    """`jobs` workers, by default one a core. If the block is cut short, so is their work."""
    others = set(multiprocessing.active_children())
    workers = min(jobs or usable_cores(), 61 if os.name == "nt" else 512)  # Windows waits on 61
    # Spawn, not fork: it is all that Windows has, so every system behaves alike.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, tie_to_parent) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            hang_up(pool)
            raise
