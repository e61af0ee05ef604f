"""How well a squad does each milestoned skill now. It only looks, so training never notices."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evolution import Genome
from game.control.brains import fill_slots
from game.training.drills.starting import drill_recruits
from game.training.evaluation import evaluation_steps, run_to_end
from game.training.progress import mean_rates
from game.training.team import SquadMilestone, Team, TrainingSettings
from game.worlds.levels import Level
from game.worlds.measures import SKILLS, Life

_SAMPLE = 50  # the most soldiers that are tested
_KEPT = 0.8  # the pass mark of a level without a goal
_LEAST_LEAD = 0.01  # of a milestone's soldiers over recruits, for a comparison to mean anything


class Grade(NamedTuple):
    """One line of the card."""

    share: float  # from 0 to 1
    passed: bool
    text: str


Marker = Callable[[Sequence[Life]], Grade]
_Key = tuple[tuple[Genome, ...], str]


class ReportCard:
    """Grades one milestone after another, a few ticks at a time, whenever the team has changed."""

    def __init__(self, team: Callable[[], Team], seed: int = 0) -> None:
        self._team = team
        self._rng = np.random.default_rng(seed)
        self._markers: dict[_Key, Marker] = {}
        self._grades: dict[_Key, tuple[frozenset[Genome], Grade]] = {}
        self._round: Iterator[None] = iter(())

    def grade(self, milestone: SquadMilestone) -> Grade | None:
        """The latest grade, if there has been time for one."""
        return self._grades.get(_key(milestone), (None, None))[1]

    def work(self, ticks: int) -> None:
        """Go on testing for so many ticks."""
        for _ in range(ticks):
            if next(self._round, True):
                self._round = self._grade_all()
                return

    def complete(self) -> list[tuple[SquadMilestone, Grade]]:
        """Grade everything now."""
        run_to_end(self._grade_all())
        return [
            (milestone, self._grades[_key(milestone)][1]) for milestone in self._team().milestones
        ]

    def _grade_all(self) -> Generator[None, None, None]:
        milestones = self._team().milestones
        for gone in self._markers.keys() - set(map(_key, milestones)):
            del self._markers[gone]
            self._grades.pop(gone, None)
        for milestone in milestones:
            key, team = _key(milestone), self._team()
            if key not in self._markers:
                self._markers[key] = yield from self._marker(team, milestone)
            if self._grades.get(key, (None,))[0] != (tested := frozenset(team.genomes)):
                lives = yield from self._test(team, team.genomes, milestone.level)
                self._grades[key] = tested, self._markers[key](lives)

    def _marker(self, team: Team, milestone: SquadMilestone) -> Generator[None, None, Marker]:
        """Mark by the level's goal, unless even the milestone's own soldiers never meet it.

        In that case the sliders taught something else, so their score is marked on a scale from
        recruits to those soldiers.
        """
        level, goal = milestone.level, milestone.level.goal
        veterans = yield from self._test(team, fill_slots(_SAMPLE, milestone.ancestors.pool), level)
        testable = goal and all(SKILLS[name].needs in level.features for name in goal.skills)
        if goal and testable and np.mean(list(map(goal.passed_by, veterans))) >= goal.share / 2:

            def by_goal(lives: Sequence[Life]) -> Grade:
                passes = sum(map(goal.passed_by, lives))
                phrase = " and ".join(SKILLS[name].phrase for name in goal.skills)
                share = passes / len(lives)
                return Grade(share, share >= goal.share, f"{passes} of {len(lives)} {phrase}")

            return by_goal

        def score(lives: Sequence[Life]) -> float:
            means = mean_rates(lives)
            return sum(weight * means[name] for name, weight in level.rewards.items())

        recruits = drill_recruits("", level, TrainingSettings(), self._rng, team.rivals).squad
        yield
        floor = score((yield from self._test(team, recruits.genomes, level)))
        lead = max(score(veterans) - floor, _LEAST_LEAD)

        def by_score(lives: Sequence[Life]) -> Grade:
            share = min(max(1 - (score(veterans) - score(lives)) / lead, 0.0), 1.0)
            return Grade(share, share >= _KEPT, f"{share:.0%} as good as at the milestone")

        return by_score

    def _test(
        self, team: Team, genomes: Sequence[Genome], level: Level
    ) -> Generator[None, None, list[Life]]:
        sample = tuple(genomes[:: -(-len(genomes) // _SAMPLE)])
        return evaluation_steps(replace(team, genomes=sample), level, self._rng)


def _key(milestone: SquadMilestone) -> _Key:
    """What stays the same when a milestone's chance or rehearsal is changed."""
    return milestone.ancestors.pool, milestone.level.name
