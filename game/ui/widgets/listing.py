"""A scrolling list to pick from."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import ACTIVATE_KEYS, Callback, Look, Widget
from game.worlds.geometry import Point

ROW_HEIGHT = 48


class Item(NamedTuple):
    """One row, and what picking it does."""

    title: str
    detail: str
    pick: Callback
    faulty: bool = False


class Listing(Widget):
    """One click, or Enter, picks a row. `empty` says how to fill a list that has none."""

    def __init__(self, name: str, items: Sequence[Item], empty: str) -> None:
        super().__init__(FRect(), name)
        self.items = items
        self.cursor = 0
        self._empty = empty
        self._first = 0
        self._scrolling = False

    @property
    def _room(self) -> int:
        return max(1, int(self.rect.height // ROW_HEIGHT))

    def show(self, index: int) -> None:
        """Put the cursor on a row, and scroll to it."""
        self.cursor = min(max(index, 0), len(self.items) - 1)
        self._first = min(max(self._first, self.cursor - self._room + 1), self.cursor)

    def row_rect(self, index: int) -> FRect:
        """Where a row is drawn."""
        top = self.rect.top + (index - self._first) * ROW_HEIGHT
        return FRect(self.rect.left, top, self.rect.width - 12 * self._overflows, ROW_HEIGHT - 4)

    @property
    def _overflows(self) -> bool:
        return len(self.items) > self._room

    def draw(self, canvas: Canvas, look: Look) -> None:
        if not self.items:
            canvas.paragraph(self._empty, self.rect.inflate(-16, -16))
        for index in range(self._first, min(len(self.items), self._first + self._room)):
            item, row, current = self.items[index], self.row_rect(index), index == self.cursor
            fill, outline = (theme.HOVER, theme.BLUE) if current else (theme.CONTROL, None)
            canvas.box(row, fill, outline)
            left, room = row.left + 12, row.width - 24
            canvas.text(item.title, (left, row.top + 14), bold=True, width=room)
            ink = theme.ORANGE if item.faulty else theme.MUTED
            canvas.text(item.detail, (left, row.top + 31), theme.SMALL, ink, width=room)
        if self._overflows:
            unit = self.rect.height / len(self.items)
            top = self.rect.top + self._first * unit
            canvas.box(FRect(self.rect.right - 6, top, 6, max(self._room * unit, 6)), theme.FAINT)

    def key(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or not self.items:
            return False
        steps = {
            pygame.K_UP: -1,
            pygame.K_DOWN: 1,
            pygame.K_PAGEUP: -self._room,
            pygame.K_PAGEDOWN: self._room,
        }
        if event.key in ACTIVATE_KEYS:
            self.items[self.cursor].pick()
        elif event.key in steps:
            self.show(self.cursor + steps[event.key])
        return event.key in ACTIVATE_KEYS or event.key in steps

    def press(self, at: Point, button: int) -> None:
        self._scrolling = self._overflows and at[0] > self.rect.right - 12
        self.move(at, dragging=True)

    def move(self, at: Point, dragging: bool) -> None:
        if dragging and self._scrolling:
            middle = (at[1] - self.rect.top) / self.rect.height * len(self.items)
            self.scroll(self._first - round(middle - self._room / 2))
        elif (index := self._row_at(at)) is not None:
            self.cursor = index

    def release(self, at: Point) -> None:
        if not self._scrolling and (index := self._row_at(at)) is not None:
            self.items[index].pick()

    def scroll(self, steps: int) -> None:
        self._first = max(0, min(self._first - steps, len(self.items) - self._room))
        self.cursor = min(max(self.cursor, self._first), self._first + self._room - 1)

    def _row_at(self, at: Point) -> int | None:
        shown = range(self._first, min(len(self.items), self._first + self._room))
        return next((index for index in shown if self.row_rect(index).collidepoint(at)), None)
