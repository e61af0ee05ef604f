"""Anti-aliased drawing in layout units, which a scale turns into the window's pixels."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import pygame
from pygame import FRect, Surface

from game.storage.preferences import Preferences
from game.ui import theme
from game.ui.lettering import Lettering
from game.ui.theme import Colour
from game.worlds.geometry import Point

SMALLEST = (1024, 640)
"""Every screen must fit in this many layout units. A smaller window shrinks them."""

_ROOMY = (1280, 760)  # beyond this, a larger window makes things larger, not more spread out
_OVERSAMPLING = 4
_LONGEST_TEXT = 900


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
        self._lettering = Lettering()
        self._label = lru_cache(1024)(self._render_label)
        self._box = lru_cache(256)(self._render_box)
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
        self.surface.fill(colour, self.pixels(rect))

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
        if area.width > 1 and area.height > 1:
            edge = max(1, round(weight * self.scale))
            corner = min(max(edge, round(radius * self.scale)), min(area.size) // 2)
            self.surface.blit(self._box(area.size, corner, edge, fill, outline), area)

    def disc(self, centre: Point, radius: float, colour: Colour, weight: float = 0) -> None:
        """A circle: filled, or a ring of the given `weight`."""
        width = max(1, round(weight * self.scale)) if weight else 0
        at, radius, view = self._at(centre), radius * self.scale, self.surface.get_clip()
        # A circle costs as much out of view as in it, and a close zoom makes it huge.
        if abs(math.dist(at, view.center) - radius) < math.hypot(*view.size) / 2 + width:
            pygame.draw.aacircle(self.surface, colour, at, radius, width)
        elif not width and math.dist(at, view.center) < radius:
            self.surface.fill(colour)

    def line(self, start: Point, end: Point, colour: Colour, weight: float = 1) -> None:
        """A straight line."""
        width = max(1, round(weight * self.scale))
        pygame.draw.aaline(self.surface, colour, self._at(start), self._at(end), width)

    def capsule(self, start: Point, end: Point, radius: float, colour: Colour) -> None:
        """A thick line with round ends."""
        a, b = pygame.Vector2(self._at(start)), pygame.Vector2(self._at(end))
        side = (b - a).rotate(90) * ((radius * self.scale - 0.5) / max(a.distance_to(b), 1e-6))
        corners = [a + side, b + side, b - side, a - side]
        pygame.draw.aalines(self.surface, colour, True, corners)
        pygame.draw.polygon(self.surface, colour, corners)
        for tip in (start, end):
            self.disc(tip, radius, colour)

    def path(self, points: Sequence[Point], colour: Colour, weight: float = 1) -> None:
        """Joined lines."""
        for offset in range(max(1, round(weight * self.scale))):
            shifted = [(x * self.scale, y * self.scale + offset) for x, y in points]
            pygame.draw.aalines(self.surface, colour, False, shifted)

    def stamp(self, picture: Surface, centre: Point) -> None:
        """A picture that is already at the window's scale."""
        self.surface.blit(picture, picture.get_rect(center=self._at(centre)))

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

    def paragraph(
        self, text: str, rect: FRect, size: float = theme.BODY, colour: Colour = theme.MUTED
    ) -> None:
        """Wrapped text from the top of `rect`."""
        for row, line in enumerate(self.wrap(text, rect.width, size)):
            self.text(line, (rect.left, rect.top + (row + 0.5) * line_height(size)), size, colour)

    def paragraph_height(self, text: str, width: float, size: float = theme.BODY) -> float:
        """How tall `paragraph` draws this text."""
        return len(self.wrap(text, width, size)) * line_height(size)

    def text_width(self, text: str, size: float = theme.BODY, bold: bool = False) -> float:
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
            fits = self.text_width(text[:middle], size, bold) <= width
            low, high = (middle, high) if fits else (low, middle - 1)
        return low

    def _wrap(self, text: str, width: float, size: float) -> list[str]:
        lines = []
        for rest in text[:_LONGEST_TEXT].split("\n"):
            while (count := self._fitting(rest, width, size)) < len(rest):
                space = rest.rfind(" ", 1, count + 1)
                cut = space if space > 0 else count
                lines.append(rest[:cut])
                rest = rest[cut:].lstrip()
            lines.append(rest)
        return lines

    def _render_box(
        self,
        size: tuple[int, int],
        corner: int,
        edge: int,
        fill: Colour | None,
        outline: Colour | None,
    ) -> Surface:
        """Only the corners need smoothing: a tiny box is drawn, and its middle is stretched."""

        def paint(surface: Surface, zoom: int) -> None:
            for colour, width in ((fill, 0), (outline, edge * zoom)):
                if colour is not None:
                    pygame.draw.rect(surface, colour, surface.get_rect(), width, corner * zoom)

        tile = smooth(2 * corner + 1, paint, outline or fill or theme.PANEL)
        box = Surface(size, pygame.SRCALPHA)

        def spans(side: int) -> list[tuple[int, int, int, int]]:
            """Start and length in the tile, then in the box: for a corner, the middle, a corner."""
            middle = corner, 1, corner, side - 2 * corner
            return [(0, corner, 0, corner), middle, (corner + 1, corner, side - corner, corner)]

        for from_x, from_w, to_x, to_w in spans(size[0]):
            for from_y, from_h, to_y, to_h in spans(size[1]):
                piece = tile.subsurface(from_x, from_y, from_w, from_h)
                box.blit(pygame.transform.scale(piece, (to_w, to_h)), (to_x, to_y))
        return box


def line_height(size: float) -> float:
    """The distance between lines of a paragraph."""
    return size * 1.4


def smooth(side: int, paint: Callable[[Surface, int], None], fringe: Colour) -> Surface:
    """A square picture that `paint(surface, zoom)` draws large, shrunk to smooth its edges."""
    large = Surface((side * _OVERSAMPLING, side * _OVERSAMPLING), pygame.SRCALPHA)
    large.fill((*fringe, 0))  # what half-covered pixels blend with
    paint(large, _OVERSAMPLING)
    return pygame.transform.smoothscale(large, (side, side))
