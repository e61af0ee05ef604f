"""Screenshots and GIFs of the window."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pygame
from pygame import Surface

from game.errors import InputError
from game.storage.files import free_path, writing_bytes
from game.storage.places import home

GIF_STEP = 0.08  # seconds per frame
_GIF_FRAMES = 250
_GIF_WIDTH = 900
_GIF_COLOURS = 224


class ScreenCapture:
    """Takes screenshots and records GIFs. A thread writes the files, and `news` reports on them."""

    def __init__(self) -> None:
        self.recording = False
        self._frames: list[Surface] = []
        self._due = 0.0
        self._writer = ThreadPoolExecutor(1)
        self._jobs: list[Future[Path]] = []

    def screenshot(self, surface: Surface) -> None:
        """Save the surface's current picture as a PNG file."""
        self._jobs.append(self._writer.submit(_write_png, surface.copy()))

    def toggle_recording(self) -> None:
        """Start recording a GIF, or stop and save the current recording."""
        self.recording, self._due = not self.recording, 0.0
        if self._frames:
            self._jobs.append(self._writer.submit(write_gif, self._frames, _new_path(".gif")))
        self._frames = []

    def film(self, surface: Surface, seconds: float) -> None:
        """Add `surface` to the GIF if a frame is due. `seconds` is the time since the last call.

        A recording stops by itself after twenty seconds.
        """
        self._due -= seconds
        if self.recording and self._due <= 0:
            self._due = max(self._due, -GIF_STEP) + GIF_STEP
            fitted = surface.get_rect().fit((0, 0, _GIF_WIDTH, _GIF_WIDTH)).size
            size = self._frames[0].get_size() if self._frames else fitted
            self._frames.append(pygame.transform.smoothscale(surface, size))
            if len(self._frames) == _GIF_FRAMES:
                self.toggle_recording()

    def news(self) -> str | None:
        """Return a message about the next finished save, or None if no save has finished."""
        if not (self._jobs and self._jobs[0].done()):
            return None
        try:
            return f"Saved {self._jobs.pop(0).result()}"
        except InputError as error:
            return f"The picture was not saved. {error}"

    def close(self) -> None:
        """Stop any recording, and wait until every file is written."""
        if self.recording:
            self.toggle_recording()
        self._writer.shutdown()


def _new_path(suffix: str) -> Path:
    return free_path(home() / "captures", time.strftime("%Y-%m-%d %H%M%S"), suffix)


def _write_png(surface: Surface) -> Path:
    with writing_bytes(path := _new_path(".png")) as file:
        pygame.image.save(surface, file, "png")
    return path


def write_gif(frames: list[Surface], path: Path) -> Path:
    """Save frames of equal size as a looping GIF, `GIF_STEP` seconds apart, and return `path`."""
    from PIL import Image  # imported here, so that it does not slow the game's start

    def picture(frame: Surface) -> Image.Image:
        return Image.frombytes("RGB", frame.get_size(), pygame.image.tobytes(frame, "RGB"))

    # All frames share one palette, so that the parts that do not move are stored only once.
    samples, (width, height) = frames[:: len(frames) // 6 + 1], frames[0].get_size()
    strip = Image.new("RGB", (width, height * len(samples)))
    for row, frame in enumerate(samples):
        strip.paste(picture(frame), (0, row * height))
    palette = strip.quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=4)
    first, *rest = (picture(f).quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    with writing_bytes(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=1000 * GIF_STEP, loop=0)
    return path
