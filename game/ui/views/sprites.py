"""Small pictures, drawn once for each size and angle. Every kind has a shape of its own."""

import math
from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Surface, Vector2

from game.ui import theme
from game.ui.canvas import Canvas, smooth
from game.ui.theme import Colour
from game.worlds.geometry import Point

_ANGLES = 64
_EXTENT = 3.0  # radii from the centre to the edge of a picture
_LARGEST_PICTURE = 40  # pixels of radius. Beyond it, a picture for each angle costs too much
_INK = theme.BACKDROP
_RIMMED = "soldier", "rival", "star", "cross"  # a rim keeps them apart in a crowd


def _regular(sides: int, radius: float, turn: float = 0.0) -> list[Point]:
    angles = (turn + math.tau * i / sides for i in range(sides))
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def _bar(left: float, right: float, half: float) -> list[Point]:
    return [(left, -half), (right, -half), (right, half), (left, half)]


def _turned(points: Sequence[Point], angle: float) -> list[Point]:
    return [(turned.x, turned.y) for turned in (Vector2(p).rotate_rad(angle) for p in points)]


_DISC = _regular(32, 1.0)
_BARREL = _bar(0.0, 1.75, 0.2)
_CANNON = _bar(0, 1.9, 0.28)
_LONG_BARREL = _bar(0.0, 2.9, 0.14)
_BAT: list[Point] = [(0.1, 0.8), (2.2, 1.25), (2.05, 1.75), (0.0, 1.05)]
_OUTER, _INNER = (_turned(_regular(24, radius)[:7], -math.pi / 3) for radius in (1.65, 1.25))
_SHIELD = _OUTER + _INNER[::-1]
_NOSE: list[Point] = [(0.75, 0.0), (-0.35, -0.55), (-0.1, 0.0), (-0.35, 0.55)]
_STAR = [_regular(10, 1.0 if i % 2 == 0 else 0.45, -math.pi / 2)[i] for i in range(10)]
_CROSS = [_turned(_bar(-1.0, 1.0, 0.2), angle) for angle in (math.pi / 4, -math.pi / 4)]
_POLE = [(-0.62, -1.4), (-0.38, -1.4), (-0.38, 1.3), (-0.62, 1.3)]
_HOOK_OUT = [(-0.4, -0.6), (1.1, -0.6), (1.1, 1.0), (-0.3, 1.0)]  # the undo arrow's outer edge
_HOOK_IN = [(-0.3, 0.62), (0.72, 0.62), (0.72, -0.2), (-0.4, -0.2)]

