"""Renders the SVG files of `assets/art` at any size, angle and colour.

Each file is drawn in world units, faces right, and rotates about its origin. Three particular blues
in it are replaced by the `paint` colour, a shade of it and a highlight. A name such as
"robot/bat-body+robot/head-round" lays several files over one another, and "robot/bat@75" rotates a
file by 75 degrees.
"""

import io
import itertools
import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import pygame
from pygame import FRect, Surface, Vector2

from game.bundle import art_file
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.worlds.geometry import Point

_PAINT, _SHADE, _HIGHLIGHT = "#2f7fe0", "#1b4f96", "#8cc2ff"
_ANGLES = 64  # the number of angles at which a drawing is cached
# The number of cached sizes per doubling, so that zooming does not render on every frame.
_SIZES = 10
# Below this many pixels per unit, a picture is rotated at twice its size, or it would blur.
_SHARP = 3.0
# Pictures are converted to this pixel format. In the SVG loader's, a blit takes 30 times as long.
_WINDOW_FORMAT = Surface((1, 1), pygame.SRCALPHA)


class Drawing(NamedTuple):
    """The SVG markup of a drawing, and its bounding box in world units."""

    box: FRect
    markup: str


@cache
def drawing(name: str) -> Drawing:
    """Load the named file, or several files whose names are joined by plus signs."""
    boxes, markup = [], ""
    for part in name.split("+"):
        file, _, degrees = part.partition("@")
        (left, top, width, height), inside = art_file(file)
        corners = itertools.product((left, left + width), (top, top + height))
        boxes += [FRect(Vector2(corner).rotate(float(degrees or 0)), (0, 0)) for corner in corners]
        markup += f'<g transform="rotate({degrees or 0})">{inside}</g>'
    return Drawing(boxes[0].unionall(boxes), markup)


def render(name: str, size: Point, paint: Colour = theme.OURS, box: FRect | None = None) -> Surface:
    """Return a picture of a drawing, or of the part in `box`, stretched to `size` pixels."""
    whole, markup = drawing(name)
    shade, highlight = theme.mix(paint, theme.INK, 0.3), theme.mix(paint, theme.WHITE, 0.5)
    for blue, colour in ((_PAINT, paint), (_SHADE, shade), (_HIGHLIGHT, highlight)):
        markup = markup.replace(blue, f"rgb{colour}")
    width, height = (max(round(side), 1) for side in size)
    frame = f'width="{width}" height="{height}" viewBox="{" ".join(map(str, box or whole))}"'
    source = f'<svg {frame} preserveAspectRatio="none">{markup}</svg>'
    return pygame.image.load(io.BytesIO(source.encode()), ".svg").convert(_WINDOW_FORMAT)


def stamp(
    surface: Surface,
    name: str,
    at: Point,
    zoom: Point,
    degrees: float = 0.0,
) -> None:
    """Draw with the origin at the pixel `at`, and exactly `zoom` pixels per unit on each axis."""
    picture, left, top = _rotated(name, zoom, degrees, theme.OURS)
    surface.blit(picture, (math.floor(at[0] + left), math.floor(at[1] + top)))


def draw(
    canvas: Canvas,
    name: str,
    at: Point,
    zoom: float,
    angle: float = 0.0,
    paint: Colour = theme.OURS,
    opacity: float = 1.0,
    facing: int = 1,
) -> None:
    """Draw with the drawing's origin at `at`, rounding to the nearest cached size and angle.

    `zoom` is layout units per world unit, and `angle` is in radians, clockwise. A `facing` of -1
    mirrors the picture after it has been rotated.
    """
    scale = canvas.scale
    degrees = round(angle * _ANGLES / math.tau) % _ANGLES * (360 / _ANGLES)
    picture, left, top = _rotated(name, _rounded_zoom(zoom * scale, facing), degrees, paint)
    if opacity < 1:
        picture.set_alpha(round(255 * opacity))
    canvas.surface.blit(picture, (at[0] * scale + left, at[1] * scale + top))
    if opacity < 1:
        picture.set_alpha(255)


def draw_many(canvas: Canvas, name: str, places: Iterable[Point], zoom: float) -> None:
    """Draw the same drawing, unrotated, at each of `places`."""
    scale = canvas.scale
    picture, left, top = _rotated(name, _rounded_zoom(zoom * scale, 1), 0.0, theme.OURS)
    canvas.surface.fblits([(picture, (x * scale + left, y * scale + top)) for x, y in places])


def icon(
    canvas: Canvas,
    name: str,
    centre: Point,
    size: float,
    paint: Colour = theme.TEXT,
    angle: float = 0.0,
) -> None:
    """Draw a drawing, fitted to a square of side `size`. A name with no folder is in "icons"."""
    name = name if "/" in name else f"icons/{name}"
    box = drawing(name).box
    zoom = size / max(box.size)
    x, y = centre - zoom * Vector2(box.center).rotate_rad(angle)
    draw(canvas, name, (x, y), zoom, angle, paint)


@lru_cache(256)
def _rounded_zoom(zoom: float, facing: int) -> Point:
    """Round `zoom` to the nearest cached size. Return it for x and y, with x negative to mirror."""
    size = 2 ** (round(_SIZES * math.log2(zoom)) / _SIZES)
    return facing * size, size


@lru_cache(512)
def _upright(name: str, zoom: Point, paint: Colour) -> Surface:
    box = drawing(name).box
    return render(name, (box.width * zoom[0], box.height * zoom[1]), paint)


@lru_cache(4096)
def _rotated(name: str, zoom: Point, degrees: float, paint: Colour) -> tuple[Surface, float, float]:
    """Return a rotated picture, and the offset of its top left corner from the drawing's origin."""
    across, down = abs(zoom[0]), zoom[1]
    if degrees % 90 == 0:
        picture = pygame.transform.rotate(_upright(name, (across, down), paint), -degrees)
    else:
        larger = 2 if down < _SHARP else 1
        upright = _upright(name, (larger * across, larger * down), paint)
        picture = pygame.transform.rotozoom(upright, -degrees, 1 / larger)
    box = drawing(name).box
    x, y = Vector2(box.centerx * across, box.centery * down).rotate(degrees)
    if zoom[0] < 0:
        picture, x = pygame.transform.flip(picture, True, False), -x
    return picture, x + 0.5 - picture.get_width() / 2, y + 0.5 - picture.get_height() / 2
