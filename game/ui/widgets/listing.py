"""A scrolling list to pick from."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.widgets.base import ACTIVATE_KEYS, Callback, Widget, WidgetState
from game.ui.widgets.layout import cells
from game.worlds.geometry import Point

_SCROLL_BAR = 12
_MOST_ROWS = 8  # the most rows that a list asks the layout to make space for


class Preview(Protocol):
    """A moving picture on a card."""

    def update(self, seconds: float) -> None:
        """Advance the animation by `seconds`."""

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the preview so that it fills `rect`."""


class ListItem(NamedTuple):
    """One row or card. Picking it calls `pick`. Only cards show the fields after `faulty`."""

    title: str
    detail: str
    pick: Callback
    faulty: bool = False
    preview: Callable[[], Preview | None] | None = None
    badge: str = ""  # a word over the preview
    kits: tuple[str, ...] = ()


class Listing(Widget):
    """A scrolling list, in which a click or Enter picks a row.

    `empty` is shown when there are no items, and should tell the player how to get some.
    """

    across, gap = 1, 4
    row_height = line_height(theme.BODY) + line_height(theme.SMALL) + theme.GAP

    def __init__(self, name: str, items: Sequence[ListItem], empty: str = "") -> None:
        super().__init__(name)
        self.items = items
        self.cursor = 0
        self._empty = empty
        self._top_row = 0  # the top row in view
        self._scrolling = False

    @property
    def shown(self) -> range:
        """The indexes of the items in view."""
        first = self.across * min(self._top_row, max(self._rows - self._visible_rows, 0))
        return range(first, min(len(self.items), first + self.across * self._visible_rows))

    def show(self, index: int) -> None:
        """Put the cursor on an item, and scroll to it."""
        self.cursor = max(min(index, len(self.items) - 1), 0)
        row = self.cursor // self.across
        self._top_row = min(max(self._top_row, row - self._visible_rows + 1), row)

    def rect_of(self, index: int) -> FRect:
        """Return the rectangle of an item, which must be in view."""
        return self._cells()[index - self.shown.start]

    def measure(self, canvas: Canvas, width: float) -> Point:
        if not self.items:
            return canvas.paragraph_size(self._empty, width)
        return 0.0, min(self._rows, _MOST_ROWS) * (self.row_height + self.gap) - self.gap

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        if not self.items:
            canvas.paragraph(self._empty, self.rect)
        for index, cell in zip(self.shown, self._cells(), strict=False):
            self.draw_item(canvas, cell, index, index == self.cursor and any(look))
        if self._overflows:
            track = FRect(self.rect.right - 6, self.rect.top, 6, self.rect.height)
            unit, first = track.height / self._rows, self.shown.start // self.across
            canvas.box(track, theme.BACKDROP)
            thumb = FRect(
                track.left, track.top + first * unit, 6, max(self._visible_rows * unit, 6)
            )
            canvas.box(thumb, theme.MUTED)

    def draw_item(self, canvas: Canvas, rect: FRect, index: int, current: bool) -> None:
        """Draw one item. `current` is True for the item that Enter or a click would pick."""
        item, inside = self.items[index], rect.inflate(-2 * theme.PAD, -theme.GAP)
        canvas.box(
            rect, theme.HOVER if current else theme.CONTROL, theme.YELLOW if current else None
        )
        upper, lower = cells(inside, 1, 2, 0)
        canvas.text(item.title, upper.midleft, bold=True, width=inside.width)
        ink = theme.ORANGE if item.faulty else theme.MUTED
        canvas.text(item.detail, lower.midleft, theme.SMALL, ink, width=inside.width)

    def key(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or not self.items:
            return False
        across, page = self.across, self.across * self._visible_rows
        steps = {pygame.K_UP: -across, pygame.K_DOWN: across}
        steps |= {pygame.K_PAGEUP: -page, pygame.K_PAGEDOWN: page}
        steps |= {pygame.K_LEFT: -1, pygame.K_RIGHT: 1} if across > 1 else {}
        if event.key in ACTIVATE_KEYS:
            self.items[min(self.cursor, len(self.items) - 1)].pick()
        elif event.key in steps:
            self.show(self.cursor + steps[event.key])
        return event.key in ACTIVATE_KEYS or event.key in steps

    def press(self, at: Point, button: int) -> None:
        self._scrolling = self._overflows and at[0] > self.rect.right - _SCROLL_BAR
        self.move(at, dragging=True)

    def move(self, at: Point, dragging: bool) -> None:
        if dragging and self._scrolling:
            middle = (at[1] - self.rect.top) / self.rect.height * self._rows
            self.scroll(self._top_row - round(middle - self._visible_rows / 2))
        elif (index := self._item_at(at)) is not None:
            self.cursor = index

    def release(self, at: Point) -> None:
        if not self._scrolling and (index := self._item_at(at)) is not None:
            self.items[index].pick()

    def scroll(self, steps: int) -> None:
        self._top_row = max(0, min(self._top_row - steps, self._rows - self._visible_rows))
        self.cursor = min(max(self.cursor, self.shown.start), self.shown.stop - 1)

    @property
    def _rows(self) -> int:
        return math.ceil(len(self.items) / self.across)

    @property
    def _visible_rows(self) -> int:
        """The number of rows that are in view at once."""
        return max(1, int((self.rect.height + self.gap + 0.5) // (self.row_height + self.gap)))

    @property
    def _overflows(self) -> bool:
        return self._rows > self._visible_rows

    def _cells(self) -> list[FRect]:
        width = self.rect.width - _SCROLL_BAR * self._overflows
        rect = FRect(self.rect.topleft, (width, self.rect.height))
        return cells(rect, self.across, self._visible_rows, self.gap)

    def _item_at(self, at: Point) -> int | None:
        placed = zip(self.shown, self._cells(), strict=False)
        return next((index for index, cell in placed if cell.collidepoint(at)), None)
