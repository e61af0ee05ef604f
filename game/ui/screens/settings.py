"""The settings. Each takes effect, and is saved, as soon as it is changed."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pygame
from msgspec.structs import replace
from pygame import FRect

from game.storage.preferences import DEFAULT_KEYS, SCALES, preferences_path
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.keys import SCANCODES, SECOND
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, status_bar, top_bar
from game.ui.screens.dialogs import Dialog, toasting
from game.ui.widgets.base import Cutter, Widget, centred, columns
from game.ui.widgets.controls import Button, Switch, heading, label, paragraph
from game.ui.widgets.layer import Help
from game.ui.widgets.slider import SHARE, Slider

_RESERVED = ("escape", "return", "tab", "f1", "f10", "f11", "f12")
_SWITCHES = {
    "full_screen": ("Full screen", "F11"),
    "reduced_motion": ("Reduced motion", "No trails, sparks, or battle behind the menu."),
    "gamepad": ("Gamepad", "Whether gamepads are listened to."),
}
_GAMEPAD = (
    "On a gamepad, the stick or the cross moves. In menus A presses, B goes back and the shoulders "
    "move between controls. In the duel A, B, X and Y are light, heavy, special and power, and the "
    "shoulders throw and super. A second pad is the second player."
)


class SettingsScreen(Screen):
    """Sound and picture on the left, and keys on the right."""

    def help(self) -> Help:
        return Help(f"Settings are kept in {preferences_path()}, which you may also edit.")

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self.leave)
        yield label(row.rest, "Settings", 15, bold=True)
        status = page.bottom(28)
        frame = centred(page.rest, 920, 480)
        left, right = map(Cutter, columns(frame, 2, 70))
        yield heading(left.top(20, 6), "Sound")
        yield self._volume(left.top(33, 12), "Shots and blows", "volume", "hit")
        yield self._volume(left.top(33, 22), "Bells and milestones", "interface_volume", "saved")
        yield heading(left.top(20, 6), "Picture and controls")
        sizes, scale = Cutter(left.top(30, 8)), self._stack.preferences.scale
        larger, shown, smaller = sizes.right(70, 4), sizes.right(54, 4), sizes.right(70)
        yield label(sizes.rest, "Interface scale", tip="It grows only as far as the window allows.")
        for cell, name, step in ((smaller, "Smaller", -0.1), (larger, "Larger", 0.1)):
            wanted = round(scale + step, 1)
            possible = SCALES[0] <= wanted <= SCALES[1]
            yield Button(cell, name, partial(self._set, "scale", wanted), enabled=possible)
        yield label(shown, f"{scale:.0%}", anchor="center")
        for field, (title, tip) in _SWITCHES.items():
            get, put = partial(self._get, field), partial(self._set, field)
            yield Switch(left.top(30, 4), title, get, put, tip=tip)
        left.top(8)
        yield paragraph(left.rest, _GAMEPAD, theme.SMALL)
        yield from self._keys(right)
        yield from status_bar(self._stack, status, "Press a key's button, and then the new key")

    def _keys(self, column: Cutter) -> Iterator[Widget]:
        titles = columns(column.top(20, 6), 3, 8)
        yield from map(heading, titles, ("Keys", "First set", "Second set"))
        for control in (each for each in DEFAULT_KEYS if not each.startswith(SECOND)):
            name, *cells = columns(column.top(30, 6), 3, 8)
            in_duel = control not in ("attack", "up", "down", "left", "right")
            yield label(name, f"Duel: {control}" if in_duel else control.capitalize())
            for cell, bound in zip(cells, (control, SECOND + control), strict=True):
                if bound in DEFAULT_KEYS:
                    ask = partial(self._ask_for_key, bound)
                    yield Button(cell, self._stack.keys.name(bound), ask, name=f"Key: {bound}")
        yield Button(column.top(32), "Reset the keys", partial(self._set, "keys", {}))

    def _volume(self, rect: FRect, title: str, field: str, sample: str) -> Slider:
        def put(volume: float) -> None:
            self._set(field, volume)
            self._stack.sounds.play(sample)

        return Slider(rect, title, partial(self._get, field), put, SHARE)

    def _get(self, field: str) -> Any:
        return getattr(self._stack.preferences, field)

    def _set(self, field: str, value: object) -> None:
        with toasting(self._stack, "That holds until you quit, but was not saved."):
            self._stack.change_preferences(replace(self._stack.preferences, **{field: value}))
        self.rebuild()

    def _ask_for_key(self, control: str) -> None:
        def bind(key: str) -> None:
            """A control that had the key gets this one's old key in exchange."""
            keys = self._stack.preferences.bindings
            swapped = {other: keys[control] for other in keys if keys[other] == key}
            self._set("keys", keys | swapped | {control: key})

        self._stack.open(_KeyPrompt(self._stack, control, bind))


class _KeyPrompt(Dialog):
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
