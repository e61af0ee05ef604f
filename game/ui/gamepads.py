"""A gamepad as one more keyboard."""

import contextlib
from collections.abc import Iterator

import pygame
from pygame._sdl2 import controller

from game.ui.keys import SECOND

_UP, _DOWN = pygame.CONTROLLER_BUTTON_DPAD_UP, pygame.CONTROLLER_BUTTON_DPAD_DOWN
_LEFT, _RIGHT = pygame.CONTROLLER_BUTTON_DPAD_LEFT, pygame.CONTROLLER_BUTTON_DPAD_RIGHT
# For each button: the controls that it works in play, and the key that it is in a menu.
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
_TILT = 16_000  # of 32,767


class Gamepads:
    """Turns their events into key events that name a `control`. Pad two is player two.

    A pad takes a seat when it is first used, and has it back if it is unplugged and returns.
    """

    def __init__(self) -> None:
        self._open: dict[int, controller.Controller] = {}  # by id, which is new at each plugging in
        self._models: dict[int, str] = {}
        self._seats: dict[int, int] = {}
        self._reserved: dict[int, str] = {}  # the model that left each empty seat
        self._held: set[tuple[int, int]] = set()
        self._tilted: set[tuple[int, int]] = set()
        with contextlib.suppress(pygame.error):
            controller.init()

    def translate(self, event: pygame.Event) -> Iterator[pygame.Event]:
        """The key events that stand for this event, if it is a gamepad's."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            with contextlib.suppress(pygame.error):  # unplugged again already
                stick = (device := controller.Controller(event.device_index)).as_joystick()
                self._open[stick.get_instance_id()] = device
                self._welcome(stick.get_instance_id(), stick.get_guid())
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

    def _welcome(self, pad: int, model: str) -> None:
        if pad not in self._models:
            self._models[pad] = model
            if own := [seat for seat, left in self._reserved.items() if left == model]:
                self._seats[pad] = min(own)
                del self._reserved[min(own)]

    def _unplug(self, pad: int) -> Iterator[pygame.Event]:
        for which in [which for which in self._held if which[0] == pad]:
            yield from self._key(*which, down=False)
        self._open.pop(pad, None)
        if pad in self._seats:
            self._reserved[self._seats.pop(pad)] = self._models[pad]

    def _seat(self, pad: int) -> int:
        """A newcomer takes a reserved seat only if there is no other."""
        self._welcome(pad, "")
        if pad not in self._seats:
            taken = list(self._seats.values())
            seat = min((0, 1), key=lambda seat: (taken.count(seat), seat in self._reserved))
            self._seats[pad] = seat
            self._reserved.pop(seat, None)
        return self._seats[pad]

    def _key(self, pad: int, button: int, down: bool) -> Iterator[pygame.Event]:
        if button in _BUTTONS and (down or (pad, button) in self._held):
            self._held = self._held | {(pad, button)} if down else self._held - {(pad, button)}
            control, key = _BUTTONS[button]
            prefix = SECOND * (self._seat(pad) and bool(control))
            mod = pygame.KMOD_LSHIFT * (button == pygame.CONTROLLER_BUTTON_LEFTSHOULDER)
            kind = pygame.KEYDOWN if down else pygame.KEYUP
            yield pygame.Event(kind, key=key, scancode=0, mod=mod, control=prefix + control)
