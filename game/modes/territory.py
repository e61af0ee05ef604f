"""Territory, as in NERO 2.0: two sides take and hold points."""

import numpy as np

from evolution.kernels import Flags, Floats
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.measures import POINT_RADIUS
from game.worlds.pieces import Flag
from game.worlds.world import TICKS_PER_SECOND

CAPTURE_TICKS = 3 * TICKS_PER_SECOND  # the time that it takes to swing a point from neutral to held
_RESPAWN = 5 * TICKS_PER_SECOND
_WINNING_SHARE = 0.5  # of all that the points could yield within the time limit


def with_flags_on_points(level: BattleMap) -> BattleMap:
    """Return the map with a flag on each of its points, so that soldiers can sense them."""
    return level.changed(flag=tuple(Flag(point.at) for point in level.point))


class PointContest:
    """Who holds each point of a territory map, and the score. A held point earns one a second."""

    def __init__(self, level: ArenaLevel) -> None:
        self.points = np.array([point.at for point in level.point], float)
        self._places = self.points @ [[1], [1j]]  # a column of complex numbers
        self.grip = [0] * len(self.points)
        """The hold on each point, from `CAPTURE_TICKS` for the first side to minus that."""
        self.holders: list[int | None] = [None] * len(self.points)
        self.target = round(_WINNING_SHARE * len(self.points) * level.lifetime)
        """The score that wins at once."""
        self._ticks_held = [0, 0]

    @property
    def score(self) -> tuple[int, int]:
        """The seconds for which each side has held a point, summed over the points."""
        first, second = self._ticks_held
        return first // TICKS_PER_SECOND, second // TICKS_PER_SECOND

    @property
    def decided(self) -> bool:
        """Whether a side has reached the winning score."""
        return max(self.score) >= self.target

    @property
    def leanings(self) -> list[float]:
        """The hold on each point, from 1 for the first side to -1 for the second."""
        return [grip / CAPTURE_TICKS for grip in self.grip]

    def contest(self, xs: Floats, ys: Floats, standing: Flags, split: int) -> None:
        """Count one tick with the units at these places. The first `split` are the first side."""
        weights = standing.astype(float)
        weights[split:] *= -1
        leads = (abs(xs + 1j * ys - self._places) <= POINT_RADIUS) @ weights
        for point, lead in enumerate(leads.tolist()):
            swung = self.grip[point] + (lead > 0) - (lead < 0)
            self.grip[point] = grip = min(max(swung, -CAPTURE_TICKS), CAPTURE_TICKS)
            if grip == 0 or abs(grip) == CAPTURE_TICKS:
                self.holders[point] = int(grip < 0) if grip else None
            if (holder := self.holders[point]) is not None:
                self._ticks_held[holder] += 1


class Territory(PointContest):
    """A territory battle's points and score. The fallen come back."""

    def __init__(self, world: ArenaWorld) -> None:
        super().__init__(world.level)
        self._world = world

    def update(self) -> list[int]:
        """Score the tick just played, and respawn the units that are due. Return their indices."""
        world, units = self._world, self._world.units
        standing = units["health"] > 0
        self.contest(units["x"], units["y"], standing, world.split)
        due = ~standing & (units["hurt_at"] <= world.tick - _RESPAWN)
        respawned: list[int] = due.nonzero()[0].tolist()
        for index in respawned:
            totals = world.life(index)
            world.respawn(index)
            world.lives[index] = totals  # the result counts all of a soldier's lives
        return respawned
