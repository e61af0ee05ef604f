"""The game's window and its main loop."""

import contextlib
import gc
import logging
import os
import platform
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import pygame
from msgspec.structs import replace

from game import logs, signals
from game.errors import InputError
from game.jobs.kernel_loader import KernelLoader
from game.jobs.workers import WorkerPool
from game.play.backups import announcing
from game.storage.autosave import RunningLock
from game.storage.decoding import reading
from game.storage.places import home
from game.storage.preferences import load_preferences, preferences_path
from game.ui import art, crash
from game.ui.canvas import SMALLEST, Canvas
from game.ui.gamepads import Gamepads
from game.ui.pace import FRAME_RATE
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import show_help
from game.ui.screens.dialogs import errors_in_dialog, tell
from game.ui.screens.menu import MenuScreen
from game.ui.widgets.base import Callback
from game.ui.widgets.controls import Button
from game.ui.widgets.listing import Listing
from game.ui.widgets.text_field import TextField

_log = logging.getLogger(__name__)

_SMALLEST_WINDOW = (800, 500)
_DESKTOP_MARGINS = (32, 104)  # the centred window must clear a title bar and a task bar
_LONGEST_FRAME = 0.1  # seconds; the game does not race to make up for a stall
_LONG_VISIT = 3.0  # seconds; a screen that was shown for less has drawn too little to matter
_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_REPEATING_KEYS = {
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN),
    *(pygame.K_TAB, pygame.K_BACKSPACE, pygame.K_PERIOD, pygame.K_PAGEUP, pygame.K_PAGEDOWN),
}
_INVISIBLE = ("offscreen", "dummy")  # SDL's video drivers that show nothing
_TWO_COPIES = (
    "Another Drillyard is open. They share your saves, and if one replaces what the other has "
    "saved, that goes to the trash."
)
_NO_DISPLAY = (
    "there is no display to open a window on. To train without one, run: "
    "drillyard train flag --out team.json (in a checkout, python run_game.py train ...)"
)


