"""Random target positions and mazes, for testing a squad on layouts that it has not trained on.

They are generated independently of the Shuffle option, which randomises layouts in training.
"""

import math

import numpy as np
from msgspec.structs import replace

from game.worlds.arena.detours import walk_to_flag
from game.worlds.levels import ArenaLevel
from game.worlds.physics.sightlines import sightlines_of
from game.worlds.physics.walls import capsules
from game.worlds.pieces import Flag, Spawn, Wall

_MARGIN = 40  # the least distance of a target or a spawn from the outer wall
_APART = 100  # the least distance of a moved target from the spawn and from its usual place
# A maze's number of walls, the range of their lengths, and the range of the walk to its flag.
_WALLS, _WALL_LENGTHS, _WALKS = 6, (100, 300), (640, 900)
_CLEARANCE = 20  # the least distance from a wall to the spawn or the flag


def moved_target(level: ArenaLevel, rng: np.random.Generator) -> ArenaLevel:
    """Return `level` with its only flag or enemy moved to a random place."""
    [target] = level.flag + level.enemy
    while True:
        x, y = (rng.uniform(_MARGIN, side - _MARGIN) for side in level.size)
        if min(math.dist((x, y), post.at) for post in (target, level.spawn[0])) >= _APART:
            return level.swap(target, replace(target, at=(x, y)))


def random_maze(level: ArenaLevel, rng: np.random.Generator) -> ArenaLevel:
    """Return `level` with six random walls, and a spawn and a flag that are a long walk apart."""
    size = np.array(level.size)
    while True:
        start, end = map(tuple, rng.uniform(_MARGIN, size - _MARGIN, (2, 2)).tolist())
        middles, angles = rng.uniform(100, size - 100, (_WALLS, 2)), rng.uniform(0, math.pi, _WALLS)
        halves = (
            np.column_stack([np.cos(angles), np.sin(angles)])
            * rng.uniform(*_WALL_LENGTHS, (_WALLS, 1))
            / 2
        )
        ends = np.clip([middles - halves, middles + halves], 0, size).swapaxes(0, 1).tolist()
        walls = tuple(Wall(tuple(first), tuple(second)) for first, second in ends)
        maze = level.changed(spawn=(Spawn(start),), flag=(Flag(end),), wall=walls, shuffle=False)
        if _WALKS[0] <= walk_to_flag(maze, start) <= _WALKS[1]:
            sightlines = sightlines_of(capsules(maze))
            if not any(sightlines.touches_wall(place, _CLEARANCE) for place in (start, end)):
                return maze
