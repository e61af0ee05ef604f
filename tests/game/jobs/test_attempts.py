import os
from functools import partial
from operator import call

from game.jobs.attempts import Failure, attempt_all
from game.jobs.processes import ProcessPool


def test_only_the_jobs_that_raise_or_kill_their_worker_fail():
    jobs = [partial(os._exit, 1), partial(abs, -1), partial(int, "x"), partial(abs, -2), int]
    with ProcessPool(1) as pool:
        outcomes = dict(attempt_all(pool, call, jobs, wanted=lambda job: job is not int))
    killer, first, raiser, second, skipped = map(outcomes.get, jobs)
    assert (killer, first, second) == (Failure("killed the process that ran it"), 1, 2)
    assert (raiser.cause.startswith("raised ValueError"), skipped) == (True, None)
