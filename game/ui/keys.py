"""The bindings of keys to the game's controls."""

from collections.abc import Mapping

import pygame

from game.errors import check_choice

# Scancodes are physical positions, so the WASD keys keep their shape on a French keyboard too.
SCANCODES: dict[str, int] = {
    name.removeprefix("KSCAN_").lower(): code
    for name, code in vars(pygame).items()
    if name.startswith("KSCAN_") and code
}
SECOND = "second_"  # the prefix of the second player's controls


class KeyBindings:
    """Maps keys to controls such as "up" or "attack". Raises `ValueError` for an unknown key."""

    def __init__(self, bindings: Mapping[str, str]) -> None:
        for key in bindings.values():
            check_choice("key", key, SCANCODES)
        self._bindings = bindings
        self._controls = {SCANCODES[key]: control for control, key in bindings.items()}

    def control(self, event: pygame.Event) -> str:
        """Return the control that a key event is bound to, or "" if there is none."""
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            return ""
        if event.type == pygame.KEYDOWN and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            return ""  # a key pressed with Ctrl or Cmd is a shortcut
        return getattr(event, "control", self._controls.get(event.scancode, ""))

    def name(self, control: str) -> str:
        """Return the name of a control's key, as it is shown in a hint."""
        return self._bindings[control].replace("_", " ").title()

    def cross(self, prefix: str = "") -> str:
        """Return a short name for the four movement keys, such as "WASD" or "arrows"."""
        names = [self.name(prefix + way) for way in ("up", "left", "down", "right")]
        if names == ["Up", "Left", "Down", "Right"]:
            return "arrows"
        return ("" if max(map(len, names)) == 1 else "/").join(names)

    @property
    def moving(self) -> str:
        """The hint on how to move for a lone player, who can use either set of keys."""
        return f"{self.cross()} or {self.cross(SECOND)} move"
