"""A fixed pool of pymunk bodies, moved and read in batches.

Overlapping bodies cost time even when they may not collide. They are therefore shared out among
*lanes*, which are copies of the arena that lie apart in one pymunk space.
"""

import math
import weakref
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import batch

from evolution.kernels import Floats, Step, table
from game.worlds.geometry import Point
from game.worlds.physics import native
from game.worlds.physics.walls import OUTER_RADIUS
from game.worlds.world import TICKS_PER_SECOND

STEP = 1.0 / TICKS_PER_SECOND  # one tick, in seconds
MOST_SHAPES = 20_000
"""The limit on the number of walls and crates in all the lanes together."""

_LANE_SIZE = 5  # the usual number of bodies in a lane, when they do not collide with each other
_spare_buffers: list[batch.Buffer] = []


class BodySlot(NamedTuple):
    """Where a unit's body is: its row in pymunk's batches, and the offset of its lane."""

    row: int
    x: float
    y: float


class BodyPool:
    """The bodies of a pymunk space, and the batches that write to them and read from them.

    Each body lies at its unit's position plus its entry in `offsets`. A step writes the body fields
    `fields` from `outbox`, and reads the body fields `read` into `inbox`.
    """

    def __init__(
        self,
        space: pymunk.Space,
        bodies: Sequence[pymunk.Body],
        offsets: Sequence[Point],
        fields: batch.BodyFields,
        read: batch.BodyFields = batch.BodyFields.POSITION,
    ) -> None:
        self._sent, self._received = self._borrow_buffer(), self._borrow_buffer()
        batch.get_space_bodies(space, batch.BodyFields.BODY_ID | fields, self._sent)
        # The order of the rows is pymunk's own, and static bodies may get rows too.
        ids = np.frombuffer(self._sent.int_buf(), np.uintp).tolist()
        rows = {body: row for row, body in enumerate(ids)}
        self._space = space
        self.slots = table(BodySlot, len(bodies))
        for index, body in enumerate(bodies):
            self.slots[index] = BodySlot(rows[body.id], *offsets[index])
        # The pool is fixed, so the buffers never grow again and these views of them stay valid.
        self.outbox: Floats = np.frombuffer(self._sent.float_buf()).reshape(len(rows), -1)
        self.outbox[:] = 0.0
        batch.get_space_bodies(space, read, self._received)
        self.inbox: Floats = np.frombuffer(self._received.float_buf()).reshape(len(rows), -1)
        self._fields, self._read = fields, read
        self._short_cut = native.batch_stepper(
            space, STEP, (fields, self._sent), (read, self._received)
        )

    def stepping(self, push: Step, pull: Step) -> list[Step]:
        """Return three steps: `push` fills `outbox`, pymunk steps, and `pull` reads `inbox`."""
        return [push, self._short_cut or self._step_publicly, pull]

    def _borrow_buffer(self) -> batch.Buffer:
        """Return an empty buffer that a later pool will reuse, since pymunk never frees one."""
        buffer = _spare_buffers.pop() if _spare_buffers else batch.Buffer()
        buffer.clear()
        weakref.finalize(self, _spare_buffers.append, buffer)
        return buffer

    def _step_publicly(self) -> None:
        batch.set_space_bodies(self._space, self._fields, self._sent)
        self._space.step(STEP)
        self._received.clear()
        batch.get_space_bodies(self._space, self._read, self._received)


def new_space() -> pymunk.Space:
    """Return a pymunk space that gives the same results on every processor."""
    space = pymunk.Space()
    space.solver_mode = pymunk.SolverMode.BASELINE
    return space


def lanes_for(ghosts: int, walls: int) -> int:
    """Return how many lanes to use for `ghosts` bodies that never collide with each other.

    Each lane needs its own copy of the walls, so a level with many `walls` gets fewer lanes.
    """
    return max(1, min(math.ceil(ghosts / _LANE_SIZE), MOST_SHAPES // max(walls, 1)))


def lane_offsets(count: int, size: Point) -> list[Point]:
    """Return the offsets of `count` copies of an arena of this `size`, laid out in a grid."""
    across = math.ceil(math.sqrt(count))
    width, height = (side + 5 * OUTER_RADIUS for side in size)
    return [(lane % across * width, lane // across * height) for lane in range(count)]
