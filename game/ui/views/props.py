"""What lies or flies in an arena under `tactics`: pits, crates, bolts and the closing floor."""

import math

import numpy as np
import pygame
from pygame import FRect, Vector2

from evolution.kernels import Table
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.camera import Camera
from game.ui.views.sprites import sprite
from game.worlds.physics.solids import CrateState
from game.worlds.pieces import CRATE_HALF, Pit
from game.worlds.tactics.ground import Floor

_TAIL = 1.6  # ticks of a bolt's flight that are drawn behind it
_HAZARD = theme.mix(theme.FLOOR, theme.RED, 0.3)
_STRIPE = 14.0  # world units


def paint_pit(surface: pygame.Surface, pit: Pit, zoom: float, origin: Vector2) -> None:
    """A hole with a striped edge, on the picture of a floor."""
    left, top, right, bottom = pit.bounds
    hole = FRect((Vector2(left, top) - origin) * zoom, Vector2(right - left, bottom - top) * zoom)
    surface.fill(theme.PIT, hole)
    for edge in pit.edges:
        count = 2 * min(round(math.dist(edge.start, edge.end) / _STRIPE / 2), 200) + 2
        ends = ((np.linspace(edge.start, edge.end, count) - tuple(origin)) * zoom).tolist()
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            pygame.draw.line(surface, theme.KERB, start, end, max(round(3 * zoom), 1))


def draw_crates(canvas: Canvas, camera: Camera, crates: Table, blend: float) -> None:
    """Those of one field."""
    for crate in map(CrateState._make, crates[~crates["sunk"]].tolist()):
        at = camera.place_of(crate, blend if crate.last_x >= 0 else 1.0)
        sprite(canvas, "crate", theme.WOOD, at, CRATE_HALF * camera.zoom, crate.heading)


def draw_bolts(
    canvas: Canvas, camera: Camera, bolts: Table, owners: Table, colour: Colour, blend: float
) -> None:
    """The bolts that are in the air, of some units. A heavier one is drawn wider."""
    hot = theme.mix(colour, theme.WHITE, 0.6)
    for owner, slot in np.argwhere(bolts["left"] > 0).tolist():
        x, y, ahead_x, ahead_y, *_ = bolts[owner, slot].item()
        weapon = owners[owner].weapon
        head, tail = (
            camera.to_screen(x - back * ahead_x, y - back * ahead_y)
            for back in (weapon.speed * (1 - blend), weapon.speed * (1 - blend + _TAIL))
        )
        width = max(camera.zoom * (1.2 + weapon.knockback / 3), 1.2)
        canvas.line(tail, head, colour, width)
        canvas.disc(head, 0.9 * width, hot)


def draw_closed_floor(canvas: Canvas, camera: Camera, floor: Floor) -> None:
    """Tint all that is outside the safe disc, once it has begun to shrink."""
    if floor.radius >= floor.widest:
        return
    centre, inner = Vector2(camera.to_screen(floor.x, floor.y)), floor.radius * camera.zoom
    ways = [Vector2(1, 0).rotate(degrees) for degrees in range(0, 361, 4)]
    edge = [(centre + inner * way) * canvas.scale for way in ways]
    beyond = [
        (centre + 1.1 * floor.widest * camera.zoom * way) * canvas.scale for way in ways[::-10]
    ]
    pygame.draw.polygon(canvas.surface, _HAZARD, edge + beyond)
    pygame.draw.aalines(canvas.surface, theme.RED, False, edge)
