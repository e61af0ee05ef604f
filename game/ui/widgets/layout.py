"""Rows, columns and other layouts, which take their sizes from their contents.

Wherever a layout takes several parts, any that are None are left out.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import LayoutPart, Widget
from game.worlds.geometry import Point


class Overlay(LayoutPart):
    """A layout that gives all its parts the same rectangle. The last part is drawn on top."""

    def __init__(self, *parts: LayoutPart | None) -> None:
        self.parts = [part for part in parts if part is not None]

    def measure(self, canvas: Canvas, width: float) -> Point:
        widths, heights = zip((0, 0), *(p.measure(canvas, width) for p in self.parts), strict=True)
        return max(widths), max(heights)

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        for part in self.parts:
            yield from part.place(canvas, rect)


class _Line(Overlay):
    """The base of `Row` and `Column`: parts in sequence, with a `gap` between them."""

    def __init__(self, *parts: LayoutPart | None, gap: float = theme.GAP) -> None:
        super().__init__(*parts)
        self.gap = gap

    @property
    def _gaps(self) -> float:
        return self.gap * max(len(self.parts) - 1, 0)

    def _lengths(self, needs: Sequence[float], available: float) -> list[float]:
        """Divide the `available` length between the parts, given the length that each needs.

        Parts that stretch share what the others leave. If the others do not fit, the longest of
        them are shortened to an equal length.
        """
        available, stretches = (
            max(available - self._gaps, 0.0),
            [part.stretch for part in self.parts],
        )
        fixed = [0.0 if stretch else need for need, stretch in zip(needs, stretches, strict=True)]
        if (spare := available - sum(fixed)) >= 0:
            unit = spare / (sum(stretches) or 1)
            return [need + unit * stretch for need, stretch in zip(fixed, stretches, strict=True)]
        ordered = sorted(fixed)
        most = max((available - sum(ordered[:n])) / (len(fixed) - n) for n in range(len(fixed)))
        return [min(need, most) for need in fixed]


class Row(_Line):
    """A layout of parts side by side, each as tall as the row."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        needs = self._needed_widths(canvas, width)
        widths = zip(self.parts, self._lengths(needs, width), strict=True)
        height = max((part.measure(canvas, each)[1] for part, each in widths), default=0.0)
        return min(sum(needs) + self._gaps, width), height

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        left, widths = rect.left, self._lengths(self._needed_widths(canvas, rect.width), rect.width)
        for part, width in zip(self.parts, widths, strict=True):
            yield from part.place(canvas, FRect(left, rect.top, width, rect.height))
            left += width + self.gap

    def _needed_widths(self, canvas: Canvas, width: float) -> list[float]:
        return [part.measure(canvas, width)[0] for part in self.parts]


class Column(_Line):
    """A layout of parts from the top down, each as wide as the column."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        widths, heights = zip((0, 0), *(p.measure(canvas, width) for p in self.parts), strict=True)
        return max(widths), sum(heights) + self._gaps

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        top, needs = rect.top, [part.measure(canvas, rect.width)[1] for part in self.parts]
        for part, height in zip(self.parts, self._lengths(needs, rect.height), strict=True):
            yield from part.place(canvas, FRect(rect.left, top, rect.width, height))
            top += height + self.gap


class Grid(Overlay):
    """A layout of equal cells, filled row by row, in `across` columns or else in one row."""

    def __init__(self, parts: Iterable[LayoutPart | None], across: int = 0, gap: float = 6) -> None:
        super().__init__(*parts)
        self._across, self._gap = across or max(len(self.parts), 1), gap
        self._down = max(math.ceil(len(self.parts) / self._across), 1)

    def measure(self, canvas: Canvas, width: float) -> Point:
        gap = self._gap
        wide, tall = super().measure(canvas, (width + gap) / self._across - gap)
        return (wide + gap) * self._across - gap, (tall + gap) * self._down - gap

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        for part, cell in zip(
            self.parts, cells(rect, self._across, self._down, self._gap), strict=False
        ):
            yield from part.place(canvas, cell)


class Stretch(Overlay):
    """A part that takes a `share` of a row's or column's spare space. If empty, it is a spacer."""

    def __init__(self, part: LayoutPart | None = None, share: float = 1.0) -> None:
        super().__init__(part)
        self.stretch = share


class FixedWidth(Overlay):
    """A part of a set width, such as a panel whose text wraps."""

    def __init__(self, width: float, part: LayoutPart) -> None:
        super().__init__(part)
        self._width = width

    def measure(self, canvas: Canvas, width: float) -> Point:
        width = min(width, self._width)
        return width, super().measure(canvas, width)[1]


class Pinned(Overlay):
    """A part that keeps its own size, and is aligned to an `anchor` of its space, like "midtop"."""

    def __init__(self, anchor: str, part: LayoutPart | None) -> None:
        super().__init__(part)
        self._anchor = anchor

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        width, height = self.measure(canvas, rect.width)
        own = FRect(0, 0, min(width + 0.01, rect.width), min(height + 0.01, rect.height))
        return super().place(canvas, own.move_to(**{self._anchor: getattr(rect, self._anchor)}))


class Padded(Overlay):
    """A part with a margin all round."""

    def __init__(self, part: LayoutPart | None, margin: float = theme.GAP) -> None:
        super().__init__(part)
        self._both_margins = 2 * margin

    def measure(self, canvas: Canvas, width: float) -> Point:
        wide, tall = super().measure(canvas, max(width - self._both_margins, 0.0))
        return wide + self._both_margins, tall + self._both_margins

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        return super().place(canvas, rect.inflate(-self._both_margins, -self._both_margins))


def cells(rect: FRect, across: int, down: int = 1, gap: float = 6) -> list[FRect]:
    """Divide `rect` into `across` by `down` equal cells, and return them row by row."""
    x, y = (rect.width + gap) / across, (rect.height + gap) / down
    first = FRect(rect.topleft, (x - gap, y - gap))
    return [first.move(column * x, row * y) for row in range(down) for column in range(across)]
