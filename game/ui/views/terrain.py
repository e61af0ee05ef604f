"""Paints the bare ground: sand, lawn or concrete, its lines and litter, and the verge round it."""

import itertools
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect, Surface

from game.ui import art, theme
from game.ui.theme import Colour
from game.worlds.geometry import Point
from game.worlds.terrains import LAWN, Terrain

_SCENERY = "tree", "tree", "tree", "tree", "barrels", "tyres", "cone"
_SEAM = (240, 237, 232)  # the ground is multiplied by this colour along a seam
_CHALK, _LINE = 0.5, 3.5  # how white a painted line is, and how wide
_RINGS = 26, 92, 300, 600  # the radii of the rings painted round the origin of endless ground
_FINEST = 0.3  # below this many pixels per unit, no litter or scenery is drawn
_LARGEST_SMOOTH = 330  # a radius in pixels; anti-aliasing a larger ring takes milliseconds
_SAMPLE = 16  # pixels between samples of the ground's mottled shading

_rng = np.random.default_rng(0)
_FREQUENCIES = np.geomspace(0.004, 0.16, 96)  # the shading waves' frequencies, in radians per unit
_WAVES = _FREQUENCIES * np.exp(1j * _rng.uniform(0, math.tau, 96))
_AMPLITUDES = (0.0009 * _FREQUENCIES**-0.35).astype(np.float32)
_PHASES = _rng.uniform(0, math.tau, 96)


class GroundPlot(NamedTuple):
    """The ground to paint: an arena's floor of the given `size`, with darker land round it.

    With no `size` the floor is endless, and with a size of 0 there is no floor.
    """

    terrain: Terrain
    size: Point | None = None
    halved: bool = False  # whether a centre line and circle are painted


class GroundTile(NamedTuple):
    """One square tile of the ground's picture. Its methods take world coordinates."""

    surface: Surface
    scale: float  # pixels per world unit
    corner: tuple[int, int]  # the tile's top left pixel, counted from the world's origin

    def bounds(self, margin: float = 0.0) -> FRect:
        """Return the rectangle of the world that the tile covers, widened by `margin`."""
        covered = FRect([each / self.scale for each in (*self.corner, *self.surface.get_size())])
        return covered.inflate(2 * margin, 2 * margin)

    def pixel(self, at: Point) -> tuple[int, int]:
        """Convert a world point to a pixel of the tile."""
        (x, y), (left, top) = at, self.corner
        return round(x * self.scale) - left, round(y * self.scale) - top

    def fill(self, area: FRect, colour: Colour, flags: int = 0) -> None:
        """Fill a rectangle of the world, making it at least one pixel thick."""
        (left, top), (right, bottom) = self.pixel(area.topleft), self.pixel(area.bottomright)
        pixels = pygame.Rect(left, top, max(right - left, 1), max(bottom - top, 1))
        self.surface.fill(colour, pixels.clip(self.surface.get_rect()), flags)

    def stamp(self, name: str, at: Point, size: Point = (1, 1), degrees: float = 0.0) -> None:
        """Draw a file from `assets/art/yard` at a world point, scaled by `size` on each axis."""
        zoom = size[0] * self.scale, size[1] * self.scale
        art.stamp(self.surface, f"yard/{name}", self.pixel(at), zoom, degrees)


def paint_plot(tile: GroundTile, plot: GroundPlot) -> None:
    """Paint everything that lies under the walls: the floor, lines, litter and scenery."""
    terrain, around = plot.terrain, tile.bounds(8)
    arena = FRect((0, 0), plot.size) if plot.size else around
    chalk = theme.mix(terrain.floor, theme.WHITE, _CHALK)
    tile.surface.fill(terrain.verge)
    if arena.colliderect(around):
        tile.fill(arena, terrain.floor)
        _paint_seams(tile, terrain, arena.clip(around))
        if plot.size:
            _paint_lines(tile, arena, chalk, plot.halved)
        else:
            for radius in _RINGS:
                _paint_ring(tile, (0, 0), radius, chalk)
    _mottle(tile)
    if tile.scale < _FINEST:
        return
    for at, rng in _scattered(tile.bounds(24), 90 if plot.size else 56, 0.5):
        litter = terrain.litter if not plot.size or arena.collidepoint(at) else LAWN.litter
        tile.stamp(rng.choice(litter), at)
    for at, rng in _scattered(tile.bounds(70), 120, 0.55) if plot.size else ():
        if not arena.inflate(130, 130).collidepoint(at):
            tile.stamp(rng.choice(_SCENERY), at, (size := rng.choice((1.0, 1.25)), size))


