"""A picture of an arena that takes the mouse for a player's aim."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.player_input import PlayerInput
from game.ui.widgets.base import Look, Widget
from game.worlds.geometry import Point


class AimingField(Widget):
    """Moving the mouse over it aims, and the left button attacks."""

    def __init__(
        self, rect: FRect, paint: Callable[[Canvas, FRect], object], player_input: PlayerInput
    ) -> None:
        super().__init__(rect, "Arena")
        self._paint, self._player_input = paint, player_input

    def draw(self, canvas: Canvas, look: Look) -> None:
        self._paint(canvas, self.rect)

    def press(self, at: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self._player_input.pull_trigger(at)

    def move(self, at: Point, dragging: bool) -> None:
        self._player_input.pointer = at

    def release(self, at: Point) -> None:
        self._player_input.trigger = False
