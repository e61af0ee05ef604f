"""Plans: how a side is divided into fire teams, and the order that each has as a battle starts."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from evolution.bounds import check_range
from game.control.brains import Soldier
from game.control.orders import Order, OrderKind, Route
from game.errors import check_choice
from game.limits import RawName, at_most
from game.modes.commands import FIRE_TEAMS
from game.records import FileRecord
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.geometry import Point


class FireTeamPlan(FileRecord, frozen=True, kw_only=True):
    """One fire team of a plan. Its fields are the keys of a `[[fire_team]]` table."""

    soldiers: int  # taken from the line-up, in order
    group: RawName = ""  # if given, only soldiers of this group of an army are taken
    order: OrderKind | None = None  # with None, it advances if it has a route
    route: Route = ()  # as seen from the first spawn

    def __post_init__(self) -> None:
        check_range("soldiers", self.soldiers, 1, MAX_SOLDIERS)
        Order(self.kind, self.route)

    @property
    def kind(self) -> OrderKind:
        """The kind of order that the fire team starts with."""
        return self.order or (OrderKind.ADVANCE if self.route else OrderKind.FREE)

    def order_for(self, side: int, size: Point) -> Order:
        """Return the first order, as it applies to one side of a map of this `size`."""
        return Order(self.kind, tuple(as_seen_from(side, point, size) for point in self.route))

    def ordered(self, order: Order) -> "FireTeamPlan":
        """Return the same fire team with another order."""
        return replace(self, order=order.kind if order.route else None, route=order.route)


class Plan(FileRecord, frozen=True, rename={"fire_teams": "fire_team"}):
    """Up to three fire teams. A soldier who is in none of them fights freely."""

    fire_teams: Annotated[tuple[FireTeamPlan, ...], at_most(100)] = ()

    def __post_init__(self) -> None:
        if len(self.fire_teams) > FIRE_TEAMS:
            raise ValueError(f"fire team {FIRE_TEAMS + 1}: a side has at most three fire teams")

    @classmethod
    def by_groups(cls, soldiers: Sequence[Soldier]) -> "Plan":
        """Return the default split, with no orders: an army's groups, or else three equal parts."""
        groups = Counter(soldier.group for soldier in soldiers)
        if 1 < len(groups) <= FIRE_TEAMS and all(groups):
            return cls(tuple(FireTeamPlan(soldiers=n, group=name) for name, n in groups.items()))
        thirds = (len(soldiers[number::FIRE_TEAMS]) for number in range(FIRE_TEAMS))
        return cls(tuple(FireTeamPlan(soldiers=count) for count in thirds if count))

    def ordered(self, orders: Sequence[Order]) -> "Plan":
        """Return the same fire teams, each with its entry in `orders`."""
        return Plan(tuple(map(FireTeamPlan.ordered, self.fire_teams, orders)))

    def members(self, soldiers: Sequence[Soldier]) -> list[list[int]]:
        """Return each fire team's soldiers, as indices into the line-up `soldiers`.

        Raises `ValueError`, which names the fire team, if there are not enough of them.
        """
        left, members = dict(enumerate(soldiers)), []
        for number, team in enumerate(self.fire_teams):
            fit = [index for index, each in left.items() if team.group in ("", each.group)]
            with _about_fire_team(number):
                if team.group:
                    check_choice("group", team.group, dict.fromkeys(s.group for s in soldiers))
                if len(fit) < team.soldiers:
                    raise ValueError(
                        f"it needs {team.soldiers} soldiers, but only {len(fit)} of the side's "
                        f"{len(soldiers)} are left for it"
                    )
            members.append(fit[: team.soldiers])
            left = {index: each for index, each in left.items() if index not in members[-1]}
        return members

    def check_inside(self, size: Point) -> None:
        """Raise `ValueError`, which names the fire team, if a route leaves a map of this `size`."""
        width, height = size
        for number, team in enumerate(self.fire_teams):
            for x, y in team.route:
                with _about_fire_team(number):
                    if not (0 <= x <= width and 0 <= y <= height):
                        raise ValueError(
                            f"[{x:g}, {y:g}] is outside the {width:g} by {height:g} map"
                        )

    def fitted(self, soldiers: Sequence[Soldier], size: Point) -> "Plan":
        """Return the nearest plan that suits a line-up and a map, which may both have changed.

        If there are too few soldiers, the fire teams shrink in proportion.
        """
        groups = Counter(soldier.group for soldier in soldiers)
        by_group = all(team.group in groups and team.group for team in self.fire_teams)
        teams = [team if by_group else replace(team, group="") for team in self.fire_teams]
        room, fitted = groups if by_group else Counter({"": len(soldiers)}), []
        for number, team in enumerate(teams):
            asked = sum(later.soldiers for later in teams[number:] if later.group == team.group)
            count = min(team.soldiers, round(team.soldiers * room[team.group] / asked))
            room[team.group] -= count
            route = tuple((min(max(x, 0), size[0]), min(max(y, 0), size[1])) for x, y in team.route)
            fitted += [replace(team, soldiers=count, route=route)] if count else []
        return Plan(tuple(fitted))


def as_seen_from(side: int, point: Point, size: Point) -> Point:
    """Convert between a plan's points and a side's. The second side's are turned half round."""
    return (size[0] - point[0], size[1] - point[1]) if side else point


@contextlib.contextmanager
def _about_fire_team(number: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"fire team {number + 1}: {error}") from None
