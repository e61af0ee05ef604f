import os
import signal
import time
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import psutil
import pytest

from game.jobs.workers import WorkerPool
from game.play.session import TrainingSession
from game.storage.levels import load_level
from game.training import scheduled_jobs
from game.training.drills.starting import start_drill
from game.training.scheduled_jobs import ScheduledJob
from game.training.squad import Squad
from tests.helpers import flag_team


class Idlers:
    """Stand-in workers that run no job until `catch_up` is called."""

    def __init__(self):
        self.taken = []

    def take(self, work):
        self.taken.append((Future(), work))
        return self.taken[-1][0]

    def catch_up(self):
        for future, work in self.taken:
            if not future.done():
                future.set_result(work())


def rehearsing():
    [milestone] = flag_team().milestones
    others = [load_level(name) for name in ("fight", "sentry")]
    others.append(load_level("wall").changed(shuffle=True))
    more = (replace(milestone, level=level.changed(rewards={"move": 1.0})) for level in others)
    squad = Squad(replace(flag_team(), milestones=(milestone, *more)), np.random.default_rng(0))
    return TrainingSession(start_drill(squad, load_level("enemy")))


def outcome(session, between=lambda: None):
    for _ in range(900):
        between()
        session.tick()
    squad = session.squad
    assert len(squad.rehearsed) == 4 and squad.population.births > flag_team().births + 20
    return [genome.link_genes() for genome in squad.genomes], session.scores.score.lives


def test_a_seed_gives_one_run_with_workers_without_them_and_if_they_die():
    alone, others = outcome(rehearsing()), set(psutil.Process().children())
    with WorkerPool(2).at_work() as workers:
        workers.start()
        while not workers.ready:
            time.sleep(0.05)
        worker = ScheduledJob(os.getpid).result()
        assert worker in {each.pid for each in set(psutil.Process().children()) - others}
        assert outcome(rehearsing()) == alone
        ticks = iter(range(900))
        kill = getattr(signal, "SIGKILL", signal.SIGTERM)
        assert outcome(rehearsing(), lambda: next(ticks) == 302 and os.kill(worker, kill)) == alone


def test_a_session_says_when_its_next_tick_would_have_to_wait():
    idlers, session, waits = Idlers(), rehearsing(), []

    def catch_up_if_need_be():
        if session.waiting:
            waits.append(session.squad.ticks - flag_team().ticks)
            idlers.catch_up()

    with scheduled_jobs.run_by(idlers):  # a tick that waits unannounced would wait for ever
        assert outcome(session, catch_up_if_need_be) == outcome_alone()
    assert 0 < len(waits) < 10


def outcome_alone():
    with scheduled_jobs.run_by(WorkerPool(jobs_before_start=10**6)):
        return outcome(rehearsing())


def test_a_scheduled_job_that_nobody_wants_any_more_is_cancelled():
    with scheduled_jobs.run_by(idlers := Idlers()):
        kept, _ = ScheduledJob(int), ScheduledJob(int)
        del _
    assert [future.cancelled() for future, _ in idlers.taken] == [False, True]
    assert kept.away


def test_a_scheduled_job_fails_where_its_result_is_taken():
    job = ScheduledJob(int, "many")
    with pytest.raises(ValueError, match="many"):
        job.result()
