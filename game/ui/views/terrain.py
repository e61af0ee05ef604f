"""Paints the bare yard: sand, lawn or concrete, its lines and litter, and the verge round it."""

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


class Terrain(NamedTuple):
    """A kind of ground."""

    floor: Colour
    verge: Colour
    slab: float  # the distance between its seams, or the width of its stripes
    litter: tuple[str, ...]
    mown: bool = False


SAND = Terrain((216, 197, 158), (140, 176, 100), 160, ("pebbles", "pebbles", "tuft", "crack"))
LAWN = Terrain((168, 200, 124), (122, 162, 92), 80, ("tuft", "tuft", "daisies"), mown=True)
CONCRETE = Terrain((190, 193, 194), (196, 174, 130), 100, ("crack", "pebbles"))

_LAID_WITH = {
    LAWN: "Flag, Not a sound, Maze, Any maze, Hold, Hold the point, Parade ground, Outposts",
    CONCRETE: "Range, The far target, Sentry, Crossfire, Rooftop, Warren, Gates, The marksmen",
}
_TERRAINS = {name: kind for kind, names in _LAID_WITH.items() for name in names.split(", ")}
_SCENERY = "tree", "tree", "tree", "tree", "barrels", "tyres", "cone"
_SEAM = (240, 237, 232)  # what a seam or a stripe leaves of the light
_CHALK, _LINE = 0.5, 3.5  # how white a painted line is, and how wide
_RINGS = 26, 92, 300, 600  # painted round the middle of endless ground
_FINEST = 0.3  # pixels to a unit, below which there is no litter
_LARGEST_SMOOTH = 330  # pixels of a ring's radius; smoothing a larger one takes milliseconds
_SAMPLE = 16  # pixels between samples of the mottle

_rng = np.random.default_rng(0)
_PITCHES = np.geomspace(0.004, 0.16, 96)  # radians a unit, of the waves that make the mottle
_WAVES = _PITCHES * np.exp(1j * _rng.uniform(0, math.tau, 96))
_SWELLS = (0.0009 * _PITCHES**-0.35).astype(np.float32)
_PHASES = _rng.uniform(0, math.tau, 96)


def terrain_of(level_name: str) -> Terrain:
    """What a level is laid with: sand, but for some built-in ones."""
    return _TERRAINS.get(level_name, SAND)


class GroundPlot(NamedTuple):
    """A piece of ground. With no `size` it is endless, and with a size of 0 it is all verge."""

    terrain: Terrain
    size: Point | None = None
    halved: bool = False  # it has a centre line


class GroundTile(NamedTuple):
    """A square of the yard's picture, painted in world units."""

    surface: Surface
    scale: float  # pixels to a unit
    corner: tuple[int, int]  # its first pixel, counted from the world's origin

    def bounds(self, margin: float = 0.0) -> FRect:
        """The part of the world that it covers, and a margin."""
        covered = FRect([each / self.scale for each in (*self.corner, *self.surface.get_size())])
        return covered.inflate(2 * margin, 2 * margin)

    def pixel(self, at: Point) -> tuple[int, int]:
        """Where a point of the world falls."""
        (x, y), (left, top) = at, self.corner
        return round(x * self.scale) - left, round(y * self.scale) - top

    def fill(self, area: FRect, colour: Colour, flags: int = 0) -> None:
        """A rectangle, at least a pixel thick."""
        (left, top), (right, bottom) = self.pixel(area.topleft), self.pixel(area.bottomright)
        pixels = pygame.Rect(left, top, max(right - left, 1), max(bottom - top, 1))
        self.surface.fill(colour, pixels.clip(self.surface.get_rect()), flags)

    def stamp(self, name: str, at: Point, size: Point = (1, 1), degrees: float = 0.0) -> None:
        """One of the yard's drawings."""
        zoom = size[0] * self.scale, size[1] * self.scale
        art.stamp(self.surface, f"yard/{name}", self.pixel(at), zoom, degrees)


