"""What every control has in common."""

from collections.abc import Callable, Iterator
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


class WidgetState(NamedTuple):
    """Whether the mouse is over a widget, and whether it has the keyboard's focus."""

    hovered: bool
    focused: bool


class LayoutPart:
    """A widget, or an arrangement of widgets: it says how large it is, and is given a place."""

    stretch = 0.0
    """Its share of what a row or a column has to spare."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        """The width and height that its contents need, if it may be `width` wide."""
        return 0.0, 0.0

    def place(self, canvas: Canvas, rect: FRect) -> Iterator["Widget"]:
        """Give each of its widgets a `rect`, and yield them in drawing and focus order."""
        return iter(())


class Widget(LayoutPart):
    """A rectangle that draws itself and may take input. `name` keeps the focus across layouts."""

    focusable = True
    solid = False
    """Whether it keeps the mouse from what lies under it, even if it takes no input."""
    underlies = False
    """Whether it is a view, over which other controls may float."""

    def __init__(self, name: str = "", tip: Live[str] = "", enabled: Live[bool] = True) -> None:
        self.rect = FRect()
        self.age = 0.0  # seconds
        self.name = name
        self.tip = tip
        self.enabled = enabled

    def place(self, canvas: Canvas, rect: FRect) -> Iterator["Widget"]:
        self.rect = rect
        yield self

    def wording(self) -> str:
        """The text that its size depends on. When that changes, its layer is measured again."""
        return ""

    def animate(self, seconds: float) -> None:
        """Let time pass for whatever it shows that moves."""
        self.age += seconds

    def appearance(self) -> object:
        """Something that changes whenever its picture does; or None, to be painted every frame."""
        return None

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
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
    """Something to look at, drawn by a function, which needs at least `size`.

    On a panel, one that is slow to paint or seldom changes need only be painted `every` so often.
    """

    focusable = False

    def __init__(
        self,
        paint: Callable[[Canvas, FRect], object],
        size: Point = (0, 0),
        tip: Live[str] = "",
        every: float = 0.0,
    ) -> None:
        super().__init__(tip=tip)
        self._paint, self._size, self._every = paint, size, every

    def measure(self, canvas: Canvas, width: float) -> Point:
        return self._size

    def appearance(self) -> object:
        return self.age // self._every if self._every else None

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._paint(canvas, self.rect)
