"""The keys and mouse of a person who is playing."""

import pygame

from game.arena.pilot import Intent
from game.ui.canvas import Point
from game.ui.views.ground import Camera

# Scancodes are places on the keyboard, so WASD is a cross on a French one too.
_DIRECTIONS = {
    pygame.KSCAN_W: (0, -1),
    pygame.KSCAN_UP: (0, -1),
    pygame.KSCAN_S: (0, 1),
    pygame.KSCAN_DOWN: (0, 1),
    pygame.KSCAN_A: (-1, 0),
    pygame.KSCAN_LEFT: (-1, 0),
    pygame.KSCAN_D: (1, 0),
    pygame.KSCAN_RIGHT: (1, 0),
}


class Seat:
    """Collects input between ticks. Space leaves aiming to the assist; a click aims by mouse."""

    def __init__(self) -> None:
        self.pointer: Point | None = None  # on the screen, while the mouse is aiming
        self.trigger = False  # the mouse button
        self._held: set[int] = set()
        self._tapped = False  # a press shorter than a tick still attacks

    def handle(self, event: pygame.Event) -> bool:
        """Take a key event if it is one of the seat's."""
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            return False
        if event.scancode not in _DIRECTIONS and event.scancode != pygame.KSCAN_SPACE:
            return False
        if event.type == pygame.KEYUP:
            self._held.discard(event.scancode)
        elif event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            return False  # Ctrl+S saves
        else:
            self._held.add(event.scancode)
            if event.scancode == pygame.KSCAN_SPACE:
                self._tapped, self.pointer = True, None
        return True

    def pull_trigger(self, pointer: Point) -> None:
        """The mouse button went down."""
        self.pointer, self.trigger, self._tapped = pointer, True, True

    def release(self) -> None:
        """Let go of everything, as the key-up events will go elsewhere."""
        self._held.clear()
        self.trigger = self._tapped = False

    @property
    def active(self) -> bool:
        """Whether anything is being pressed."""
        return bool(self._held) or self.trigger or self._tapped

    def intent(self, camera: Camera) -> Intent:
        """What the player wants for the next tick."""
        steps = {_DIRECTIONS[key] for key in self._held if key in _DIRECTIONS}
        move = float(sum(x for x, _ in steps)), float(sum(y for _, y in steps))
        attack = self._tapped or self.trigger or pygame.KSCAN_SPACE in self._held
        self._tapped = False
        return Intent(move, attack, self.pointer and camera.to_world(*self.pointer))
