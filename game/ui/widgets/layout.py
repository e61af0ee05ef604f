"""Rows, columns and the like, which take their sizes from their contents.

Wherever parts are listed, None stands for one that does not apply, and is left out.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import LayoutPart, Widget
from game.worlds.geometry import Point


class Overlay(LayoutPart):
    """Parts over one another, the last on top."""

    def __init__(self, *parts: LayoutPart | None) -> None:
        self.parts = [part for part in parts if part is not None]

    def measure(self, canvas: Canvas, width: float) -> Point:
        widths, heights = zip((0, 0), *(p.measure(canvas, width) for p in self.parts), strict=True)
        return max(widths), max(heights)

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        for part in self.parts:
            yield from part.place(canvas, rect)


class _Line(Overlay):
    """Parts one after another, with a `gap` between them."""

    def __init__(self, *parts: LayoutPart | None, gap: float = theme.GAP) -> None:
        super().__init__(*parts)
        self.gap = gap

    @property
    def _gaps(self) -> float:
        return self.gap * max(len(self.parts) - 1, 0)

    def _share(self, needs: Sequence[float], room: float) -> list[float]:
        """Each part's length. Those that stretch take the rest; with none, the longest give way."""
        room, stretches = max(room - self._gaps, 0.0), [part.stretch for part in self.parts]
        fixed = [0.0 if stretch else need for need, stretch in zip(needs, stretches, strict=True)]
        if (spare := room - sum(fixed)) >= 0:
            unit = spare / (sum(stretches) or 1)
            return [need + unit * stretch for need, stretch in zip(fixed, stretches, strict=True)]
        ordered = sorted(fixed)
        most = max((room - sum(ordered[:n])) / (len(fixed) - n) for n in range(len(fixed)))
        return [min(need, most) for need in fixed]


class Row(_Line):
    """Parts side by side, each as tall as the row."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        needs = self._needs(canvas, width)
        widths = zip(self.parts, self._share(needs, width), strict=True)
        height = max((part.measure(canvas, each)[1] for part, each in widths), default=0.0)
        return min(sum(needs) + self._gaps, width), height

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        left, widths = rect.left, self._share(self._needs(canvas, rect.width), rect.width)
        for part, width in zip(self.parts, widths, strict=True):
            yield from part.place(canvas, FRect(left, rect.top, width, rect.height))
            left += width + self.gap

    def _needs(self, canvas: Canvas, width: float) -> list[float]:
        return [part.measure(canvas, width)[0] for part in self.parts]


class Column(_Line):
    """Parts from the top down, each as wide as the column."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        widths, heights = zip((0, 0), *(p.measure(canvas, width) for p in self.parts), strict=True)
        return max(widths), sum(heights) + self._gaps

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        top, needs = rect.top, [part.measure(canvas, rect.width)[1] for part in self.parts]
        for part, height in zip(self.parts, self._share(needs, rect.height), strict=True):
            yield from part.place(canvas, FRect(rect.left, top, rect.width, height))
            top += height + self.gap


class Grid(Overlay):
    """Equal cells, row by row. Unless `across` is given, there is one row."""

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
    """Takes a `share` of the room to spare in a row or a column. Empty, it pushes parts apart."""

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
    """A part at its own size, at one of the named points of a rectangle, such as "midtop"."""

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
        self._both = 2 * margin

    def measure(self, canvas: Canvas, width: float) -> Point:
        wide, tall = super().measure(canvas, max(width - self._both, 0.0))
        return wide + self._both, tall + self._both

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        return super().place(canvas, rect.inflate(-self._both, -self._both))


def cells(rect: FRect, across: int, down: int = 1, gap: float = 6) -> list[FRect]:
    """`rect` as equal cells, row by row."""
    x, y = (rect.width + gap) / across, (rect.height + gap) / down
    first = FRect(rect.topleft, (x - gap, y - gap))
    return [first.move(column * x, row * y) for row in range(down) for column in range(across)]
