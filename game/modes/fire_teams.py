"""The fire teams of a battle in progress: who is in each, and what each has been told."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evolution.kernels import Table
from game.control.obedience import Obedience
from game.control.orders import FIGHT_FREELY, Order
from game.modes.commands import ORDER_INTERVAL, Command
from game.modes.plans import Plan, as_seen_from
from game.modes.spec import MatchSpec
from game.worlds.arena.world import ArenaWorld


class FireTeamStatus(NamedTuple):
    """A fire team at one moment, as it is shown on screen."""

    side: int
    number: int  # counted from 0
    standing: list[int]  # the indices of its units that are not down
    order: Order  # with only the part of its route that is still to go


class FireTeams:
    """Both sides' fire teams in the `world` of the battle `spec`."""

    def __init__(self, spec: MatchSpec, world: ArenaWorld) -> None:
        self.world, self.obedience = world, Obedience(len(world.units))
        self.commands: list[Command] = []
        """Every command that has been carried out so far, with its route on open ground."""
        self.latest: dict[tuple[int, int], Command] = {}
        """The last of those commands for each side and fire team."""
        self._plans = [side.plan or Plan.by_groups(side.soldiers) for side in spec.sides]
        self.members: list[list[list[int]]] = []
        """The indices of the units in each fire team of each side."""
        for side, plan, stop in zip(
            spec.sides, self._plans, (world.split, len(world.units)), strict=True
        ):
            first = stop - len(side.soldiers)  # a person comes before the soldiers
            self.members.append([[first + n for n in t] for t in plan.members(side.soldiers)])

    def planned(self) -> list[Command]:
        """Return the commands that the sides' plans give at the first tick."""
        return [
            Command(0, side, number, team.order_for(side, self.world.level.size))
            for side, plan in enumerate(self._plans)
            for number, team in enumerate(plan.fire_teams)
            if team.route
        ]

    def opening_of(self, side: int) -> Plan:
        """Return the plan that a side has in effect played: each fire team's first order."""
        first = {each.addressee: each.order for each in reversed(self.commands)}
        plan, size = self._plans[side], self.world.level.size
        orders = (first.get((side, number), FIGHT_FREELY) for number in range(len(plan.fire_teams)))
        return plan.ordered(
            [Order(o.kind, tuple(as_seen_from(side, at, size) for at in o.route)) for o in orders]
        )

    def wait(self, side: int, fire_team: int) -> int:
        """Return the number of ticks until a fire team can take another order."""
        last = self.latest.get((side, fire_team))
        return max(last.tick + ORDER_INTERVAL - self.world.tick, 0) if last else 0

    def obey(self, command: Command) -> None:
        """Carry out a command, and add it to the `commands`."""
        side, number = command.addressee
        home = self.world.level.spawn[side].at
        order = self.obedience.give(self.members[side][number], command.order, home)
        self.latest[side, number] = Command(command.tick, side, number, order)
        self.commands.append(self.latest[side, number])

    @property
    def numbers(self) -> tuple[int, ...]:
        """Each unit's fire team, counted from 1. A unit that is in none has 0."""
        teams = (team for side in self.members for team in enumerate(side, 1))
        known = {unit: number for number, members in teams for unit in members}
        return tuple(known.get(unit, 0) for unit in range(len(self.world.units)))

    def statuses(self) -> list[FireTeamStatus]:
        """Return what each fire team is doing now."""
        legs = self.obedience.duties["leg"]
        return statuses_of(self.world.units, self.world.split, self.numbers, legs, self.commands)


def statuses_of(
    units: Table, split: int, numbers: Sequence[int], legs: ArrayLike, commands: Iterable[Command]
) -> list[FireTeamStatus]:
    """Return what each fire team that still has a soldier standing is doing, after `commands`.

    For each unit, `numbers` has its fire team and `legs` the point of the route that it is going
    to. Both count from 1, and have 0 for none.
    """
    orders, members = {each.addressee: each.order for each in commands}, defaultdict(list)
    for unit, (number, health) in enumerate(zip(numbers, units["health"].tolist(), strict=False)):
        if number and health > 0:
            members[int(unit >= split), number - 1].append(unit)
    statuses = []
    for team, standing in sorted(members.items()):
        order, busy = orders.get(team, FIGHT_FREELY), np.asarray(legs)[standing]
        left = order.route[busy[busy > 0].min() - 1 :] if busy.max() > 0 else ()
        now = Order(order.kind, left) if left else FIGHT_FREELY
        statuses.append(FireTeamStatus(*team, standing, now))
    return statuses
