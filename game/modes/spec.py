"""The description of a battle, from which every part of the game starts one."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from evolution import Activation, Brains, Genome
from evolution.bounds import check_range
from game.control.brains import Soldier
from game.errors import InputError, check_choice
from game.modes.commands import Commander
from game.modes.plans import Plan
from game.modes.stations import STATIONS
from game.records import FileRecord
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.arena.shuffling import shuffled
from game.worlds.levels import ArenaLevel, BattleMap, Level, TerritoryMap

MAX_SIDE_SIZE = MAX_SOLDIERS // 2
_LARGEST_MINIATURE = 24  # soldiers a side
# The limits on one soldier's brain. The largest that players have trained has 227 links and 53
# neurons, and a side of brains at either limit makes a battle about four times as slow.
MAX_BRAIN_LINKS = 5_000
MAX_BRAIN_NEURONS = 1_000


class Side(FileRecord, frozen=True):
    """One side's entry in a battle. Creating one raises `ValueError` if it breaks a limit.

    A brain that is too large raises `InputError` instead, since any team that opens may hold one.
    """

    name: str
    soldiers: tuple[Soldier, ...]
    # The soldiers' own names, in the same order. They are empty for a side that is never shown.
    soldier_names: tuple[str, ...] = ()
    # The station at which each group of soldiers starts. Any other group starts round the spawn.
    stations: Mapping[str, str] = {}
    # If this is set, a person with this kit fights on the side, as its first unit.
    player_kit: str | None = None
    # How the side is divided into fire teams, and their first orders. With None, its groups are its
    # fire teams, and a computer commander chooses an opening.
    plan: Plan | None = None
    commander: Commander = Commander.AUTO

    def __post_init__(self) -> None:
        check_range(f"the number of soldiers in {self.name!r}", self.size, 1, MAX_SIDE_SIZE)
        if len(self.soldier_names) not in (0, len(self.soldiers)):
            raise ValueError(f"{self.name!r} must have one name for each soldier, or none")
        for kit in {self.player_kit, *(soldier.kit for soldier in self.soldiers)}:
            if kit is not None:
                check_choice("kit", kit, kits())
        for station in self.stations.values():
            check_choice("place", station, STATIONS)
        check_brains(self.name, self.soldiers)
        if self.plan:
            self.plan.members(self.soldiers)

    @property
    def size(self) -> int:
        """The number of units on the side, a person included."""
        return len(self.soldiers) + (self.player_kit is not None)

    def under(self, plan: Plan | None, level: ArenaLevel) -> "Side":
        """Return this side with a stored plan, which is fitted to its soldiers and the map."""
        return replace(self, plan=plan and plan.fitted(self.soldiers, level.size))


class MatchSpec(FileRecord, frozen=True):
    """Everything that a battle depends on, apart from the commands that are given during it.

    The same spec and commands give the same battle on one kind of machine, in the window or out of
    it. Creating a spec raises `ValueError` if its sides cannot fight on its map.
    """

    level: BattleMap
    sides: tuple[Side, Side]
    seed: int

    def __post_init__(self) -> None:
        battle_map(self.level)
        if self.seed < 0:
            raise ValueError(f"the seed must be 0 or more, not {self.seed}")
        for side in self.sides:
            if side.plan:
                side.plan.check_inside(self.level.size)
        people = sum(side.player_kit is not None for side in self.sides)
        if people > 1:
            raise ValueError("only one side can have a person fighting on it")
        if people and isinstance(self.level, TerritoryMap):
            raise ValueError("on a territory map a person commands, and does not fight")

    @property
    def names(self) -> tuple[str, str]:
        """The names of the first side and the second."""
        return self.sides[0].name, self.sides[1].name

    def with_seed(self, seed: int) -> "MatchSpec":
        """Return the same battle with other luck."""
        return replace(self, seed=seed)

    def with_side(self, number: int, **fields: Any) -> "MatchSpec":
        """Return the same battle with some fields of one side replaced."""
        changed, other = replace(self.sides[number], **fields), self.sides[1 - number]
        return replace(self, sides=(other, changed) if number else (changed, other))

    def with_layout_drawn(self) -> "MatchSpec":
        """Return the same battle on a fixed map, which for a shuffled map is the seed's layout."""
        if not self.level.shuffle:
            return self
        layout = shuffled(self.level, np.random.default_rng(self.seed).spawn(1)[0])
        return MatchSpec(layout.changed(shuffle=False), self.sides, self.seed)

    def in_miniature(self) -> "MatchSpec":
        """Return the battle with any large armies cut down in proportion, for quick trials."""
        share, small = _LARGEST_MINIATURE / max(side.size for side in self.sides), self
        for number, side in enumerate(self.sides) if share < 1 else ():
            kept = side.soldiers[: math.ceil(share * side.size)]
            plan = side.plan and side.plan.fitted(kept, self.level.size)
            small = small.with_side(number, soldiers=kept, soldier_names=(), plan=plan)
        return small

    @property
    def soldier_names(self) -> tuple[str, ...]:
        """The name of each unit, a person included, or none if any soldier's is not known."""
        each_side = [["You"] * bool(side.player_kit) + [*side.soldier_names] for side in self.sides]
        names = (*each_side[0], *each_side[1])
        return names if len(names) == sum(side.size for side in self.sides) else ()


def check_brains(team: str, soldiers: Iterable[Soldier]) -> None:
    """Raise `InputError` if any of the soldiers of the named `team` has too large a brain."""
    for genome in dict.fromkeys(soldier.genome for soldier in soldiers):
        if excess := _excess_of(genome):
            owner = repr(team) if team else "a team"
            raise InputError(f"{owner} has a brain too large for a battle: {excess}")


def _excess_of(genome: Genome) -> str:
    """Return how a brain breaks the limits of a battle, or "" if it does not."""
    neurons, links = len(genome.neurons), len(genome.links)
    if neurons > MAX_BRAIN_NEURONS:
        return f"it has {neurons:,} neurons, and the limit is {MAX_BRAIN_NEURONS:,}"
    if links > MAX_BRAIN_LINKS:
        return f"it has {links:,} links, and the limit is {MAX_BRAIN_LINKS:,}"
    may_repeat = genome.activation == Activation.OPENNERO  # its update, many times in each tick
    if may_repeat and (work := Brains([genome], (), ()).cost(0)) > MAX_BRAIN_LINKS:
        return f"it works through {work:,} links in a tick, and the limit is {MAX_BRAIN_LINKS:,}"
    return ""


def battle_map(level: Level) -> BattleMap:
    """Return a level as a battle map, or raise `ValueError` if it is another kind of level.

    A map with pieces that no battle can use opens in the editor, but here raises `InputError`.
    """
    if not isinstance(level, BattleMap):
        raise ValueError('not a battle map, which has scenario = "battle" and two spawns')
    if level.enemy:
        raise InputError(f"{level.name}: a battle has only its two teams, so delete each [[enemy]]")
    if level.flag and level.point:
        raise InputError(f"{level.name}: the points serve as flags, so delete each [[flag]]")
    return level


def draw_seed(rng: np.random.Generator) -> int:
    """Draw a seed for a `MatchSpec` that is short enough for a player to type."""
    return int(rng.integers(10**9))
