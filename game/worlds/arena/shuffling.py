"""Draws random variants of a level's layout, so that what is learned in it holds elsewhere."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from evolution.kernels import Floats
from game.worlds.arena.detours import walks
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import ScatteredPoint, Wall

_TRIES = 30
# The least detour, as a share of the original's. A layout with nothing in the way teaches nothing.
_LEAST_DETOUR = 0.3
_MARGIN = 30.0  # the least distance from the spawn or a target to any wall
_STRETCH = (0.85, 1.1)  # the range of factors on a target's distance from the spawn
_LONGEST_WALK = 1.2  # the longest walk to a target, as a multiple of the original's


def shuffled(level: ArenaLevel, rng: np.random.Generator) -> ArenaLevel:
    """Return a copy of `level` with its walls, first spawn, flags and enemies moved at random.

    The walls are as many and about as long, and the flags and enemies (the targets) are about as
    far to walk to. A level that is too cramped for that is returned unchanged.
    """
    spawn, targets = level.spawn[0], level.flag + level.enemy
    as_drawn, detour = _walks_and_detour(level)
    for _ in range(_TRIES):
        if not (places := _places(level, rng)):
            break
        start, *ends = places
        walls = tuple(_moved(wall, level.size, places, rng) for wall in level.wall)
        if None in walls:
            continue
        moved = [replace(post, at=end) for post, end in zip(targets, ends, strict=True)]
        redrawn = level.changed(
            spawn=(replace(spawn, at=start), *level.spawn[1:]),
            flag=tuple(moved[: len(level.flag)]),
            enemy=tuple(moved[len(level.flag) :]),
            wall=walls,
        )
        walked, new_detour = _walks_and_detour(redrawn)
        if (walked <= _LONGEST_WALK * as_drawn).all() and new_detour >= _LEAST_DETOUR * detour:
            return redrawn
    return level


def _walks_and_detour(level: ArenaLevel) -> tuple[Floats, float]:
    """Return the length of the walk from the spawn to each target, and the total of the detours."""
    start, ends = level.spawn[0].at, [post.at for post in level.flag + level.enemy]
    walked = np.array(walks(level, start, ends))
    return walked, sum(walked) - sum(math.dist(start, end) for end in ends)


def _places(level: ArenaLevel, rng: np.random.Generator) -> list[Point]:
    """Return random places for the spawn and then each target; empty if they do not fit."""
    margin = min(_MARGIN, min(level.size) / 4)
    low, high = np.full(2, margin), np.array(level.size) - margin
    posts: Sequence[ScatteredPoint] = level.flag + level.enemy
    distances = np.array([math.dist(level.spawn[0].at, post.at) for post in posts])
    for _ in range(_TRIES):
        start, shape = rng.uniform(low, high), (len(posts), _TRIES)
        angles = rng.uniform(0, math.tau, shape)
        away = distances[:, None] * rng.uniform(*_STRETCH, shape)
        tried = start + away[..., None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
        inside = ((low <= tried) & (tried <= high)).all(axis=-1)
        if inside.any(axis=1).all():
            ends = tried[np.arange(len(posts)), inside.argmax(axis=1)]
            return [(x, y) for x, y in [start.tolist(), *ends.tolist()]]
    return []


def _moved(
    wall: Wall, size: Point, places: Sequence[Point], rng: np.random.Generator
) -> Wall | None:
    """Return the wall at a random place clear of `places`, or None if no such place is found.

    The wall is cut short where it would leave the arena.
    """
    half = math.dist(wall.start, wall.end) / 2
    for _ in range(_TRIES):
        middle, angle = rng.uniform((0.0, 0.0), size), rng.uniform(0, math.pi)
        along = np.array([math.cos(angle), math.sin(angle)])
        to_edge = np.minimum(middle, size - middle) / np.maximum(np.abs(along), 1e-9)
        reach = min(half, *to_edge)
        offsets = np.array(places) - middle
        nearest = np.clip(offsets @ along, -reach, reach)[:, None] * along
        if reach > 0.7 * half and np.linalg.norm(offsets - nearest, axis=1).min() > _MARGIN:
            start, end = (
                np.clip(middle + sign * reach * along, 0, size).tolist() for sign in (-1, 1)
            )
            return Wall(tuple(start), tuple(end))
    return None
