"""Anti-aliased drawing in layout units, which are scaled to the window's pixels."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import pygame
from pygame import FRect, Surface

from game.storage.preferences import Preferences
from game.ui import theme
from game.ui.lettering import TextRenderer
from game.ui.theme import Colour
from game.worlds.geometry import Point

SMALLEST = (1024, 640)
"""Every screen must fit in this many layout units. A smaller window shrinks the units."""

# Beyond this size in pixels, a larger window makes things larger instead of more spread out.
_ROOMY = (1280, 760)
_OVERSAMPLING = 4
_LARGEST_SMOOTH = 62  # a radius; anti-aliasing a larger circle takes milliseconds
_LONGEST_TEXT = 900  # characters
_SHADOW, _SHADOW_DROP = (20, 14, 8, 70), 3


class Canvas:
    """The window's surface, with its fonts and caches.

    Positions and sizes are in layout units, and `scale` is the number of pixels in one unit.
    """

    def __init__(self, surface: Surface, preferences: Preferences | None = None) -> None:
        self.surface = surface
        preferences = preferences or Preferences()
        self.calm = preferences.reduced_motion
        """Whether the player wants reduced motion, so that decorative animation is left out."""
        width, height = surface.get_size()
        fits = min(width / SMALLEST[0], height / SMALLEST[1])
        roomy = max(1.0, min(width / _ROOMY[0], height / _ROOMY[1]))
        self.scale = min(fits, preferences.scale * roomy)
        self.rect = FRect(0, 0, width / self.scale, height / self.scale)
        # Small text is drawn large and shrunk, as snapping to pixels would space it unevenly.
        self._text_zoom = 3 if self.scale < 2 else 1
        self._text_scale = self.scale * self._text_zoom
        self._lettering = TextRenderer()
        self._label = lru_cache(1024)(self._render_label)
        self._caps = lru_cache(256)(self._render_caps)
        self.text_width = lru_cache(2048)(self._text_width)
        self.wrap = lru_cache(128)(self._wrap)

    def pixels(self, rect: FRect) -> pygame.Rect:
        """Return the rectangle of pixels that `rect` covers."""
        left, top = round(rect.left * self.scale), round(rect.top * self.scale)
        right, bottom = round(rect.right * self.scale), round(rect.bottom * self.scale)
        return pygame.Rect(left, top, right - left, bottom - top)

    @contextlib.contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        """Limit drawing to `rect` for the length of a `with` block."""
        outer = self.surface.get_clip()
        self.surface.set_clip(self.pixels(rect).clip(outer))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

    def fill(self, rect: FRect, colour: Colour) -> None:
        """Draw a plain, filled rectangle."""
        self._fill(self.pixels(rect), colour)

    def box(
        self,
        rect: FRect,
        fill: Colour | None,
        outline: Colour | None = None,
        radius: float = 6,
        weight: float = 1,
    ) -> None:
        """Draw a rounded rectangle. `weight` is the thickness of its outline."""
        area = self.pixels(rect)
        if area.width < 2 or area.height < 2:
            return
        corner, edge = self._rounding(area, radius, weight)
        top, bottom = self._caps(area.width, corner, edge, fill, outline)
        middle = area.inflate(0, -2 * corner)  # most of a panel; it needs no blending
        self.surface.blits(((top, area), (bottom, middle.bottomleft)), doreturn=False)
        if fill:
            self._fill(middle, fill)
        for left in (area.left, area.right - edge) if outline else ():
            self._fill(pygame.Rect(left, middle.top, edge, middle.height), outline or theme.INK)

    def corners(
        self, rect: FRect, fill: Colour, outline: Colour | None, radius: float, weight: float
    ) -> list[tuple[Surface, pygame.Rect]]:
        """Return the four corners that `box` would draw, as (picture, position) pairs to blit.

        The corners are the only parts of a box that need alpha blending.
        """
        area = self.pixels(rect)
        if area.width < 2 or area.height < 2:
            return []
        corner, edge = self._rounding(area, radius, weight)
        top, bottom = self._caps(area.width, corner, edge, fill, outline)
        return [
            (cap.subsurface(x, 0, corner, corner), pygame.Rect(area.left + x, y, corner, corner))
            for cap, y in ((top, area.top), (bottom, area.bottom - corner))
            for x in (0, area.width - corner)
        ]

    def shadow(self, rect: FRect, radius: float) -> None:
        """Draw the shadow under a floating `box`. Call this before drawing the box."""
        area = self.pixels(rect.move(0, _SHADOW_DROP))
        if (corner := min(round(radius * self.scale), min(area.size) // 2)) > 0:
            _, bottom = self._caps(area.width, corner, 1, _SHADOW, None)
            self.surface.blit(bottom, (area.left, area.bottom - corner))

    def meter(self, rect: FRect, share: float, colour: Colour, track: Colour = theme.LINE) -> None:
        """Draw a horizontal bar that is `share` full, from 0 to 1."""
        self.fill(rect, track)
        self.fill(FRect(rect.topleft, (rect.width * min(max(share, 0), 1), rect.height)), colour)

    def disc(self, centre: Point, radius: float, colour: Colour, weight: float = 0) -> None:
        """Draw a filled circle, or a ring if `weight` gives its thickness."""
        width = max(1, round(weight * self.scale)) if weight else 0
        at, radius, view = self._to_pixels(centre), radius * self.scale, self.surface.get_clip()
        if radius <= _LARGEST_SMOOTH * self.scale:
            picture = _circle(round(2 * radius) / 2, width, colour)
            self.surface.blit(picture, picture.get_rect(center=at))
        # Draw a large circle only if its edge may be in view. It takes as long to draw out of
        # view, and a close zoom makes it huge.
        elif abs(math.dist(at, view.center) - radius) < math.hypot(*view.size) / 2 + width:
            pygame.draw.circle(self.surface, colour, at, radius, width)
        elif not width and math.dist(at, view.center) < radius:
            self.surface.fill(colour)

    def line(self, start: Point, end: Point, colour: Colour, weight: float = 1) -> None:
        """Draw a straight line that is `weight` thick."""
        width = max(1, round(weight * self.scale))
        pygame.draw.aaline(
            self.surface, colour, self._to_pixels(start), self._to_pixels(end), width
        )

    def path(self, points: Sequence[Point], colour: Colour, weight: float = 1) -> None:
        """Draw straight lines that join the points in order."""
        for offset in range(max(1, round(weight * self.scale))):
            shifted = [(x * self.scale, y * self.scale + offset) for x, y in points]
            pygame.draw.aalines(self.surface, colour, False, shifted)

    def text(
        self,
        text: str,
        at: Point,
        size: float = theme.BODY,
        colour: Colour = theme.TEXT,
        *,
        anchor: str = "midleft",
        bold: bool = False,
        width: float | None = None,
    ) -> None:
        """Draw one line of text. If it is wider than `width`, it ends in an ellipsis.

        `anchor` names the point of the text's rectangle that is placed at `at`.
        """
        label = self._label(text, size, colour, bold, width and round(width))
        self.surface.blit(label, label.get_rect(**{anchor: self._to_pixels(at)}))

    def tag(self, text: str, centre: Point, size: float, colour: Colour) -> None:
        """Draw a bold word or number, centred on a point."""
        self.text(text, centre, size, colour, anchor="center", bold=True)

    def pill(
        self, text: str, centre: Point, colour: Colour = theme.YELLOW, size: float = theme.SMALL
    ) -> None:
        """Draw a few words on a dark background, so that they can be read over any ground."""
        rect = FRect(0, 0, self.text_width(text, size, True) + 1.2 * size, 1.7 * size)
        self.box(rect.move_to(center=centre), theme.PANEL, radius=size)
        self.tag(text, centre, size, colour)

    def paragraph(
        self,
        text: str,
        rect: FRect,
        size: float = theme.BODY,
        colour: Colour = theme.MUTED,
        *,
        centred: bool = False,
        bold: bool = False,
    ) -> None:
        """Draw wrapped text from the top of `rect`, ending in an ellipsis if it does not fit."""
        lines, step = self.wrap(text, rect.width, size, bold), line_height(size)
        last = max(round(rect.height / step), 1) - 1
        x, anchor = (rect.centerx, "center") if centred else (rect.left, "midleft")
        for row, line in enumerate([*lines[:last], " ".join(lines[last:])]):
            at = x, rect.top + (row + 0.5) * step
            self.text(line, at, size, colour, anchor=anchor, bold=bold, width=rect.width + 1)

    def paragraph_size(
        self, text: str, width: float, size: float = theme.BODY, bold: bool = False
    ) -> Point:
        """Return the width and height that `paragraph` needs for text wrapped to `width`."""
        lines = self.wrap(text, width, size, bold)
        widest = max(self.text_width(line, size, bold) for line in lines)
        return min(widest + 1, width), len(lines) * line_height(size)

    def _rounding(self, area: pygame.Rect, radius: float, weight: float) -> tuple[int, int]:
        """Return a box's corner radius and outline thickness, in pixels."""
        edge = max(1, round(weight * self.scale))
        return min(max(edge, round(radius * self.scale)), min(area.size) // 2), edge

    def _fill(self, area: pygame.Rect, colour: Colour) -> None:
        self.surface.fill(colour, area.clip(self.surface.get_clip()))

    def _text_width(self, text: str, size: float = theme.BODY, bold: bool = False) -> float:
        """Return the width of one line of text, in layout units."""
        return (
            self._lettering.width(text[:_LONGEST_TEXT], self._font_size(size), bold)
            / self._text_scale
        )

    def _to_pixels(self, point: Point) -> Point:
        return point[0] * self.scale, point[1] * self.scale

    def _font_size(self, size: float) -> int:
        return max(1, round(size * self._text_scale))

    def _render_label(
        self, text: str, size: float, colour: Colour, bold: bool, width: int | None
    ) -> Surface:
        text = text[:_LONGEST_TEXT]
        if width is not None and self.text_width(text, size, bold) > width + 0.5:
            text = text[: self._letters_that_fit(text, width - size, size, bold)].rstrip() + "…"
        large = self._lettering.render(text, self._font_size(size), bold, colour)
        zoom = self._text_zoom
        small = large.get_width() // zoom + 1, large.get_height() // zoom + 1
        padded = Surface((small[0] * zoom, small[1] * zoom), pygame.SRCALPHA)
        padded.fill((*colour, 0))
        padded.blit(large, special_flags=pygame.BLEND_RGBA_MAX)
        return pygame.transform.smoothscale(padded, small)

    def _letters_that_fit(self, text: str, width: float, size: float, bold: bool = False) -> int:
        """Return how many of the first letters of `text` fit in `width`, but at least 1."""
        low, high = 1, len(text)
        while low < high:
            middle = (low + high + 1) // 2
            fits = self._text_width(text[:middle], size, bold) <= width
            low, high = (middle, high) if fits else (low, middle - 1)
        return low

    def _wrap(self, text: str, width: float, size: float, bold: bool) -> list[str]:
        lines = []
        for rest in text[:_LONGEST_TEXT].split("\n"):
            while (count := self._letters_that_fit(rest, width, size, bold)) < len(rest):
                space = rest.rfind(" ", 1, count + 1)
                cut = space if space > 0 else count
                lines.append(rest[:cut])
                rest = rest[cut:].lstrip()
            lines.append(rest)
        return lines

    def _render_caps(
        self,
        width: int,
        corner: int,
        edge: int,
        fill: tuple[int, ...] | None,
        outline: Colour | None,
    ) -> tuple[Surface, Surface]:
        """Return the top and bottom strips of a box, which hold its rounded corners.

        A tiny box is drawn enlarged, shrunk to smooth its edges, and then stretched to `width`. All
        sizes are in pixels.
        """
        side, zoom = 2 * corner + 1, _OVERSAMPLING
        large = Surface((side * zoom, side * zoom), pygame.SRCALPHA)
        # The transparent background has the edge's colour, because the edge blends with it.
        large.fill((*(outline or fill or theme.PANEL)[:3], 0))
        for colour, weight in ((fill, 0), (outline, edge * zoom)):
            if colour is not None:
                pygame.draw.rect(large, colour, large.get_rect(), weight, corner * zoom)
        tile = pygame.transform.smoothscale(large, (side, side))
        middle = tile.subsurface(corner, 0, 1, side)
        box = Surface((width, side), pygame.SRCALPHA)
        box.blit(tile, (0, 0), (0, 0, corner, side))
        box.blit(pygame.transform.scale(middle, (width - 2 * corner, side)), (corner, 0))
        box.blit(tile, (width - corner, 0), (corner + 1, 0, corner, side))
        return box.subsurface(0, 0, width, corner), box.subsurface(0, corner + 1, width, corner)


@lru_cache(256)
def _circle(radius: float, width: int, colour: Colour) -> Surface:
    side, zoom = 2 * math.ceil(radius) + 2, _OVERSAMPLING if radius < 24 else 2
    large = Surface((zoom * side, zoom * side), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.circle(large, colour, large.get_rect().center, zoom * radius, zoom * width)
    return pygame.transform.smoothscale(large, (side, side))


def line_height(size: float) -> float:
    """Return the distance between the lines of a paragraph whose text is of this size."""
    return size * 1.38
