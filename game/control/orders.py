"""Orders: what a commander can tell a fire team to do."""

import math
from enum import StrEnum
from typing import Annotated

from game.limits import at_most, check_count
from game.records import FileRecord
from game.worlds.geometry import Point

MAX_ROUTE = 16
"""The most points in one route."""

Route = Annotated[tuple[Point, ...], at_most(MAX_ROUTE)]


class OrderKind(StrEnum):
    """What a fire team does with its route."""

    ADVANCE = "advance"  # follow the route, and fight freely from the first contact with an enemy
    MOVE = "move"  # follow the route to its end, shooting on the way, and then fight freely
    HOLD = "hold"  # go to the route's end, and fight from there for as long as the floor allows
    FREE = "free"  # have no route, and fight freely


class Order(FileRecord, frozen=True):
    """An order, with its route in the map's units. Creating a senseless one raises `ValueError`."""

    kind: OrderKind
    route: Route = ()

    def __post_init__(self) -> None:
        if self.kind != OrderKind.FREE and not self.route:
            raise ValueError(f"the order '{self.kind}' needs a route, such as route = [[400, 200]]")
        if self.kind == OrderKind.FREE and self.route:
            raise ValueError("the order 'free' takes no route")
        check_count(len(self.route), MAX_ROUTE, "points in its route")
        for x, y in self.route:
            if not (math.isfinite(x) and math.isfinite(y)):
                raise ValueError(f"[{x:g}, {y:g}] is not a place")


FIGHT_FREELY = Order(OrderKind.FREE)
