"""Runs jobs that may raise an error or kill their worker, and finds out which of them did."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import TypeVar

from game.jobs.processes import Workers, first_finished, result_of

Job = TypeVar("Job")
T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    """The outcome of a job that gave no result. `cause` completes the sentence "The job ..."."""

    cause: str


_KILLED = Failure("killed the process that ran it")


def attempt_all(
    workers: Workers, run: Callable[[Job], T], jobs: Iterable[Job], wanted: Callable[[Job], bool]
) -> Iterator[tuple[Job, T | Failure]]:
    """Yield each job with the outcome of `run(job)`, in the order in which they finish.

    A job is skipped if it is no longer `wanted` when its turn comes. A dying worker can take
    innocent jobs with it, so a job that fails is tried again alone, and only then is its `Failure`
    yielded. Nothing else is running at that moment, so the caller may use `attempt_alone`.
    """
    waiting = filter(wanted, jobs)
    running: dict[Future[T | Failure], Job] = {}
    failed: list[tuple[Job, Failure]] = []
    while True:
        room = 0 if failed else max(2 * workers.capacity - len(running), 0)
        running |= {_start(workers, run, job): job for job in itertools.islice(waiting, room)}
        if running:
            job = running.pop(future := first_finished(running))
            if isinstance(outcome := _outcome(future), Failure):
                failed.append((job, outcome))
            else:
                yield job, outcome
        elif failed:
            if any(failure is _KILLED for _, failure in failed):
                workers.revive()
            yield from ((job, attempt_alone(workers, run, job)) for job, _ in failed if wanted(job))
            failed.clear()
        else:
            return


def attempt_alone(workers: Workers, run: Callable[[Job], T], job: Job) -> T | Failure:
    """Return the outcome of `run(job)` on `workers`, which must be idle, and leave them usable."""
    outcome = _outcome(_start(workers, run, job))
    if outcome is _KILLED:
        workers.revive()
    return outcome


def _start(workers: Workers, run: Callable[[Job], T], job: Job) -> Future[T | Failure]:
    try:
        return workers.submit(_catching, run, job)
    except BrokenProcessPool as error:  # a worker has died since the last result came
        future: Future[T | Failure] = Future()
        future.set_exception(error)
        return future


def _outcome(future: Future[T | Failure]) -> T | Failure:
    try:
        return result_of(future)
    except BrokenProcessPool:
        return _KILLED


def _catching(run: Callable[[Job], T], job: Job) -> T | Failure:
    """Run a job in a worker. Any error that still reaches the sender is not the job's fault."""
    try:
        return run(job)
    except Exception as error:
        return Failure(f"raised {error!r:.200}")