def paint_plot(patch: GroundTile, plot: GroundPlot) -> None:
    """All that lies under the walls."""
    terrain, around = plot.terrain, patch.bounds(8)
    arena = FRect((0, 0), plot.size) if plot.size else around
    chalk = theme.mix(terrain.floor, theme.WHITE, _CHALK)
    patch.surface.fill(terrain.verge)
    if arena.colliderect(around):
        patch.fill(arena, terrain.floor)
        _paint_seams(patch, terrain, arena.clip(around))
        if plot.size:
            _paint_lines(patch, arena, chalk, plot.halved)
        else:
            for radius in _RINGS:
                _paint_ring(patch, (0, 0), radius, chalk)
    _mottle(patch)
    if patch.scale < _FINEST:
        return
    for at, dice in _scattered(patch.bounds(24), 90 if plot.size else 56, 0.5):
        litter = terrain.litter if not plot.size or arena.collidepoint(at) else LAWN.litter
        patch.stamp(dice.choice(litter), at)
    for at, dice in _scattered(patch.bounds(70), 120, 0.55) if plot.size else ():
        if not arena.inflate(130, 130).collidepoint(at):
            patch.stamp(dice.choice(_SCENERY), at, (size := dice.choice((1.0, 1.25)), size))


def _paint_seams(patch: GroundTile, terrain: Terrain, area: FRect) -> None:
    slab = terrain.slab
    while slab * patch.scale < 12:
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
        patch.fill(strip, (247, 249, 244) if terrain.mown else _SEAM, pygame.BLEND_RGB_MULT)


def _paint_lines(patch: GroundTile, arena: FRect, chalk: Colour, halved: bool) -> None:
    weight, pitch = _LINE, arena.inflate(-56, -56)
    uprights = pitch.left, pitch.right, *[arena.centerx] * halved
    for x in uprights:
        patch.fill(FRect(x - weight / 2, pitch.top, weight, pitch.height), chalk)
    for y in (pitch.top, pitch.bottom):
        patch.fill(FRect(pitch.left - 2, y - weight / 2, pitch.width + weight, weight), chalk)
    if halved:
        _paint_ring(patch, arena.center, 0.2 * min(arena.size), chalk)


def _paint_ring(patch: GroundTile, centre: Point, radius: float, chalk: Colour) -> None:
    if abs(math.dist(patch.bounds().center, centre) - radius) < patch.bounds().width:
        thickness = max(round(_LINE * patch.scale), 1)
        at, pixels = patch.pixel(centre), radius * patch.scale
        circle = pygame.draw.aacircle if pixels < _LARGEST_SMOOTH else pygame.draw.circle
        circle(patch.surface, chalk, at, pixels, thickness)


def _mottle(patch: GroundTile) -> None:
    """Shade it by a sum of waves, which has no seam and never repeats."""
    side = patch.surface.get_width()
    x, y = (np.arange(start, start + side + 1, _SAMPLE) / patch.scale for start in patch.corner)
    swells = _SWELLS * (_PITCHES * _SAMPLE / patch.scale < 2)  # finer ones would alias
    across, down = np.outer(x, _WAVES.real) + _PHASES, np.outer(y, _WAVES.imag)
    across, down = across.astype(np.float32), down.astype(np.float32)
    waves = np.einsum("xk,yk->xy", swells * np.cos(across), np.cos(down))
    waves -= np.einsum("xk,yk->xy", swells * np.sin(across), np.sin(down))
    light = np.minimum(255 * (0.972 + 0.75 * waves), 255).astype(np.uint8)
    shade = pygame.surfarray.make_surface(np.dstack([light] * 3)).convert(patch.surface)
    smooth = pygame.transform.smoothscale(shade, (side, side))
    patch.surface.blit(smooth, special_flags=pygame.BLEND_RGB_MULT)


def _scattered(area: FRect, cell: int, chance: float) -> Iterator[tuple[Point, random.Random]]:
    """At most one place in each cell of a grid, with its own dice. They are the same every time."""
    columns = range(int(area.left // cell), int(area.right // cell) + 1)
    rows = range(int(area.top // cell), int(area.bottom // cell) + 1)
    for row, column in itertools.product(rows, columns):
        dice = random.Random(cell + 7_919 * column + 1_299_709 * row + 10**12)
        if dice.random() < chance:
            yield (cell * (column + 0.7 * dice.random()), cell * (row + 0.7 * dice.random())), dice
