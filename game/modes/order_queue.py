"""A player's orders, while they wait until their fire teams can take them."""

from game.control.orders import Order, OrderKind
from game.modes.commands import Command
from game.modes.match import Match


class OrderQueue:
    """The waiting `orders` of one side, by fire team. It starts with those of the side's plan."""

    def __init__(self, match: Match, side: int) -> None:
        self._match, self._side = match, side
        planned = match.fire_teams.planned()
        self.orders = {each.fire_team: each.order for each in planned if each.side == side}

    def due(self) -> list[Command]:
        """Take the commands that can be carried out at the match's next tick."""
        fire_teams, side = self._match.fire_teams, self._side
        ready = [number for number in self.orders if not fire_teams.wait(side, number)]
        return [
            Command(self._match.world.tick, side, number, self._take(number)) for number in ready
        ]

    def _take(self, number: int) -> Order:
        """Take a waiting order. An advance that would end at once, under fire, becomes a move."""
        order, fire_teams = self.orders.pop(number), self._match.fire_teams
        members = fire_teams.members[self._side][number]
        if order.kind == OrderKind.ADVANCE and fire_teams.obedience.in_contact(members):
            return Order(OrderKind.MOVE, order.route)
        return order