def _paint_seams(tile: GroundTile, terrain: Terrain, area: FRect) -> None:
    slab = terrain.slab
    while slab * tile.scale < 12:
        slab *= 2
    strips = []
    for number in range(int(area.left // slab), int(area.right // slab) + 1):
        width = slab * (number % 2) if terrain.mown else 1.5
        strips.append(FRect(number * slab, area.top, width, area.height))
    for number in (
        () if terrain.mown else range(int(area.top // slab), int(area.bottom // slab) + 1)
    ):
        strips.append(FRect(area.left, number * slab, area.width, 1.5))
    for strip in filter(None, (each.clip(area) for each in strips)):
        tile.fill(strip, (247, 249, 244) if terrain.mown else _SEAM, pygame.BLEND_RGB_MULT)


def _paint_lines(tile: GroundTile, arena: FRect, chalk: Colour, halved: bool) -> None:
    weight, pitch = _LINE, arena.inflate(-56, -56)
    uprights = pitch.left, pitch.right, *[arena.centerx] * halved
    for x in uprights:
        tile.fill(FRect(x - weight / 2, pitch.top, weight, pitch.height), chalk)
    for y in (pitch.top, pitch.bottom):
        tile.fill(FRect(pitch.left - 2, y - weight / 2, pitch.width + weight, weight), chalk)
    if halved:
        _paint_ring(tile, arena.center, 0.2 * min(arena.size), chalk)


def _paint_ring(tile: GroundTile, centre: Point, radius: float, chalk: Colour) -> None:
    if abs(math.dist(tile.bounds().center, centre) - radius) < tile.bounds().width:
        thickness = max(round(_LINE * tile.scale), 1)
        at, pixels = tile.pixel(centre), radius * tile.scale
        circle = pygame.draw.aacircle if pixels < _LARGEST_SMOOTH else pygame.draw.circle
        circle(tile.surface, chalk, at, pixels, thickness)


def _mottle(tile: GroundTile) -> None:
    """Shade the tile with a sum of waves, which leaves no seam between tiles and never repeats."""
    side = tile.surface.get_width()
    x, y = (np.arange(start, start + side + 1, _SAMPLE) / tile.scale for start in tile.corner)
    amplitudes = _AMPLITUDES * (_FREQUENCIES * _SAMPLE / tile.scale < 2)  # finer waves would alias
    across, down = np.outer(x, _WAVES.real) + _PHASES, np.outer(y, _WAVES.imag)
    across, down = across.astype(np.float32), down.astype(np.float32)
    waves = np.einsum("xk,yk->xy", amplitudes * np.cos(across), np.cos(down))
    waves -= np.einsum("xk,yk->xy", amplitudes * np.sin(across), np.sin(down))
    light = np.minimum(255 * (0.972 + 0.75 * waves), 255).astype(np.uint8)
    shade = pygame.surfarray.make_surface(np.dstack([light] * 3)).convert(tile.surface)
    smooth = pygame.transform.smoothscale(shade, (side, side))
    tile.surface.blit(smooth, special_flags=pygame.BLEND_RGB_MULT)


def _scattered(area: FRect, cell: int, chance: float) -> Iterator[tuple[Point, random.Random]]:
    """Yield at most one random point in each grid cell of `area`, with that cell's generator.

    Each generator is seeded by its cell's position, so the points are the same every time.
    """
    columns = range(int(area.left // cell), int(area.right // cell) + 1)
    rows = range(int(area.top // cell), int(area.bottom // cell) + 1)
    for row, column in itertools.product(rows, columns):
        rng = random.Random(cell + 7_919 * column + 1_299_709 * row + 10**12)
        if rng.random() < chance:
            yield (cell * (column + 0.7 * rng.random()), cell * (row + 0.7 * rng.random())), rng
