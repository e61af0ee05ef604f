"""Territory battles, as in NERO 2.0: platoons follow their own flags to take and hold points."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from game.modes.battle import Battle, BattleResult, Group
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap, TerritoryMap
from game.worlds.measures import POINT_RADIUS
from game.worlds.pieces import Flag
from game.worlds.world import TICKS_PER_SECOND

PLATOONS = 3
_CAPTURE = 3 * TICKS_PER_SECOND  # to swing a point from neutral to held
_RESPAWN = 5 * TICKS_PER_SECOND
_RETHINK = 4 * TICKS_PER_SECOND  # between a scripted commander's orders
_WINNING_SHARE = 0.5  # of all that the points could yield in the time


class Territory(Battle):
    """A battle in which a held point earns one a second, and the fallen come back.

    A script moves the flags of the `scripted` sides. Take the first out for a person to command.
    """

    def __init__(
        self,
        level: BattleMap,
        first: Sequence[Group],
        second: Sequence[Group],
        rng: np.random.Generator,
    ) -> None:
        flags = tuple(Flag(spawn.at) for spawn in level.spawn for _ in range(PLATOONS))
        super().__init__(level.changed(flag=flags), first, second, rng)
        self.points = np.array([point.at for point in level.point], float)
        self.grip = np.zeros(len(self.points), np.int64)
        """The hold on each point: from `_CAPTURE` for the first side to minus that."""
        self.holders: list[int | None] = [None] * len(self.points)
        self.target = round(_WINNING_SHARE * len(self.points) * level.lifetime)
        self._held, self.scripted = [0, 0], [0, 1]
        ours, theirs = np.split(np.arange(len(self.world.units)), [self.world.split])
        self.platoons = np.r_[ours % PLATOONS, PLATOONS + (theirs - len(ours)) % PLATOONS]
        """Each unit's platoon. The second side's are numbered after the first's."""
        self.world.units["own_flag"] = self.platoons + 1
        for side in (0, 1):
            self._command(side)

    @property
    def score(self) -> tuple[int, int]:
        """Seconds for which each side has held a point, summed over the points."""
        return self._held[0] // TICKS_PER_SECOND, self._held[1] // TICKS_PER_SECOND

    @property
    def leanings(self) -> list[float]:
        """Each point's grip, from 1 for the first side to -1 for the second."""
        return [float(grip / _CAPTURE) for grip in self.grip]

    def send(self, platoon: int, at: Point) -> None:
        """Move a platoon's flag."""
        self.world.flags[platoon] = tuple(np.clip(at, 0, self.world.level.size))

    def tick(self) -> None:
        super().tick()
        arena, units = self.world, self.world.units
        self._contest_points()
        rested = (units["health"] <= 0) & (units["hurt_at"] + _RESPAWN <= arena.tick)
        for index in np.flatnonzero(rested).tolist():
            record = arena.life(index)
            arena.respawn(index)
            arena.lives[index] = record  # the result counts all of a soldier's lives
            self.reset(index)
        for side in self.scripted if arena.tick % _RETHINK == 0 else ():
            self._command(side)
        self.over = arena.tick >= self.time_limit or max(self.score) >= self.target

    def result(self) -> BattleResult:
        first, second = self.score
        return replace(super().result(), winner=None if first == second else int(second > first))

    def _contest_points(self) -> None:
        units, split = self.world.units, self.world.split
        away = np.hypot(units["x"] - self.points[:, :1], units["y"] - self.points[:, 1:])
        present = (away <= POINT_RADIUS) & (units["health"] > 0)
        lead = present[:, :split].sum(axis=1) - present[:, split:].sum(axis=1)
        self.grip = np.clip(self.grip + np.sign(lead), -_CAPTURE, _CAPTURE)
        for point, grip in enumerate(self.grip.tolist()):
            if grip == 0 or abs(grip) == _CAPTURE:
                self.holders[point] = int(grip < 0) if grip else None
            if (holder := self.holders[point]) is not None:
                self._held[holder] += 1

    def _command(self, side: int) -> None:
        """Each platoon takes the nearest point that is not ours, and spare ones double up."""
        home = self.world.level.spawn[side].at
        nearest_first = np.hypot(*(self.points - home).T).argsort(kind="stable").tolist()
        wanted = [point for point in nearest_first if self.holders[point] != side] or nearest_first
        for platoon in range(PLATOONS):
            self.send(side * PLATOONS + platoon, tuple(self.points[wanted[platoon % len(wanted)]]))


def start_battle(level: BattleMap, first: Group, second: Group, rng: np.random.Generator) -> Battle:
    """The kind of battle that the map is for, with nobody at the keys."""
    kind = Territory if isinstance(level, TerritoryMap) else Battle
    return kind(level, [first], [second], rng)
