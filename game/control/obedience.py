"""The reflex by which every soldier obeys orders. It is fixed, and is never trained.

The reflex runs after the brains, and changes only where a soldier walks. While a foe is within
reach, the brain still turns, fires and sidesteps. A soldier with no order is left alone.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evolution.kernels import Row, Step, Table, kernel, table
from game.control.arena import CompiledController
from game.control.orders import MAX_ROUTE, Order, OrderKind
from game.worlds.arena.units import FlagPlace
from game.worlds.geometry import Point, as_seen_by, clamped, length, turn_towards
from game.worlds.tactics.routes import Routes, clear_waypoint, last_open_place, nearest_open_ground
from game.worlds.tactics.sighting import finding_quarries
from game.worlds.world import NOBODY, Observation

# A fire team forms rows across its way, of at most `_ROW` soldiers who stand `_SPACING` apart.
_ROW, _SPACING = 5, 28.0
_ARRIVED = 30.0  # a soldier this near its place in the row has reached a point of the route
_LEASH = 36.0  # how far from its place a soldier who holds may stray
_WARY = 40.0  # how far outside both weapons' ranges a foe still counts as within reach
_FLOOR_MARGIN = 60.0  # a place is given up when the floor's closing edge comes this near
# A brain may pull against its route for a moment, as a dodge does. While it keeps the soldier below
# this share of its speed, an urge builds up at this rate, until that overrules the brain.
_LEAST_PACE, _URGING = 0.6, 0.05


class Duty(NamedTuple):
    """One soldier's share of an order."""

    leg: int  # the point of the route that it is going to, counted from 1; 0 while it is free
    legs: int  # the number of points in the route
    fire_team: int  # a number that only the soldiers who got this order together share
    advancing: bool
    holding: bool
    urge: float = 0.0  # see `_LEAST_PACE`


class Post(NamedTuple):
    """A point of a route, and one soldier's place in the row that forms there."""

    x: float
    y: float
    own_x: float
    own_y: float


