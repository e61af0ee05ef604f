"""Missions: a puzzle, three stars that the game measures, and a way to earn them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import msgspec

from game.records import FileRecord
from game.training.drills.starting import drill_against
from game.training.team import Rivals, Team
from game.worlds.levels import BattleMap, Level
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


class StarGoal(FileRecord, frozen=True, kw_only=True):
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
    goal: StarGoal
    twist: StarGoal
    hints: dict[str, str]  # the remedy here for each of some faults
    opens_at: int = 0  # stars
    lesson: bool = False  # the game leads the player by the hand
    boss: bool = False  # its first win also puts the squad among the saved teams
    also: tuple[str, ...] = ()  # built-in drills whose goals must be met at the same time
    enemy: str = ""  # on a battle map, the name of the other army...
    army: dict[str, int] = {}  # noqa: RUF012 (...and how many it has of some built-in teams)
    side: int = 12  # how many the player fields...
    of_each_kit: int | None = None  # ...and the most of them who can carry the same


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
            carried[kit := soldier.kit] += 1
            if carried[kit] <= (self.spec.of_each_kit or self.spec.side):
                soldiers.append(soldier)
        fielded = Team.of(army.name, soldiers)
        return replace(fielded, profiles=army.profiles, ticks=army.ticks)

    def tested(self, bar: StarGoal) -> tuple[Level, ...]:
        """The levels whose tests say if a bar is met. A battle has none."""
        return () if self.opponent or bar.downed else (revised(self.level, bar.test), *self.also)


def revised(level: Level, changes: dict[str, Any]) -> Level:
    """A level with other values for some of the keys of its file."""
    return msgspec.convert(msgspec.to_builtins(level) | changes, type(level))
