"""What a player does to give orders: choose a fire team, choose a kind of order, draw a route."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from game.control.brains import Soldier
from game.control.obedience import middle_of
from game.control.orders import FIGHT_FREELY, MAX_ROUTE, Order, OrderKind
from game.modes.commands import ORDER_INTERVAL, Command, Commander
from game.modes.match import Match
from game.modes.order_queue import OrderQueue
from game.worlds.arena.kits import Loadout, describe_counts
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.tactics.routes import nearest_open_ground

KINDS = OrderKind.ADVANCE, OrderKind.MOVE, OrderKind.HOLD
"""The kinds of order that have a route."""

_STRIDE = 110.0  # about how far apart the points of a drawn route are
_OWN_GROUND = 130.0  # a route that is drawn from this near its fire team starts at the fire team


class OrderPad:
    """One side's orders while they are being drawn up, in the map's own coordinates.

    Subclasses say who is in each fire team, and where it is.
    """

    def __init__(self, level: ArenaLevel, side: int, kind: OrderKind) -> None:
        self.level, self.side, self.kind = level, side, kind
        self.selected = 0
        self.orders: dict[int, Order] = {}
        """The orders that have not been carried out yet, by fire team."""

    def fire_teams(self) -> Sequence[Sequence[Soldier | Loadout]]:
        """Return the soldiers that each fire team has left. A fire team may have none."""
        raise NotImplementedError

    def place_of(self, number: int) -> Point | None:
        """Return where a fire team is, or None if it has no soldiers."""
        raise NotImplementedError

    def readiness(self, number: int) -> float:
        """Return how nearly a fire team is ready for another order, from 0 to 1."""
        return 1.0

    def describe(self, number: int) -> str:
        """Return a fire team's soldiers in a few words, such as "4 rifles"."""
        soldiers = self.fire_teams()[number]
        kits = Counter(each.kit for each in soldiers)
        return describe_counts(kits) if len(kits) == 1 else f"{len(soldiers) or 'no'} soldiers"

    def select(self, number: int) -> None:
        """Choose the fire team that gets the next order, if it has any soldiers."""
        if number < len(teams := self.fire_teams()) and teams[number]:
            self.selected = number

    def select_next(self) -> None:
        """Choose the next fire team that has any soldiers."""
        left = [number for number, soldiers in enumerate(self.fire_teams()) if soldiers]
        self.selected = min(left, key=lambda n: (n <= self.selected, n), default=self.selected)

    def choose(self, kind: OrderKind) -> None:
        """Choose the kind of the next order, and of any that waits for the chosen fire team."""
        self.kind = kind
        if route := self.route:
            self.orders[self.selected] = Order(kind, route)

    def choose_next(self) -> None:
        """Choose the next kind of order."""
        self.choose(KINDS[(KINDS.index(self.kind) + 1) % len(KINDS)])

    @property
    def route(self) -> tuple[Point, ...]:
        """The route of the order that is waiting for the chosen fire team, if any."""
        return self.orders.get(self.selected, FIGHT_FREELY).route

    def send(self, route: Sequence[Point]) -> None:
        """Send the chosen fire team along a route. With an empty one, it fights freely."""
        home = self.level.spawn[self.side].at
        places = (nearest_open_ground(self.level, home, point) for point in route[:MAX_ROUTE])
        rounded = tuple((float(round(x)), float(round(y))) for x, y in places)
        self.orders[self.selected] = Order(self.kind, rounded) if rounded else FIGHT_FREELY

    def click(self, at: Point) -> None:
        """Act on a click on the ground, which by default sends the chosen fire team there."""
        self.send([at])

    def draw(self, stroke: Sequence[Point]) -> None:
        """Send the chosen fire team along a line that was drawn by hand."""
        line = np.array(stroke) @ (1, 1j)
        along = np.r_[0, abs(np.diff(line)).cumsum()]
        legs = min(math.ceil(along[-1] / _STRIDE), MAX_ROUTE - 1)
        points = np.interp(np.linspace(0, along[-1], legs + 1), along, line).tolist()
        route, start = [(at.real, at.imag) for at in points], self.place_of(self.selected)
        self.send(
            route[1:] if legs and start and math.dist(start, route[0]) < _OWN_GROUND else route
        )

    def fire_team_at(self, at: Point, reach: float) -> int | None:
        """Return the fire team that a click here picks. In a crowd, the chosen one stays."""
        places = {n: self.place_of(n) for n in range(len(self.fire_teams()))}
        away = {number: math.dist(place, at) for number, place in places.items() if place}
        if away.get(self.selected, math.inf) <= 2 * reach and min(away.values()) <= reach:
            return self.selected
        return min((n for n in away if away[n] <= reach), key=away.__getitem__, default=None)


class CommandPost(OrderPad):
    """The player's orders to one side of a battle in progress.

    An order waits until its fire team can take it, and until then another replaces it.
    """

    def __init__(self, match: Match, side: int) -> None:
        super().__init__(match.world.level, side, OrderKind.HOLD if match.territory else KINDS[1])
        self._match, self._members = match, match.fire_teams.members[side]
        self._queue = OrderQueue(match, side)
        self.orders = self._queue.orders

    def fire_teams(self) -> list[Sequence[Soldier]]:
        world, comeback = self._match.world, self._match.territory is not None
        health, soldiers = world.units["health"], self._match.spec.sides[self.side].soldiers
        first = (world.split, len(health))[self.side] - len(soldiers)
        return [
            [soldiers[unit - first] for unit in members if health[unit] > 0 or comeback]
            for members in self._members
        ]

    def place_of(self, number: int) -> Point | None:
        return middle_of(self._match.world.units, self._members[number])

    def readiness(self, number: int) -> float:
        return 1.0 - self._match.fire_teams.wait(self.side, number) / ORDER_INTERVAL

    def due(self) -> list[Command]:
        """Take the commands that can be carried out at the match's next tick."""
        if not self.fire_teams()[self.selected]:
            self.select_next()
        return self._queue.due()


def command_post(match: Match) -> CommandPost | None:
    """Return a post for the side that the player commands, if there is one with any fire teams."""
    for number, side in enumerate(match.spec.sides):
        if side.commander == Commander.PLAYER and match.fire_teams.members[number]:
            return CommandPost(match, number)
    return None
