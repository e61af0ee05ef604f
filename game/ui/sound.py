"""Plays the sounds and the music. Without an audio device the game is simply silent."""

import math
import time
from collections import Counter
from functools import cache

import numpy as np
import pygame

from evolution.kernels import Floats
from game.storage.preferences import Preferences
from game.ui import synth

_REPEAT_GAP = 0.07  # seconds before a sound may repeat; otherwise fifty soldiers make a din
_SPEEDS = 1.0, 0.93, 1.08, 0.97, 1.04  # pitches, so that a combat sound varies each time
_CHANNELS = 64  # enough for every combat sound to repeat at once, so that none is dropped
_WIDEST_PAN = 0.85  # the limit of stereo panning, so that no sound is in one ear alone


class Sounds:
    """Plays the sounds of `synth` by name, at the volumes of the `preferences`."""

    def __init__(self) -> None:
        self.preferences = Preferences()
        self._played_at: dict[str, float] = {}
        self._plays = Counter[str]()
        self._sound = cache(_sound)
        self._music: pygame.Channel | None = None
        try:
            pygame.mixer.init(synth.RATE, -16, 2, allowedchanges=0)
        except pygame.error:
            return
        pygame.mixer.set_num_channels(_CHANNELS)
        pygame.mixer.set_reserved(1)
        self._music = pygame.Channel(0)

    def play(self, name: str, right: float = 0.0, loudness: float = 1.0) -> None:
        """Play a sound, unless it was played a moment ago.

        `right` pans it, from -1 (left) to 1. `loudness` is from 0 to 1, because the mixer cannot
        amplify: a volume above 1 would wrap round to near silence.
        """
        now, chime = time.monotonic(), name in synth.CHIMES
        volume = min(loudness, 1.0) * (
            self.preferences.interface_volume if chime else self.preferences.volume
        )
        if not (volume and self._music) or now - self._played_at.get(name, 0.0) < _REPEAT_GAP:
            return
        self._played_at[name] = now
        self._plays[name] += not chime
        if channel := self._sound(name, _SPEEDS[self._plays[name] % len(_SPEEDS)]).play():
            angle = (1 + _WIDEST_PAN * min(max(right, -1), 1)) * math.pi / 4
            channel.set_volume(volume * math.cos(angle), volume * math.sin(angle))

    def play_music(self) -> None:
        """Start the music unless it is muted or already playing, and set its volume."""
        if self._music:
            if self.preferences.music_volume and not self._music.get_busy():
                self._music.play(pygame.Sound(buffer=_music()), loops=-1)
            self._music.set_volume(self.preferences.music_volume)


def _sound(name: str, speed: float) -> pygame.Sound:
    wave = math.sqrt(2) * synth.samples((synth.BLOWS | synth.CHIMES)[name], speed)
    return pygame.Sound(buffer=_as_pcm(np.column_stack([wave, wave])))


@cache
def _music() -> bytes:
    return _as_pcm(synth.music())


def _as_pcm(stereo: Floats) -> bytes:
    return (32_767 * np.clip(stereo, -1, 1)).astype(np.int16).tobytes()
