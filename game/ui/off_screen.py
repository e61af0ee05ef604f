"""A game with no display and an empty data folder, worked by the names of its controls."""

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
    """Starts a game, and waits for its menu."""

    def __init__(self, seed: int = 0, size: tuple[int, int] = (1280, 800)) -> None:
        self.app = App(seed, size)
        self.stack = self.app.stack
        self.stack.preparation.begin()
        list(self.stack.preparation.until())
        self.app.frame(0.0, drawn=False)

    def press(self, *names: str) -> None:
        """Press buttons or cards by name, or keys by their names in lower case."""
        for name in names:
            top = self.stack.top
            lists = (widget for widget in top.widgets if isinstance(widget, Listing))
            cards = {item.title: item.pick for each in lists for item in each.items}
            if name == name.lower():
                code, place = pygame.key.key_code(name), getattr(pygame, f"KSCAN_{name.upper()}")
                top.handle(pygame.Event(pygame.KEYDOWN, key=code, scancode=place, mod=0))
            elif isinstance(button := top.find(name), Button):
                button.action()
            else:
                cards[name]()
            self.app.frame(0.0, drawn=False)
            self._finish_loading()

    def wait(self, seconds: float) -> None:
        """Let time pass, drawing every frame."""
        for _ in range(round(seconds / FRAME)):
            self.app.frame(FRAME)

    def wait_until(self, done: Callable[[], object]) -> None:
        """Let time pass, drawing nothing."""
        while not done():
            self.app.frame(2 * FRAME, drawn=False)

    def _finish_loading(self) -> None:
        self.wait_until(lambda: not isinstance(self.stack.top, LoadingScreen))


@contextlib.contextmanager
def off_screen(seed: int, size: tuple[int, int] = (1280, 800)) -> Iterator[OffScreenGame]:
    """Such a game, at its menu."""
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, DRIVERS, DRILLYARD_HOME=home),
        contextlib.closing((pilot := OffScreenGame(seed, size)).app),
    ):
        try:
            yield pilot
        finally:
            for screen in pilot.stack.screens:
                screen.rescue()  # which also stops its workers
