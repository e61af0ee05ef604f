"""How well a squad does each milestoned skill now, by the same test as everything else."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from evolution import Genome
from game.control.brains import fill_slots
from game.training.drills.starting import drill_recruits
from game.training.evaluation import Exam, run_to_end
from game.training.progress import goal_worked_for, mean_rates
from game.training.score import Score, percent
from game.training.scoreboard import SAMPLE, RollingTest, Scoreboard, sampled
from game.training.team import SquadMilestone, Team
from game.worlds.levels import Level

_KEPT = 0.8  # the pass mark of a level without a goal
_LEAST_LEAD = 0.01  # of a milestone's soldiers over recruits, for a comparison to mean anything


class Grade(NamedTuple):
    """One line of the card."""

    share: float  # from 0 to 1
    passed: bool
    text: str
    measure: str = "pass"  # or "kept", of what its sliders taught


Marker = Callable[[Score], Grade]
_Key = tuple[tuple[Genome, ...], str]


class ReportCard:
    """Keeps the milestones' tests going, one after another and a few ticks at a time."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._board = scoreboard
        self._lines: dict[_Key, tuple[RollingTest, Marker]] = {}
        self._turn: Iterator[None] = iter(())

    def grade(self, milestone: SquadMilestone) -> Grade | None:
        """The latest grade, if there has been time for one."""
        test, marker = self._lines.get(_key(milestone), (None, None))
        return marker(test.score) if test and test.score and marker else None

    def work(self, ticks: int) -> None:
        """Go on testing for so many ticks."""
        for _ in range(ticks):
            if next(self._turn, True):
                self._turn = self._test_each()
                return

    def complete(self) -> list[tuple[SquadMilestone, Grade]]:
        """Grade everything now, by full tests."""
        milestones = self._board.team().milestones
        lines = (run_to_end(self._line(milestone)) for milestone in milestones)
        grades = (marker(test.complete()) for test, marker in lines)
        return list(zip(milestones, grades, strict=True))

    def _test_each(self) -> Iterator[None]:
        milestones = self._board.team().milestones
        for gone in self._lines.keys() - set(map(_key, milestones)):
            del self._lines[gone]
        for milestone in milestones:
            test, _ = yield from self._line(milestone)
            for _ in range(milestone.level.life_ticks * (1 if test.score else 2) + 1):
                test.work(1)
                yield

    def _line(self, milestone: SquadMilestone) -> Generator[None, None, tuple[RollingTest, Marker]]:
        if (key := _key(milestone)) not in self._lines:
            marker = yield from self._marker(self._board.team(), milestone)
            self._lines[key] = self._board.test_of(milestone.level), marker
        return self._lines[key]

    def _marker(self, team: Team, milestone: SquadMilestone) -> Generator[None, None, Marker]:
        """Mark by the level's goal, unless the sliders taught something else.

        In that case their score is marked on a scale from recruits to the milestone's soldiers.
        """
        level = milestone.level
        if goal := goal_worked_for(level, level.rewards):
            return lambda now: Grade(
                now.share or 0.0, now.met, f"{percent(now.share or 0.0)} {goal.phrase}"
            )
        veterans = yield from self._test(team, fill_slots(SAMPLE, milestone.ancestors.pool), level)

        def worth(score: Score) -> float:
            means = mean_rates(score.lives)
            return sum(weight * means[name] for name, weight in level.rewards.items())

        settings = replace(team.settings, population=SAMPLE)
        recruits = drill_recruits("", level, settings, self._board.rng, team.rivals, team.kit).squad
        yield
        best, floor = worth(veterans), worth((yield from self._test(team, recruits.genomes, level)))
        lead = max(best - floor, _LEAST_LEAD)

        @lru_cache(maxsize=1)  # a grade is asked for in every frame
        def by_worth(now: Score) -> Grade:
            share = min(max(1 - (best - worth(now)) / lead, 0.0), 1.0)
            return Grade(
                share, share >= _KEPT, f"{percent(share)} as good as at the milestone", "kept"
            )

        return by_worth

    def _test(
        self, team: Team, genomes: Sequence[Genome], level: Level
    ) -> Generator[None, None, Score]:
        exam = Exam(sampled(replace(team, genomes=tuple(genomes))), level, self._board.rng)
        yield from exam.ticks
        return exam.score


def _key(milestone: SquadMilestone) -> _Key:
    """What stays the same when a milestone's chance or rehearsal is changed."""
    return milestone.ancestors.pool, milestone.level.name
