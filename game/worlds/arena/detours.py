"""Works out how much longer the walk to a flag is than the straight line.

Rewarding the straight line would teach soldiers to press against the wall that hides the flag. The
detour affects only their score: they still have to find the way with their own senses.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.kernels import Flags, Floats, Table, kernel
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import Wall

_SMALLEST_CELL = 8.0  # fine enough that a soldier's cell is always on its own side of a wall
_MOST_CELLS_ACROSS = 200


class Detours(NamedTuple):
    """A grid over the arena that holds the extra distance to walk from each cell to a flag."""

    extra: Floats  # (columns, rows); 0 where no walk leads to a flag
    cell: float  # the width of a cell


def detours(level: ArenaLevel, flags: Table) -> Detours:
    """Return the detour from every cell to the nearest of `flags`."""
    if not level.barriers or not len(flags):
        return Detours(np.zeros((1, 1)), math.inf)
    walked, straight, cell = _distance_grids(level, flags["x"], flags["y"])
    return Detours(np.where(np.isfinite(walked), cell * (walked - straight), 0.0), cell)


def walk_to_flag(level: ArenaLevel, start: Point) -> float:
    """Return the walking distance from `start` to the nearest flag; infinite if there is no way."""
    return min(walks(level, start, [flag.at for flag in level.flag]))


def walks(level: ArenaLevel, start: Point, places: Sequence[Point]) -> list[float]:
    """Return the walking distance from `start` to each of `places`; infinite if there is no way."""
    if not level.barriers:
        return [math.dist(start, place) for place in places]
    walked, straight, cell = _distance_grids(level, *np.array([start], float).T)
    extra = cell * (walked - straight)
    return [math.dist(start, (x, y)) + extra.item(int(x / cell), int(y / cell)) for x, y in places]


def _distance_grids(level: ArenaLevel, xs: Floats, ys: Floats) -> tuple[Floats, Floats, float]:
    """Return two grids of the distance to the nearest of some places, and the width of a cell.

    Distances are in cells. The first grid goes round the barriers, and the second ignores them.
    """
    cell = max(_SMALLEST_CELL, max(level.size) / _MOST_CELLS_ACROSS)
    shape = int(level.size[0] / cell) + 1, int(level.size[1] / cell) + 1
    blocked = np.zeros(shape, np.bool_)
    starts = (xs / cell).astype(int), (ys / cell).astype(int)
    straight, walked = np.full(shape, math.inf), np.full(shape, math.inf)
    straight[starts] = walked[starts] = 0.0
    spread(straight, blocked)
    block(blocked, level.barriers, level.rule_set.wall_radius, cell)
    blocked[starts] = False
    spread(walked, blocked)
    return walked, straight, cell


def block(blocked: Flags, walls: Sequence[Wall], radius: float, cell: float) -> None:
    """Mark in `blocked` every cell that a wall may touch. `radius` is half a wall's thickness."""
    ends = np.array([(*wall.start, *wall.end) for wall in walls], np.float64).reshape(-1, 4)
    _block(blocked, ends / cell, radius / cell + math.sqrt(0.5))


@kernel
def _block(blocked: Flags, walls: Floats, radius: float) -> None:
    """Mark the cells whose centres are within `radius` of a wall. Lengths are in cells."""
    columns, rows = blocked.shape
    margin = int(radius) + 1
    for wall in range(len(walls)):
        x0, y0, x1, y1 = walls[wall, 0], walls[wall, 1], walls[wall, 2], walls[wall, 3]
        dx, dy = x1 - x0, y1 - y0
        left, right = int(min(x0, x1)) - margin, int(max(x0, x1)) + margin
        top, bottom = int(min(y0, y1)) - margin, int(max(y0, y1)) + margin
        for i in range(max(left, 0), min(right + 1, columns)):
            for j in range(max(top, 0), min(bottom + 1, rows)):
                x, y = i + 0.5 - x0, j + 0.5 - y0
                along = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0)
                blocked[i, j] |= (x - along * dx) ** 2 + (y - along * dy) ** 2 < radius**2


@kernel
def spread(steps: Floats, blocked: Flags) -> None:
    """Lower each cell of `steps` to its walking distance, in cells, from the cells that hold 0.

    The grid is swept from each corner in turn until no cell finds a shorter way. A blocked cell
    gets a distance, since a soldier that leans on a wall is in one, but no walk passes through it.
    """
    columns, rows = steps.shape
    changed = True
    while changed:
        changed = False
        for corner in range(4):
            di, dj = 1 - 2 * (corner // 2), 1 - 2 * (corner % 2)
            for i in range(0 if di > 0 else columns - 1, columns if di > 0 else -1, di):
                for j in range(0 if dj > 0 else rows - 1, rows if dj > 0 else -1, dj):
                    for a, b, cost in (
                        (i - di, j, 1.0),
                        (i, j - dj, 1.0),
                        (i - di, j - dj, 2**0.5),
                    ):
                        open_cell = 0 <= a < columns and 0 <= b < rows and not blocked[a, b]
                        if open_cell and steps[a, b] + cost < steps[i, j] - 1e-9:
                            steps[i, j], changed = steps[a, b] + cost, True