class Obedience(CompiledController):
    """Steers the soldiers who have orders. Seat it after the brains, over all of a world's units.

    A soldier who starts a new life starts its route again.
    """

    def __init__(self, units: int) -> None:
        self.duties, self._posts = table(Duty, units), table(Post, (units, MAX_ROUTE))
        self._any_orders = False

    def give(self, members: Sequence[int], order: Order, home: Point) -> Order:
        """Give an order to the units `members`, and return it as they will follow it.

        Each point of its route is moved to the nearest ground that can be reached from `home`.
        """
        level, units = self.world.level, self.world.units
        order = Order(order.kind, tuple(nearest_open_ground(level, home, at) for at in order.route))
        start = middle_of(units, members) or home
        enemy = middle_of(units, range(*units["foes"].item(members[0]))) or home
        points = [complex(*point) for point in order.route]
        ways = [to - since for since, to in zip([complex(*start), *points], points, strict=False)]
        if order.kind == OrderKind.HOLD:
            ways[-1] = complex(*enemy) - points[-1]  # those who hold form up to face the enemy
        aheads = [way / abs(way) if way else 1 + 0j for way in ways]
        flags = order.kind == OrderKind.ADVANCE, order.kind == OrderKind.HOLD
        for unit, offset in self._formation(members, aheads[0] if aheads else 1).items():
            self.duties[unit] = Duty(min(len(points), 1), len(points), members[0], *flags)
            for leg, (point, ahead) in enumerate(zip(points, aheads, strict=True)):
                own = point + offset * ahead
                self._posts[unit, leg] = Post(point.real, point.imag, own.real, own.imag)
        if points and not self._any_orders:
            self._any_orders, self.revision = True, self.revision + 1
        return order

    def in_contact(self, members: Sequence[int]) -> bool:
        """Return whether any of `members` has a foe within reach, which ends an advance."""
        units = self.world.units
        return any(units[n]["health"] > 0 and _foe_within_reach(units, units[n]) for n in members)

    def deciding(self, seen: Observation) -> Iterator[Step]:
        if self._any_orders:
            tables, duties = self.world.tables, (self.duties, self._posts, self.orders)
            if not tables.plan.rules.tactical:  # under `tactics`, the mechanics find the quarries
                yield from finding_quarries(tables)
            yield partial(_obey, tables.units, tables.floors, *duties, *tables.plan.routes)

    def reset(self, unit: int) -> None:
        self.duties["leg"][unit] = min(self.duties["legs"][unit], 1)

    def _formation(self, members: Sequence[int], ahead: complex) -> dict[int, complex]:
        """Return each member's offset from a route's point, as (ahead + right × 1j).

        The members keep their order from left to right, so that they need not cross each other.
        """
        xs, ys = self.world.units["x"], self.world.units["y"]
        rows = min(math.ceil(len(members) / _ROW), math.isqrt(len(members)))  # a crowd is square
        across = sorted(members, key=lambda n: (complex(xs[n], ys[n]) / ahead).imag)
        middle = complex((rows - 1) / 2, (math.ceil(len(members) / rows) - 1) / 2)
        return {
            unit: _SPACING * (complex(number % rows, number // rows) - middle)
            for number, unit in enumerate(across)
        }


def middle_of(units: Table, members: Sequence[int]) -> Point | None:
    """Return the mean place of those `members` of `units` who are standing, or None if none is."""
    chosen = units[list(members)]
    standing = chosen[chosen["health"] > 0]
    return (float(np.mean(standing["x"])), float(np.mean(standing["y"]))) if len(standing) else None


@kernel
def _obey(
    units: Table, floors: Table, duties: Table, posts: Table, orders: Table, *grid: Any
) -> None:
    """Change the `orders` of every standing unit that has a duty. `grid` is a `Routes`."""
    routes = Routes(*grid)
    for index, unit in enumerate(units):
        duty = duties[index]
        if not duty.leg or unit.health <= 0:
            continue
        engaged = _foe_within_reach(units, unit)
        if engaged and duty.advancing:
            for other in duties[unit.friends.start : unit.friends.stop]:
                other.leg *= other.fire_team != duty.fire_team
            continue
        post = posts[index, duty.leg - 1]
        place = FlagPlace(*last_open_place(routes, post.x, post.y, post.own_x, post.own_y))
        away, staying = length(place.x - unit.x, place.y - unit.y), duty.leg == duty.legs
        staying &= duty.holding
        if _is_unsafe(floors[unit.field], place) or (away < _ARRIVED and not staying):
            duty.leg = (duty.leg + 1) % (duty.legs + 1)
        elif staying and away < 1.5 * _LEASH:
            _stay_near(unit, place, engaged, orders[index])
        else:
            _walk_to(unit, duty, *clear_waypoint(routes, unit, place), engaged, orders[index])


@kernel
def _foe_within_reach(units: Table, unit: Row) -> bool:
    """Return whether the unit sees a foe that it can hit, or that can hit it."""
    if unit.quarry == NOBODY:
        return False
    foe = units[unit.quarry]
    reach = max(unit.weapon.range, foe.weapon.range) + _WARY
    return bool(length(foe.x - unit.x, foe.y - unit.y) < reach)


@kernel
def _is_unsafe(floor: Row, place: Row) -> bool:
    from_centre = length(place.x - floor.x, place.y - floor.y)
    return bool(floor.age > floor.closes_from and from_centre + _FLOOR_MARGIN > floor.radius)


@kernel
def _walk_to(unit: Row, duty: Row, x: float, y: float, engaged: bool, order: Row) -> None:
    """Walk towards (x, y). An `engaged` soldier that can sidestep keeps its aim and its dodge."""
    ahead, right = as_seen_by(unit, x, y)
    away = max(length(ahead, right), 1e-9)
    ahead, right = ahead / away, right / away
    if engaged and unit.body.sidestep:
        along = clamped(1.0 + duty.urge + 2.0 * (order.thrust * ahead + order.strafe * right))
        duty.urge = max(duty.urge + _URGING * (_LEAST_PACE - along), 0.0)
        across = order.strafe * ahead - order.thrust * right
        _step(unit, along * ahead - across * right, along * right + across * ahead, order)
    else:
        order.turn = turn_towards(unit, x, y, unit.body.turn)
        _step(unit, max(ahead, 0.0), right, order)


@kernel
def _stay_near(unit: Row, place: Row, engaged: bool, order: Row) -> None:
    """Keep to `place`. An `engaged` soldier moves as it likes, against a pull that grows."""
    ahead, right = as_seen_by(unit, place.x, place.y)
    pull = length(ahead, right) / _LEASH**2 if engaged else 1.0 / _LEASH
    own = engaged / max(length(order.thrust, order.strafe), 1.0)
    _step(unit, own * order.thrust + pull * ahead, own * order.strafe + pull * right, order)


@kernel
def _step(unit: Row, ahead: float, right: float, order: Row) -> None:
    """Order a step in this direction, allowing for a body that is slower sideways and backwards."""
    order.thrust = ahead / unit.body.reverse if ahead < 0.0 else ahead
    order.strafe = right / unit.body.sidestep if unit.body.sidestep else 0.0
