"""Which key works which control, and a gamepad as one more keyboard."""

from collections.abc import Iterator, Mapping

import pygame
from pygame._sdl2 import controller

from game.errors import check_choice

# Scancodes are places on the keyboard, so WASD is a cross on a French one too.
SCANCODES: dict[str, int] = {
    name.removeprefix("KSCAN_").lower(): code
    for name, code in vars(pygame).items()
    if name.startswith("KSCAN_") and code
}
SECOND = "second_"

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


class Keys:
    """Maps keys to controls such as "up" or "attack". Raises `ValueError` for an unknown key."""

    def __init__(self, bindings: Mapping[str, str]) -> None:
        for key in bindings.values():
            check_choice("key", key, SCANCODES)
        self._bindings = bindings
        self._controls = {SCANCODES[key]: control for control, key in bindings.items()}

    def control(self, event: pygame.Event) -> str:
        """The control that a key event works, or nothing."""
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            return ""
        if event.type == pygame.KEYDOWN and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            return ""  # a shortcut
        return getattr(event, "control", self._controls.get(event.scancode, ""))

    def name(self, control: str) -> str:
        """The name of a control's key, as a hint shows it."""
        return self._bindings[control].replace("_", " ").title()

    def cross(self, prefix: str = "") -> str:
        """The four keys that move: `WASD`, or `arrows`."""
        names = [self.name(prefix + way) for way in ("up", "left", "down", "right")]
        if names == ["Up", "Left", "Down", "Right"]:
            return "arrows"
        return ("" if max(map(len, names)) == 1 else "/").join(names)

    @property
    def moving(self) -> str:
        """The hint for one player, who can use either set."""
        return f"{self.cross()} or {self.cross(SECOND)} move"


class Gamepads:
    """Turns their events into key events that name a `control`. Pad two is player two."""

    def __init__(self) -> None:
        self._open: list[controller.Controller] = []
        self._order: list[int] = []  # by when each was first used
        self._tilted: set[tuple[int, int]] = set()
        try:
            controller.init()
        except pygame.error:
            return

    def translate(self, event: pygame.Event) -> Iterator[pygame.Event]:
        """The key events that stand for this event, if it is a gamepad's."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            try:
                self._open.append(controller.Controller(event.device_index))
            except pygame.error:  # unplugged again already
                return
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            yield from self._key(event, event.button, event.type == pygame.CONTROLLERBUTTONDOWN)
        elif event.type == pygame.CONTROLLERAXISMOTION:
            for button, sign in zip(_AXES.get(event.axis, ()), (-1, 1), strict=False):
                which, tilted = (event.instance_id, button), sign * event.value > _TILT
                if tilted != (which in self._tilted):
                    self._tilted ^= {which}
                    yield from self._key(event, button, tilted)

    def _key(self, event: pygame.Event, button: int, down: bool) -> Iterator[pygame.Event]:
        if event.instance_id not in self._order:
            self._order.append(event.instance_id)
        if button in _BUTTONS:
            control, key = _BUTTONS[button]
            prefix = SECOND * (bool(control) and self._order.index(event.instance_id) % 2)
            mod = pygame.KMOD_LSHIFT * (button == pygame.CONTROLLER_BUTTON_LEFTSHOULDER)
            kind = pygame.KEYDOWN if down else pygame.KEYUP
            yield pygame.Event(kind, key=key, scancode=0, mod=mod, control=prefix + control)
