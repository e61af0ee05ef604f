"""Draws what one soldier senses, on top of the arena."""

import math
from functools import partial

import numpy as np

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.arena import ArenaView
from game.worlds.arena.senses import WALL_RANGE, WALL_RAYS
from game.worlds.arena.units import nearest_flag, nearest_foe
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point
from game.worlds.world import NOBODY

_TO_FLAG = theme.mix(theme.FLAG, theme.INK, 0.35)


def draw_senses(canvas: Canvas, view: ArenaView, arena: ArenaWorld, index: int) -> None:
    """Draw a unit's wall rays, its line of fire, and dotted lines to the flag and foe it senses."""
    at, unit, camera = view.place_of(index), arena.units[index], view.viewport.camera
    if unit.health <= 0:
        return
    out_to = partial(camera.beside, unit, at)
    flag, foe = nearest_flag(unit, arena.flags), nearest_foe(arena.units, index)
    foe = foe if unit.quarry == NOBODY else unit.quarry
    if flag != NOBODY:
        _dotted(canvas, at, camera.to_screen(*arena.flags[flag].item()), _TO_FLAG)
    if foe != NOBODY:
        _dotted(canvas, at, view.place_of(foe), theme.RED)
    if unit.target != NOBODY:
        canvas.line(at, out_to(unit.target_range, 0.0), theme.RED)
    clear = arena.tables.plan.barriers.cast(arena.units[index : index + 1], WALL_RAYS, WALL_RANGE)
    for (ahead, right), share in zip(WALL_RAYS.tolist(), clear.tolist(), strict=True):
        end = out_to(ahead * share * WALL_RANGE, right * share * WALL_RANGE)
        canvas.line(at, end, theme.INK if share < 1 else theme.WHITE)
        if share < 1:
            canvas.disc(end, 3, theme.INK)


def _dotted(canvas: Canvas, start: Point, end: Point, colour: Colour) -> None:
    dots = max(1, round(math.dist(start, end) / 26))
    for x, y in np.linspace(start, end, dots + 2)[1:-1].tolist():
        canvas.disc((x, y), 1.6, colour)
