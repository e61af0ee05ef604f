"""Missions: a puzzle, three stars that the game measures, and a way to earn them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np

from game.modes.battle import BattleResult
from game.records import FileRecord
from game.training.drills.starting import drill_against
from game.training.score import Score, percent
from game.training.scoreboard import Scoreboard
from game.training.team import Rivals, Team
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.levels import BattleMap, Level, MeleeLevel
from game.worlds.melee.state import RULES
from game.worlds.world import TICKS_PER_SECOND

# What a player can change in a drill, beside its sliders and senses.
_LEVERS = {"shuffle", "lifetime", "friendly_fire", "bot_speed", "spawn", "flag", "enemy", "wall"}


class Star(StrEnum):
    """What each of a mission's stars is for. The other two also take the goal."""

    GOAL = "goal"
    PAR = "par"
    TWIST = "twist"


class SolutionStep(FileRecord, frozen=True):
    """Things that a player can do, in this order."""

    recruit: bool = False  # put the squad aside for an army, and start another
    kit: str = ""
    drill: str = ""  # go to one of the mission's other drills; otherwise to its own, as it came
    change: dict[str, Any] = {}  # noqa: RUF012
    without: tuple[str, ...] = ()
    rewards: dict[str, float] = {}  # noqa: RUF012
    seconds: int = 0  # of training
    milestone: bool = False
    army: tuple[int, ...] = ()  # go to battle with so many of each squad, oldest first

    def __post_init__(self) -> None:
        for key in self.change.keys() - _LEVERS:
            raise ValueError(f"a player cannot change {key}")


class Bar(FileRecord, frozen=True, kw_only=True):
    """What a star takes, beyond the level's own goal. In a battle, that is a win."""

    text: str
    test: dict[str, Any] = {}  # noqa: RUF012 (how the level that is tested differs)
    dealt: float = 0.0  # in Fight or Flight, the least damage in an average trial...
    taken: float | None = None  # ...and the most
    standing: int = 0  # at the end of the battle
    kit: str = ""  # that all must carry
    downed: int = 0  # of the squad, by the player in the enemy's seat. It is all that it takes
    solution: tuple[SolutionStep, ...] = ()  # from recruits


class MissionSpec(FileRecord, frozen=True, kw_only=True):
    """The `[mission]` table of a level file."""

    idea: str
    squad: str  # the name of its recruits
    briefing: str
    par: int  # game seconds
    obvious: str  # the slider that anyone would try first
    goal: Bar
    twist: Bar
    hints: dict[str, str]  # the remedy here for each of some faults
    opens_at: int = 0  # stars
    lesson: bool = False  # the game leads the player by the hand
    boss: bool = False  # its first win also puts the squad among the saved teams
    also: tuple[str, ...] = ()  # built-in drills whose goals must be met at the same time
    enemy: str = ""  # on a battle map, the name of the other army...
    army: dict[str, int] = {}  # noqa: RUF012 (...and how many it has of some built-in teams)
    side: int = 12  # how many the player fields...
    of_each_kit: int | None = None  # ...and the most of them who can carry the same


class Mark(NamedTuple):
    """How a squad has done against a `Bar`."""

    met: bool
    text: str


