"""A fixed pool of pymunk bodies, moved and read in batches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import batch

from evolution.arrays import Floats, Table, table
from evolution.jit import kernel
from game.arena.level import Point
from game.arena.physics.walls import OUTER_RADIUS, Capsule, WallShapes
from game.arena.rules import TICKS_PER_SECOND

_STEP = 1.0 / TICKS_PER_SECOND
# Overlapping bodies cost time even when they may not collide, so they are dealt into lanes:
# copies of the arena, laid apart in one space.
_LANE_SIZE = 5
_MOST_WALL_SHAPES = 20_000  # a level with many walls gets fewer, fuller lanes
_FORCE, _POSITION = batch.BodyFields.FORCE, batch.BodyFields.POSITION
_GHOSTS = pymunk.ShapeFilter(group=1)  # bodies of one group pass through each other


class Berth(NamedTuple):
    """Where a unit's body is: its row in pymunk's batches, and the offset of its lane."""

    row: int
    x: float
    y: float


class Bodies:
    """One disc for each unit. They stop at walls and pass through each other."""

    def __init__(self, count: int, radius: float, size: Point, walls: Sequence[Capsule]) -> None:
        self._space = pymunk.Space()
        self._space.solver_mode = pymunk.SolverMode.BASELINE  # the same sums on every processor
        # pymunk moves a body before it solves contacts, so one whose velocity is set creeps through
        # walls. Instead each step forgets the old velocity, and a force builds up the new one.
        self._space.damping = 0.0
        lanes = _lane_offsets(count, size, len(walls))
        self._walls = WallShapes(self._space, lanes)
        self._walls.update(walls)
        self._offsets = [lanes[index % len(lanes)] for index in range(count)]
        self._bodies = [pymunk.Body(mass=1.0, moment=math.inf) for _ in range(count)]
        for index, body in enumerate(self._bodies):
            self.place(index, (size[0] / 2, size[1] / 2))
            disc = pymunk.Circle(body, radius)
            disc.filter = _GHOSTS
            self._space.add(body, disc)

        rows = self._rows()
        self._berths = table(Berth, count)
        for index, body in enumerate(self._bodies):
            self._berths[index] = Berth(rows[body.id], *self._offsets[index])
        self._forces = np.zeros((len(rows), 2))
        self._sent, self._received = batch.Buffer(), batch.Buffer()
        self._sent.set_float_buf(self._forces)
        # The pool is fixed, so the buffer never grows again and this view of it stays valid.
        batch.get_space_bodies(self._space, _POSITION, self._received)
        self._positions = np.frombuffer(self._received.float_buf())

    def set_walls(self, walls: Sequence[Capsule]) -> None:
        """Replace the walls."""
        self._walls.update(walls)

    def place(self, index: int, at: Point) -> None:
        """Set a body down at rest, whatever lies between there and where it was."""
        body, (x, y) = self._bodies[index], self._offsets[index]
        body.position = at[0] + x, at[1] + y
        body.velocity = 0.0, 0.0

    def step(self, units: Table) -> None:
        """Push each body by its unit's drive, and write back where it got to.

        A body's movement lags its drive by one tick.
        """
        _push(units, self._berths, self._forces)
        batch.set_space_bodies(self._space, _FORCE, self._sent)
        self._space.step(_STEP)
        self._received.clear()
        batch.get_space_bodies(self._space, _POSITION, self._received)
        _pull(units, self._berths, self._positions)

    def _rows(self) -> dict[int, int]:
        """Batch rows by body id. Their order is pymunk's own, and static bodies may get rows."""
        ids = batch.Buffer()
        batch.get_space_bodies(self._space, batch.BodyFields.BODY_ID, ids)
        return {
            body: row for row, body in enumerate(np.frombuffer(ids.int_buf(), np.uintp).tolist())
        }


def _lane_offsets(bodies: int, size: Point, walls: int) -> list[Point]:
    count = max(1, min(math.ceil(bodies / _LANE_SIZE), _MOST_WALL_SHAPES // max(walls, 1)))
    across = math.ceil(math.sqrt(count))
    width, height = (side + 5 * OUTER_RADIUS for side in size)
    return [(lane % across * width, lane // across * height) for lane in range(count)]


@kernel
def _push(units: Table, berths: Table, forces: Floats) -> None:
    for index, unit in enumerate(units):
        row = berths[index].row
        # Force = mass × velocity / step, where mass is 1 and velocity is drive / step.
        forces[row, 0] = unit.drive_x / _STEP**2
        forces[row, 1] = unit.drive_y / _STEP**2


@kernel
def _pull(units: Table, berths: Table, positions: Floats) -> None:
    for index, unit in enumerate(units):
        berth = berths[index]
        unit.x = positions[2 * berth.row] - berth.x
        unit.y = positions[2 * berth.row + 1] - berth.y
