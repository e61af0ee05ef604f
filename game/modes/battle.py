"""A battle: two sides, one life each, and no learning."""

import math
from collections.abc import Sequence

import numpy as np

from evolution import Brains, Genome
from game.control.brains import NO_BRAIN, fires_by_itself
from game.control.person import Intent, orders_for
from game.worlds.arena.senses import Perception
from game.worlds.arena.units import ACTIONS, face
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import Enemy, EnemyKind, FileRecord, Level

SIDE = 50
"""Soldiers a side, unless another size is asked for."""


class BattleResult(FileRecord, frozen=True):
    """Each pair is for the first side and the second."""

    winner: int | None
    damage_dealt: tuple[int, int]  # to the other side
    survivors: tuple[int, int]
    ticks: int
    shots: tuple[int, int]
    hits: tuple[int, int]
    friendly_hits: tuple[int, int]


class Battle:
    """With `player`, a person fights on the second side, ahead of its brains if it has any.

    If the level has a stand-in's habits, that takes the person's place.
    """

    scenario = "battle"

    def __init__(
        self,
        level: Level,
        first: Sequence[Genome],
        second: Sequence[Genome],
        rng: np.random.Generator,
        player: bool = False,
    ) -> None:
        if level.scenario != self.scenario:
            raise ValueError(f'{level.name} is not a map with scenario = "{self.scenario}"')
        at, scatter = level.spawn[1].at, level.spawn[1].scatter
        seat = EnemyKind.STAND_IN if level.stand_in else EnemyKind.PLAYER
        enemies = [Enemy(at, kind=seat)] * player
        if second:
            enemies.append(Enemy(at, scatter, kind=EnemyKind.TEAM, team="", count=len(second)))
        self.arena = ArenaWorld(level.changed(enemy=tuple(enemies)), len(first), rng)
        self.over = False
        self.time_limit = level.life_ticks
        self._health = self.arena.units["health"]
        genomes = [*first, *[NO_BRAIN] * player, *second]
        wanted = {sense for genome in genomes for sense in genome.senses}
        self._perception = Perception(self.arena, len(genomes), wanted)
        self._brains = Brains(genomes, self._perception.channels, ACTIONS)
        self.arena.units["auto_fire"] = list(map(fires_by_itself, genomes))
        if self.arena.rules.grid_start:
            self._start_as_in_2011(rng)

    def tick(self, intent: Intent | None = None) -> None:
        """Advance by one tick. `intent` is the player's."""
        arena = self.arena
        self._brains.think(self._perception.read(), arena.controls)
        if intent is not None:
            arena.orders[arena.split] = orders_for(arena, arena.split, intent)
        arena.step()
        someone_fell = bool(arena.falls) and arena.falls[-1].tick == arena.tick
        self.over = arena.tick >= self.time_limit or (someone_fell and not all(self.survivors))

    def finish(self) -> BattleResult:
        """Play to the end."""
        while not self.over:
            self.tick()
        return self.result()

    @property
    def survivors(self) -> tuple[int, int]:
        """How many of each side are standing."""
        return self._by_side(self._health > 0)

    def result(self) -> BattleResult:
        """The outcome, were it to end now."""
        lives, survivors = self.arena.lives, self.survivors
        dealt = self._by_side(lives["damage"])
        by_damage = self.arena.rules.most_damage_wins and all(survivors)
        first, second = dealt if by_damage else survivors
        return BattleResult(
            winner=None if first == second else int(second > first),
            damage_dealt=dealt,
            survivors=survivors,
            ticks=self.arena.tick,
            shots=self._by_side(lives["shots"]),
            hits=self._by_side(lives["hits"]),
            friendly_hits=self._by_side(lives["friendly_hits"]),
        )

    def _by_side(self, values: np.typing.NDArray[np.generic]) -> tuple[int, int]:
        return int(values[: self.arena.split].sum()), int(values[self.arena.split :].sum())

    def _start_as_in_2011(self, rng: np.random.Generator) -> None:
        """Everyone thinks once facing +x without acting, and then turns to a whole degree."""
        for unit in self.arena.units:
            face(unit, 0.0)
        self._brains.think(self._perception.read())
        for unit, degrees in zip(
            self.arena.units, rng.integers(360, size=len(self._health)), strict=True
        ):
            face(unit, math.radians(degrees))
