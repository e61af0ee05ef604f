"""The window and its loop."""

import os

import pygame

from game.errors import InputError
from game.scenarios import warmup
from game.ui import theme
from game.ui.canvas import SMALLEST, Canvas
from game.ui.host import Host
from game.ui.screens.loading import Loading
from game.ui.screens.menu import Menu
from game.ui.views import sprites

_FRAME_RATE = 60
_LONGEST_FRAME = 0.1  # seconds; the game does not race to make up for a stall
_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_REPEATING_KEYS = {
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN),
    *(pygame.K_TAB, pygame.K_BACKSPACE, pygame.K_PERIOD, pygame.K_PAGEUP, pygame.K_PAGEDOWN),
}
_NO_DISPLAY = (
    "there is no display to open a window on. To train without one, run: "
    "drillyard train flag --out team.json (in a checkout, python run_game.py train ...)"
)


class App:
    """Owns the window, and feeds its events to the `host`."""

    def __init__(self, seed: int | None = None, size: tuple[int, int] | None = None) -> None:
        self.window = _open_window(size)
        self.host = Host(Canvas(self.window.get_surface()), seed, Menu)
        self.host.show(Loading(warmup.warm_up(), warmup.STEPS, self.host.go_home))
        self._held: set[int] = set()

    def frame(self, seconds: float) -> None:
        """Handle the waiting events, let `seconds` pass, and draw."""
        host, events = self.host, pygame.event.get()
        surface = self.window.get_surface()
        if surface.get_size() != host.canvas.pixels(host.canvas.rect).size:
            host.resize(surface)
        host.canvas.surface = surface
        for event in events:
            if host.running:
                self._handle(event)
        if host.running:
            host.update(min(seconds, _LONGEST_FRAME))
            host.draw()
            self.window.flip()

    def close(self) -> None:
        """Close the window."""
        self.window.destroy()
        pygame.quit()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.host.quit()
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
            self.host.top.let_go()
        elif event.type in _MOUSE_EVENTS:
            # On a dense display the mouse is reported in points, not pixels.
            units = self.host.canvas.rect.width / self.window.size[0]
            at = event.pos[0] * units, event.pos[1] * units
            self.host.top.handle(pygame.Event(event.type, event.dict | {"pos": at}))
        elif event.type == pygame.KEYDOWN and (key := _latin_key(event)) != event.key:
            self._handle(pygame.Event(event.type, event.dict | {"key": key}))
        elif not self._is_unwanted_repeat(event):
            self.host.top.handle(event)

    def _is_unwanted_repeat(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYUP:
            self._held.discard(_latin_key(event))
        elif event.type == pygame.KEYDOWN:
            if event.key in self._held and event.key not in _REPEATING_KEYS:
                return True
            self._held.add(event.key)
        return False


def _latin_key(event: pygame.Event) -> int:
    """The key, or where a layout has no Latin letter or digit there, what an American one has."""
    if pygame.KSCAN_1 <= event.scancode <= pygame.KSCAN_9:
        return int(pygame.K_1 + event.scancode - pygame.KSCAN_1)
    if pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z and not 0 < event.key < 128:
        return int(pygame.K_a + event.scancode - pygame.KSCAN_A)
    return int(event.key)


def play(seed: int | None) -> None:
    """Run the game until the player quits."""
    app, clock = App(seed), pygame.Clock()
    try:
        while app.host.running:
            app.frame(clock.tick(_FRAME_RATE) / 1000)
    except BaseException:  # Ctrl-C too
        app.host.layers[0].rescue()
        raise
    finally:
        app.close()


def _open_window(size: tuple[int, int] | None) -> pygame.Window:
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"{_NO_DISPLAY} [{error}]") from None
    # With no display, SDL quietly falls back on a driver that shows nothing.
    invisible = pygame.display.get_driver() in ("offscreen", "dummy")
    if invisible and not os.environ.get("SDL_VIDEODRIVER"):
        raise InputError(_NO_DISPLAY)
    pygame.font.init()
    pygame.key.set_repeat(350, 45)
    if size is None:
        width, height = pygame.display.get_desktop_sizes()[0]
        tall = max(SMALLEST[1], round(0.85 * height))
        size = max(SMALLEST[0], min(round(0.92 * width), round(1.6 * tall))), tall
    window = pygame.Window("Drillyard", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST
    window.set_icon(sprites.body("soldier", theme.BLUE, 16, -0.8))
    return window
