"""The interface of a controller, and the loop that joins controllers to a world."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

from evolution.kernels import Table
from game.worlds.world import Observation, World

SomeWorld = TypeVar("SomeWorld", bound=World)


class Controller(ABC, Generic[SomeWorld]):
    """Gives orders to a slice of a world's `units`. In a melee, the slice selects whole trials."""

    senses: Collection[str] | None = None
    """The sense channels that the controller reads; None if it looks only at the units' table."""
    world: SomeWorld
    units: slice
    orders: Table  # the rows for `units`

    def take_seat(self, world: SomeWorld, units: slice, orders: Table) -> None:
        """Store the units to command and the table to write their orders to.

        This is called again whenever the simulation's controllers change.
        """
        self.world, self.units, self.orders = world, units, orders

    @abstractmethod
    def decide(self, seen: Observation) -> None:
        """Write this tick's `orders`."""

    def reset(self, unit: int) -> None:
        """Note that a unit has started a new life. `unit` counts from this controller's first."""


Seating = Mapping[Controller[SomeWorld], slice]
"""The units of each controller. If two share a unit, the later one's orders win."""


class Simulation(Generic[SomeWorld]):
    """A world and its controllers. A unit without a controller does nothing."""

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
