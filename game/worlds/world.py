"""The interface of every world: `observe` it, `step` it with orders, and read its `events`."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np

from evolution.kernels import Ints, Row, Table, kernel, table

TICKS_PER_SECOND = 30
"""The rate of the top-down worlds. The duel has its own."""

NOBODY = -1  # in place of an index, when there is no such unit or thing
NEVER = -1_000_000  # the tick of something that has not happened


class EventKind(IntEnum):
    """What happened to an event's `unit`."""

    SHOT = auto()  # it fired towards (to_x, to_y); `other` is the unit met, or NOBODY
    HIT = auto()  # it took `damage` from `other`, or from the closing floor if NOBODY
    BLOCK = auto()  # it blocked an attack by `other`, and still took `damage`
    FALL = auto()  # `other` has just downed it. This follows the HIT
    SPAWN = auto()  # it started a new life
    BIRTH = auto()  # a new soldier took its place, and started a life
    BOLT = auto()  # it fired a bolt towards (to_x, to_y)
    IMPACT = auto()  # its bolt or its bat struck a wall or a crate
    SWING = auto()  # it began to swing its bat
    PLUNGE = auto()  # it went down a pit, at (to_x, to_y). This follows the FALL
    ARMOUR = auto()  # it took a suit, worth `damage` in health, from the armoury at (to_x, to_y)


class Event(NamedTuple):
    """Something that happened at (x, y). `unit` and `other` index the world's flattened `units`."""

    kind: int
    tick: int
    unit: int
    other: int
    x: float
    y: float
    to_x: float = 0.0
    to_y: float = 0.0
    damage: int = 0


class EventLog:
    """The latest events, in a ring buffer that kernels write to with `emit(*log.arrays, ...)`."""

    def __init__(self, capacity: int) -> None:
        self.arrays: tuple[Table, Ints] = table(Event, capacity), np.zeros(1, np.int64)
        """The ring buffer, and a one-element array that counts every event ever written."""

    def reserve(self, capacity: int) -> None:
        """Make the buffer hold at least `capacity` events. Unread events may be lost."""
        if capacity > len(self.arrays[0]):
            self.arrays = table(Event, capacity), self.arrays[1]

    def add(self, event: Event) -> None:
        """Write one event from Python."""
        ring, total = self.arrays
        ring[total[0] % len(ring)] = event
        total += 1


class EventReader:
    """One listener's position in a log. A reader that falls a whole buffer behind misses events."""

    def __init__(self, log: EventLog) -> None:
        self._log, self._read = log, int(log.arrays[1][0])

    def read(self) -> Table:
        """Return the events since the last call, oldest first."""
        ring, total = self._log.arrays
        start, self._read = max(self._read, total[0] - len(ring)), int(total[0])
        return np.take(ring, np.arange(start, self._read) % len(ring))


def of_kind(events: Table, kind: EventKind, most: int = 10**9) -> list[Event]:
    """Return the events of one kind. If there are more than `most`, return only the latest."""
    return list(map(Event._make, events[events["kind"] == kind][-most:].tolist()))


@kernel
def emit(
    ring: Table, total: Ints, kind: int, tick: int, unit: int, other: int, x: float, y: float
) -> Row:
    """Add an event to an `EventLog`'s arrays, and return its record so more fields can be set."""
    event = ring[total[0] % len(ring)]
    event.kind, event.tick, event.unit, event.other, event.damage = kind, tick, unit, other, 0
    event.x, event.y, event.to_x, event.to_y = x, y, x, y
    total[0] += 1
    return event


class Observation(NamedTuple):
    """What controllers decide on. The arrays are the world's own, and valid until the next step."""

    units: Table  # every unit's position and state, which is what a person or a script sees
    senses: Any  # what networks perceive; each world's `observe` gives the form


class World(ABC):
    """A game's rules and physics. It takes orders for its `units`, whoever gives them."""

    units: Table
    tick: int  # steps taken
    events: EventLog

    @abstractmethod
    def blank_orders(self) -> Table:
        """Return a table for `step`, shaped like `units`, that tells every unit to do nothing."""

    def request_senses(self, names: Collection[str], count: int) -> None:  # noqa: B027
        """Say which senses will be read for the first `count` units. Others may be left out."""

    @abstractmethod
    def observe(self) -> Observation:
        """Return the present state of the world. Call this once before each `step`."""

    @abstractmethod
    def step(self, orders: Table) -> None:
        """Carry out the orders for one tick, and add what happened to `events`."""
