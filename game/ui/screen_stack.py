"""The stack of layers in the window, and the services that they share."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from game.jobs.kernel_loader import KernelLoader
from game.storage import library
from game.storage.files import is_file
from game.storage.preferences import Preferences, preferences_path, save_preferences
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.keys import KeyBindings
from game.ui.pace import Pace
from game.ui.sound import Sounds
from game.ui.views.motion_policy import MotionPolicy
from game.ui.widgets.layer import Layer

_TOAST_WIDTH, _TOAST_TOP = 440, 84  # under a scoreboard or a banner, and clear of every button
_DUSK = (118, 122, 140)


class ScreenStack:
    """One screen, and any dialogs on top of it. `home` makes the screen to go back to."""

    def __init__(
        self,
        canvas: Canvas,
        seed: int | None,
        home: Callable[["ScreenStack"], Layer],
        preparation: KernelLoader,
    ) -> None:
        self.canvas, self.preparation = canvas, preparation
        self.rng = np.random.default_rng(seed)
        self.sounds = Sounds()
        self.preferences = Preferences()
        self.settings_unread = False
        self.keys = KeyBindings(self.preferences.bindings)
        self.layers: list[Layer] = []
        self.running = True
        self.message = ""
        self.drawing_time = 0.0
        """The seconds that a frame has lately taken to draw."""
        self._home = home
        self._waiting: list[Layer] = []  # screens to go back to, the latest last
        self._message_left = 0.0
        self._notices: dict[str, float] = {}  # the seconds that each has left
        self._behind: pygame.Surface | None = None

    @property
    def top(self) -> Layer:
        """The layer that gets the input."""
        return self.layers[-1]

    @property
    def screens(self) -> list[Layer]:
        """The screen on show, and those that are waiting."""
        return [*self.layers[:1], *self._waiting]

    def show(self, screen: Layer) -> None:
        """Replace everything with `screen`."""
        self.layers.clear()
        self.open(screen)

    def visit(self, screen: Layer) -> None:
        """Show `screen`, and let `go_home` come back to the present one."""
        self.layers[0].let_go()
        self._waiting.append(self.layers[0])
        self.show(screen)

    def go_home(self) -> None:
        """Show the screen that is waiting, or else the menu."""
        self.show(self._waiting.pop() if self._waiting else self._home(self))

    def open(self, layer: Layer) -> None:
        """Put `layer` on top."""
        if self.layers:
            self.top.let_go()
        self.layers.append(layer)
        self._behind = None
        layer.layout(self.canvas)

    def close(self, layer: Layer) -> None:
        """Take a dialog away."""
        if layer in self.layers[1:]:
            self.layers.remove(layer)
            self._behind = None

    def quit(self) -> None:
        """End the game, once no screen has anything to lose."""

        def leave() -> None:
            if self._waiting:
                self.go_home()
                self.quit()
            else:
                self.running = False

        del self.layers[1:]
        self.top.before_leaving(leave)

    def change_preferences(self, preferences: Preferences) -> None:
        """Put settings into effect, and save them. Raises `InputError` if they were not saved."""
        self.prefer(preferences)
        if self.settings_unread and is_file(preferences_path()):  # theirs, with a mistake in it
            library.discard(preferences_path())
        self.settings_unread = False
        save_preferences(preferences)

    def prefer(self, preferences: Preferences) -> None:
        """Put settings into effect. Raises `ValueError`, changing nothing, if a key is unknown."""
        self.keys, before = KeyBindings(preferences.bindings), self.preferences
        self.preferences = preferences
        self.sounds.preferences = preferences
        self.sounds.play_music()
        if (before.scale, before.reduced_motion) != (preferences.scale, preferences.reduced_motion):
            self.resize(self.canvas.surface)

    def motion_policy(self, pace: Pace, fighting: bool = False) -> MotionPolicy:
        """The player, as they watch something at this `pace`."""
        return MotionPolicy(pace, self.sounds, self.canvas.calm, fighting)

    def new_seed(self) -> int:
        """A seed drawn from the game's generator."""
        return int(self.rng.integers(2**31))

    def toast(self, message: str) -> None:
        """Show a message for as long as it takes to read."""
        self.message = "\n".join([*(each for each in self._notices if each != message), message])
        self._message_left = max([_reading_time(message), *self._notices.values()])

    def notify(self, message: str) -> None:
        """A `toast` that later ones join, and do not cut short."""
        self._notices = dict([*self._notices.items()][-1:]) | {message: _reading_time(message)}
        self.toast(message)

    def clear_toast(self) -> None:
        """Take away the message on show, with any notices in it."""
        self._notices, self._message_left = {}, 0.0

    def resize(self, surface: pygame.Surface) -> None:
        """Move to a surface of another size."""
        self.canvas, self._behind = Canvas(surface, self.preferences), None
        for layer in self.layers:
            layer.layout(self.canvas)

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._message_left -= seconds
        self._notices = {text: t - seconds for text, t in self._notices.items() if t > seconds}
        self.top.animate(seconds)
        self.top.update(seconds)

    def draw(self) -> None:
        """Paint a frame. What lies behind a dialog stands still, so it is painted only once."""
        canvas = self.canvas
        if self._behind:
            canvas.surface.blit(self._behind)
        elif len(self.layers) > 1:
            self.layers[0].draw(canvas)
            canvas.surface.fill(_DUSK, special_flags=pygame.BLEND_RGB_MULT)
            self._behind = canvas.surface.copy()
        self.top.draw(canvas)
        if self._message_left > 0:
            self._draw_toast()
        self.top.draw_attention(canvas)

    def _draw_toast(self) -> None:
        canvas = self.canvas
        words = FRect((0, 0), canvas.paragraph_size(self.message, _TOAST_WIDTH))
        words.midtop = canvas.rect.centerx, _TOAST_TOP
        canvas.shadow(words.inflate(28, 18), 10)
        canvas.box(words.inflate(28, 18), theme.TEXT, theme.INK, radius=10, weight=1.5)
        canvas.paragraph(self.message, words, colour=theme.INK)


def _reading_time(message: str) -> float:
    return 2.0 + len(message) / 18
