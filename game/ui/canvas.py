"""Anti-aliased drawing in layout units, which a scale turns into the window's pixels."""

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
"""Every screen must fit in this many layout units. A smaller window shrinks them."""

_ROOMY = (1280, 760)  # beyond this, a larger window makes things larger, not more spread out
_OVERSAMPLING = 4
_LARGEST_SMOOTH = 62  # of a circle's radius. Smoothing a larger one takes milliseconds
_LONGEST_TEXT = 900
_SHADOW, _SHADOW_DROP = (20, 14, 8, 70), 3


class Canvas:
    """The window's surface, with its fonts and caches."""

    def __init__(self, surface: Surface, preferences: Preferences | None = None) -> None:
        self.surface = surface
        preferences = preferences or Preferences()
        self.calm = preferences.reduced_motion
        """Whether to leave out whatever moves only for show."""
        width, height = surface.get_size()
        fits = min(width / SMALLEST[0], height / SMALLEST[1])
        roomy = max(1.0, min(width / _ROOMY[0], height / _ROOMY[1]))
        self.scale = min(fits, preferences.scale * roomy)
        self.rect = FRect(0, 0, width / self.scale, height / self.scale)
        # Small type that is snapped to pixels spaces its letters unevenly, so it is drawn large.
        self._text_zoom = 3 if self.scale < 2 else 1
        self._text_scale = self.scale * self._text_zoom
        self._lettering = TextRenderer()
        self._label = lru_cache(1024)(self._render_label)
        self._caps = lru_cache(256)(self._render_caps)
        self.text_width = lru_cache(2048)(self._text_width)
        self.wrap = lru_cache(128)(self._wrap)

    def pixels(self, rect: FRect) -> pygame.Rect:
        """The pixels that `rect` covers."""
        left, top = round(rect.left * self.scale), round(rect.top * self.scale)
        right, bottom = round(rect.right * self.scale), round(rect.bottom * self.scale)
        return pygame.Rect(left, top, right - left, bottom - top)

    @contextlib.contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        """Draw only inside `rect`."""
        outer = self.surface.get_clip()
        self.surface.set_clip(self.pixels(rect).clip(outer))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

    def fill(self, rect: FRect, colour: Colour) -> None:
        """A plain rectangle."""
        self._fill(self.pixels(rect), colour)

    def box(
        self,
        rect: FRect,
        fill: Colour | None,
        outline: Colour | None = None,
        radius: float = 6,
        weight: float = 1,
    ) -> None:
        """A rounded rectangle."""
        area = self.pixels(rect)
        if area.width < 2 or area.height < 2:
            return
        corner, edge = self._rounding(area, radius, weight)
        top, bottom = self._caps(area.width, corner, edge, fill, outline)
        middle = area.inflate(0, -2 * corner)  # which needs no blending, and is most of a panel
        self.surface.blits(((top, area), (bottom, middle.bottomleft)), doreturn=False)
        if fill:
            self._fill(middle, fill)
        for left in (area.left, area.right - edge) if outline else ():
            self._fill(pygame.Rect(left, middle.top, edge, middle.height), outline or theme.INK)

    def corners(
        self, rect: FRect, fill: Colour, outline: Colour | None, radius: float, weight: float
    ) -> list[tuple[Surface, pygame.Rect]]:
        """Those of such a `box`, ready to be blitted. They are all of it that needs blending."""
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
        """What shows under a `box` that floats over the yard. Draw it first."""
        area = self.pixels(rect.move(0, _SHADOW_DROP))
        if (corner := min(round(radius * self.scale), min(area.size) // 2)) > 0:
            _, bottom = self._caps(area.width, corner, 1, _SHADOW, None)
            self.surface.blit(bottom, (area.left, area.bottom - corner))

    def meter(self, rect: FRect, share: float, colour: Colour, track: Colour = theme.LINE) -> None:
        """A bar that is `share` full."""
        self.fill(rect, track)
        self.fill(FRect(rect.topleft, (rect.width * min(max(share, 0), 1), rect.height)), colour)

    def disc(self, centre: Point, radius: float, colour: Colour, weight: float = 0) -> None:
        """A circle: filled, or a ring of the given `weight`."""
        width = max(1, round(weight * self.scale)) if weight else 0
        at, radius, view = self._at(centre), radius * self.scale, self.surface.get_clip()
        if radius <= _LARGEST_SMOOTH * self.scale:
            picture = _circle(round(2 * radius) / 2, width, colour)
            self.surface.blit(picture, picture.get_rect(center=at))
        # A circle costs as much out of view as in it, and a close zoom makes it huge.
        elif abs(math.dist(at, view.center) - radius) < math.hypot(*view.size) / 2 + width:
            pygame.draw.circle(self.surface, colour, at, radius, width)
        elif not width and math.dist(at, view.center) < radius:
            self.surface.fill(colour)

    def line(self, start: Point, end: Point, colour: Colour, weight: float = 1) -> None:
        """A straight line."""
        width = max(1, round(weight * self.scale))
        pygame.draw.aaline(self.surface, colour, self._at(start), self._at(end), width)

    def path(self, points: Sequence[Point], colour: Colour, weight: float = 1) -> None:
        """Joined lines."""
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
        """One line, with its `anchor` point `at`, cut short with an ellipsis beyond `width`."""
        label = self._label(text, size, colour, bold, width and round(width))
        self.surface.blit(label, label.get_rect(**{anchor: self._at(at)}))

    def tag(self, text: str, centre: Point, size: float, colour: Colour) -> None:
        """A bold word or number, centred on a point."""
        self.text(text, centre, size, colour, anchor="center", bold=True)

    def pill(
        self, text: str, centre: Point, colour: Colour = theme.YELLOW, size: float = theme.SMALL
    ) -> None:
        """A few words on a dark backing, which can be read over any ground."""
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
        """Wrapped text from the top of `rect`. What does not fit gives way to an ellipsis."""
        lines, step = self.wrap(text, rect.width, size, bold), line_height(size)
        last = max(round(rect.height / step), 1) - 1
        x, anchor = (rect.centerx, "center") if centred else (rect.left, "midleft")
        for row, line in enumerate([*lines[:last], " ".join(lines[last:])]):
            at = x, rect.top + (row + 0.5) * step
            self.text(line, at, size, colour, anchor=anchor, bold=bold, width=rect.width + 1)

    def paragraph_size(
        self, text: str, width: float, size: float = theme.BODY, bold: bool = False
    ) -> Point:
        """The room that `paragraph` needs for this text, if it may be `width` wide."""
        lines = self.wrap(text, width, size, bold)
        widest = max(self.text_width(line, size, bold) for line in lines)
        return min(widest + 1, width), len(lines) * line_height(size)

    def _rounding(self, area: pygame.Rect, radius: float, weight: float) -> tuple[int, int]:
        """The pixels of a box's corners, and of its outline."""
        edge = max(1, round(weight * self.scale))
        return min(max(edge, round(radius * self.scale)), min(area.size) // 2), edge

    def _fill(self, area: pygame.Rect, colour: Colour) -> None:
        self.surface.fill(colour, area.clip(self.surface.get_clip()))

    def _text_width(self, text: str, size: float = theme.BODY, bold: bool = False) -> float:
        """How wide `text` draws this line."""
        return (
            self._lettering.width(text[:_LONGEST_TEXT], self._points(size), bold) / self._text_scale
        )

    def _at(self, point: Point) -> Point:
        return point[0] * self.scale, point[1] * self.scale

    def _points(self, size: float) -> int:
        return max(1, round(size * self._text_scale))

    def _render_label(
        self, text: str, size: float, colour: Colour, bold: bool, width: int | None
    ) -> Surface:
        text = text[:_LONGEST_TEXT]
        if width is not None and self.text_width(text, size, bold) > width + 0.5:
            text = text[: self._fitting(text, width - size, size, bold)].rstrip() + "…"
        large = self._lettering.render(text, self._points(size), bold, colour)
        zoom = self._text_zoom
        small = large.get_width() // zoom + 1, large.get_height() // zoom + 1
        padded = Surface((small[0] * zoom, small[1] * zoom), pygame.SRCALPHA)
        padded.fill((*colour, 0))
        padded.blit(large, special_flags=pygame.BLEND_RGBA_MAX)
        return pygame.transform.smoothscale(padded, small)

    def _fitting(self, text: str, width: float, size: float, bold: bool = False) -> int:
        """How many letters fit, and at least one."""
        low, high = 1, len(text)
        while low < high:
            middle = (low + high + 1) // 2
            fits = self._text_width(text[:middle], size, bold) <= width
            low, high = (middle, high) if fits else (low, middle - 1)
        return low

    def _wrap(self, text: str, width: float, size: float, bold: bool) -> list[str]:
        lines = []
        for rest in text[:_LONGEST_TEXT].split("\n"):
            while (count := self._fitting(rest, width, size, bold)) < len(rest):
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
        """A box's top and bottom, from a tiny box that is drawn large, shrunk and stretched."""
        side, zoom = 2 * corner + 1, _OVERSAMPLING
        large = Surface((side * zoom, side * zoom), pygame.SRCALPHA)
        large.fill((*(outline or fill or theme.PANEL)[:3], 0))  # what the edge's pixels blend with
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
    """The distance between lines of a paragraph."""
    return size * 1.38