@dataclass(frozen=True, eq=False)
class Mission:
    """A mission. Its stars are measured on its own levels, however the player edits theirs."""

    key: str
    chapter: str
    level: Level
    spec: MissionSpec
    also: tuple[Level, ...] = ()
    opponent: Team | None = field(default=None, repr=False)

    @cached_property
    def drill(self) -> Level:
        """Where the squad trains. For a battle, it is that battle over and over."""
        if self.opponent and isinstance(self.level, BattleMap):
            return drill_against(self.level, self.opponent, self.spec.side)
        return self.level

    @property
    def rivals(self) -> Rivals:
        """The teams in that drill."""
        return {self.opponent.name: self.opponent.soldiers} if self.opponent else {}

    @property
    def par_ticks(self) -> int:
        """The most training that a squad may have had, in its whole history."""
        return self.spec.par * TICKS_PER_SECOND

    def equipped(self, army: Team) -> Team:
        """Those of an army who go to battle: the best, for as long as there are kits for them."""
        carried, soldiers = Counter[str](), []
        for soldier in army.line_up(self.spec.side):
            carried[kit := soldier.kit or RIFLE] += 1
            if carried[kit] <= (self.spec.of_each_kit or self.spec.side):
                soldiers.append(soldier)
        fielded = Team.of(army.name, soldiers)
        return replace(fielded, dossiers=army.dossiers, ticks=army.ticks)

    def tested(self, bar: Bar) -> tuple[Level, ...]:
        """The levels whose tests say if a bar is met. A battle has none."""
        return () if self.opponent or bar.downed else (revised(self.level, bar.test), *self.also)


def revised(level: Level, changes: dict[str, Any]) -> Level:
    """A level with other values for some of the keys of its file."""
    return msgspec.convert(msgspec.to_builtins(level) | changes, type(level))


def mark_test(bar: Bar, scores: Sequence[Score]) -> Mark:
    """By the scores on the levels that are `tested`."""
    first, *others = scores
    if isinstance(first.level, MeleeLevel):
        dealt, taken = damage_in(first)
        careful = bar.taken is None or taken <= bar.taken
        text = f"They deal {dealt:.0f}" + f", and take {taken:.0f}" * (bar.taken is not None)
        return Mark(dealt >= bar.dealt and careful, text)
    elsewhere = "".join(f"; on {s.level.name}, {percent(s.share or 0.0)}" for s in others)
    return Mark(all(s.met for s in scores), f"{percent(first.share or 0.0)} pass{elsewhere}")


def mark_battle(bar: Bar, result: BattleResult) -> Mark:
    """By a battle in which the squad was the first side."""
    won, standing = result.winner == 0, result.survivors[0]
    text = f"Won, with {standing} standing" if won else "The last battle was lost"
    return Mark(won and standing >= bar.standing, text)


def damage_in(score: Score) -> tuple[float, float]:
    """What a team deals and takes in an average trial of Fight or Flight."""
    dealt, taken = np.mean([(life.hits, life.wounds) for life in score.lives], axis=0)
    return float(RULES.damage * dealt), float(RULES.damage * taken)


class Attempt:
    """Follows one squad's tests or battles, and keeps the `stars` that they earn.

    `ticks` says how long the squad has trained.
    """

    def __init__(self, mission: Mission, scoreboard: Scoreboard, ticks: Callable[[], int]) -> None:
        self.mission, self._team, self._ticks = mission, scoreboard.team, ticks
        self.stars: set[Star] = set()
        self.earned_after: dict[Star, int] = {}
        """The ticks of training that each new star took."""
        self.marks: dict[Star, Mark] = {}
        """The latest against the goal, and once that is met, against the twist."""
        self.bars = {Star.GOAL: mission.spec.goal, Star.TWIST: mission.spec.twist}
        self.tests = {
            star: list(map(scoreboard.test_of, mission.tested(bar)))
            for star, bar in self.bars.items()
        }
        self._marked: dict[Star, list[Score]] = {}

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
            self.marks[Star.TWIST] = Mark(downed >= wanted, f"You have downed {downed}")
            self.stars |= {Star.TWIST} if downed >= wanted else set()

    def _record(self, star: Star, mark: Mark, team: Team) -> None:
        kit = self.bars[star].kit
        if kit and any(soldier.kit != kit for soldier in team.soldiers):
            mark = Mark(False, f"Not all carry the {kits()[kit].label.lower()}")
        self.marks[star] = mark
        if mark.met and team.ticks:
            in_time = star == Star.GOAL and team.ticks <= self.mission.par_ticks
            new = {star, *[Star.PAR] * in_time} - self.stars
            self.earned_after |= dict.fromkeys(new, team.ticks)
            self.stars |= new
