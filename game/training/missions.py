"""Missions. Each is a puzzle with three stars to earn, and known solutions that earn them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import msgspec

from game.control.orders import Order, OrderKind
from game.modes.commands import Command
from game.modes.plans import Plan
from game.records import FileRecord
from game.training.drills.starting import drill_against
from game.training.remedies import Remedy
from game.training.team import Judge, Rivals, Team
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap, Level
from game.worlds.world import TICKS_PER_SECOND

# The fields of a level that a player can change in a drill, besides its sliders and senses.
_SETTINGS = {"shuffle", "lifetime", "friendly_fire", "bot_speed"}
_PIECES = {"spawn", "flag", "enemy", "wall", "pit"}


class Star(StrEnum):
    """A mission's three stars: for its goal, for the goal within par time, and for its twist.

    The par and twist stars also need the goal to be met.
    """

    GOAL = "goal"
    PAR = "par"
    TWIST = "twist"


class TimedOrder(FileRecord, frozen=True):
    """An order that a solution gives during its battle."""

    second: int
    fire_team: int  # counted from 1, as on screen
    order: OrderKind
    route: tuple[Point, ...]

    @property
    def command(self) -> Command:
        """The order as the first side's command."""
        order = Order(self.order, self.route)
        return Command(self.second * TICKS_PER_SECOND, 0, self.fire_team - 1, order)


class SolutionStep(FileRecord, frozen=True):
    """One step of a mission's solution: things that a player can do, in the order listed."""

    recruit: bool = False  # put the squad aside, perhaps for an army, and start another
    kit: str = ""
    drill: str = ""  # one of the mission's other drills to go to; "" is its own drill, unedited
    change: dict[str, Any] = {}  # noqa: RUF012
    without: tuple[str, ...] = ()
    rewards: dict[str, float] = {}  # noqa: RUF012
    opening: str = ""  # one of the `OPENINGS`, to train under and to fight with
    judge: Judge | None = None
    review: bool = False  # review the battle, and press "Train that"
    seconds: int = 0  # game seconds to train for
    milestone: bool = False
    army: tuple[int, ...] = ()  # how many of each squad to take to battle, oldest squad first
    orders: tuple[TimedOrder, ...] = ()  # to give in that battle

    def __post_init__(self) -> None:
        for key in self.change.keys() - _SETTINGS - _PIECES:
            raise ValueError(f"a player cannot change {key}")


class StarGoal(FileRecord, frozen=True, kw_only=True):
    """What a star requires besides the level's own goal, which in a battle is to win."""

    text: str
    test: dict[str, Any] = {}  # noqa: RUF012 (the level's keys that differ in the exam)
    dealt: float = 0.0  # in Fight or Flight, the least damage to deal in an average trial
    taken: float | None = None  # in Fight or Flight, the most damage to take in an average trial
    standing: int = 0  # the fewest soldiers that must be standing at the end of the battle
    margin: int = 0  # on a territory map, the fewest points to win by
    kit: str = ""  # the kit that every soldier must carry, if any
    # How many of the squad the player must down while playing the enemy. If set, there is no exam.
    downed: int = 0
    solution: tuple[SolutionStep, ...] = ()  # steps that earn the star, starting from recruits


class MissionSpec(FileRecord, frozen=True, kw_only=True):
    """The `[mission]` table of a level file."""

    idea: str  # what the mission teaches, which is shown only once it is won
    squad: str  # the name of the mission's new squad
    briefing: str
    par: int  # the most game seconds of training that still earn the par star
    obvious: str  # the slider that anyone would try first
    goal: StarGoal
    twist: StarGoal
    hints: dict[str, tuple[Remedy, ...]]  # this mission's own remedies, by kind of fault
    opens_at: int = 0  # the stars that the player needs to open the mission
    lesson: bool = False  # whether the game guides the player step by step
    boss: bool = False  # its battle is a series, and a first win adds the squad to the saved teams
    also: tuple[str, ...] = ()  # built-in drills whose goals must be met at the same time
    enemy: str = ""  # on a battle map, the name of the enemy army
    army: dict[str, int] = {}  # noqa: RUF012 (the enemy's soldiers from each built-in team)
    enemy_plan: Plan | None = None
    issued: str = ""  # a built-in team that the player is given, and must use
    judge: Judge = Judge.AUTO  # how the issued squad is judged, until the player changes that
    side: int = 12  # the number of soldiers that the player takes to battle
    of_each_kit: int | None = None  # the most of the player's soldiers who can carry one kit


@dataclass(frozen=True, eq=False)
class Mission:
    """A mission. Its stars are measured on its own levels, however the player edits theirs."""

    key: str
    chapter: str
    level: Level
    spec: MissionSpec
    also: tuple[Level, ...] = ()
    opponent: Team | None = field(default=None, repr=False)
    issued: Team | None = field(default=None, repr=False)

    @cached_property
    def drill(self) -> Level:
        """The level that the squad trains on. In a battle mission, it repeats that battle."""
        if self.opponent and isinstance(self.level, BattleMap):
            return drill_against(self.level, self.opponent, self.spec.side)
        return self.level

    @property
    def rivals(self) -> Rivals:
        """The enemy teams in the mission's `drill`."""
        return {self.opponent.name: self.opponent.soldiers} if self.opponent else {}

    @property
    def par_ticks(self) -> int:
        """The most ticks of training, in a squad's whole history, that still earn the par star."""
        return self.spec.par * TICKS_PER_SECOND

    def equipped(self, army: Team) -> Team:
        """Return the part of `army` that goes to battle: its best, less any over a kit's limit."""
        carried, soldiers = Counter[str](), []
        for soldier in army.line_up(self.spec.side):
            carried[kit := soldier.kit] += 1
            if carried[kit] <= (self.spec.of_each_kit or self.spec.side):
                soldiers.append(soldier)
        fielded = Team.of(army.name, soldiers)
        return replace(fielded, profiles=army.profiles, ticks=army.ticks, plans=army.plans)

    def tested(self, star_goal: StarGoal) -> tuple[Level, ...]:
        """Return the levels whose exams decide `star_goal`. A battle or `downed` goal has none."""
        if self.opponent or star_goal.downed:
            return ()
        return revised(self.level, star_goal.test), *self.also


def revised(level: Level, changes: dict[str, Any]) -> Level:
    """Return a copy of `level` with `changes`, which are keyed as in a level file."""
    return msgspec.convert(msgspec.to_builtins(level) | changes, type(level))
