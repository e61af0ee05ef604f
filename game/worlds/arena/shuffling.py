"""Redraws a level's walls and places, so that what is learned in it holds elsewhere."""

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
_LEAST_DETOUR = 0.3  # of the level's own, as a layout with nothing in the way teaches nothing
_MARGIN = 30.0  # between a place and any wall
_STRETCH = (0.85, 1.1)  # of a target's distance from the spawn
_LONGEST_WALK = 1.2  # times the walk to it in the level as drawn


def shuffled(level: ArenaLevel, rng: np.random.Generator) -> ArenaLevel:
    """A level like this one: walls as many and as long, and targets about as far to walk to.

    One that is too cramped for that comes back as it is.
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
    """The walk from the spawn to each target, and how much the walls add to them in all."""
    start, ends = level.spawn[0].at, [post.at for post in level.flag + level.enemy]
    walked = np.array(walks(level, start, ends))
    return walked, sum(walked) - sum(math.dist(start, end) for end in ends)


def _places(level: ArenaLevel, rng: np.random.Generator) -> list[Point]:
    """For the spawn and then each target; none if they would not fit."""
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
    """The wall somewhere else and clear of `places`, cut short where it would leave the arena."""
    half = math.dist(wall.start, wall.end) / 2
    for _ in range(_TRIES):
        middle, angle = rng.uniform((0.0, 0.0), size), rng.uniform(0, math.pi)
        along = np.array([math.cos(angle), math.sin(angle)])
        room = np.minimum(middle, size - middle) / np.maximum(np.abs(along), 1e-9)
        reach = min(half, *room)
        offsets = np.array(places) - middle
        nearest = np.clip(offsets @ along, -reach, reach)[:, None] * along
        if reach > 0.7 * half and np.linalg.norm(offsets - nearest, axis=1).min() > _MARGIN:
            start, end = (
                np.clip(middle + sign * reach * along, 0, size).tolist() for sign in (-1, 1)
            )
            return Wall(tuple(start), tuple(end))
    return None
