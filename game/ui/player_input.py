"""Keyboard and mouse input from a person who is controlling a unit."""

import pygame

from game.control.person import PlayerIntent
from game.ui.keys import SECOND
from game.ui.screen_stack import ScreenStack
from game.ui.views.camera import Camera
from game.ui.widgets.base import Widget
from game.worlds.geometry import Point

_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class PlayerInput:
    """Collects the player's input between ticks.

    An attack by key leaves the aiming to the aim assist. An attack by click aims at the pointer.
    """

    def __init__(self, stack: ScreenStack) -> None:
        self.pointer: Point | None = None  # the screen position, while the mouse is aiming
        self.trigger = False  # whether the left mouse button is down
        self._stack = stack
        self._held: set[str] = set()
        self._tapped = False  # a press shorter than a tick still attacks
        self.active = False
        """Whether anything has been pressed since the last call of `wait`."""

    def handle(self, event: pygame.Event) -> str:
        """Record a key event that moves or attacks, and return its control. Otherwise return ""."""
        control = self._stack.keys.control(event)
        if hasattr(event, "control") and control.endswith("light"):  # a gamepad's first button
            control = "attack"
        if control != "attack" and control.removeprefix(SECOND) not in _DIRECTIONS:
            return ""
        if event.type == pygame.KEYUP:
            self._held.discard(control)
        else:
            self.active |= control not in self._held
            self._held.add(control)
            if control == "attack":
                self._tapped, self.pointer = True, None
        return control

    def pull_trigger(self, pointer: Point) -> None:
        """Record that the left mouse button went down at `pointer`."""
        self.pointer, self.trigger, self._tapped = pointer, True, True
        self.active = True

    def release(self) -> None:
        """Release every key and button, because their release events will go to another layer."""
        self._held.clear()
        self.trigger = False
        self.wait()

    def wait(self) -> None:
        """Forget the presses so far. A key that is still down still counts as held."""
        self.active = self._tapped = False

    def intent(self, camera: Camera) -> PlayerIntent:
        """Return the player's movement, attack and aim for the next tick."""
        steps = {_DIRECTIONS[each.removeprefix(SECOND)] for each in self._held - {"attack"}}
        move = float(sum(x for x, _ in steps)), float(sum(y for _, y in steps))
        attack = self._tapped or self.trigger or "attack" in self._held
        self._tapped = False
        return PlayerIntent(move, attack, self.pointer and camera.to_world(*self.pointer))


class AimingArea(Widget):
    """An invisible widget in which moving the mouse aims and the left button attacks."""

    def __init__(self, player_input: PlayerInput) -> None:
        super().__init__("Arena")
        self._player_input = player_input

    def press(self, at: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self._player_input.pull_trigger(at)

    def move(self, at: Point, dragging: bool) -> None:
        self._player_input.pointer = at

    def release(self, at: Point) -> None:
        self._player_input.trigger = False
