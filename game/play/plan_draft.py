"""A plan while the player is drawing it."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.control.brains import Soldier
from game.control.orders import FIGHT_FREELY, Order, OrderKind
from game.modes.commands import Commander
from game.modes.openings import opening_plan
from game.modes.plans import FireTeamPlan, Plan, as_seen_from
from game.modes.spec import MatchSpec
from game.modes.stations import CENTRE, station_post
from game.play.commanding import OrderPad
from game.worlds.geometry import Point

_ABREAST = 0.07  # how far apart the fire teams are shown, as a share of the way between the spawns


class PlanDraft(OrderPad):
    """The plan of one `side` of the battle `spec`. It starts as that side's present plan."""

    def __init__(self, spec: MatchSpec, side: int) -> None:
        super().__init__(spec.level, side, OrderKind.ADVANCE)
        self.spec, self._soldiers = spec, spec.sides[side].soldiers
        self._usual = Plan.by_groups(self._soldiers)
        stations = spec.sides[side].stations
        self._posts = {
            each.group: station_post(spec.level, side, stations.get(each.group, CENTRE)).at
            for each in dict.fromkeys(self._soldiers)
        }
        self.adopt(spec.sides[side].plan or self._usual)

    @property
    def plan(self) -> Plan | None:
        """The plan as it stands, or None if it is the default split with no orders."""
        teams = (
            FireTeamPlan(soldiers=count, group=group).ordered(self._seen_in_plan(number))
            for number, (count, group) in enumerate(zip(self.counts, self._groups, strict=True))
            if count
        )
        return None if (plan := Plan(tuple(teams))) == self._usual else plan

    @property
    def by_groups(self) -> bool:
        """Whether the fire teams are an army's groups, whose sizes are fixed."""
        return any(self._groups)

    def adopt(self, plan: Plan) -> None:
        """Replace the whole draft with a plan that suits the side and the map."""
        teams = plan.fire_teams or self._usual.fire_teams
        self.counts, self._groups = [t.soldiers for t in teams], [t.group for t in teams]
        spare = 0 if self.by_groups else max(len(self._usual.fire_teams) - len(teams), 0)
        self.counts, self._groups = self.counts + [0] * spare, self._groups + [""] * spare
        self.orders = {n: t.order_for(self.side, self.level.size) for n, t in enumerate(teams)}
        self.select(0)

    def open_with(self, name: str) -> None:
        """Give the present fire teams the orders of one of the `OPENINGS`."""
        self.adopt(opening_plan(name, self.spec.level, self.plan or self._usual, self._soldiers))

    def clear(self) -> None:
        """Go back to the default split, with no orders."""
        self.adopt(self._usual)

    def resize(self, counts: Sequence[int]) -> None:
        """Change the number of soldiers in each fire team."""
        self.counts = list(counts)
        if not self.counts[self.selected]:
            self.select_next()

    def select(self, number: int) -> None:
        super().select(number)
        self.kind = self.orders[self.selected].kind if self.route else self.kind

    def click(self, at: Point) -> None:
        """Add a point to the end of the chosen fire team's route."""
        self.send([*self.route, at])

    def fire_teams(self) -> list[Sequence[Soldier]]:
        members = iter((self.plan or self._usual).members(self._soldiers))
        return [[self._soldiers[n] for n in next(members)] if size else [] for size in self.counts]

    def place_of(self, number: int) -> Point | None:
        if not (soldiers := self.fire_teams()[number]):
            return None
        home, other = (complex(*self.level.spawn[n].at) for n in (self.side, 1 - self.side))
        place = complex(*self._posts[soldiers[0].group])
        place += (number - 1) * 1j * _ABREAST * (other - home)
        return place.real, place.imag

    def battle(self) -> MatchSpec:
        """Return the battle with this plan, and with no other orders on either side."""
        first, second = (
            replace(side, plan=None, commander=Commander.AUTO) for side in self.spec.sides
        )
        return replace(self.spec, sides=(first, second)).with_side(self.side, plan=self.plan)

    def _seen_in_plan(self, number: int) -> Order:
        order = self.orders.get(number, FIGHT_FREELY)
        route = (as_seen_from(self.side, point, self.level.size) for point in order.route)
        return Order(order.kind, tuple(route))
