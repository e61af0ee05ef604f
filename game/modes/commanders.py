"""The computer's orders in mid-battle.

It sees what a player sees: where everyone stands, their health and kits, who holds each point, and
its own orders. It gives orders no more often than a player may.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.control.orders import FIGHT_FREELY, Order, OrderKind
from game.modes.commands import Command, Commander
from game.modes.fire_teams import FireTeams
from game.modes.scouting import commander_of
from game.modes.spec import MatchSpec
from game.modes.territory import PointContest
from game.worlds.measures import POINT_RADIUS
from game.worlds.world import TICKS_PER_SECOND

QUICKEST_GLANCE = TICKS_PER_SECOND // 2
"""A computer gives commands only at ticks that are multiples of this."""
# The ticks between one look at the battle and the next.
_GLANCES = {
    Commander.CORPORAL: 4 * TICKS_PER_SECOND,
    Commander.CAPTAIN: 2 * TICKS_PER_SECOND,
    Commander.GENERAL: QUICKEST_GLANCE,
}
# A plan is failing if, within `_MEMORY` ticks, the side has lost this many soldiers' health more
# than the enemy has.
_MEMORY, _TOLERANCE = 4 * TICKS_PER_SECOND, 0.5
_INSIDE = 0.5  # strays are called in to this share of the floor's radius


class ComputerCommander:
    """Commands one side. Every rank takes the map's `points`, and calls strays onto safe floor.

    Beyond that, a corporal sticks to its opening.
    """

    def __init__(
        self, side: int, rank: Commander, fire_teams: FireTeams, points: PointContest | None
    ) -> None:
        self._side, self._rank, self._fire_teams, self._points = side, rank, fire_teams, points
        self._world, self._members = fire_teams.world, fire_teams.members[side]
        self._leads = deque[float](maxlen=_MEMORY // _GLANCES[rank] + 1)  # at the last few glances

    def commands(self) -> list[Command]:
        """Return the commands for this tick. At most ticks there are none."""
        tick, side = self._world.tick, self._side
        orders: dict[int, Order] = {}
        if tick and not tick % _GLANCES[self._rank]:
            orders |= self._taking(self._points) if self._points else self._reacting()
        if not tick % QUICKEST_GLANCE:  # the floor is too quick for a slower glance
            orders |= self._rescuing()
        return [
            Command(tick, side, number, order)
            for number, order in orders.items()
            if not self._fire_teams.wait(side, number)
        ]

    def _reacting(self) -> Iterator[tuple[int, Order]]:
        """If the plan is failing, yield orders that throw every fire team into the fight."""
        units, split = self._world.units, self._world.split
        health = units["health"] / units["full_health"]
        self._leads.append((health[:split].sum() - health[split:].sum()) * (1 - 2 * self._side))
        if self._rank != Commander.CORPORAL and self._leads[-1] < self._leads[0] - _TOLERANCE:
            for team in self._fire_teams.statuses():
                if team.side == self._side and team.order.route:
                    yield team.number, FIGHT_FREELY

    def _rescuing(self) -> Iterator[tuple[int, Order]]:
        """Yield orders that bring in each fire team that is mostly outside the closing floor."""
        units, floor = self._world.units, self._world.tables.floors[0]
        if floor["age"] <= floor["closes_from"]:
            return
        centre = complex(floor["x"], floor["y"])
        for number, members in enumerate(self._members):
            standing = units[members][units["health"][members] > 0]
            places = standing["x"] + 1j * standing["y"] - centre
            if 2 * (abs(places) > floor["radius"]).sum() > len(places):
                safe = centre + _INSIDE * floor["radius"] * np.exp(1j * np.angle(places.mean()))
                yield number, Order(OrderKind.MOVE, ((round(safe.real), round(safe.imag)),))

    def _taking(self, contest: PointContest) -> Iterator[tuple[int, Order]]:
        """Yield orders that send each fire team whose point is held to one that is not."""
        units, side = self._world.units, self._side
        places, points = units["x"] + 1j * units["y"], contest.points @ (1, 1j)
        held = np.array([holder == side for holder in contest.holders])
        posts = [self._post_of(number, points) for number in range(len(self._members))]
        for number, post in enumerate(posts):
            if post is None or (held[post] and not held.all()):
                sent = np.array([posts.count(point) for point in range(len(points))])
                walks = abs(points - places[self._members[number]].mean())
                posts[number] = best = int(np.lexsort((walks, sent, held))[0])
                x, y = contest.points[best].tolist()
                yield number, Order(OrderKind.HOLD, ((x, y),))

    def _post_of(self, number: int, points: NDArray[np.complex128]) -> int | None:
        """Return the point that a fire team has been told to hold, if any."""
        last = self._fire_teams.latest.get((self._side, number))
        if last is None or last.order.kind != OrderKind.HOLD:
            return None
        away = abs(points - complex(*last.order.route[-1]))
        return int(away.argmin()) if away.min() < POINT_RADIUS else None


def computer_commanders(
    spec: MatchSpec, fire_teams: FireTeams, points: PointContest | None
) -> list[ComputerCommander]:
    """Return a commander for each side of a battle that the computer commands."""
    ranks = enumerate(commander_of(spec, side) for side in (0, 1))
    return [ComputerCommander(n, rank, fire_teams, points) for n, rank in ranks if rank.is_computer]