# Polygons in units of the radius, facing +x. True is the picture's colour, and False is ink.
_SHAPES: dict[str, list[tuple[bool, Sequence[Point]]]] = {
    "soldier": [(True, _BARREL), (True, _DISC), (False, _NOSE)],
    "rival": [(True, _BARREL), (True, _regular(4, 1.3)), (False, _regular(4, 0.5))],
    "brawler": [(True, _DISC), (False, _NOSE)],
    "dummy": [(True, _regular(32, 1.2)), (False, _regular(32, 0.8)), (True, _regular(32, 0.45))],
    "runner": [(True, [(1.5, 0), (-1.1, -1.15), (-0.5, 0), (-1.1, 1.15)])],
    "turret": [(True, _CANNON), (True, _bar(-1.1, 1.1, 1.1)), (False, _regular(16, 0.5))],
    "rover": [(True, _CANNON), (True, _regular(6, 1.35)), (False, _regular(16, 0.5))],
    "player": [(True, _CANNON), (True, _regular(32, 1.2)), (False, _NOSE)],
    "flag": [(True, _POLE), (True, [(-0.4, -1.4), (1.3, -0.7), (-0.4, 0.0)])],
    "spawn": [(True, _regular(4, 1.3)), (False, _regular(4, 0.9)), (True, _regular(4, 0.4))],
    "point": [(True, _regular(32, 1.3)), (False, _regular(32, 1.0)), (True, _regular(3, 0.6))],
    "crate": [
        (True, _bar(-1, 1, 1)),
        (False, _bar(-0.78, 0.78, 0.78)),
        (True, _bar(-0.68, 0.68, 0.68)),
        (False, _turned(_bar(-1.0, 1.0, 0.07), math.pi / 4)),
    ],
    "pit": [(True, _bar(-1.3, 1.3, 1.0)), (False, _bar(-1.05, 1.05, 0.75))],
    "star": [(True, _STAR)],
    "cross": [(True, bar) for bar in _CROSS],
    "wall": [(True, _turned(_bar(-1.4, 1.4, 0.25), -math.pi / 4))],
    "pointer": [(True, [(-0.7, -1.1), (0.9, 0.3), (0.05, 0.4), (-0.7, 1.1)])],
    "play": [(True, [(1.0, 0), (-0.7, -1.0), (-0.7, 1.0)])],
    "pause": [(True, _bar(-0.8, -0.25, 0.95)), (True, _bar(0.25, 0.8, 0.95))],
    "step": [(True, [(0.5, 0), (-0.9, -0.95), (-0.9, 0.95)]), (True, _bar(0.55, 0.95, 0.95))],
    "undo": [(True, [(-1.25, -0.4), (-0.35, -1.15), (-0.35, 0.35)]), (True, _HOOK_OUT + _HOOK_IN)],
}
_KITS = {"long-gun": [_LONG_BARREL, _bar(2.45, 2.9, 0.3)], "bat": [_BAT, _SHIELD]}
_SHAPES |= {
    f"{carrier} {kit}": [*((True, part) for part in parts), *_SHAPES[carrier][1:]]
    for carrier in ("soldier", "rival", "player")
    for kit, parts in _KITS.items()
}


def carrying(shape: str, kit: str | None) -> str:
    """The name of a shape with a kit in its hands. A kit with no picture is drawn as a rifle."""
    return kitted if (kitted := f"{shape} {kit}") in _SHAPES else shape


def body(shape: str, colour: Colour, radius: float, heading: float = 0.0) -> Surface:
    """One of the shapes, `radius` pixels in size."""
    step = round(heading / math.tau * _ANGLES) % _ANGLES
    return _picture(shape, colour, max(2, round(2 * radius)), step)


def sprite(
    canvas: Canvas, shape: str, colour: Colour, at: Point, radius: float, heading: float = 0.0
) -> None:
    """Draw one of the shapes, `radius` layout units in size."""
    centre, size = Vector2(at) * canvas.scale, radius * canvas.scale
    view = canvas.surface.get_clip().inflate(2 * _EXTENT * size + 2, 2 * _EXTENT * size + 2)
    if not view.collidepoint(centre):
        return
    if size <= _LARGEST_PICTURE:
        canvas.stamp(body(shape, colour, size, heading), at)
        return
    for coloured, points in _polygons(shape, centre, size, heading):
        pygame.draw.polygon(canvas.surface, colour if coloured else _INK, points)
        pygame.draw.aalines(canvas.surface, _INK, True, points)


def _polygons(
    shape: str, centre: Vector2, radius: float, angle: float
) -> list[tuple[bool, list[Vector2]]]:
    return [
        (coloured, [centre + radius * Vector2(point).rotate_rad(angle) for point in points])
        for coloured, points in _SHAPES[shape]
    ]


@lru_cache(2048)
def _picture(shape: str, colour: Colour, diameter: int, step: int) -> Surface:
    def paint(surface: Surface, zoom: int) -> None:
        centre, size = Vector2(surface.get_rect().center), zoom * diameter / 2
        polygons = _polygons(shape, centre, size, math.tau * step / _ANGLES)
        if shape.startswith(_RIMMED):
            for _, points in polygons:
                pygame.draw.polygon(surface, _INK, points, 2 * zoom)
        for coloured, points in polygons:
            pygame.draw.polygon(surface, colour if coloured else _INK, points)

    return smooth(round(_EXTENT * diameter) + 2, paint, theme.mix(colour, _INK, 0.5))
