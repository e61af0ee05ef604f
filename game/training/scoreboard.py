"""Keeps a squad's score up to date while it trains. It only looks, so training never notices."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from itertools import count, islice, repeat
from weakref import WeakValueDictionary

import msgspec
import numpy as np

from game.control.brains import Soldier
from game.training.evaluation import Exam, full_test, run_to_end
from game.training.score import Round, Score
from game.training.team import Team
from game.worlds.levels import ArenaLevel, Level

SAMPLE = 50
"""The most soldiers that are tested in one round."""

_FEWEST_ROUNDS = 2
_FEWEST_SHUFFLED = 5  # as the luck of the layouts is most of a round's result
_STILL_SERVING = 1 / 3  # of those in an older round, for it to say anything about the squad
_NAP = 30  # ticks between looks at a squad that has not changed


class RollingTest:
    """The test of one level, over and over. Its score is of the rounds that are still current.

    Those are few while the squad changes fast, and a full test's worth when it stands still.
    """

    def __init__(self, team: Callable[[], Team], level: Level, rng: np.random.Generator) -> None:
        self.level = level
        self.score: Score | None = None
        self._team, self._rng = team, rng
        self._rounds: list[tuple[frozenset[Soldier], Round]] = []
        self._turns = count()
        self._ticks = self._test_forever()

    def work(self, ticks: int) -> None:
        """Go on testing for so many ticks."""
        for _ in islice(self._ticks, ticks):
            pass

    def complete(self) -> Score:
        """The score of a full test of the squad as it stands."""
        self._ticks = self._test_forever()
        while not self._settled(team := self._team()):
            run_to_end(self._round(team))
        assert self.score is not None
        return self.score

    def adopt(self, exam: Exam) -> None:
        """Take the rounds of a test that was played elsewhere, in place of its own."""
        tested = frozenset(exam.team.soldiers)
        self._rounds, self.score = [(tested, each) for each in exam.rounds], exam.score
        self._ticks = self._test_forever()

    def _test_forever(self) -> Iterator[None]:
        while True:
            team = self._team()
            yield from repeat(None, _NAP) if self._settled(team) else self._round(team)

    def _settled(self, team: Team) -> bool:
        whole = [frozenset(team.soldiers)] * full_test(self.level)
        return [tested for tested, _ in self._rounds] == whole

    def _round(self, team: Team) -> Generator[None, None, None]:
        sample, tested = sampled(team, next(self._turns)), frozenset(team.soldiers)
        exam = Exam(sample, self.level, self._rng)
        most = full_test(self.level)
        for number, _ in enumerate(exam.ticks):  # a tick of a fifth of them counts as a fifth
            if number % (len(sample.genomes) // len(exam.soldiers)) == 0:
                yield
        self._rounds = rounds = [*self._rounds, (tested, exam.rounds[0])][-most:]
        at_rest = len(rounds) > 1 and rounds[-2][0] == tested
        enough = len(tested) * (1.0 if at_rest else _STILL_SERVING)
        fewest = _FEWEST_SHUFFLED if self.level.shuffle and not at_rest else _FEWEST_ROUNDS
        while len(rounds) > fewest and len(rounds[0][0] & tested) < enough:
            del rounds[0]
        if len(rounds) >= min(_FEWEST_ROUNDS, most):
            self.score = Score(self.level, tuple(each for _, each in rounds))


class Scoreboard:
    """Hands everyone who asks about a level the same test, so that they cannot disagree."""

    def __init__(self, team: Callable[[], Team], seed: int = 0) -> None:
        self.team = team
        self.rng = np.random.default_rng(seed)
        self._tests = WeakValueDictionary[bytes, RollingTest]()

    def test_of(self, level: Level) -> RollingTest:
        """The test of `level`, whatever its sliders. It lasts for as long as anyone holds it."""
        bare = msgspec.structs.replace(level, name="", about="", rewards={})
        if isinstance(bare, ArenaLevel):
            bare = msgspec.structs.replace(bare, given=())
        key = msgspec.json.encode(bare)
        if (test := self._tests.get(key)) is None:
            test = self._tests[key] = RollingTest(self.team, level, self.rng.spawn(1)[0])
        return test


def sampled(team: Team, turn: int = 0) -> Team:
    """At most `SAMPLE` of its soldiers, from all ranks. Each `turn` takes others."""
    stride = -(-len(team.genomes) // SAMPLE)
    some = slice(turn % stride, None, stride)
    return replace(team, genomes=team.genomes[some], roles=team.roles[some])