class App:
    """Owns the window, and passes its events to the screens in `stack`."""

    def __init__(
        self,
        seed: int | None = None,
        size: tuple[int, int] | None = None,
        workers: WorkerPool | None = None,
    ) -> None:
        self.window = _open_window(size)
        canvas = Canvas(self.window.get_surface())
        self.stack = ScreenStack(canvas, seed, MenuScreen, KernelLoader(workers))
        self.capture = self.stack.capture
        self._gamepads = Gamepads()
        self._held: set[int] = set()
        self._full_screen = False
        self._text_input_area: pygame.Rect | None = None
        self._running_lock = RunningLock()
        self._screen_id, self._screen_seconds = 0, 0.0
        self._start(self._read_settings())

    def frame(self, seconds: float, drawn: bool = True) -> None:
        """Handle the waiting events, advance the game by `seconds`, and draw it if `drawn`."""
        stack = self.stack
        if stack.preferences.full_screen != self._full_screen:
            self._full_screen = stack.preferences.full_screen
            self.window.set_fullscreen(True) if self._full_screen else self.window.set_windowed()
        events, surface = pygame.event.get(), self.window.get_surface()
        if surface.get_size() != stack.canvas.pixels(stack.canvas.rect).size:
            stack.resize(surface)
        stack.canvas.surface = surface
        with announcing(stack.notify):
            for event in events:
                presses = list(self._gamepads.translate(event)) * stack.preferences.gamepad
                for each in presses or [event]:
                    if stack.running:
                        with errors_in_dialog(stack, "That cannot be done"):
                            self._handle(each)
            if stack.running:
                stack.update(min(seconds, _LONGEST_FRAME))
                self._follow_text_field()
        if stack.running and drawn:
            self._free_last_screen(seconds)
            self._draw(seconds)
        stack.kernel_loader.begin()  # last, so as not to delay the first frame

    def close(self) -> None:
        """Close the window."""
        self.capture.close()
        for errand in list(self.stack.errands.values()):
            errand.stop()
        self._running_lock.end()
        self.window.destroy()
        # Not `pygame.quit`: a font that is collected after its library has restarted can crash.
        pygame.mixer.quit()
        pygame.display.quit()

    def _read_settings(self) -> str:
        """Apply the saved settings. Return a message for the player if that fails, or else ""."""
        try:
            preferences = load_preferences()
            with reading(f"{preferences_path()}: keys"):
                self.stack.apply_preferences(preferences)
        except InputError as error:
            self.stack.settings_unread = True
            return f"{error}\nThe defaults are in use. Changing one moves that file to the trash."
        return ""

    def _start(self, settings_error: str) -> None:
        self.stack.go_home()
        self.stack.sounds.play_music()
        if not self._running_lock.alone:
            self.stack.toast(_TWO_COPIES)
        if settings_error:
            tell(self.stack, "Your settings cannot be read", settings_error)

    def _free_last_screen(self, seconds: float) -> None:
        """Collect the garbage after a change of screen, when a short pause does not show.

        A screen and its controls refer to each other, and Python does not know how large their
        cached pictures are, so it would leave several dead screens in memory.
        """
        if (screen_id := id(self.stack.layers[0])) != self._screen_id:
            if self._screen_seconds > _LONG_VISIT:
                gc.collect()
            self._screen_id, self._screen_seconds = screen_id, 0.0
        self._screen_seconds += seconds

    def _draw(self, seconds: float) -> None:
        canvas, start = self.stack.canvas, time.perf_counter()
        if news := self.capture.news():
            self.stack.toast(news)
        self.stack.draw()
        self.capture.film(canvas.surface, seconds)
        if self.capture.recording and not self.stack.message_shown:
            self.stack.top.status_line.draw_message(canvas, "Recording. F10 stops.", 0.0)
        self.window.flip()
        self.stack.drawing_time += 0.1 * (time.perf_counter() - start - self.stack.drawing_time)

    def _follow_text_field(self) -> None:
        """Turn text input on only while a text field has the focus.

        At any other time, an input method would swallow the game's keys.
        """
        focus, area = self.stack.top.focus, None
        if isinstance(focus, TextField):
            points = self.window.size[0] / self.stack.canvas.rect.width
            area = pygame.Rect([round(each * points) for each in focus.rect])
        if area == self._text_input_area:
            return
        self._text_input_area = area
        if area:
            pygame.key.set_text_input_rect(area)
            pygame.key.start_text_input()
        else:
            pygame.key.stop_text_input()

    def _toggle_full_screen(self) -> None:
        preferences = self.stack.preferences
        with contextlib.suppress(InputError):  # if saving fails, the change lasts until exit
            self.stack.change_preferences(replace(preferences, full_screen=not self._full_screen))

    def _handle(self, event: pygame.Event) -> None:
        global_keys: dict[int, Callback] = {
            pygame.K_F1: lambda: show_help(self.stack),
            pygame.K_F10: self.capture.toggle_recording,
            pygame.K_F11: self._toggle_full_screen,
            pygame.K_F12: lambda: self.capture.screenshot(self.stack.canvas.surface),
        }
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.stack.quit()
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
            self.stack.top.release_input()
        elif event.type in _MOUSE_EVENTS:
            # On a dense display the mouse is reported in points, not pixels.
            units = self.stack.canvas.rect.width / self.window.size[0]
            at = event.pos[0] * units, event.pos[1] * units
            top = self.stack.top
            top.handle(pygame.Event(event.type, event.dict | {"pos": at}))
            if event.type == pygame.MOUSEBUTTONDOWN and isinstance(top.pressed, Button | Listing):
                self.stack.sounds.play("click")
        elif event.type == pygame.KEYDOWN and (key := _latin_key(event)) != event.key:
            self._handle(pygame.Event(event.type, event.dict | {"key": key}))
        elif self._is_unwanted_repeat(event) or self._belongs_to_input_method(event):
            return
        elif event.type == pygame.KEYDOWN and event.key in global_keys:
            global_keys[event.key]()
        else:
            self.stack.top.handle(event)

    def _belongs_to_input_method(self, event: pygame.Event) -> bool:
        """Return whether `event` is a key that was pressed while an input method was composing.

        On macOS, SDL reports each key even though the input method then uses it.
        """
        focus, typed = self.stack.top.focus, not hasattr(event, "control")
        return event.type == pygame.KEYDOWN and typed and bool(focus and focus.composition)

    def _is_unwanted_repeat(self, event: pygame.Event) -> bool:
        """Track the held keys, and return whether `event` repeats a key that should act once."""
        if hasattr(event, "control"):  # a gamepad never repeats
            return False
        if event.type == pygame.KEYUP:
            self._held.discard(_latin_key(event))
        elif event.type == pygame.KEYDOWN:
            if event.key in self._held and event.key not in _REPEATING_KEYS:
                return True
            self._held.add(event.key)
        return False


