"""Openings: named plans that are laid out afresh for any map and any fire teams."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.control.brains import Soldier, fill_slots
from game.control.orders import FIGHT_FREELY, Order, OrderKind
from game.modes.plans import Plan
from game.worlds.arena.kits import kits
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.tactics.routes import nearest_open_ground

ADVANCE, MOVE, HOLD = OrderKind.ADVANCE, OrderKind.MOVE, OrderKind.HOLD
KEY_PLACES = "key-places"

_MIDDLE = 0.1  # a place this near the line between the spawns, as a share of it, is the centre's

_Role = tuple[OrderKind, Sequence[Point]]


class Opening(NamedTuple):
    """A named plan. `orders` gives those of the centre, the left and the right, for a map."""

    label: str
    about: str
    orders: Callable[[BattleMap], list[Order]]


def _laid_out(*roles: _Role) -> Callable[[BattleMap], list[Order]]:
    """Return a function that puts three roles on a map. By default the right mirrors the left.

    A role's points are (ahead, right), as shares of the way from the first spawn to the second.
    """
    kind, points = roles[1]
    roles = (*roles, (kind, [(ahead, -right) for ahead, right in points]))[:3]

    def orders(level: BattleMap) -> list[Order]:
        home, other = (complex(*spawn.at) for spawn in level.spawn)
        routes = ([home + complex(*at) * (other - home) for at in route] for _, route in roles)
        return [_order(kind, route, level) for (kind, _), route in zip(roles, routes, strict=True)]

    return orders


def _taking_key_places(level: BattleMap) -> list[Order]:
    """Return orders to hold the nearest points, or else to fetch armour on the way to the enemy."""
    home, other = (complex(*spawn.at) for spawn in level.spawn)
    places = sorted((complex(*at) for at in key_places(level)), key=lambda at: abs(at - home))
    if level.point:
        return [_order(HOLD, [at], level) for at in fill_slots(3, places)]
    orders = _laid_out((ADVANCE, [(0.6, 0)]), (ADVANCE, [(0.2, -0.2), (0.6, -0.2)]))(level)
    for place in reversed(places):  # so that each fire team is left with the nearest on its way
        right = ((place - home) / (other - home)).imag
        orders[0 if abs(right) < _MIDDLE else 1 if right < 0 else 2] = _order(MOVE, [place], level)
    return orders


def _order(kind: OrderKind, route: Sequence[complex], level: BattleMap) -> Order:
    places = (nearest_open_ground(level, level.spawn[0].at, (at.real, at.imag)) for at in route)
    return Order(kind, tuple((round(x), round(y)) for x, y in places))


OPENINGS = {
    "pincer": Opening(
        "Pincer",
        "Two fire teams go wide, and close on the enemy from both sides.",
        _laid_out((ADVANCE, [(0.0, 0), (0.55, 0)]), (ADVANCE, [(0.28, -0.28), (0.72, -0.18)])),
    ),
    "line": Opening(
        "Wide line",
        "All advance abreast, so that every gun opens fire at once.",
        _laid_out((ADVANCE, [(-0.05, 0), (0.55, 0)]), (ADVANCE, [(0.1, -0.21), (0.4, -0.24)])),
    ),
    "ambush": Opening(
        "Ambush",
        "One fire team draws the enemy on, while the other two swing in behind it.",
        _laid_out((ADVANCE, [(0.28, 0), (0.1, 0)]), (ADVANCE, [(-0.05, -0.18), (0.3, -0.22)])),
    ),
    "centre": Opening(
        "Take the centre",
        "Hold the middle, and let the closing floor bring the enemy to you.",
        _laid_out((HOLD, [(0.42, 0)]), (HOLD, [(0.42, -0.1)])),
    ),
    "hold-back": Opening(
        "Hold back",
        "Wait in a line at home, and make the enemy cross the ground.",
        _laid_out((HOLD, [(0.03, 0)]), (HOLD, [(0.03, -0.13)])),
    ),
    KEY_PLACES: Opening(
        "Take key places",
        "Fetch armour on the way to the enemy, or hold the nearest points.",
        _taking_key_places,
    ),
    "hook": Opening(
        "Hook",
        "All go round one flank, to meet only the end of the enemy's line.",
        _laid_out(
            (ADVANCE, [(0.23, 0.2), (0.6, 0.18)]),
            (ADVANCE, [(0.2, 0.09), (0.55, 0.05)]),
            (ADVANCE, [(0.28, 0.3), (0.7, 0.3)]),
        ),
    ),
}


def key_places(level: ArenaLevel) -> list[Point]:
    """Return the places on a map that are worth taking: its points, or else its armouries."""
    return [piece.at for piece in level.point or level.armoury]


def openings_for(level: BattleMap) -> list[str]:
    """Return the names of the `OPENINGS` that can be played on a map."""
    return [name for name in OPENINGS if name != KEY_PLACES or key_places(level)]


def opening_plan(name: str, level: BattleMap, split: Plan, soldiers: Sequence[Soldier]) -> Plan:
    """Return the fire teams of `split` with the orders of one of the `OPENINGS`.

    The fire team with the longest range takes the centre, and of three equals the second does.
    Two equal fire teams take the flanks.
    """
    ranges = [reach_of([soldiers[index] for index in team]) for team in split.members(soldiers)]
    roles = OPENINGS[name].orders(level)
    if len(ranges) == 2 and ranges[0] == ranges[1] and name != KEY_PLACES:
        roles = [roles[2], roles[1]]
    longest_first = sorted(range(len(ranges)), key=lambda number: (-ranges[number], number != 1))
    orders = dict(zip(longest_first, roles, strict=False))
    return split.ordered([orders.get(number, FIGHT_FREELY) for number in range(len(ranges))])


def carried_over(plan: Plan, old: BattleMap, new: BattleMap) -> Plan:
    """Return a plan for one map as it would be on another, in the same shape between spawns."""
    (home, other), (new_home, new_other) = ([complex(*s.at) for s in m.spawn] for m in (old, new))
    stretch = (new_other - new_home) / (other - home)
    routes = (
        [new_home + (complex(*at) - home) * stretch for at in t.route] for t in plan.fire_teams
    )
    kinds = (team.kind for team in plan.fire_teams)
    return plan.ordered([_order(*each, new) for each in zip(kinds, routes, strict=True)])


def reach_of(soldiers: Sequence[Soldier]) -> float:
    """Return the mean range of some soldiers' weapons, or 0 if there are no soldiers."""
    return sum(kits()[each.kit].weapon.range for each in soldiers) / max(len(soldiers), 1)
