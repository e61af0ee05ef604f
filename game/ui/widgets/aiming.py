"""A picture of an arena that takes the mouse for a player's aim."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.ui.canvas import Canvas, Point
from game.ui.seat import Seat
from game.ui.widgets.base import Look, Widget


class AimingField(Widget):
    """Moving the mouse over it aims, and the left button attacks."""

    def __init__(self, rect: FRect, paint: Callable[[Canvas, FRect], object], seat: Seat) -> None:
        super().__init__(rect, "Arena")
        self._paint, self._seat = paint, seat

    def draw(self, canvas: Canvas, look: Look) -> None:
        self._paint(canvas, self.rect)

    def press(self, at: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self._seat.pull_trigger(at)

    def move(self, at: Point, dragging: bool) -> None:
        self._seat.pointer = at

    def release(self, at: Point) -> None:
        self._seat.trigger = False
