"""Translates gamepad events into key events."""

import contextlib
from collections.abc import Iterator

import pygame
from pygame._sdl2 import controller

from game.ui.keys import SECOND

_UP, _DOWN = pygame.CONTROLLER_BUTTON_DPAD_UP, pygame.CONTROLLER_BUTTON_DPAD_DOWN
_LEFT, _RIGHT = pygame.CONTROLLER_BUTTON_DPAD_LEFT, pygame.CONTROLLER_BUTTON_DPAD_RIGHT
# For each button: the control that it works during play, and the key that it acts as in a menu.
_BUTTONS = {
    _UP: ("up", pygame.K_UP),
    _DOWN: ("down", pygame.K_DOWN),
    _LEFT: ("left", pygame.K_LEFT),
    _RIGHT: ("right", pygame.K_RIGHT),
    pygame.CONTROLLER_BUTTON_A: ("light", pygame.K_RETURN),
    pygame.CONTROLLER_BUTTON_B: ("heavy", pygame.K_ESCAPE),
    pygame.CONTROLLER_BUTTON_X: ("special", pygame.K_UNKNOWN),
    pygame.CONTROLLER_BUTTON_Y: ("power", pygame.K_UNKNOWN),
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: ("throw", pygame.K_TAB),
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: ("super", pygame.K_TAB),
    pygame.CONTROLLER_BUTTON_START: ("", pygame.K_ESCAPE),
    pygame.CONTROLLER_BUTTON_BACK: ("", pygame.K_F1),
}
_AXES = {pygame.CONTROLLER_AXIS_LEFTX: (_LEFT, _RIGHT), pygame.CONTROLLER_AXIS_LEFTY: (_UP, _DOWN)}
_TILT = 16_000  # how far a stick must move to count as a press, out of 32,767


class Gamepads:
    """Turns gamepad events into key events, whose extra `control` attribute names the control.

    A pad is assigned to a player when it is first used, so the second pad is player two. A pad that
    is unplugged and plugged in again goes back to the same player.
    """

    def __init__(self) -> None:
        # The keys are pad ids. A pad gets a new id each time that it is plugged in.
        self._open: dict[int, controller.Controller] = {}
        self._models: dict[int, str] = {}
        self._players: dict[int, int] = {}  # the player, 0 or 1, of each pad
        self._reserved: dict[int, str] = {}  # by player, the model of their unplugged pad
        # The (pad, button) pairs that are down.
        self._held: set[tuple[int, int]] = set()
        self._tilted: set[tuple[int, int]] = set()  # D-pad buttons that a stick is holding
        with contextlib.suppress(pygame.error):
            controller.init()

    def translate(self, event: pygame.Event) -> Iterator[pygame.Event]:
        """Yield the key events that stand for a gamepad event. Other events yield nothing."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            with contextlib.suppress(pygame.error):  # the pad may already be unplugged again
                stick = (device := controller.Controller(event.device_index)).as_joystick()
                self._open[stick.get_instance_id()] = device
                self._register(stick.get_instance_id(), stick.get_guid())
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            yield from self._unplug(event.instance_id)
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = event.type == pygame.CONTROLLERBUTTONDOWN
            yield from self._key(event.instance_id, event.button, down)
        elif event.type == pygame.CONTROLLERAXISMOTION:
            for button, sign in zip(_AXES.get(event.axis, ()), (-1, 1), strict=False):
                which, tilted = (event.instance_id, button), sign * event.value > _TILT
                if tilted != (which in self._tilted):
                    self._tilted ^= {which}
                    yield from self._key(*which, tilted)

    def _register(self, pad: int, model: str) -> None:
        """Record a new pad's model, and give it to a player who lost a pad of that model."""
        if pad not in self._models:
            self._models[pad] = model
            if own := [player for player, lost in self._reserved.items() if lost == model]:
                self._players[pad] = min(own)
                del self._reserved[min(own)]

    def _unplug(self, pad: int) -> Iterator[pygame.Event]:
        for which in [which for which in self._held if which[0] == pad]:
            yield from self._key(*which, down=False)
        self._open.pop(pad, None)
        if pad in self._players:
            self._reserved[self._players.pop(pad)] = self._models[pad]

    def _player_of(self, pad: int) -> int:
        """Return the player, 0 or 1, that a pad belongs to, assigning one if necessary.

        A new pad goes to a player whose own pad is unplugged only if the other player is not free.
        """
        self._register(pad, "")
        if pad not in self._players:
            taken = list(self._players.values())
            player = min((0, 1), key=lambda player: (taken.count(player), player in self._reserved))
            self._players[pad] = player
            self._reserved.pop(player, None)
        return self._players[pad]

    def _key(self, pad: int, button: int, down: bool) -> Iterator[pygame.Event]:
        if button in _BUTTONS and (down or (pad, button) in self._held):
            self._held = self._held | {(pad, button)} if down else self._held - {(pad, button)}
            control, key = _BUTTONS[button]
            prefix = SECOND * (self._player_of(pad) and bool(control))
            mod = pygame.KMOD_LSHIFT * (button == pygame.CONTROLLER_BUTTON_LEFTSHOULDER)
            kind = pygame.KEYDOWN if down else pygame.KEYUP
            yield pygame.Event(kind, key=key, scancode=0, mod=mod, control=prefix + control)
