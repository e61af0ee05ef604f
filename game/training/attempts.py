"""Judges a squad's exams and battles against the goals for a mission's stars."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from game.control.brains import Soldier
from game.modes.match import BattleResult
from game.training.exam_results import ExamResult, percent
from game.training.forecast import Forecast, WinRecord, forecast_text
from game.training.missions import Mission, Star, StarGoal
from game.training.rolling_exams import ExamRegistry
from game.training.team import Team
from game.worlds.arena.kits import kits
from game.worlds.levels import MeleeLevel
from game.worlds.melee.state import RULES

_LIKELY = 0.75  # an army is ready for battle once it meets a goal in this share of its trials


class GoalVerdict(NamedTuple):
    """Whether a squad has met a `StarGoal`, with a few words for the player on how it did."""

    met: bool
    text: str


def mark_test(star_goal: StarGoal, scores: Sequence[ExamResult]) -> GoalVerdict:
    """Judge a goal by `scores`, the exam results on the levels that `Mission.tested` returns."""
    first, *others = scores
    if isinstance(first.level, MeleeLevel):
        dealt, taken = damage_in(first)
        careful = star_goal.taken is None or taken <= star_goal.taken
        text = f"In the test they deal {dealt:.0f}" + f", and take {taken:.0f}" * (
            star_goal.taken is not None
        )
        return GoalVerdict(dealt >= star_goal.dealt and careful, text)
    text = f"In the {first.level.lifetime:g} s test, {percent(first.share or 0.0)} pass"
    elsewhere = "".join(f"; on {s.level.name}, {percent(s.share or 0.0)}" for s in others)
    return GoalVerdict(all(s.met for s in scores), text + elsewhere)


def mark_battle(star_goal: StarGoal, result: BattleResult) -> GoalVerdict:
    """Judge a goal by a battle in which the squad was the first side."""
    won, standing = result.winner == 0, result.survivors[0]
    margin = result.score[0] - result.score[1] if result.score else 0
    how = f"Won by {margin}" if result.score else f"Won, with {standing} standing"
    met = won and standing >= star_goal.standing and margin >= star_goal.margin
    return GoalVerdict(met, how if won else "The last battle was not won")


def mark_forecast(star_goal: StarGoal, forecast: Forecast) -> GoalVerdict | None:
    """Judge whether a battle is likely to meet a goal, or return None if no trial has ended."""
    if not (trials := forecast.trials):
        return None
    record = WinRecord(sum(mark_battle(star_goal, each.result).met for each in trials), len(trials))
    text = forecast_text(record)
    if star_goal.standing:
        text = f"You win {record} with {star_goal.standing} standing"
    if star_goal.margin:
        text = f"You win {record} by {star_goal.margin} or more"
    verdict = GoalVerdict(record.share >= _LIKELY, text)
    return lacking_kit(star_goal, trials[-1].spec.sides[0].soldiers) or verdict


def lacking_kit(star_goal: StarGoal, soldiers: Sequence[Soldier]) -> GoalVerdict | None:
    """Return a verdict against `soldiers` if any lacks the kit that a goal asks for."""
    if (kit := star_goal.kit) and any(soldier.kit != kit for soldier in soldiers):
        label = kits()[kit].label.lower()
        return GoalVerdict(False, f"For this star, give the whole squad the {label}")
    return None


def damage_in(score: ExamResult) -> tuple[float, float]:
    """Return the damage that a team deals and takes in an average trial of Fight or Flight."""
    dealt, taken = np.mean([(life.hits, life.wounds) for life in score.lives], axis=0)
    return float(RULES.damage * dealt), float(RULES.damage * taken)


class MissionAttempt:
    """Follows one squad's exams or battles in a mission, and records the `stars` that they earn.

    `ticks` is a callback that returns how many ticks the squad has trained for.
    """

    def __init__(self, mission: Mission, exams: ExamRegistry, ticks: Callable[[], int]) -> None:
        self.mission, self._team, self._ticks = mission, exams.team, ticks
        self.stars: set[Star] = set()
        self.earned_after: dict[Star, int] = {}
        """The ticks of training that each new star took."""
        self.marks: dict[Star, GoalVerdict] = {}
        """The latest verdict for the goal star and, once that is earned, for the twist star."""
        self.star_goals = {Star.GOAL: mission.spec.goal, Star.TWIST: mission.spec.twist}
        self.tests = {
            star: list(map(exams.exam_for, mission.tested(star_goal)))
            for star, star_goal in self.star_goals.items()
        }
        self._marked: dict[Star, list[ExamResult]] = {}

    @property
    def wanted(self) -> list[Star]:
        """The stars whose exams are worth running: the goal, and once it is met, the twist too."""
        return list(self.star_goals) if self.stars else [Star.GOAL]

    @property
    def next_star(self) -> Star:
        """The star to work for: the goal while meeting it can still earn a star, then the twist."""
        in_time = self._ticks() <= self.mission.par_ticks and Star.PAR not in self.stars
        return Star.GOAL if in_time or not self.stars else Star.TWIST

    def review(self) -> None:
        """Judge each wanted star whose exams have new results."""
        for star in self.wanted:
            scores = [test.score for test in self.tests[star] if test.score]
            if scores and len(scores) == len(self.tests[star]) and scores != self._marked.get(star):
                self._marked[star] = scores
                self._record(star, mark_test(self.star_goals[star], scores), self._team())

    def record_battle(self, result: BattleResult, army: Team) -> None:
        """Judge a battle that `army` has fought against the goal and the twist."""
        for star, star_goal in self.star_goals.items():
            self._record(star, mark_battle(star_goal, result), army)

    def record_play(self, downed: int) -> None:
        """Record how many of the squad the player has downed in one spell of playing the enemy."""
        if Star.GOAL in self.stars and (wanted := self.star_goals[Star.TWIST].downed):
            self.marks[Star.TWIST] = GoalVerdict(downed >= wanted, f"You have downed {downed}")
            self.stars |= {Star.TWIST} if downed >= wanted else set()

    def _record(self, star: Star, verdict: GoalVerdict, team: Team) -> None:
        self.marks[star] = verdict = lacking_kit(self.star_goals[star], team.soldiers) or verdict
        if verdict.met and (team.ticks or self.mission.issued):
            in_time = star == Star.GOAL and team.ticks <= self.mission.par_ticks
            new = {star, *[Star.PAR] * in_time} - self.stars
            self.earned_after |= dict.fromkeys(new, team.ticks)
            self.stars |= new
