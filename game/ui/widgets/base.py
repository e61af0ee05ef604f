"""What every control has in common."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias, TypeVar

import pygame
from pygame import FRect

from game.ui.canvas import Canvas
from game.worlds.geometry import Point

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]
"""A value, or a function that gives the present one. Controls keep no copy of the game's state."""

Callback: TypeAlias = Callable[[], object]
"""What a button, a key or a dialog's choice does. Its result is ignored."""

ACTIVATE_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)


def now(value: Live[T]) -> T:
    """The present value of something `Live`."""
    return value() if callable(value) else value


class Look(NamedTuple):
    """Whether the mouse is over a widget, and whether it has the keyboard's focus."""

    hovered: bool
    focused: bool


class Widget:
    """A rectangle that draws itself and may take input. `name` keeps the focus across layouts."""

    focusable = True

    def __init__(
        self, rect: FRect, name: str = "", tip: Live[str] = "", enabled: Live[bool] = True
    ) -> None:
        self.rect = rect
        self.name = name
        self.tip = tip
        self.enabled = enabled

    def draw(self, canvas: Canvas, look: Look) -> None:
        """Paint the widget."""

    def key(self, event: pygame.Event) -> bool:
        """A key or text event while it has the focus. True if it was used."""
        return False

    def compose(self, text: str) -> None:
        """An input method has this much of a word so far, while the widget has the focus."""

    def press(self, at: Point, button: int) -> None:
        """A mouse button went down on it."""

    def move(self, at: Point, dragging: bool) -> None:
        """The mouse moved over it, or anywhere while `dragging` from it."""

    def release(self, at: Point) -> None:
        """The left button, pressed on it, came up."""

    def scroll(self, steps: int) -> None:
        """The wheel turned over it; positive is up."""


class Picture(Widget):
    """Something to look at, drawn by a function."""

    focusable = False

    def __init__(
        self, rect: FRect, paint: Callable[[Canvas, FRect], object], tip: Live[str] = ""
    ) -> None:
        super().__init__(rect, tip=tip)
        self._paint = paint

    def draw(self, canvas: Canvas, look: Look) -> None:
        self._paint(canvas, self.rect)


class Cutter:
    """Lays things out by cutting strips off the sides of what is left of a rectangle."""

    def __init__(self, rect: FRect, inset: float = 0) -> None:
        self.rest = rect.inflate(-2 * inset, -2 * inset)

    def top(self, size: float, gap: float = 0) -> FRect:
        """Cut a strip off the top, and leave a gap after it."""
        x, y, width, height = self.rest
        self.rest = FRect(x, y + size + gap, width, height - size - gap)
        return FRect(x, y, width, size)

    def bottom(self, size: float, gap: float = 0) -> FRect:
        """The same from the bottom."""
        x, y, width, height = self.rest
        self.rest = FRect(x, y, width, height - size - gap)
        return FRect(x, y + height - size, width, size)

    def left(self, size: float, gap: float = 0) -> FRect:
        """The same from the left."""
        x, y, width, height = self.rest
        self.rest = FRect(x + size + gap, y, width - size - gap, height)
        return FRect(x, y, size, height)

    def right(self, size: float, gap: float = 0) -> FRect:
        """The same from the right."""
        x, y, width, height = self.rest
        self.rest = FRect(x, y, width - size - gap, height)
        return FRect(x + width - size, y, size, height)


def centred(room: FRect, width: float, height: float) -> FRect:
    """A rectangle of this size in the middle of `room`."""
    return FRect(0, 0, width, height).move_to(center=room.center)


def columns(rect: FRect, count: int, gap: float) -> list[FRect]:
    """`rect` as equal parts side by side."""
    cutter, width = Cutter(rect), (rect.width - gap * (count - 1)) / count
    return [cutter.left(width, gap) for _ in range(count)]


def grid(rect: FRect, across: int, down: int, gap: float = 12) -> list[FRect]:
    """`rect` as equal cells, row by row."""
    rows, height = Cutter(rect), (rect.height - gap * (down - 1)) / down
    return [cell for _ in range(down) for cell in columns(rows.top(height, gap), across, gap)]
