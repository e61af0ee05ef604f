"""The stack of layers in the window, and the services that they share."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import pygame

from game.jobs.kernel_loader import KernelLoader
from game.storage import library
from game.storage.files import is_file
from game.storage.preferences import Preferences, preferences_path, save_preferences
from game.ui.canvas import Canvas
from game.ui.capture import ScreenCapture
from game.ui.keys import KeyBindings
from game.ui.pace import Pace
from game.ui.sound import Sounds
from game.ui.views.motion_policy import MotionPolicy
from game.ui.widgets.layer import Layer
from game.ui.widgets.status_line import reading_time

_DIMMING = (118, 122, 140)  # the screen behind a dialog is multiplied by this colour


class Errand(Protocol):
    """Work that goes on whichever screen is shown."""

    def advance(self) -> None:
        """Do a little of the work. This is called in every frame, and must not block."""

    def status(self) -> str:
        """Return a few words on how far the work has come."""

    def stop(self) -> None:
        """Abandon the work."""


class ScreenStack:
    """The current screen, and any dialogs on top of it. `home` builds the main menu."""

    def __init__(
        self,
        canvas: Canvas,
        seed: int | None,
        home: Callable[["ScreenStack"], Layer],
        kernel_loader: KernelLoader,
    ) -> None:
        self.canvas, self.kernel_loader = canvas, kernel_loader
        self.rng = np.random.default_rng(seed)
        self.sounds, self.capture = Sounds(), ScreenCapture()
        self.preferences = Preferences()
        self.settings_unread = False  # whether the settings file failed to load
        self.keys = KeyBindings(self.preferences.bindings)
        self.layers: list[Layer] = []
        self.errands: dict[str, Errand] = {}
        """The work in progress for each of the menu's modes. An errand removes itself when done."""
        self.running = True
        self.message = ""
        """The latest message, followed by any notices that it joined."""
        self.drawing_time = 0.0
        """A moving average of the seconds that a frame takes to draw."""
        self._home = home
        self._suspended: list[Layer] = []  # screens to go back to, the latest last
        self._message_age = 0.0  # seconds
        self._notices: dict[str, float] = {}  # the seconds left for each `notify` message
        # The dimmed picture of the screen under a dialog.
        self._behind: pygame.Surface | None = None

    @property
    def top(self) -> Layer:
        """The layer that gets the input."""
        return self.layers[-1]

    @property
    def screens(self) -> list[Layer]:
        """The current screen, and the screens that `go_home` will return to."""
        return [*self.layers[:1], *self._suspended]

    @property
    def message_shown(self) -> bool:
        """Whether `message` is still on the screen."""
        return bool(self.message) and self._message_age < reading_time(self.message)

    def show(self, screen: Layer) -> None:
        """Replace the current screen and its dialogs with `screen`."""
        self.layers.clear()
        self.open(screen)

    def visit(self, screen: Layer) -> None:
        """Show `screen`, and keep the current screen for `go_home` to return to."""
        self.layers[0].release_input()
        self._suspended.append(self.layers[0])
        self.show(screen)

    def go_home(self) -> None:
        """Return to the screen that `visit` last left, or else to the main menu."""
        self.show(self._suspended.pop() if self._suspended else self._home(self))

    def return_to(self, screen: Layer) -> None:
        """Close every dialog, and every screen that has been visited from `screen`."""
        while screen in self._suspended:
            self.go_home()
        for dialog in self.layers[1:]:
            self.close(dialog)

    def open(self, layer: Layer) -> None:
        """Put `layer` on top."""
        if self.layers:
            self.top.release_input()
        self.layers.append(layer)
        self._behind = None
        layer.layout(self.canvas)

    def close(self, layer: Layer) -> None:
        """Remove a dialog, if it is open."""
        if layer in self.layers[1:]:
            self.layers.remove(layer)
            self._behind = None

    def quit(self) -> None:
        """End the game, after giving each screen the chance to save its work or to cancel."""

        def leave() -> None:
            if self._suspended:
                self.go_home()
                self.quit()
            else:
                self.running = False

        del self.layers[1:]
        self.top.before_leaving(leave)

    def change_preferences(self, preferences: Preferences) -> None:
        """Apply settings and save them. Raises `InputError` if they cannot be saved."""
        before = self.preferences
        self.apply_preferences(preferences)
        # A file that failed to load is the player's work, so trash it instead of overwriting it.
        if self.settings_unread and is_file(preferences_path()):
            library.discard(preferences_path())
        self.settings_unread = False
        save_preferences(preferences, before)

    def apply_preferences(self, preferences: Preferences) -> None:
        """Apply settings without saving. An unknown key raises `ValueError` and changes nothing."""
        self.keys, before = KeyBindings(preferences.bindings), self.preferences
        self.preferences = preferences
        self.sounds.preferences = preferences
        self.sounds.play_music()
        if (before.scale, before.reduced_motion) != (preferences.scale, preferences.reduced_motion):
            self.resize(self.canvas.surface)

    def motion_policy(self, pace: Pace, fighting: bool = False) -> MotionPolicy:
        """Return a `MotionPolicy` for a view at this `pace`, following the player's settings."""
        return MotionPolicy(pace, self.sounds, self.canvas.calm, fighting)

    def new_seed(self) -> int:
        """Return a seed drawn from the game's random generator."""
        return int(self.rng.integers(2**31))

    def toast(self, message: str) -> None:
        """Show a message in the status line, in place of the last, for as long as it takes to read.

        An empty message only takes the last one away.
        """
        notices = (each for each in self._notices if each != message)
        self.message, self._message_age = " ".join([message, *notices]).strip(), 0.0

    def notify(self, message: str) -> None:
        """Show a `toast` that stays for its full time. Later messages are put in front of it."""
        self._notices = dict([*self._notices.items()][-1:]) | {message: reading_time(message)}
        self.toast(message)

    def clear_toast(self) -> None:
        """Hide the current message, including any from `notify`."""
        self._notices, self.message = {}, ""

    def resize(self, surface: pygame.Surface) -> None:
        """Switch to a surface of another size, and lay out every layer again."""
        self.canvas, self._behind = Canvas(surface, self.preferences), None
        for layer in self.layers:
            layer.layout(self.canvas)

    def update(self, seconds: float) -> None:
        """Advance the messages and the top layer by `seconds`."""
        self._message_age += seconds
        self._notices = {text: t - seconds for text, t in self._notices.items() if t > seconds}
        for errand in list(self.errands.values()):
            errand.advance()
        self.top.animate(seconds)
        self.top.update(seconds)

    def draw(self) -> None:
        """Draw a frame. The screen behind a dialog is still, so it is drawn once and copied."""
        canvas = self.canvas
        if self._behind:
            canvas.surface.blit(self._behind)
        elif len(self.layers) > 1:
            self.layers[0].draw(canvas)
            canvas.surface.fill(_DIMMING, special_flags=pygame.BLEND_RGB_MULT)
            self._behind = canvas.surface.copy()
        self.top.draw(canvas)
        if self.message_shown:
            self.top.status_line.draw_message(canvas, self.message, self._message_age)
        self.top.draw_focus_and_tip(canvas)
