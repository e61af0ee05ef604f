"""Everything in the yard that stands still, painted once in tiles and then only copied."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import pygame
from pygame import Surface

from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.masonry import paint_outer_wall, paint_pit, paint_walls
from game.ui.views.terrain import GroundPlot, GroundTile, paint_plot, terrain_of
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel

_TILE = 256  # pixels
_MOST_BARE = 200  # tiles, which is 50 MB. A 4K window shows up to 160
_MOST_STRETCH = 2.2
_TILES_A_FRAME = 4  # painted for a new zoom, while those of the old one are stretched
_SETTLED = 5  # frames. A view that has been still for longer is one picture, which is quicker
_MOST_SCORCHES, _SCORCH_GAP = 40, 16

Cell = tuple[int, int]


@lru_cache(_MOST_BARE)
def _bare_tile(plot: GroundPlot, scale: float, cell: Cell, depth: int, masks: Any) -> GroundTile:
    """With nothing built on it, so it outlasts a change to the walls, and the screen itself."""
    corner = cell[0] * _TILE, cell[1] * _TILE
    paint_plot(patch := GroundTile(Surface((_TILE, _TILE), 0, depth, masks), scale, corner), plot)
    if plot.size and any(plot.size):
        paint_outer_wall(patch, plot.size)
    return patch


class _Sheet:
    """The tiles at one scale."""

    def __init__(self, scale: float, plot: GroundPlot, build: Callable[[GroundTile], None]) -> None:
        self.scale, self.plot, self._build = scale, plot, build
        self.tiles: dict[Cell, GroundTile] = {}

    def cells(self, camera: Camera) -> list[Cell]:
        """Those that a camera sees."""
        ends = zip(camera.origin, camera.to_world(*camera.rect.bottomright), strict=True)
        unit = self.scale / _TILE
        across, down = (
            range(math.floor(a * unit - 0.01), math.ceil(b * unit + 0.01)) for a, b in ends
        )
        return list(itertools.product(across, down))

    def tile(self, cell: Cell, like: Surface) -> Surface:
        """One tile, in the pixel format of `like`."""
        if cell not in self.tiles:
            bare = _bare_tile(self.plot, self.scale, cell, like.get_bitsize(), like.get_masks())
            self.tiles[cell] = bare._replace(surface=bare.surface.copy())
            self._build(self.tiles[cell])
        return self.tiles[cell].surface

    def keep_near(self, cells: list[Cell]) -> None:
        """Forget the rest, once there are many."""
        if len(self.tiles) > 2 * len(cells) + 16:
            self.tiles = {cell: self.tiles[cell] for cell in cells if cell in self.tiles}


class Ground:
    """Draws the ground, walls, pits and scorch marks over the whole of a camera's rectangle."""

    def __init__(self) -> None:
        self._level: ArenaLevel | None = None
        self._layout: object = None
        self._sheets: list[_Sheet] = []  # the one on show, and any that is being got ready
        self._scale, self._still_for = 0.0, 0  # the second is in frames
        self._view: object = None
        self._whole: Surface | None = None
        self._scorches: deque[Point] = deque(maxlen=_MOST_SCORCHES)

    def draw(self, canvas: Canvas, camera: Camera, level: ArenaLevel) -> None:
        """A level's."""
        if (layout := (level.wall, level.pit, level.rules)) != self._layout:
            self._level, self._layout, self._view = level, layout, None
            self._scorches.clear()
            for sheet in self._sheets:
                sheet.tiles.clear()
        self.draw_plot(
            canvas, camera, GroundPlot(terrain_of(level.name), level.size, len(level.spawn) > 1)
        )

    def draw_plot(self, canvas: Canvas, camera: Camera, plot: GroundPlot) -> None:
        """Ground with nothing built on it."""
        sheet = self._sheet_for(canvas, camera, plot)
        area = canvas.pixels(camera.rect).clip(canvas.surface.get_clip())
        x, y = (round(each * canvas.scale) for each in camera.to_screen(0, 0))
        view = sheet, self._scale, area, x, y
        self._view, self._still_for = view, (self._still_for + 1) * (view == self._view)
        if self._still_for > _SETTLED and self._whole:
            canvas.surface.blit(self._whole, area)
            return
        side, cells = _TILE * self._scale / sheet.scale, sheet.cells(camera)
        with canvas.clipped(camera.rect):
            for column, row in cells:
                tile = sheet.tile((column, row), canvas.surface)
                left, top = x + round(column * side), y + round(row * side)
                right, bottom = x + round(column * side + side), y + round(row * side + side)
                _copy(tile, canvas.surface, pygame.Rect(left, top, right - left, bottom - top))
        sheet.keep_near(cells)
        settled = self._still_for == _SETTLED and area
        self._whole = canvas.surface.subsurface(area).copy() if settled else None

    def scorch(self, at: Point) -> None:
        """Leave a mark, unless there is one already or there are enough."""
        marks = self._scorches
        if len(marks) < _MOST_SCORCHES and all(math.dist(at, old) > _SCORCH_GAP for old in marks):
            marks.append(at)
            self._view = None
            for patch in self._patches():
                if patch.bounds(20).collidepoint(at):
                    patch.stamp("scorch", at)

    def sweep(self) -> None:
        """Take the scorch marks away."""
        if self._scorches:
            self._layout = None

    def _patches(self) -> Iterator[GroundTile]:
        return (patch for sheet in self._sheets for patch in sheet.tiles.values())

    def _sheet_for(self, canvas: Canvas, camera: Camera, plot: GroundPlot) -> _Sheet:
        """While the zoom glides, the old sheet. Once it rests, a new one is painted bit by bit."""
        scale, sheets = camera.zoom * canvas.scale, self._sheets
        resting, self._scale = scale == self._scale, scale
        stretch = scale / sheets[0].scale if sheets and sheets[0].plot == plot else math.inf
        if not 1 / _MOST_STRETCH < stretch < _MOST_STRETCH:
            sheets[:] = [_Sheet(scale, plot, self._build)]
        elif stretch != 1 and resting:
            if sheets[-1].scale != scale:
                sheets[1:] = [_Sheet(scale, plot, self._build)]
            missing = [cell for cell in sheets[1].cells(camera) if cell not in sheets[1].tiles]
            for cell in missing[:_TILES_A_FRAME]:
                sheets[1].tile(cell, canvas.surface)
            del sheets[: len(missing) <= _TILES_A_FRAME]
        return sheets[0]

    def _build(self, patch: GroundTile) -> None:
        for at in filter(patch.bounds(20).collidepoint, self._scorches):
            patch.stamp("scorch", at)
        if level := self._level:
            for pit in level.pit:
                paint_pit(patch, pit)
            paint_walls(patch, level.wall, 2 * level.rule_set.wall_radius)


def _copy(tile: Surface, surface: Surface, area: pygame.Rect) -> None:
    if area.size == tile.get_size():
        surface.blit(tile, area)
    elif surface.get_clip().contains(area):
        pygame.transform.scale(tile, area.size, surface.subsurface(area))
    else:
        surface.blit(pygame.transform.scale(tile, area.size), area)
