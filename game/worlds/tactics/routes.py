"""Path-finding: the way to walk between any two places, round the walls and the pits."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.kernels import Flags, Floats, Row, kernel
from game.worlds.arena.detours import block, spread
from game.worlds.geometry import Point
from game.worlds.pieces import Wall

_SMALLEST_CELL, _MOST_CELLS = 16.0, 4_000
_LOOKAHEAD = 4  # the cells from a unit to its waypoint, which smooth the grid's eight directions
_UNKNOWN, _STAY = 0, 5  # a step (i, j) is stored as 3 × (i + 1) + (j + 1) + 1


class Routes(NamedTuple):
    """A grid of the next step from any cell to any goal. A goal's steps are found on first use.

    All worlds with the same layout share `steps`. That is safe between threads, since an entry only
    ever changes from unknown to its one final value. The other arrays are written to during a
    search, and are not shared.
    """

    steps: NDArray[np.int8]  # (goal's column, goal's row, start's column, start's row)
    blocked: Flags  # (columns, rows)
    scratch: Floats  # (columns, rows)
    cell: float  # the width of a cell


def routes_round(barriers: tuple[Wall, ...], radius: float, size: Point) -> Routes:
    """Return the routes for a layout. Battles on the same layout share the steps found so far."""
    steps, blocked, cell = _grid(barriers, radius, size)
    return Routes(steps, blocked.copy(), np.zeros(blocked.shape), cell)


@lru_cache(maxsize=6)
def _grid(
    barriers: tuple[Wall, ...], radius: float, size: Point
) -> tuple[NDArray[np.int8], Flags, float]:
    cell = max(_SMALLEST_CELL, math.sqrt(size[0] * size[1] / _MOST_CELLS))
    shape = math.ceil(size[0] / cell), math.ceil(size[1] / cell)
    blocked = np.zeros(shape, np.bool_)
    block(blocked, barriers, radius, cell)
    return np.zeros((*shape, *shape), np.int8), blocked, cell


@kernel
def waypoint(routes: Routes, start: Row, goal: Row) -> tuple[float, float]:
    """Return a place a few cells along the walk from `start` to `goal`.

    Return the goal's own position if it is nearer than that, or if there is no way to it.
    """
    goal_i, goal_j = _cell_of(routes, goal)
    steps = routes.steps[goal_i, goal_j]
    i, j = _cell_of(routes, start)
    for _ in range(_LOOKAHEAD):
        if steps[i, j] == _UNKNOWN:
            _find_steps_to(routes, goal_i, goal_j)
        step = steps[i, j]
        if step == _STAY:
            return goal.x, goal.y
        i, j = i + (step - 1) // 3 - 1, j + (step - 1) % 3 - 1
    return (i + 0.5) * routes.cell, (j + 0.5) * routes.cell


@kernel
def _cell_of(routes: Routes, thing: Row) -> tuple[int, int]:
    columns, rows = routes.blocked.shape
    i, j = int(thing.x / routes.cell), int(thing.y / routes.cell)
    return min(max(i, 0), columns - 1), min(max(j, 0), rows - 1)


@kernel(inline=False)
def _find_steps_to(routes: Routes, goal_i: int, goal_j: int) -> None:
    """Point every cell at the open neighbour from which the walk to the goal is shortest."""
    steps, blocked, distances = routes.steps[goal_i, goal_j], routes.blocked, routes.scratch
    columns, rows = blocked.shape
    was_blocked, distances[:] = blocked[goal_i, goal_j], math.inf
    blocked[goal_i, goal_j], distances[goal_i, goal_j] = False, 0.0
    spread(distances, blocked)
    for i in range(columns):
        for j in range(rows):
            step, least = _STAY, math.inf
            for a in range(max(i - 1, 0), min(i + 2, columns)):
                for b in range(max(j - 1, 0), min(j + 2, rows)):
                    walk = distances[a, b] + (1.414 if a != i and b != j else 1.0)
                    if walk < least and distances[a, b] < distances[i, j] and not blocked[a, b]:
                        step, least = 3 * (a - i + 1) + (b - j + 1) + 1, walk
            steps[i, j] = step
    blocked[goal_i, goal_j] = was_blocked
