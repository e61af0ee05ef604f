"""Paints what is built in the yard: walls, as runs of blocks, and pits with their kerbs."""

import math
from collections.abc import Sequence

import pygame
from pygame import FRect, Vector2

from game.ui.views.terrain import GroundTile
from game.worlds.geometry import Point
from game.worlds.pieces import Pit, Wall

_BLOCK = 32.0, 14.0  # the length and thickness that the drawings have
_OUTER, _THINNEST, _KERB = 12.0, 9.0, 8.0  # thicknesses
_COURSES = {"block-shadow": (0.45, 0.6), "block-side": (0.0, 0.18), "block": (0.0, -0.14)}
"""What a wall is drawn with, from the ground up, and where each lies in thicknesses."""
_MOST_WALLS, _FINEST = 200, 0.2  # beyond either, a wall is a plain line
_PLAIN = (88, 96, 110)
_DEPTHS = (74, 68, 66), (52, 48, 50), (36, 34, 38), (24, 24, 29), (16, 17, 21)


def paint_outer_wall(patch: GroundTile, size: Point) -> None:
    """Just outside an arena of this size."""
    line = FRect((0, 0), size).inflate(_OUTER, _OUTER)
    corners = line.topleft, line.topright, line.bottomright, line.bottomleft
    paint_walls(patch, [Wall(corners[n - 1], corners[n]) for n in (0, 2, 1, 3)], _OUTER)


def paint_walls(patch: GroundTile, walls: Sequence[Wall], thickness: float) -> None:
    """Walls, with their shadows."""
    thickness = max(thickness, _THINNEST)
    around = patch.bounds(_BLOCK[0] + 2 * thickness)
    near = [wall for wall in walls if around.clipline(wall.start, wall.end)]
    if len(walls) > _MOST_WALLS or patch.scale < _FINEST:
        weight = max(round(thickness * patch.scale), 1)
        for wall in near:
            start, end = patch.pixel(wall.start), patch.pixel(wall.end)
            pygame.draw.line(patch.surface, _PLAIN, start, end, weight)
        return
    for name, offset in _COURSES.items():
        for wall in near:
            _lay(patch, name, wall, thickness, Vector2(offset) * thickness)


def paint_pit(patch: GroundTile, pit: Pit) -> None:
    """A hole, with a striped kerb round it."""
    left, top, right, bottom = pit.bounds
    hole = FRect(left, top, right - left, bottom - top)
    if not hole.colliderect(patch.bounds(_BLOCK[0])):
        return
    for depth, colour in enumerate(_DEPTHS):  # its far side shows, and fades into the dark
        patch.fill(hole.move(1.5 * depth, 4 * depth).clip(hole), colour)
    line = hole.inflate(_KERB - 1, _KERB - 1)
    for edge in Pit(line.topleft, line.bottomright).edges if patch.scale >= _FINEST else ():
        _lay(patch, "kerb", edge, _KERB - 1, Vector2())


def _lay(patch: GroundTile, name: str, wall: Wall, thickness: float, offset: Vector2) -> None:
    """A whole number of one drawing along a wall and its rounded ends, stretched to fit."""
    start, end = map(Vector2, sorted((wall.start, wall.end), key=sum))
    way, length = (end - start).normalize(), start.distance_to(end) + thickness
    count = max(round(length / (_BLOCK[0] * max(thickness / _BLOCK[1], 0.6))), 1)
    size, around = (length / count / _BLOCK[0], thickness / _BLOCK[1]), patch.bounds(2 * _BLOCK[0])
    first, degrees = start + offset - way * thickness / 2, math.degrees(math.atan2(way.y, way.x))
    for number in range(count):
        x, y = first + way * (length * (number + 0.5) / count)
        if around.collidepoint(x, y):
            patch.stamp(name, (x, y), size, degrees)
