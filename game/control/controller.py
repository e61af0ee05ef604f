"""The interface of whoever gives orders, and the one loop that joins controllers to a world."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

from evolution.kernels import Table
from game.worlds.world import Observation, World

SomeWorld = TypeVar("SomeWorld", bound=World)


class Controller(ABC, Generic[SomeWorld]):
    """Commands a group of a world's units: a slice of its table, which in a melee is of fields."""

    senses: Collection[str] | None = None
    """The channels that it reads; None if it looks only at the units."""
    world: SomeWorld
    units: slice
    orders: Table  # the rows for `units`

    def take_seat(self, world: SomeWorld, units: slice, orders: Table) -> None:
        """Learn whom to command and where to write. It is called again if the seating changes."""
        self.world, self.units, self.orders = world, units, orders

    @abstractmethod
    def decide(self, seen: Observation) -> None:
        """Write this tick's `orders`."""

    def reset(self, unit: int) -> None:
        """One of its units, counted from its first, has started a new life."""


Seating = Mapping[Controller[SomeWorld], slice]
"""Each controller's units. Where two share a unit, the later has the last word."""


class Simulation(Generic[SomeWorld]):
    """A world with its controllers. Units that have none do nothing."""

    def __init__(self, world: SomeWorld, seating: Seating[SomeWorld]) -> None:
        self.world = world
        self.seat(seating)

    def seat(self, seating: Seating[SomeWorld]) -> None:
        """Replace all the controllers."""
        self.controllers, self.orders = list(seating), self.world.blank_orders()
        names = {name for each in seating for name in each.senses or ()}
        stops = [units.stop for each, units in seating.items() if each.senses is not None]
        self.world.request_senses(names, max(stops, default=0))
        for controller, units in seating.items():
            controller.take_seat(self.world, units, self.orders[units])

    def decide(self) -> None:
        """Sense and think: let every controller write its `orders`."""
        seen = self.world.observe()
        for controller in self.controllers:
            controller.decide(seen)

    def tick(self) -> None:
        """Sense, think, and step the world."""
        self.decide()
        self.world.step(self.orders)

    def take_over(self, controller: Controller[SomeWorld], units: slice) -> None:
        """Let another controller command some units, overruling whoever commanded them."""
        self.seat({each: each.units for each in self.controllers} | {controller: units})

    def reset(self, unit: int) -> None:
        """Tell a unit's controller that it has started a new life."""
        for controller in self.controllers:
            if controller.units.start <= unit < controller.units.stop:
                controller.reset(unit - controller.units.start)
