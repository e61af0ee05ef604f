"""A battle: two sides, one life each, and no learning."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple, Self

import numpy as np

from game.control.brains import ArenaBrains, Soldier
from game.control.controller import Controller, Simulation
from game.modes.stations import CENTRE, station_post
from game.records import FileRecord
from game.worlds.arena.rules import HERO, SOLDIER, Loadout
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import face
from game.worlds.levels import BattleMap
from game.worlds.pieces import Placement, Spawn

SIDE, TACTICAL_SIDE = 50, 12


def usual_side(level: BattleMap) -> int:
    """Soldiers a side, unless another size is asked for."""
    return TACTICAL_SIDE if level.rule_set.tactical else SIDE


class BattleResult(FileRecord, frozen=True):
    """How a battle ended. Each pair is for the first side and the second."""

    winner: int | None
    damage_dealt: tuple[int, int]  # to the other side
    survivors: tuple[int, int]
    ticks: int
    shots: tuple[int, int]
    hits: tuple[int, int]
    friendly_hits: tuple[int, int]


class Group(NamedTuple):
    """Some units of one side, and who commands them."""

    controller: Controller[ArenaWorld]
    loadouts: Sequence[Loadout] = (SOLDIER,)
    stations: Sequence[str | None] = (CENTRE,)  # where each starts; None is on the spawn itself

    @classmethod
    def of(cls, soldiers: Sequence[Soldier], stations: Mapping[str, str] | None = None) -> "Group":
        """These soldiers. `stations` says where each group of an army starts, by its name."""
        return cls(
            ArenaBrains([soldier.genome for soldier in soldiers]),
            [SOLDIER._replace(kit=soldier.kit) for soldier in soldiers],
            [(stations or {}).get(soldier.group, CENTRE) for soldier in soldiers],
        )

    @classmethod
    def player(cls, controller: Controller[ArenaWorld], kit: str | None = None) -> "Group":
        """One unit with a player's advantages."""
        return cls(controller, [HERO._replace(kit=kit)], [None])


class Battle(Simulation[ArenaWorld]):
    """A battle whose sides are any mixture of groups. `tick` it until it is `over`."""

    def __init__(
        self,
        level: BattleMap,
        first: Sequence[Group],
        second: Sequence[Group],
        rng: np.random.Generator,
    ) -> None:
        level = level.under(any(each.kit for group in (*first, *second) for each in group.loadouts))
        sides: tuple[list[Placement], list[Placement]] = [], []
        seating = {}
        for side, groups in enumerate((first, second)):
            used = {station for group in groups for station in group.stations if station}
            posts = {station: station_post(level, side, station) for station in used}
            for group in groups:
                start, foes_at = sum(map(len, sides)), level.spawn[1 - side].at
                seating[group.controller] = slice(start, start + len(group.loadouts))
                for loadout, station in zip(group.loadouts, cycle(group.stations)):
                    post = posts[station] if station else Spawn(level.spawn[side].at)
                    sides[side].append(Placement(post, loadout, foes_at))
        super().__init__(ArenaWorld(level, sides, rng), seating)
        self.over = False
        self.time_limit = level.life_ticks
        if self.world.rules.grid_start:
            self._start_as_in_2011(rng)

    @classmethod
    def between(
        cls,
        level: BattleMap,
        first: Sequence[Soldier],
        second: Sequence[Soldier],
        rng: np.random.Generator,
    ) -> Self:
        """A battle of these soldiers, with nobody at the keys."""
        return cls(level, [Group.of(first)], [Group.of(second)], rng)

    def tick(self) -> None:
        super().tick()
        wiped_out = self.world.falls > 0 and not all(self.survivors)
        self.over = self.world.tick >= self.time_limit or wiped_out

    def finish(self) -> BattleResult:
        """Play to the end."""
        while not self.over:
            self.tick()
        return self.result()

    @property
    def survivors(self) -> tuple[int, int]:
        """How many of each side are standing."""
        return self._by_side(self.world.units["health"] > 0)

    def result(self) -> BattleResult:
        """The outcome, were it to end now."""
        lives, survivors = self.world.lives, self.survivors
        dealt = self._by_side(lives["damage"])
        by_damage = self.world.rules.most_damage_wins and all(survivors)
        harmless = self.world.rules.tactical and not self.world.rules.friendly_fire
        first, second = dealt if by_damage else survivors
        return BattleResult(
            winner=None if first == second else int(second > first),
            damage_dealt=dealt,
            survivors=survivors,
            ticks=self.world.tick,
            shots=self._by_side(lives["shots"]),
            hits=self._by_side(lives["hits"]),
            friendly_hits=(0, 0) if harmless else self._by_side(lives["friendly_hits"]),
        )

    def _by_side(self, values: np.typing.NDArray[np.generic]) -> tuple[int, int]:
        return int(values[: self.world.split].sum()), int(values[self.world.split :].sum())

    def _start_as_in_2011(self, rng: np.random.Generator) -> None:
        """Everyone thinks once facing +x without acting, and then turns to a whole degree."""
        for unit in (units := self.world.units):
            face(unit, 0.0)
        self.decide()
        for unit, degrees in zip(units, rng.integers(360, size=len(units)), strict=True):
            face(unit, math.radians(degrees))
