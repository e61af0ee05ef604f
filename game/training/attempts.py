"""Marking a squad's tests and battles against a mission's bars."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from game.modes.match import BattleResult
from game.training.exam_results import ExamResult, percent
from game.training.missions import Mission, Star, StarGoal
from game.training.rolling_exams import ExamRegistry
from game.training.team import Team
from game.worlds.arena.kits import kits
from game.worlds.levels import MeleeLevel
from game.worlds.melee.state import RULES


class GoalVerdict(NamedTuple):
    """How a squad has done against a `StarGoal`."""

    met: bool
    text: str


def mark_test(bar: StarGoal, scores: Sequence[ExamResult]) -> GoalVerdict:
    """By the scores on the levels that are `tested`."""
    first, *others = scores
    if isinstance(first.level, MeleeLevel):
        dealt, taken = damage_in(first)
        careful = bar.taken is None or taken <= bar.taken
        text = f"They deal {dealt:.0f}" + f", and take {taken:.0f}" * (bar.taken is not None)
        return GoalVerdict(dealt >= bar.dealt and careful, text)
    elsewhere = "".join(f"; on {s.level.name}, {percent(s.share or 0.0)}" for s in others)
    return GoalVerdict(all(s.met for s in scores), f"{percent(first.share or 0.0)} pass{elsewhere}")


def mark_battle(bar: StarGoal, result: BattleResult) -> GoalVerdict:
    """By a battle in which the squad was the first side."""
    won, standing = result.winner == 0, result.survivors[0]
    text = f"Won, with {standing} standing" if won else "The last battle was not won"
    return GoalVerdict(won and standing >= bar.standing, text)


def damage_in(score: ExamResult) -> tuple[float, float]:
    """What a team deals and takes in an average trial of Fight or Flight."""
    dealt, taken = np.mean([(life.hits, life.wounds) for life in score.lives], axis=0)
    return float(RULES.damage * dealt), float(RULES.damage * taken)


class MissionAttempt:
    """Follows one squad's tests or battles, and keeps the `stars` that they earn.

    `ticks` says how long the squad has trained.
    """

    def __init__(self, mission: Mission, exams: ExamRegistry, ticks: Callable[[], int]) -> None:
        self.mission, self._team, self._ticks = mission, exams.team, ticks
        self.stars: set[Star] = set()
        self.earned_after: dict[Star, int] = {}
        """The ticks of training that each new star took."""
        self.marks: dict[Star, GoalVerdict] = {}
        """The latest against the goal, and once that is met, against the twist."""
        self.bars = {Star.GOAL: mission.spec.goal, Star.TWIST: mission.spec.twist}
        self.tests = {
            star: list(map(exams.test_of, mission.tested(bar))) for star, bar in self.bars.items()
        }
        self._marked: dict[Star, list[ExamResult]] = {}

    @property
    def wanted(self) -> list[Star]:
        """The bars that are worth testing for now."""
        return list(self.bars) if self.stars else [Star.GOAL]

    @property
    def next_bar(self) -> Star:
        """The goal, for as long as that can earn a star; and then the twist."""
        in_time = self._ticks() <= self.mission.par_ticks and Star.PAR not in self.stars
        return Star.GOAL if in_time or not self.stars else Star.TWIST

    def review(self) -> None:
        """Mark any of the `tests` that have something new."""
        for star in self.wanted:
            scores = [test.score for test in self.tests[star] if test.score]
            if scores and len(scores) == len(self.tests[star]) and scores != self._marked.get(star):
                self._marked[star] = scores
                self._record(star, mark_test(self.bars[star], scores), self._team())

    def record_battle(self, result: BattleResult, army: Team) -> None:
        """Count a battle that `army` has fought."""
        for star, bar in self.bars.items():
            self._record(star, mark_battle(bar, result), army)

    def record_play(self, downed: int) -> None:
        """Count how many of the squad the player has downed in one sitting."""
        if Star.GOAL in self.stars and (wanted := self.bars[Star.TWIST].downed):
            self.marks[Star.TWIST] = GoalVerdict(downed >= wanted, f"You have downed {downed}")
            self.stars |= {Star.TWIST} if downed >= wanted else set()

    def _record(self, star: Star, mark: GoalVerdict, team: Team) -> None:
        kit = self.bars[star].kit
        if kit and any(soldier.kit != kit for soldier in team.soldiers):
            mark = GoalVerdict(False, f"Not all carry the {kits()[kit].label.lower()}")
        self.marks[star] = mark
        if mark.met and team.ticks:
            in_time = star == Star.GOAL and team.ticks <= self.mission.par_ticks
            new = {star, *[Star.PAR] * in_time} - self.stars
            self.earned_after |= dict.fromkeys(new, team.ticks)
            self.stars |= new
