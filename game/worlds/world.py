"""The interface of every world: `observe` it, `step` it with orders, and read its `events`."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, NamedTuple

from evolution.kernels import Table
from game.worlds.events import EventLog

TICKS_PER_SECOND = 30
"""The rate of the top-down worlds. The duel has its own."""

NOBODY = -1
NEVER = -1_000_000  # the tick of something that has not happened


class Observation(NamedTuple):
    """What there is to decide on. Its arrays are the world's own, and good until the next step."""

    units: Table  # where everyone is and how they stand, as a person or a script sees it
    senses: Any  # what networks perceive; each world's `observe` gives the form


class World(ABC):
    """Rules and physics. It takes orders for its `units`, and does not know who gives them."""

    units: Table
    tick: int  # steps taken
    events: EventLog

    @abstractmethod
    def blank_orders(self) -> Table:
        """A table for `step`, shaped like `units`, that tells everyone to do nothing."""

    def request_senses(self, names: Collection[str], count: int) -> None:  # noqa: B027
        """Say which senses will be read for the first `count` units. Others may be left out."""

    @abstractmethod
    def observe(self) -> Observation:
        """Look at the world as it is now. Call it once before each `step`."""

    @abstractmethod
    def step(self, orders: Table) -> None:
        """Carry out the orders for one tick, and add what happened to `events`."""
