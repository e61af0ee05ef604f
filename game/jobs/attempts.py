"""Runs jobs that may raise an error or kill their worker, and finds out which of them did."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Generic, TypeVar

from game.jobs.processes import Workers, finished_soon, result_of

Job = TypeVar("Job")
T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    """The outcome of a job that gave no result. `cause` completes the sentence "The job ..."."""

    cause: str


_KILLED = Failure("killed the process that ran it")


class AttemptQueue(Generic[Job, T]):
    """Calls `run` on `workers` for each job that is added.

    A dying worker can take innocent jobs with it, so a job that fails is tried again alone, if it
    is still `wanted`, and only then counts as a `Failure`.
    """

    def __init__(
        self,
        workers: Workers,
        run: Callable[[Job], T],
        wanted: Callable[[Job], bool] = lambda _: True,
    ) -> None:
        self._workers, self._run, self._wanted = workers, run, wanted
        self._running: dict[Future[T | Failure], Job] = {}
        self._failed: list[tuple[Job, Failure]] = []

    @property
    def unfinished(self) -> list[Job]:
        """The jobs whose outcome is still to come."""
        return [*self._running.values(), *(job for job, _ in self._failed)]

    @property
    def room(self) -> int:
        """How many more jobs to add now, so that no worker has to wait for its next one."""
        return 0 if self._failed else max(2 * self._workers.capacity - len(self._running), 0)

    def add(self, job: Job) -> None:
        """Start a job."""
        self._running[_start(self._workers, self._run, job)] = job

    def outcomes(self) -> Iterator[tuple[Job, T | Failure]]:
        """Wait for a moment at most, and yield each job that has finished, with its outcome.

        Nothing else is running when a `Failure` is yielded, so the caller may use `attempt_alone`.
        """
        for future in finished_soon(self._running):
            job = self._running.pop(future)
            if isinstance(outcome := _outcome(future), Failure):
                self._failed.append((job, outcome))
            else:
                yield job, outcome
        if not self._running:
            failed, self._failed = self._failed, []
            if any(failure is _KILLED for _, failure in failed):
                self._workers.revive()
            for job in filter(self._wanted, (job for job, _ in failed)):
                yield job, attempt_alone(self._workers, self._run, job)


def attempt_all(
    workers: Workers, run: Callable[[Job], T], jobs: Iterable[Job], wanted: Callable[[Job], bool]
) -> Iterator[tuple[Job, T | Failure]]:
    """Yield each job with its outcome, as `AttemptQueue.outcomes` does, until all have finished.

    A job is skipped if it is no longer `wanted` when its turn comes.
    """
    queue, waiting = AttemptQueue(workers, run, wanted), filter(wanted, jobs)
    while True:
        for job in itertools.islice(waiting, queue.room):
            queue.add(job)
        if not queue.unfinished:
            return
        yield from queue.outcomes()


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
