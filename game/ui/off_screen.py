"""Runs the game with no display and an empty data folder, pressing its controls by name."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from unittest import mock

import pygame

from game.ui.app import App
from game.ui.screens.loading import LoadingScreen
from game.ui.widgets.controls import Button
from game.ui.widgets.listing import Listing

DRIVERS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
FRAME = 1 / 60


class OffScreenGame:
    """A game that is driven by code. The constructor returns once the main menu is showing."""

    def __init__(self, seed: int = 0, size: tuple[int, int] = (1280, 800)) -> None:
        self.app = App(seed, size)
        self.stack = self.app.stack
        self.stack.kernel_loader.begin()
        list(self.stack.kernel_loader.until())
        self.app.frame(0.0, drawn=False)

    def press(self, *names: str) -> None:
        """Press the named buttons or cards in turn. A name in lower case is a key."""
        for name in names:
            top = self.stack.top
            lists = (widget for widget in top.widgets if isinstance(widget, Listing))
            cards = {item.title: item.pick for each in lists for item in each.items}
            if name == name.lower():
                code, scancode = pygame.key.key_code(name), getattr(pygame, f"KSCAN_{name.upper()}")
                top.handle(pygame.Event(pygame.KEYDOWN, key=code, scancode=scancode, mod=0))
            elif isinstance(button := top.find(name), Button):
                button.action()
            else:
                cards[name]()
            self.app.frame(0.0, drawn=False)
            self._finish_loading()

    def wait(self, seconds: float) -> None:
        """Run `seconds` worth of frames, drawing each one."""
        for _ in range(round(seconds / FRAME)):
            self.app.frame(FRAME)

    def wait_until(self, done: Callable[[], object]) -> None:
        """Run frames without drawing them until `done` returns a true value."""
        while not done():
            self.app.frame(2 * FRAME, drawn=False)

    def _finish_loading(self) -> None:
        self.wait_until(lambda: not isinstance(self.stack.top, LoadingScreen))


@contextlib.contextmanager
def off_screen(seed: int, size: tuple[int, int] = (1280, 800)) -> Iterator[OffScreenGame]:
    """Yield a game at its main menu, with no display or sound, and a temporary data folder."""
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, DRIVERS, DRILLYARD_HOME=home),
        contextlib.closing((game := OffScreenGame(seed, size)).app),
    ):
        try:
            yield game
        finally:
            for screen in game.stack.screens:
                screen.rescue()  # this also stops the screen's worker processes
