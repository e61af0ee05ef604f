"""Draws an arena's markings, flags, crates, bolts and closing floor, and a level's still plan."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
import pygame

from evolution.kernels import Table
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.robots import draw_shadow, portrait
from game.worlds.arena.kits import RIFLE
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.measures import POINT_RADIUS, REACH
from game.worlds.physics.solids import CrateState
from game.worlds.pieces import ENEMY_LOADOUTS, Enemy
from game.worlds.tactics.ground import Floor

SMALLEST_ZOOM = 0.3
"""The smallest zoom at which robots and bolts are drawn, however far off the camera is."""

_HAZARD = (255, 168, 150)  # the ground outside the safe disc is multiplied by this colour
_RACKS = (-12, -12), (12, -12), (-12, 12), (12, 12)  # where an armoury's suits lie
_MACHINES = "dummy", "runner", "turret", "rover"


def point_name(number: int) -> str:
    """Return the label of a control point, counted from 0: "A" to "Z", and then numbers."""
    return chr(ord("A") + number) if number < 26 else str(number + 1)


def model_of(body: str, kit: str = RIFLE) -> str:
    """Return the name of the robot model for a unit with this body and kit."""
    return body if body in _MACHINES else kit


def draw_markings(
    canvas: Canvas, camera: Camera, level: ArenaLevel, ours: int, battle: bool
) -> None:
    """Draw the spawns and the control points, which are painted on the ground.

    A `battle` has a spawn for each side. In a drill, every spawn is the first side's.
    """
    for number, spawn in enumerate(level.spawn):
        side = number if battle else 0
        at, paint = camera.to_screen(*spawn.at), theme.ARMOUR[side != ours]
        art.draw(canvas, "yard/spawn", at, camera.zoom, paint=paint, opacity=0.8)
    for number, point in enumerate(level.point):
        at, radius = camera.to_screen(*point.at), POINT_RADIUS * camera.zoom
        canvas.disc(at, radius, theme.WHITE, 3 * camera.zoom)
        canvas.tag(point_name(number), at, min(4 * round(radius / 5) + 6, 60), theme.WHITE)


def draw_armouries(
    canvas: Canvas, camera: Camera, level: ArenaLevel, handed_out: Iterable[int]
) -> None:
    """Draw each armoury with the suits that it has left, given how many each has `handed_out`."""
    for armoury, gone in zip(level.armoury, handed_out, strict=False):
        (x, y), left = armoury.at, _RACKS[gone:]
        opacity = 1.0 if left else 0.45
        art.draw(canvas, "yard/armoury", camera.to_screen(x, y), camera.zoom, opacity=opacity)
        for dx, dy in left:
            art.draw(canvas, "yard/armour", camera.to_screen(x + dx, y + dy), camera.zoom)


def draw_flag(canvas: Canvas, camera: Camera, place: Point) -> None:
    """Draw a flag at a world point, with the ring inside which a soldier has reached it."""
    at = camera.to_screen(*place)
    canvas.disc(at, REACH * camera.zoom, theme.WHITE, 2.5 * camera.zoom)
    art.draw(canvas, "yard/flag", at, max(1.15 * camera.zoom, 0.45), paint=theme.FLAG)


def draw_crates(canvas: Canvas, camera: Camera, crates: Table, blend: float) -> None:
    """Draw one field's crates, `blend` of the way from the previous tick to the latest."""
    for crate in map(CrateState._make, crates[~crates["sunk"]].tolist()):
        at = camera.place_of(crate, blend if crate.last_x >= 0 else 1.0)
        _draw_crate(canvas, at, camera.zoom, crate.heading)


def draw_bolts(
    canvas: Canvas,
    camera: Camera,
    bolts: Table,
    owners: Table,
    paint: Colour,
    blend: float,
    opacity: float = 1.0,
) -> None:
    """Draw the bolts that are in the air. A bolt with more knockback is drawn larger.

    `owners` holds some units, and `bolts` holds their bolts, with shape (units, slots).
    """
    flying = bolts["left"] > 0
    weapons = owners["weapon"][flying.nonzero()[0]][["speed", "knockback"]].tolist()
    for (x, y, ahead_x, ahead_y, *_), (speed, knockback) in zip(
        bolts[flying].tolist(), weapons, strict=True
    ):
        back, zoom = speed * (1 - blend), max(camera.zoom, SMALLEST_ZOOM) * (0.5 + knockback / 14)
        at = camera.to_screen(x - back * ahead_x, y - back * ahead_y)
        art.draw(canvas, "effects/bolt", at, zoom, math.atan2(ahead_y, ahead_x), paint, opacity)


def draw_closed_floor(canvas: Canvas, camera: Camera, floor: Floor, size: Point) -> None:
    """Tint the part of the arena outside the safe disc, once the disc has begun to shrink."""
    if floor.radius >= floor.widest:
        return
    centre, radius = camera.to_screen(floor.x, floor.y), floor.radius * camera.zoom
    with canvas.clipped(camera.area(0, 0, *size)):
        view, step = canvas.surface.get_clip(), max(round(4 * canvas.scale), 1)
        x, y, reach = (each * canvas.scale for each in (*centre, radius))
        tops = np.arange(view.top, view.bottom, step)
        halves = np.sqrt(np.maximum(reach**2 - (tops + step / 2 - y) ** 2, 0))
        edges = np.clip([x - halves, x + halves], view.left, view.right).astype(int).tolist()
        for top, left, right in zip(tops.tolist(), *edges, strict=True):
            for start, stop in ((view.left, left), (right, view.right)):
                canvas.surface.fill(
                    _HAZARD, (start, top, stop - start, step), pygame.BLEND_RGB_MULT
                )
        canvas.disc(centre, radius + 2.5, theme.RED, 5)


def draw_plan(
    canvas: Canvas,
    camera: Camera,
    level: ArenaLevel,
    ground: Ground,
    scatters: bool = False,
    ours: int = 0,
) -> None:
    """Draw a level that is not being played, with each piece at its starting position.

    With `scatters`, a ring shows how far from that position a piece may randomly start.
    """
    ground.draw(canvas, camera, level)
    zoom = max(camera.zoom, SMALLEST_ZOOM)
    with canvas.clipped(camera.rect):
        draw_markings(canvas, camera, level, ours, isinstance(level, BattleMap))
        draw_armouries(canvas, camera, level, itertools.repeat(0))
        for piece in (*level.spawn, *level.flag, *level.enemy) if scatters else ():
            if piece.scatter:
                canvas.disc(
                    camera.to_screen(*piece.at), piece.scatter * camera.zoom, theme.HOVER, 1
                )
        for crate in level.crate:
            _draw_crate(canvas, camera.to_screen(*crate.at), camera.zoom, 0.0)
        for enemy in level.enemy:
            draw_shadow(canvas, at := camera.to_screen(*enemy.at), zoom)
            art.draw(canvas, _portrait_of(enemy), at, zoom, math.pi / 2, theme.THEIRS)
        for flag in level.flag:
            draw_flag(canvas, camera, flag.at)


def _portrait_of(enemy: Enemy) -> str:
    return portrait(model_of(ENEMY_LOADOUTS[enemy.kind].body), theme.THEIRS)


def _draw_crate(canvas: Canvas, at: Point, zoom: float, heading: float) -> None:
    draw_shadow(canvas, at, 1.45 * zoom)
    art.draw(canvas, "yard/crate", at, zoom, heading)
