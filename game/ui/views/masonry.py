"""Paints the yard's walls as rows of blocks, and its pits with their kerbs."""

import math
from collections.abc import Sequence

import pygame
from pygame import FRect, Vector2

from game.ui.views.terrain import GroundTile
from game.worlds.geometry import Point
from game.worlds.pieces import Pit, Wall

_BLOCK = 32.0, 14.0  # the length and thickness of a block in the SVG files
_OUTER, _THINNEST, _KERB = 12.0, 9.0, 8.0  # thicknesses
_COURSES = {"block-shadow": (0.45, 0.6), "block-side": (0.0, 0.18), "block": (0.0, -0.14)}
"""The drawings that make up a wall, from the ground up, with their offsets in wall thicknesses."""
# With more walls than this, or fewer pixels per unit, walls are drawn as plain lines.
_MOST_WALLS, _FINEST = 200, 0.2
_PLAIN = (88, 96, 110)
_DEPTHS = (74, 68, 66), (52, 48, 50), (36, 34, 38), (24, 24, 29), (16, 17, 21)


def paint_outer_wall(tile: GroundTile, size: Point) -> None:
    """Paint the wall that runs just outside an arena of this size."""
    line = FRect((0, 0), size).inflate(_OUTER, _OUTER)
    corners = line.topleft, line.topright, line.bottomright, line.bottomleft
    paint_walls(tile, [Wall(corners[n - 1], corners[n]) for n in (0, 2, 1, 3)], _OUTER)


def paint_walls(tile: GroundTile, walls: Sequence[Wall], thickness: float) -> None:
    """Paint the parts of `walls` that fall on this tile, with their shadows."""
    thickness = max(thickness, _THINNEST)
    around = tile.bounds(_BLOCK[0] + 2 * thickness)
    near = [wall for wall in walls if around.clipline(wall.start, wall.end)]
    if len(walls) > _MOST_WALLS or tile.scale < _FINEST:
        weight = max(round(thickness * tile.scale), 1)
        for wall in near:
            start, end = tile.pixel(wall.start), tile.pixel(wall.end)
            pygame.draw.line(tile.surface, _PLAIN, start, end, weight)
        return
    for name, offset in _COURSES.items():
        for wall in near:
            _repeat_along(tile, name, wall, thickness, Vector2(offset) * thickness)


def paint_pit(tile: GroundTile, pit: Pit) -> None:
    """Paint a pit, with a striped kerb round it."""
    left, top, right, bottom = pit.bounds
    hole = FRect(left, top, right - left, bottom - top)
    if not hole.colliderect(tile.bounds(_BLOCK[0])):
        return
    for depth, colour in enumerate(_DEPTHS):  # the pit's far wall, fading into the dark
        tile.fill(hole.move(1.5 * depth, 4 * depth).clip(hole), colour)
    line = hole.inflate(_KERB - 1, _KERB - 1)
    for edge in Pit(line.topleft, line.bottomright).edges if tile.scale >= _FINEST else ():
        _repeat_along(tile, "kerb", edge, _KERB - 1, Vector2())


def _repeat_along(
    tile: GroundTile, name: str, wall: Wall, thickness: float, offset: Vector2
) -> None:
    """Repeat a drawing along a wall and its rounded ends, stretched so that a whole number fit."""
    start, end = map(Vector2, sorted((wall.start, wall.end), key=sum))
    direction, length = (end - start).normalize(), start.distance_to(end) + thickness
    count = max(round(length / (_BLOCK[0] * max(thickness / _BLOCK[1], 0.6))), 1)
    size, around = (length / count / _BLOCK[0], thickness / _BLOCK[1]), tile.bounds(2 * _BLOCK[0])
    first, degrees = (
        start + offset - direction * thickness / 2,
        math.degrees(math.atan2(direction.y, direction.x)),
    )
    for number in range(count):
        x, y = first + direction * (length * (number + 0.5) / count)
        if around.collidepoint(x, y):
            tile.stamp(name, (x, y), size, degrees)
