"""A battle: two sides, one life each, and no learning."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from evolution import Genome
from game.control.brains import ArenaBrains
from game.control.controller import Controller, Simulation
from game.records import FileRecord
from game.worlds.arena.rules import PLAYER, SOLDIER, Loadout
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import face
from game.worlds.levels import BattleMap
from game.worlds.pieces import Placement, Spawn

SIDE = 50
"""Soldiers a side, unless another size is asked for."""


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
    size: int = 1
    loadout: Loadout = SOLDIER
    scattered: bool = True  # round the side's spawn; otherwise on it

    @classmethod
    def of(cls, genomes: Sequence[Genome]) -> "Group":
        """A soldier for each genome."""
        return cls(ArenaBrains(genomes), len(genomes))

    @classmethod
    def player(cls, controller: Controller[ArenaWorld]) -> "Group":
        """One unit with the player's body and gun."""
        return cls(controller, 1, PLAYER, scattered=False)


class Battle(Simulation[ArenaWorld]):
    """A battle whose sides are any mixture of groups. `tick` it until it is `over`."""

    def __init__(
        self,
        level: BattleMap,
        first: Sequence[Group],
        second: Sequence[Group],
        rng: np.random.Generator,
    ) -> None:
        sides: tuple[list[Placement], list[Placement]] = [], []
        seating = {}
        for side, groups, spawn in zip(sides, (first, second), level.spawn, strict=True):
            for group in groups:
                start, post = sum(map(len, sides)), spawn if group.scattered else Spawn(spawn.at)
                seating[group.controller] = slice(start, start + group.size)
                side += [Placement(post, group.loadout)] * group.size
        super().__init__(ArenaWorld(level, sides, rng), seating)
        self.over = False
        self.time_limit = level.life_ticks
        if self.world.rules.grid_start:
            self._start_as_in_2011(rng)

    @classmethod
    def between(
        cls,
        level: BattleMap,
        first: Sequence[Genome],
        second: Sequence[Genome],
        rng: np.random.Generator,
    ) -> Self:
        """A battle with a soldier for each genome, and nobody at the keys."""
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
        first, second = dealt if by_damage else survivors
        return BattleResult(
            winner=None if first == second else int(second > first),
            damage_dealt=dealt,
            survivors=survivors,
            ticks=self.world.tick,
            shots=self._by_side(lives["shots"]),
            hits=self._by_side(lives["hits"]),
            friendly_hits=self._by_side(lives["friendly_hits"]),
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
