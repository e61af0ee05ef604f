"""Keeps a squad's score up to date while it trains. It only looks, so training never notices."""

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
_FEWEST_SHUFFLED = 5  # as the luck of the layouts is most of a round's result
_STILL_SERVING = 1 / 3  # of those in an older round, for it to say anything about the squad
_NAP = 30  # ticks between looks at a squad that has not changed


class RollingExam:
    """The test of one level, over and over. Its score is of the rounds that are still current.

    Those are few while the squad changes fast, and a full test's worth when it stands still.
    """

    def __init__(self, team: Callable[[], Team], level: Level, rng: np.random.Generator) -> None:
        self.level = level
        self.score: ExamResult | None = None
        self._team, self._rng = team, rng
        self._rounds: list[tuple[frozenset[Soldier], ExamRound]] = []
        self._turns = count()
        self._job: ScheduledJob[tuple[ExamRound, np.random.Generator]] | None = None
        self._tested = frozenset[Soldier]()  # by that errand
        self._left = 0  # ticks until it is due, or until the next look at the squad

    def work(self, ticks: int) -> None:
        """Go on testing for so many ticks. A round takes a lifetime."""
        while ticks > self._left:
            ticks -= self._left
            self._take_round()
            self._start_round()
        self._left -= ticks

    def waiting(self, ticks: int) -> bool:
        """Whether so much `work` would have to wait for a helper."""
        return ticks > self._left and self._job is not None and self._job.away

    def hurry(self, ticks: int) -> None:
        """`work`, unless the round in hand is not done yet. Nobody then has to wait for it."""
        if not (self._job and self._job.away):
            self.work(min(ticks, self._left + 1))

    def complete(self) -> ExamResult:
        """The score of a full test of the squad as it stands."""
        while self._start_round():
            self._take_round()
        assert self.score is not None
        return self.score

    def adopt(self, exam: Exam) -> None:
        """Take the rounds of a test that was played elsewhere, in place of its own."""
        tested = frozenset(exam.team.soldiers)
        self._rounds, self.score = [(tested, each) for each in exam.rounds], exam.score
        self._job, self._left = None, 0

    def _start_round(self) -> bool:
        """False if the squad has had a full test, and is still the same."""
        team, level = self._team(), self.level
        self._tested, self._job, self._left = frozenset(team.soldiers), None, _NAP
        if [tested for tested, _ in self._rounds] != [self._tested] * full_test(level):
            sample = sampled(team, next(self._turns)).packed_for(level)
            self._job, self._left = ScheduledJob(_play, sample, level, self._rng), level.life_ticks
        return self._job is not None

    def _take_round(self) -> None:
        if self._job is None:
            return
        played, self._rng = self._job.result()
        tested, most = self._tested, full_test(self.level)
        self._rounds = rounds = [*self._rounds, (tested, played)][-most:]
        at_rest = len(rounds) > 1 and rounds[-2][0] == tested
        enough = len(tested) * (1.0 if at_rest else _STILL_SERVING)
        fewest = _FEWEST_SHUFFLED if self.level.shuffle and not at_rest else _FEWEST_ROUNDS
        while len(rounds) > fewest and len(rounds[0][0] & tested) < enough:
            del rounds[0]
        if len(rounds) >= min(_FEWEST_ROUNDS, most):
            self.score = ExamResult(self.level, tuple(each for _, each in rounds))


def _play(
    team: Team, level: Level, rng: np.random.Generator
) -> tuple[ExamRound, np.random.Generator]:
    """In another process, `rng` is a copy, so it is handed back."""
    return Exam(team, level, rng).finish().rounds[0], rng


class ExamRegistry:
    """Hands everyone who asks about a level the same test, so that they cannot disagree."""

    def __init__(self, team: Callable[[], Team], seed: int = 0) -> None:
        self.team = team
        self.rng = np.random.default_rng(seed)
        self._tests = WeakValueDictionary[bytes, RollingExam]()

    def test_of(self, level: Level) -> RollingExam:
        """The test of `level`, whatever its sliders. It lasts for as long as anyone holds it."""
        bare = msgspec.structs.replace(level, name="", about="", rewards={})
        if isinstance(bare, ArenaLevel):
            bare = msgspec.structs.replace(bare, given=())
        key = msgspec.json.encode(bare)
        if (test := self._tests.get(key)) is None:
            test = self._tests[key] = RollingExam(self.team, level, self.rng.spawn(1)[0])
        return test


def sampled(team: Team, turn: int = 0) -> Team:
    """At most `SAMPLE` of its soldiers, from all ranks. Each `turn` takes others."""
    stride = -(-len(team.genomes) // SAMPLE)
    some = slice(turn % stride, None, stride)
    return replace(team, genomes=team.genomes[some], roles=team.roles[some])
