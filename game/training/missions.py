"""Missions: a level, a briefing, a goal that the game measures, and a way to meet it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.modes.battle import Battle, BattleResult
from game.records import FileRecord
from game.training.drills.starting import as_drill
from game.training.score import Score, percent
from game.training.scoreboard import Scoreboard
from game.training.team import Rivals, Team
from game.worlds.levels import BattleMap, Level, MeleeLevel, ScrimmageLevel
from game.worlds.melee.state import RULES
from game.worlds.pieces import Enemy, EnemyKind

STARS = 3


class SolutionStep(FileRecord, frozen=True):
    """Things that a player can do, in this order."""

    # Mix so many of each saved team into an army, and load that.
    army: dict[str, int] = {}  # noqa: RUF012
    forget: bool = False  # remove every milestone
    drill: str = ""  # switch to a built-in drill; otherwise to the mission's own
    rewards: dict[str, float] = {}  # noqa: RUF012
    erase: tuple[int, ...] = ()  # leave these walls out, counted from 1
    seconds: float = 0.0  # of training
    milestone: bool = False


class MissionSpec(FileRecord, frozen=True, kw_only=True):
    """The `[mission]` table of a level file."""

    briefing: str
    hints: tuple[str, ...]
    stars: tuple[float, float, float]  # the marks: shares, or in Fight or Flight, damage
    solution: tuple[SolutionStep, ...]
    lesson: bool = False  # the game leads the player by the hand
    also: tuple[str, ...] = ()  # built-in drills whose goals must be met at the same time
    veterans: str = ""  # a win saves the squad under this name
    opponent: str = ""  # on a battle map, a built-in team
    sides: tuple[int, int] = (50, 50)


class MissionScore(NamedTuple):
    """How a squad has done at a mission."""

    value: float
    stars: int
    text: str


@dataclass(frozen=True, eq=False)
class Mission:
    """A mission. Its goal is measured on its own level, however the player edits theirs."""

    key: str
    level: Level
    spec: MissionSpec
    also: tuple[Level, ...] = ()
    opponent: Team | None = None

    @property
    def drill(self) -> Level:
        """Where the squad trains, with every slider at 0."""
        level = as_drill(self.level)
        if self.opponent and isinstance(level, ScrimmageLevel):
            level = level.changed(against=(self.opponent.name,))
        elif self.opponent:
            [own], name = level.enemy, self.opponent.name
            foes = Enemy(own.at, own.scatter, kind=EnemyKind.TEAM, team=name, count=own.count)
            level = level.changed(enemy=(foes,))
        return level.changed(rewards={})

    @property
    def rivals(self) -> Rivals:
        """The teams in that drill."""
        return {self.opponent.name: self.opponent.soldiers} if self.opponent else {}

    def goal(self, stars: int = 1) -> str:
        """What so many stars take, in words."""
        mark = self.spec.stars[stars - 1]
        if self.opponent:
            ours, theirs = self.spec.sides
            standing = f", with {mark:.0%} still standing" * (mark > 0)
            return f"Beat {self.opponent.name}, {ours} against {theirs}{standing}"
        if isinstance(self.level, MeleeLevel):
            return f"Deal {mark:g} damage in an average trial"
        errands = (level.goal.phrase for level in self.tested if level.goal)
        return f"{mark:.0%} of the squad must {', and also '.join(errands)}"

    @property
    def tested(self) -> tuple[Level, ...]:
        """The levels whose tests earn the stars. A battle has none."""
        return () if self.opponent else (self.level, *self.also)

    def mark(self, scores: Sequence[Score]) -> MissionScore:
        """The mark for the scores on the `tested` levels."""
        if isinstance(self.level, MeleeLevel):
            damage = RULES.damage * float(np.mean([life.hits for life in scores[0].lives]))
            return self._mark(damage, f"They deal {damage:.0f}")
        shares = [score.share or 0.0 for score in scores]
        others = (
            f"; on {each.name}, {percent(s)}" for s, each in zip(shares[1:], self.also, strict=True)
        )
        return self._mark(min(shares), f"{percent(shares[0])} pass{''.join(others)}")

    def battle(self, team: Team, rng: np.random.Generator) -> Battle:
        """A boss battle, with the squad as the first side."""
        assert self.opponent is not None and isinstance(self.level, BattleMap)
        ours, theirs = map(Team.line_up, (team, self.opponent), self.spec.sides)
        return Battle.between(self.level, ours, theirs, rng)

    def verdict(self, result: BattleResult) -> MissionScore:
        """The mark for such a battle."""
        if result.winner != 0:
            return MissionScore(0.0, 0, "The last battle was lost")
        share = result.survivors[0] / self.spec.sides[0]
        return self._mark(share, f"Won, with {share:.0%} standing")

    def _mark(self, value: float, text: str) -> MissionScore:
        return MissionScore(value, sum(value >= mark for mark in self.spec.stars), text)


class Attempt:
    """Follows a squad's scores on a mission's levels, and keeps the most stars."""

    def __init__(self, mission: Mission, scoreboard: Scoreboard) -> None:
        self.mission = mission
        self.stars = 0
        self.latest: MissionScore | None = None
        self.tests = list(map(scoreboard.test_of, mission.tested))
        self._marked: list[Score] = []

    def review(self) -> None:
        """Mark the `tests`, if they have anything new."""
        scores = [test.score for test in self.tests if test.score]
        if len(scores) == len(self.tests) and scores != self._marked:
            self._marked = scores
            self.record(self.mission.mark(scores))

    def record(self, mark: MissionScore) -> None:
        """Count a test or a battle."""
        self.latest, self.stars = mark, max(self.stars, mark.stars)
