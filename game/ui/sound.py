"""Short sounds, synthesised at start-up. Without an audio device the game is simply silent."""

import time
from typing import NamedTuple

import numpy as np
import pygame

_RATE = 22_050


class _Tone(NamedTuple):
    pitches: tuple[float, ...]  # hertz, glided through
    seconds: float
    volume: float
    noise: float = 0.0


_TONES = {
    "shot": _Tone((900, 300), 0.06, 0.10, noise=0.4),
    "hit": _Tone((260, 140), 0.06, 0.10, noise=0.3),
    "hurt": _Tone((180, 90), 0.12, 0.25, noise=0.4),
    "death": _Tone((320, 70), 0.25, 0.16, noise=0.2),
    "plunge": _Tone((700, 500, 300, 90), 0.6, 0.14),
    "block": _Tone((700, 500), 0.04, 0.14, noise=0.6),
    "bell": _Tone((880, 878), 0.7, 0.18),
    "birth": _Tone((620, 880), 0.05, 0.03),
    "milestone": _Tone((523, 523, 659, 659, 784, 784, 1047, 1047), 0.5, 0.2),
    "saved": _Tone((660, 660, 990, 990), 0.18, 0.15),
}
_INTERFACE = ("milestone", "saved", "bell")
_REST = 0.12  # seconds before the same sound plays again, or fifty soldiers make a din


class Sounds:
    """Plays sounds by name."""

    def __init__(self) -> None:
        self.volume = self.interface_volume = 1.0
        self._played_at: dict[str, float] = {}
        try:
            pygame.mixer.init(_RATE, -16, 1, allowedchanges=0)
            self._sounds = {name: pygame.Sound(buffer=_wave(tone)) for name, tone in _TONES.items()}
        except pygame.error:
            self._sounds = {}

    def play(self, name: str) -> None:
        """Play a sound, unless it has only just been played."""
        now = time.monotonic()
        volume = self.interface_volume if name in _INTERFACE else self.volume
        if volume and name in self._sounds and now - self._played_at.get(name, 0.0) > _REST:
            self._played_at[name] = now
            self._sounds[name].set_volume(volume)
            self._sounds[name].play()


def _wave(tone: _Tone) -> bytes:
    progress = np.linspace(0.0, 1.0, round(_RATE * tone.seconds))
    pitch = np.interp(progress, np.linspace(0.0, 1.0, len(tone.pitches)), tone.pitches)
    hiss = np.random.default_rng(0).uniform(-1.0, 1.0, len(progress))
    wave = (1 - tone.noise) * np.sin(2 * np.pi * pitch.cumsum() / _RATE) + tone.noise * hiss
    envelope = np.minimum(progress * 30, 1.0) * (1 - progress) ** 1.5
    return bytes((32_767 * tone.volume * envelope * wave).astype(np.int16))
