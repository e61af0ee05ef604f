"""The part of a screen in which the mouse aims the player's attacks."""

import pygame
from pygame import FRect

from game.ui.player_input import PlayerInput
from game.ui.widgets.base import Widget
from game.worlds.geometry import Point


class AimingField(Widget):
    """Moving the mouse over it aims, and the left button attacks. It draws nothing itself."""

    def __init__(self, rect: FRect, player_input: PlayerInput) -> None:
        super().__init__(rect, "Arena")
        self._player_input = player_input

    def press(self, at: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self._player_input.pull_trigger(at)

    def move(self, at: Point, dragging: bool) -> None:
        self._player_input.pointer = at

    def release(self, at: Point) -> None:
        self._player_input.trigger = False
