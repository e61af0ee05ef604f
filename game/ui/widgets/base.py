"""The base classes of all widgets and layouts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

import pygame
from pygame import FRect

from game.ui.canvas import Canvas
from game.worlds.geometry import Point

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]
"""A value, or a function that returns the current value, so that a widget need not keep a copy."""

Callback: TypeAlias = Callable[[], object]
"""The function that a button, a key or a dialog's choice calls. Its result is ignored."""

ACTIVATE_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)


def now(value: Live[T]) -> T:
    """Return the current value of a `Live`, calling it if it is a function."""
    return value() if callable(value) else value


class WidgetState(NamedTuple):
    """Whether the mouse is over a widget, and whether it has the keyboard's focus."""

    hovered: bool
    focused: bool


class LayoutPart:
    """A widget or an arrangement of widgets, which can be measured and then placed."""

    stretch = 0.0
    """This part's share of the spare space in a row or a column."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        """Return the width and height that the contents need, given at most `width`."""
        return 0.0, 0.0

    def place(self, canvas: Canvas, rect: FRect) -> Iterator["Widget"]:
        """Lay the part out in `rect`, and yield its widgets in drawing and focus order."""
        return iter(())


class Widget(LayoutPart):
    """A rectangle that draws itself and may take input.

    When a layer is rebuilt, the focus passes to the new widget that has the same `name`.
    """

    focusable = True
    solid = False
    """Whether the widget blocks the mouse from the widgets under it, even if it takes no input."""
    composition = ""
    """The unfinished text of an input method (IME). While there is any, the keys belong to that."""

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
        """Return the text that the widget's size depends on. A change triggers a new layout."""
        return ""

    def animate(self, seconds: float) -> None:
        """Advance the widget's animation by `seconds`."""
        self.age += seconds

    def appearance(self) -> object:
        """Return a value that changes whenever the widget's picture does.

        A panel repaints the widget only when this value changes. None means on every frame.
        """
        return None

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        """Paint the widget."""

    def key(self, event: pygame.Event) -> bool:
        """Handle a key or text event while the widget has the focus. Return True if it was used."""
        return False

    def compose(self, event: pygame.Event) -> None:
        """Handle a change to an input method's unfinished text, while the widget has the focus."""

    def lose_focus(self) -> None:
        """Handle a click that gives the focus to another widget."""

    def press(self, at: Point, button: int) -> None:
        """Handle a mouse button going down on the widget."""

    def move(self, at: Point, dragging: bool) -> None:
        """Handle the mouse moving over the widget, or anywhere while `dragging` from it."""

    def release(self, at: Point) -> None:
        """Handle the release of the left button, after it was pressed on the widget."""

    def scroll(self, steps: int) -> None:
        """Handle the mouse wheel turning. Positive `steps` are upwards."""


class Picture(Widget):
    """A widget that takes no input, is drawn by the function `paint`, and needs at least `size`.

    On a panel, a picture that is slow to paint or seldom changes can set `every` to the seconds
    between repaints. With 0 it is painted on every frame.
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
