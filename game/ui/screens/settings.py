"""The Settings screen. Each setting takes effect, and is saved, as soon as it is changed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from msgspec.structs import replace

from game.storage.preferences import DEFAULT_KEYS, SCALES, preferences_path
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.keys import SCANCODES, SECOND
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import Dialog, errors_in_toast
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Grid, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.slider import SHARE, Slider
from game.ui.widgets.text import Label, heading, note

_RESERVED = ("escape", "return", "tab", "f1", "f10", "f11", "f12")
_SWITCHES = {
    "full_screen": ("Full screen", "F11"),
    "reduced_motion": (
        "Reduced motion",
        "No shaking, stopping, gliding camera or confetti, and menus hold still.",
    ),
    "gamepad": ("Gamepad", "Whether gamepads are listened to."),
}
_GAMEPAD = (
    "On a gamepad, the stick or the cross moves. In menus A presses, B goes back and the shoulders "
    "move between controls. In the duel A, B, X and Y are light, heavy, special and power, and the "
    "shoulders throw and super. A second pad is the second player."
)


class SettingsScreen(Screen):
    """A screen with the sound and picture settings on the left, and the keys on the right."""

    def help(self) -> Help:
        return Help(f"Settings are kept in {preferences_path()}, which you may also edit.")

    def build(self, canvas: Canvas) -> LayoutPart:
        sound = Column(
            heading("Sound"),
            self._volume("Shots and blows", "volume", "hit"),
            self._volume("Bells and buttons", "interface_volume", "saved"),
            self._volume("Music", "music_volume"),
        )
        switches = (
            Switch(title, partial(self._get, field), partial(self._set, field), tip)
            for field, (title, tip) in _SWITCHES.items()
        )
        picture = Column(heading("Picture and controls"), self._scale(), *switches, note(_GAMEPAD))
        left = Column(Panel(sound, 18), Stretch(Panel(picture, 18)), gap=theme.PAD)
        body = Pinned(
            "center", FixedWidth(940, Grid([left, Panel(self._keys(), 18)], gap=theme.PAD))
        )
        return self.page("Settings", body, hints="Press a key's button, and then the new key")

    def _scale(self) -> LayoutPart:
        scale = self._stack.preferences.scale

        def button(name: str, wanted: float) -> LayoutPart:
            possible = SCALES[0] <= wanted <= SCALES[1]
            return Button(name, partial(self._set, "scale", wanted), enabled=possible, size="small")

        name = Stretch(Label("Interface scale", tip="It grows only as far as the window allows."))
        return Row(
            name,
            button("Smaller", round(scale - 0.1, 1)),
            Label(f"{scale:.0%}"),
            button("Larger", round(scale + 0.1, 1)),
        )

    def _keys(self) -> LayoutPart:
        def button(bound: str) -> LayoutPart:
            if bound not in DEFAULT_KEYS:
                return LayoutPart()
            ask = partial(self._ask_for_key, bound)
            return Button(self._stack.keys.name(bound), ask, size="small", name=f"Key: {bound}")

        table: list[LayoutPart] = list(map(heading, ("Keys", "First set", "Second set")))
        for control in (each for each in DEFAULT_KEYS if not each.startswith(SECOND)):
            in_duel = control not in ("attack", "up", "down", "left", "right")
            name = Label(f"Duel: {control}" if in_duel else control.capitalize())
            table += [name, button(control), button(SECOND + control)]
        return Column(Grid(table, 3, 4), Button("Reset the keys", partial(self._set, "keys", {})))

    def _volume(self, title: str, field: str, sample: str = "") -> Slider:
        def put(volume: float) -> None:
            self._set(field, volume)
            if sample:
                self._stack.sounds.play(sample)

        return Slider(title, partial(self._get, field), put, SHARE)

    def _get(self, field: str) -> Any:
        return getattr(self._stack.preferences, field)

    def _set(self, field: str, value: object) -> None:
        with errors_in_toast(self._stack, "That holds until you quit, but was not saved."):
            self._stack.change_preferences(replace(self._stack.preferences, **{field: value}))
        self.rebuild()

    def _ask_for_key(self, control: str) -> None:
        def bind(key: str) -> None:
            """Bind `key`. Any other control that had it gets this control's old key."""
            keys = self._stack.preferences.bindings
            swapped = {other: keys[control] for other in keys if keys[other] == key}
            self._set("keys", keys | swapped | {control: key})

        self._stack.open(_KeyPrompt(self._stack, control, bind))


class _KeyPrompt(Dialog):
    """A dialog that waits for a key that is not reserved, and passes its name to `bind`."""

    def __init__(self, stack: ScreenStack, control: str, bind: Callable[[str], object]) -> None:
        super().__init__(stack, f"Press a key for {control.replace('_', ' ')}", "Esc cancels.")
        self._bind = bind

    def handle(self, event: pygame.Event) -> None:
        code = event.scancode if event.type == pygame.KEYDOWN else None
        name = next((name for name in SCANCODES if SCANCODES[name] == code), None)
        if name is None or name in _RESERVED:
            super().handle(event)
        else:
            self.choose(partial(self._bind, name))
