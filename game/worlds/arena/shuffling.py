"""Draws random variants of a level's layout, so that what is learned in it holds elsewhere."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from evolution.kernels import Floats
from game.worlds.arena.detours import walks
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, BattleMap, Kind
from game.worlds.pieces import ScatteredPoint, Wall

_TRIES = 30
# The least detour, as a share of the original's. A layout with nothing in the way teaches nothing.
_LEAST_DETOUR = 0.3
_MARGIN = 30.0  # the least distance from the spawn or a target to any wall
_STRETCH = (0.85, 1.1)  # the range of factors on a target's distance from the spawn
_LONGEST_WALK = 1.2  # the longest walk to a target, as a multiple of the original's


def shuffled(level: Kind, rng: np.random.Generator) -> Kind:
    """Return a copy of `level` with its walls, spawns, flags and enemies moved at random.

    The walls are as many and about as long, and the first spawn's targets (the flags and enemies,
    or the other side's spawn) are about as far to walk to. Pits, crates, armouries and points stay
    where they are. A level that is too cramped for that is returned unchanged.
    """
    redraw = _redrawn_fairly if isinstance(level, BattleMap) else _redrawn
    as_drawn, detour = _walks_and_detour(level)
    for _ in range(_TRIES):
        if redrawn := redraw(level, rng):
            walked, new_detour = _walks_and_detour(redrawn)
            points = walks(redrawn, redrawn.spawn[0].at, [point.at for point in level.point])
            if (
                (walked <= _LONGEST_WALK * as_drawn).all()
                and new_detour >= _LEAST_DETOUR * detour
                and all(map(math.isfinite, points))
            ):
                return redrawn
    return level


def _redrawn(level: Kind, rng: np.random.Generator) -> Kind | None:
    """Try one random layout of a drill. Return None if its pieces do not fit."""
    if not (places := _places(level, rng)) or _any_obstructed(level, places):
        return None
    kept_clear = places + [crate.at for crate in level.crate]
    walls = tuple(_moved(wall, level.size, kept_clear, rng) for wall in level.wall)
    if None in walls:
        return None
    posts = level.spawn[0], *level.flag, *level.enemy
    spawn, *targets = (replace(post, at=at) for post, at in zip(posts, places, strict=True))
    return level.changed(
        spawn=(spawn, *level.spawn[1:]),
        flag=tuple(targets[: len(level.flag)]),
        enemy=tuple(targets[len(level.flag) :]),
        wall=walls,
    )


def _redrawn_fairly(level: Kind, rng: np.random.Generator) -> Kind | None:
    """Try one random layout of a battle map. Return None if its pieces do not fit.

    The spawns and the walls are the same after half a turn round the centre, which is fair to both
    sides. The walls are paired by length, and an odd one out crosses the centre.
    """
    (width, height), centre = level.size, np.divide(level.size, 2)

    def opposite(place: Point) -> Point:
        return width - place[0], height - place[1]

    half_apart = math.dist(*(spawn.at for spawn in level.spawn)) / 2
    angles, away = rng.uniform(0, math.tau, _TRIES), half_apart * rng.uniform(*_STRETCH, _TRIES)
    offsets = away[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    inside = offsets[(np.abs(offsets) <= centre - _MARGIN).all(axis=1)]
    starts = [(x, y) for x, y in [*(centre + inside[:1]).tolist(), *(centre - inside[:1]).tolist()]]
    if not starts or _any_obstructed(level, starts):
        return None
    fixed = [crate.at for crate in level.crate] + [post.at for post in level.point + level.flag]
    kept_clear = [*starts, *fixed, *map(opposite, fixed)]
    by_length = sorted(level.wall, key=lambda wall: math.dist(wall.start, wall.end))
    walls = [_moved(wall, level.size, kept_clear, rng) for wall in by_length[1::2]]
    walls += [wall and Wall(opposite(wall.start), opposite(wall.end)) for wall in walls]
    if len(by_length) % 2:
        walls.append(_moved(by_length[-1], level.size, kept_clear, rng, through=centre))
    if None in walls:
        return None
    spawns = (replace(spawn, at=at) for spawn, at in zip(level.spawn, starts, strict=True))
    return level.changed(spawn=tuple(spawns), wall=tuple(walls))


def _any_obstructed(level: ArenaLevel, places: Sequence[Point]) -> bool:
    """Return whether any of the `places` is in a pit or on a crate."""
    on_crates = (math.dist(crate.at, place) < _MARGIN for crate in level.crate for place in places)
    return any(map(level.pit_at, places)) or any(on_crates)


def _walks_and_detour(level: ArenaLevel) -> tuple[Floats, float]:
    """Return the length of the walk from the spawn to each target, and the total of the detours."""
    targets = level.spawn[1:] if isinstance(level, BattleMap) else level.flag + level.enemy
    start, ends = level.spawn[0].at, [post.at for post in targets]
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
    wall: Wall,
    size: Point,
    places: Sequence[Point],
    rng: np.random.Generator,
    through: Floats | None = None,
) -> Wall | None:
    """Return the wall at a random place clear of `places`, or None if no such place is found.

    The wall is cut short where it would leave the arena. If `through` is given, the wall has its
    middle there.
    """
    half = math.dist(wall.start, wall.end) / 2
    for _ in range(_TRIES):
        middle = rng.uniform((0.0, 0.0), size) if through is None else through
        angle = rng.uniform(0, math.pi)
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
