"""Territory, as in NERO 2.0: fire teams follow their own flags to take and hold points."""

import numpy as np

from evolution.kernels import Flags, Floats
from game.modes.commands import FIRE_TEAMS, Command, MoveFlag
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.measures import POINT_RADIUS
from game.worlds.pieces import Flag
from game.worlds.world import TICKS_PER_SECOND

_CAPTURE = 3 * TICKS_PER_SECOND  # the time that it takes to swing a point from neutral to held
_RESPAWN = 5 * TICKS_PER_SECOND
_RETHINK = 4 * TICKS_PER_SECOND  # the time between the computer's commands
_WINNING_SHARE = 0.5  # of all that the points could yield within the time limit


def with_fire_team_flags(level: BattleMap) -> BattleMap:
    """Return the map with one flag for each fire team, standing at its side's spawn."""
    flags = (Flag(spawn.at) for spawn in level.spawn for _ in range(FIRE_TEAMS))
    return level.changed(flag=tuple(flags))


class PointContest:
    """Who holds each point of a territory map, and the score. A held point earns one a second."""

    def __init__(self, level: ArenaLevel) -> None:
        self.points = np.array([point.at for point in level.point], float)
        self.grip = np.zeros(len(self.points), np.int64)
        """The hold on each point, from `_CAPTURE` for the first side to minus that."""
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
        return [float(grip / _CAPTURE) for grip in self.grip]

    def contest(self, xs: Floats, ys: Floats, standing: Flags, split: int) -> None:
        """Count one tick with the units at these places. The first `split` are the first side."""
        away = np.hypot(xs - self.points[:, :1], ys - self.points[:, 1:])
        present = (away <= POINT_RADIUS) & standing
        lead = present[:, :split].sum(axis=1) - present[:, split:].sum(axis=1)
        self.grip = np.clip(self.grip + np.sign(lead), -_CAPTURE, _CAPTURE)
        for point, grip in enumerate(self.grip.tolist()):
            if grip == 0 or abs(grip) == _CAPTURE:
                self.holders[point] = int(grip < 0) if grip else None
            if (holder := self.holders[point]) is not None:
                self._ticks_held[holder] += 1


class Territory(PointContest):
    """A territory battle's points, fire teams and flags. The fallen come back.

    The world's level needs `with_fire_team_flags`.
    """

    def __init__(self, world: ArenaWorld) -> None:
        super().__init__(world.level)
        self._world = world
        first, second = np.arange(world.split), np.arange(len(world.units) - world.split)
        self.fire_teams = np.r_[first % FIRE_TEAMS, FIRE_TEAMS + second % FIRE_TEAMS]
        """Each unit's fire team. The second side's are numbered after the first's."""
        world.units["own_flag"] = self.fire_teams + 1

    def obey(self, command: Command) -> None:
        """Move the flag of the command's fire team."""
        place = np.clip(command.order.to, 0, self._world.level.size)
        self._world.flags[command.side * FIRE_TEAMS + command.fire_team] = tuple(place)

    def computer_commands(self, side: int) -> list[Command]:
        """Return the commands that the computer would give a side at this tick, if any.

        Each fire team goes to the nearest point that the side does not hold. Spare teams double up.
        """
        if (tick := self._world.tick) % _RETHINK:
            return []
        home = self._world.level.spawn[side].at
        nearest_first = np.hypot(*(self.points - home).T).argsort(kind="stable").tolist()
        wanted = [point for point in nearest_first if self.holders[point] != side] or nearest_first
        places = self.points[np.resize(wanted, FIRE_TEAMS)].tolist()
        return [Command(tick, side, team, MoveFlag((x, y))) for team, (x, y) in enumerate(places)]

    def update(self) -> list[int]:
        """Score the tick just played, and respawn the units that are due. Return their indices."""
        world, units = self._world, self._world.units
        self.contest(units["x"], units["y"], units["health"] > 0, world.split)
        due = (units["health"] <= 0) & (units["hurt_at"] + _RESPAWN <= world.tick)
        respawned: list[int] = np.flatnonzero(due).tolist()
        for index in respawned:
            totals = world.life(index)
            world.respawn(index)
            world.lives[index] = totals  # the result counts all of a soldier's lives
        return respawned
