"""Path-finding: the way to walk between any two places, round the walls and the pits."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.kernels import Flags, Floats, Row, kernel
from game.worlds.arena.detours import block, spread
from game.worlds.geometry import Point, length
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import Wall

_SMALLEST_CELL, _MOST_CELLS = 16.0, 4_000
LOOKAHEAD = 4  # the cells from a unit to its waypoint, which smooth the grid's eight directions
_EDGE = 20.0  # open ground ends this far inside the outer wall
_UNKNOWN, _STAY = 0, 5  # a step (i, j) is stored as 3 × (i + 1) + (j + 1) + 1

_Cell = tuple[int, int]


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


def nearest_open_ground(level: ArenaLevel, start: Point, place: Point) -> Point:
    """Return `place` if a soldier can walk to it from `start`, or else the nearest such place."""
    layout = tuple(level.barriers), level.rule_set.wall_radius, level.size
    (x, y), (reachable, cell) = _inside(place, level.size), _reachable(*layout, start)
    if reachable[int(x / cell), int(y / cell)] or not reachable.any():
        return x, y
    centres = (np.argwhere(reachable) + 0.5) * cell
    return _inside(centres[np.hypot(*(centres - (x, y)).T).argmin()].tolist(), level.size)


def walk_along(level: ArenaLevel, route: Sequence[Point]) -> list[Point]:
    """Return a route with the corners added at which a soldier who follows it would turn."""
    layout = tuple(level.barriers), level.rule_set.wall_radius, level.size
    (_, _, cell), points = _grid(*layout), [route[0]]
    for leg in itertools.pairwise(route):
        start, goal = (
            (int(x / cell), int(y / cell)) for x, y in (_inside(p, level.size) for p in leg)
        )
        points += [*_corners(*layout, start, goal), leg[1]]
    return points


@lru_cache(maxsize=256)
def _corners(
    barriers: tuple[Wall, ...], radius: float, size: Point, start: _Cell, goal: _Cell
) -> list[Point]:
    """Return the corners of the walk between two cells, pulled tight like a string."""
    _, blocked, cell = _grid(barriers, radius, size)
    distances = np.pad(_distances(blocked, goal), 1, constant_values=math.inf)
    corners, (i, j) = [start], start
    while (i, j) != goal and np.isfinite((around := distances[i : i + 3, j : j + 3]).min()):
        di, dj = divmod(int(around.argmin()), 3)
        line = np.linspace(corners[-1], (i + di - 1, j + dj - 1), 60).round().astype(int)
        if blocked[line[:, 0], line[:, 1]].any() and (i, j) != corners[-1]:
            corners.append((i, j))
        i, j = line[-1].tolist()
    return [((i + 0.5) * cell, (j + 0.5) * cell) for i, j in corners[1:]]


def _distances(blocked: Flags, origin: _Cell) -> Floats:
    """Return the length of the walk from each cell to the `origin`, which may itself be blocked."""
    distances, passable = np.full(blocked.shape, math.inf), blocked.copy()
    distances[origin], passable[origin] = 0.0, False
    spread(distances, passable)
    return distances


def _inside(place: Sequence[float], size: Point) -> Point:
    x, y = (min(max(place[axis], _EDGE), size[axis] - _EDGE) for axis in (0, 1))
    return float(x), float(y)


@lru_cache(maxsize=12)
def _reachable(
    barriers: tuple[Wall, ...], radius: float, size: Point, start: Point
) -> tuple[Flags, float]:
    """Return a grid of the open cells that can be walked to from `start`, and a cell's width."""
    _, blocked, cell = _grid(barriers, radius, size)
    x, y = _inside(start, size)
    return np.isfinite(_distances(blocked, (int(x / cell), int(y / cell)))) & ~blocked, cell


@kernel
def last_open_place(
    routes: Routes, x: float, y: float, to_x: float, to_y: float
) -> tuple[float, float]:
    """Return where the line from (x, y) to (to_x, to_y) ends, or first nears a barrier."""
    columns, rows = routes.blocked.shape
    count = int(length(to_x - x, to_y - y) / (routes.cell / 2)) + 1
    step_x, step_y = (to_x - x) / count, (to_y - y) / count
    for _ in range(count):
        i, j = (x + step_x) / routes.cell, (y + step_y) / routes.cell
        if not (1 <= i < columns - 1 and 1 <= j < rows - 1) or routes.blocked[int(i), int(j)]:
            break
        x, y = x + step_x, y + step_y
    return x, y


@kernel
def clear_waypoint(routes: Routes, start: Row, goal: Row) -> tuple[float, float]:
    """Return the `waypoint`, or only the next cell if the line to that would graze a barrier."""
    x, y = waypoint(routes, start, goal, LOOKAHEAD)
    open_x, open_y = last_open_place(routes, start.x, start.y, x, y)
    return (x, y) if length(open_x - x, open_y - y) < 1.0 else waypoint(routes, start, goal, 1)


@kernel
def waypoint(routes: Routes, start: Row, goal: Row, cells: int) -> tuple[float, float]:
    """Return the place this many `cells` along the walk from `start` to `goal`.

    Return the goal's own position if it is nearer than that, or if there is no way to it.
    """
    goal_i, goal_j = _cell_of(routes, goal)
    steps = routes.steps[goal_i, goal_j]
    i, j = _cell_of(routes, start)
    for _ in range(cells):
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