def _latin_key(event: pygame.Event) -> int:
    """Return the event's key code, adjusted so that shortcuts work on any keyboard layout.

    If the layout has no Latin letter or digit on a key where an American layout has one, return the
    American key.
    """
    if pygame.KSCAN_1 <= event.scancode <= pygame.KSCAN_0 and event.key != pygame.K_MINUS:
        return ord("1234567890"[event.scancode - pygame.KSCAN_1])
    if pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z and not 0 < event.key < 128:
        return int(pygame.K_a + event.scancode - pygame.KSCAN_A)
    return int(event.key)


def play(seed: int | None, begin: Callable[[ScreenStack], object] | None = None) -> None:
    """Run the game until the player quits. `begin` can open a screen on top of the menu."""
    with (
        logs.to_file(home() / "logs" / "drillyard.log") as log_path,
        signals.as_ctrl_c(),
        WorkerPool().at_work() as workers,
    ):
        _log.info("Starting on %s with Python %s", platform.platform(), platform.python_version())
        app, clock = App(seed, workers=workers), pygame.Clock()
        try:
            if begin:
                begin(app.stack)
            while app.stack.running:
                app.frame(clock.tick(FRAME_RATE) / 1000)
        except BaseException as error:  # Ctrl-C too
            _rescue_and_exit(app, error, log_path)
        finally:
            app.close()


def _rescue_and_exit(app: App, error: BaseException, log_path: Path | None) -> NoReturn:
    """Save the player's work, report `error`, and exit. An interrupt is raised again."""
    with signals.handling(lambda _: None):  # a second Ctrl-C must not interrupt the saving
        message = crash.rescue_work(app.stack, error, log_path)
    with contextlib.suppress(OSError):  # after a hang-up there is no terminal
        print(message, file=sys.stderr)
    if not isinstance(error, Exception):
        raise error
    with contextlib.suppress(pygame.error):
        if pygame.display.get_driver() not in _INVISIBLE:
            pygame.display.message_box("Drillyard", message, "error")
    sys.exit(1)


def _open_window(size: tuple[int, int] | None) -> pygame.Window:
    # Without this, SDL hides an input method's list of candidates on Windows.
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"{_NO_DISPLAY} [{error}]") from None
    # With no display, SDL quietly falls back on a driver that shows nothing.
    invisible = pygame.display.get_driver() in _INVISIBLE
    if invisible and not os.environ.get("SDL_VIDEODRIVER"):
        raise InputError(_NO_DISPLAY)
    pygame.font.init()
    pygame.key.set_repeat(350, 45)
    size = size or _size_for(*pygame.display.get_desktop_sizes()[0])
    window = pygame.Window("Drillyard", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = min(_SMALLEST_WINDOW[0], size[0]), min(_SMALLEST_WINDOW[1], size[1])
    pygame.key.stop_text_input()  # SDL starts with text input on
    window.set_icon(art.render("side/head-round", (52, 64)))
    return window


def _size_for(width: int, height: int) -> tuple[int, int]:
    """Return the window's starting size on a desktop of this size."""
    tall = max(SMALLEST[1], round(0.85 * height))
    wide = max(SMALLEST[0], min(round(0.92 * width), round(1.6 * tall)))
    return min(wide, width - _DESKTOP_MARGINS[0]), min(tall, height - _DESKTOP_MARGINS[1])
