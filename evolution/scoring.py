"""Scores a generation's genomes, here or on an executor, with the same result either way."""

import contextlib
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evolution.genome import Genome
from evolution.kernels import Floats

Score = Callable[[Any, np.random.Generator], ArrayLike]
"""A function of a genome and a generator, which returns the genome's objectives."""

_LONGEST_WAIT = 0.2  # seconds; on Windows, Ctrl-C cannot interrupt a wait


class ScoreError(RuntimeError):
    """A score has failed for `genome`. The error that it raised is the `__cause__`."""

    def __init__(self, message: str, genome: Genome | None = None) -> None:
        super().__init__(message)
        self.genome = genome


def score_each(
    genomes: Sequence[Genome], score: Score, seed: int, executor: Executor | None
) -> list[Floats]:
    """Return each genome's objectives. Each has a generator of its own, made from `seed`."""
    calls = [partial(_scored, score, genome, [seed, n]) for n, genome in enumerate(genomes)]
    futures = [executor.submit(call) for call in calls] if executor else []
    outcomes = [partial(_result_of, future) for future in futures] or calls
    rows = []
    try:
        for number, (genome, outcome) in enumerate(zip(genomes, outcomes, strict=True), 1):
            try:
                rows.append(outcome())
            except Exception as error:
                which = f"genome {number} of {len(genomes)}, {genome!r}"
                where = "The error's `genome` has it"
                raise ScoreError(
                    f"the score failed for {which}: {error!r}. {where}", genome
                ) from error
    finally:
        for future in futures:
            future.cancel()
    return rows


@contextlib.contextmanager
def workers_for(jobs: int | Executor) -> Iterator[Executor | None]:
    """Yield the executor that `jobs` stands for, or None if that is this process alone.

    Local workers are kept for a later run, unless this one ends in an error or Ctrl-C.
    """
    if not isinstance(jobs, int | np.integer):
        yield jobs
    elif jobs == 1:
        yield None
    else:
        import loky  # it can send a lambda, or a function from a notebook, to a worker

        executor = loky.get_reusable_executor(int(jobs), initializer=_ignore_ctrl_c)
        try:
            yield executor
        except BaseException:
            executor.shutdown(kill_workers=True)
            raise


def _scored(score: Score, genome: Genome, seed: list[int]) -> Floats:
    returned = score(genome, np.random.default_rng(seed))
    row = np.array(returned, np.float64, ndmin=1)
    if row.ndim != 1 or not row.size or not (row > -np.inf).all():
        raise ValueError(f"a score must be one or more numbers above -inf, not {returned!r:.60}")
    return row


def _result_of(future: Future[Floats]) -> Floats:
    while not wait([future], _LONGEST_WAIT).done:
        pass
    return future.result()


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
