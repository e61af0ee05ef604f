"""Exams that keep a squad's score up to date while it trains. They never affect the training."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from weakref import WeakValueDictionary

import msgspec
import numpy as np

from game.control.brains import Soldier
from game.training.evaluation import Exam, full_test
from game.training.exam_results import ExamResult, ExamRound
from game.training.scheduled_jobs import ScheduledJob
from game.training.team import Team
from game.worlds.levels import ArenaLevel, Level

SAMPLE = 50
"""The most soldiers that are tested in one round."""

_FEWEST_ROUNDS = 2
_FEWEST_SHUFFLED = 5  # rounds on a shuffled level, where the layouts decide most of a result
# An older round counts only while at least this share of the present squad was in the squad then.
_LEAST_OVERLAP = 1 / 3
_IDLE_TICKS = 30  # between checks on a squad that has had a full exam and has not changed


class RollingExam:
    """An exam on one level that repeats for as long as the squad changes.

    Each round is a scheduled job, in which a sample of the soldiers play one life each. `score`
    covers only the rounds that still describe the squad. Those are few while the squad changes
    fast, and make a full exam once it stops changing.
    """

    def __init__(self, team: Callable[[], Team], level: Level, rng: np.random.Generator) -> None:
        self.level = level
        self.score: ExamResult | None = None
        self._team, self._rng = team, rng
        self._rounds: list[tuple[frozenset[Soldier], ExamRound]] = []
        self._turns = count()
        self._job: ScheduledJob[tuple[ExamRound, np.random.Generator]] | None = None
        self._tested = frozenset[Soldier]()  # the squad's soldiers when that job was made
        self._left = 0  # ticks until the job is due, or until the next check on the squad

    def work(self, ticks: int) -> None:
        """Advance by `ticks` ticks. A round's result is due one lifetime after it starts."""
        while ticks > self._left:
            ticks -= self._left
            self._take_round()
            self._start_round()
        self._left -= ticks

    def waiting(self, ticks: int) -> bool:
        """Return whether `work(ticks)` would have to wait for a worker."""
        return ticks > self._left and self._job is not None and self._job.away

    def hurry(self, ticks: int) -> None:
        """Advance by up to `ticks` ticks, but do nothing while a worker is playing the round."""
        if not (self._job and self._job.away):
            self.work(min(ticks, self._left + 1))

    def complete(self) -> ExamResult:
        """Play rounds until the squad as it stands has had a full exam, and return the result."""
        while self._start_round():
            self._take_round()
        assert self.score is not None
        return self.score

    def adopt(self, exam: Exam) -> None:
        """Replace the rounds so far with those of an `exam` that was played elsewhere."""
        tested = frozenset(exam.team.soldiers)
        self._rounds, self.score = [(tested, each) for each in exam.rounds], exam.score
        self._job, self._left = None, 0

    def _start_round(self) -> bool:
        """Start a round and return True, unless the unchanged squad has had a full exam."""
        team, level = self._team(), self.level
        self._tested, self._job, self._left = frozenset(team.soldiers), None, _IDLE_TICKS
        if [tested for tested, _ in self._rounds] != [self._tested] * full_test(level):
            sample = sampled(team, next(self._turns)).packed_for(level)
            self._job, self._left = ScheduledJob(_play, sample, level, self._rng), level.life_ticks
        return self._job is not None

    def _take_round(self) -> None:
        """Collect the job's round, drop the rounds that are out of date, and update `score`."""
        if self._job is None:
            return
        played, self._rng = self._job.result()
        tested, most = self._tested, full_test(self.level)
        self._rounds = rounds = [*self._rounds, (tested, played)][-most:]
        unchanged = len(rounds) > 1 and rounds[-2][0] == tested
        enough = len(tested) * (1.0 if unchanged else _LEAST_OVERLAP)
        fewest = _FEWEST_SHUFFLED if self.level.shuffle and not unchanged else _FEWEST_ROUNDS
        while len(rounds) > fewest and len(rounds[0][0] & tested) < enough:
            del rounds[0]
        if len(rounds) >= min(_FEWEST_ROUNDS, most):
            self.score = ExamResult(self.level, tuple(each for _, each in rounds))


def _play(
    team: Team, level: Level, rng: np.random.Generator
) -> tuple[ExamRound, np.random.Generator]:
    """Play one round, and return it with `rng`, because a worker advances only a copy of `rng`."""
    return Exam(team, level, rng).finish().rounds[0], rng


class ExamRegistry:
    """Gives every caller the same `RollingExam` for a level, so their scores cannot disagree."""

    def __init__(self, team: Callable[[], Team], seed: int = 0) -> None:
        self.team = team
        self.rng = np.random.default_rng(seed)
        self._tests = WeakValueDictionary[bytes, RollingExam]()

    def exam_for(self, level: Level) -> RollingExam:
        """Return the exam for `level`. Levels that differ only in sliders or name share one.

        An exam is kept only for as long as a caller holds a reference to it.
        """
        bare = msgspec.structs.replace(level, name="", about="", rewards={})
        if isinstance(bare, ArenaLevel):
            bare = msgspec.structs.replace(bare, given=())
        key = msgspec.json.encode(bare)
        if (test := self._tests.get(key)) is None:
            test = self._tests[key] = RollingExam(self.team, level, self.rng.spawn(1)[0])
        return test


def sampled(team: Team, turn: int = 0) -> Team:
    """Return `team` with at most `SAMPLE` soldiers, from all ranks. `turn` picks the sample."""
    stride = -(-len(team.genomes) // SAMPLE)
    some = slice(turn % stride, None, stride)
    return replace(team, genomes=team.genomes[some], roles=team.roles[some])
