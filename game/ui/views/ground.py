"""Draws the ground and everything fixed to it, from tiles that are painted once and then copied."""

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
from game.ui.views.terrain import GroundPlot, GroundTile, paint_plot
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.terrains import terrain_of

_TILE = 256  # pixels
_MOST_BARE = 200  # bare tiles to cache, which take 50 MB; a 4K window shows up to 160
_MOST_STRETCH = 2.2  # if the zoom changes by more than this factor, tiles are repainted at once
_TILES_A_FRAME = 4  # tiles painted per frame for a new zoom, while the old tiles are stretched
_SETTLED = 5  # after this many still frames, the view is copied as one picture, which is quicker
_MOST_SCORCHES, _SCORCH_GAP = 40, 16  # the gap is the least distance between two scorch marks

Cell = tuple[int, int]


@lru_cache(_MOST_BARE)
def _bare_tile(plot: GroundPlot, scale: float, cell: Cell, depth: int, masks: Any) -> GroundTile:
    """Return a tile with only the terrain and the outer wall painted on it.

    It has none of a level's own walls or pits, so it stays valid after an edit, and on other
    screens.
    """
    corner = cell[0] * _TILE, cell[1] * _TILE
    paint_plot(tile := GroundTile(Surface((_TILE, _TILE), 0, depth, masks), scale, corner), plot)
    if plot.size and any(plot.size):
        paint_outer_wall(tile, plot.size)
    return tile


class _Sheet:
    """The ground's tiles at one scale. `build` paints the walls, pits and marks on a bare tile."""

    def __init__(self, scale: float, plot: GroundPlot, build: Callable[[GroundTile], None]) -> None:
        self.scale, self.plot, self._build = scale, plot, build
        self.tiles: dict[Cell, GroundTile] = {}

    def cells(self, camera: Camera) -> list[Cell]:
        """Return the (column, row) of each tile that `camera` sees."""
        ends = zip(camera.origin, camera.to_world(*camera.rect.bottomright), strict=True)
        unit = self.scale / _TILE
        across, down = (
            range(math.floor(a * unit - 0.01), math.ceil(b * unit + 0.01)) for a, b in ends
        )
        return list(itertools.product(across, down))

    def tile(self, cell: Cell, like: Surface) -> Surface:
        """Return one tile, painting it in the pixel format of `like` if it is new."""
        if cell not in self.tiles:
            bare = _bare_tile(self.plot, self.scale, cell, like.get_bitsize(), like.get_masks())
            self.tiles[cell] = bare._replace(surface=bare.surface.copy())
            self._build(self.tiles[cell])
        return self.tiles[cell].surface

    def keep_near(self, cells: list[Cell]) -> None:
        """Drop all tiles but those in `cells`, once many more than that have built up."""
        if len(self.tiles) > 2 * len(cells) + 16:
            self.tiles = {cell: self.tiles[cell] for cell in cells if cell in self.tiles}


class Ground:
    """Draws the ground, walls, pits and scorch marks over the whole of a camera's rectangle."""

    def __init__(self) -> None:
        self._level: ArenaLevel | None = None
        self._layout: object = None
        self._sheets: list[_Sheet] = []  # the sheet on show, then any being painted for a new zoom
        self._scale, self._still_for = 0.0, 0  # `_still_for` counts frames
        self._view: object = None
        self._snapshot: Surface | None = None
        self._scorches: deque[Point] = deque(maxlen=_MOST_SCORCHES)

    def draw(self, canvas: Canvas, camera: Camera, level: ArenaLevel) -> None:
        """Draw a level's ground, with its walls and pits."""
        if (layout := (level.wall, level.pit, level.rules)) != self._layout:
            self._level, self._layout = level, layout
            self._repaint()
        self.draw_plot(
            canvas, camera, GroundPlot(terrain_of(level.name), level.size, len(level.spawn) > 1)
        )

    def draw_plot(self, canvas: Canvas, camera: Camera, plot: GroundPlot) -> None:
        """Draw a plot of ground. Call this instead of `draw` for ground that has no level on it."""
        sheet = self._sheet_for(canvas, camera, plot)
        area = canvas.pixels(camera.rect).clip(canvas.surface.get_clip())
        x, y = (round(each * canvas.scale) for each in camera.to_screen(0, 0))
        view = sheet, self._scale, area, x, y
        self._view, self._still_for = view, (self._still_for + 1) * (view == self._view)
        if self._still_for > _SETTLED and self._snapshot:
            canvas.surface.blit(self._snapshot, area)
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
        self._snapshot = canvas.surface.subsurface(area).copy() if settled else None

    def scorch(self, at: Point) -> None:
        """Add a scorch mark at a world point, unless one is nearby or there are too many."""
        marks = self._scorches
        if len(marks) < _MOST_SCORCHES and all(math.dist(at, old) > _SCORCH_GAP for old in marks):
            marks.append(at)
            self._view = None
            for tile in self._all_tiles():
                if tile.bounds(20).collidepoint(at):
                    tile.stamp("scorch", at)

    def sweep(self) -> None:
        """Remove the scorch marks."""
        if self._scorches:
            self._repaint()

    def _repaint(self) -> None:
        self._view = None
        self._scorches.clear()
        for sheet in self._sheets:
            sheet.tiles.clear()

    def _all_tiles(self) -> Iterator[GroundTile]:
        return (tile for sheet in self._sheets for tile in sheet.tiles.values())

    def _sheet_for(self, canvas: Canvas, camera: Camera, plot: GroundPlot) -> _Sheet:
        """Return the sheet of tiles to draw from.

        While the zoom is changing, the old sheet is stretched. Once the zoom rests, a new sheet is
        painted over several frames, and replaces the old one when it is complete.
        """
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

    def _build(self, tile: GroundTile) -> None:
        for at in filter(tile.bounds(20).collidepoint, self._scorches):
            tile.stamp("scorch", at)
        if level := self._level:
            for pit in level.pit:
                paint_pit(tile, pit)
            paint_walls(tile, level.wall, 2 * level.rule_set.wall_radius)


def _copy(tile: Surface, surface: Surface, area: pygame.Rect) -> None:
    """Copy `tile` to `area` of `surface`, stretching it if the sizes differ."""
    if area.size == tile.get_size():
        surface.blit(tile, area)
    elif surface.get_clip().contains(area):
        pygame.transform.scale(tile, area.size, surface.subsurface(area))
    else:
        surface.blit(pygame.transform.scale(tile, area.size), area)
