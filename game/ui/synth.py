"""Synthesises every sound and the music. A sound is a mix of a few voices of tone and noise."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats

RATE = 22_050  # samples per second


class SynthVoice(NamedTuple):
    """One part of a sound, which fades out over `seconds`.

    A tone glides through the frequencies in `hertz`. With `noise`, the voice is instead noise in
    the band between the two frequencies.
    """

    hertz: tuple[float, ...]
    seconds: float
    volume: float
    noise: bool = False
    delay: float = 0.0
    overtones: tuple[float, ...] = ()  # multiples of the pitch; fractional ones sound metallic


def _hiss(low: float, high: float, seconds: float, volume: float, delay: float = 0.0) -> SynthVoice:
    return SynthVoice((low, high), seconds, volume, noise=True, delay=delay)


def _clang(hertz: float, seconds: float, volume: float, delay: float = 0.0) -> SynthVoice:
    return SynthVoice((hertz,), seconds, volume, delay=delay, overtones=(1.59, 2.14, 2.92))


def _pitch(semitones: float) -> float:
    """Return the frequency in hertz of the note that is `semitones` above middle C."""
    return float(261.63 * 2 ** (semitones / 12))


def _tune(notes: Sequence[int], step: float, ring: float, volume: float) -> tuple[SynthVoice, ...]:
    """Return voices that play `notes` `step` seconds apart, each lasting `ring` seconds."""
    return tuple(
        SynthVoice((_pitch(note),), ring, volume, delay=step * n, overtones=(2, 3))
        for n, note in enumerate(notes)
    )


# The sounds of events in a world.
BLOWS = {
    "shot": (
        SynthVoice((1300, 520, 300), 0.09, 0.09, overtones=(2,)),
        _hiss(1500, 6000, 0.04, 0.04),
    ),
    "long shot": (
        _hiss(700, 7000, 0.06, 0.12),
        SynthVoice((420, 110, 60), 0.26, 0.2, overtones=(2,)),
        _hiss(150, 900, 0.4, 0.04, 0.03),
    ),
    "swing": (_hiss(300, 900, 0.12, 0.04), _hiss(800, 2400, 0.12, 0.05, 0.06)),
    "hit": (
        SynthVoice((230, 120), 0.08, 0.12),
        _clang(900, 0.07, 0.04),
        _hiss(900, 4000, 0.03, 0.04),
    ),
    "heavy hit": (
        SynthVoice((150, 55), 0.2, 0.3),
        _clang(430, 0.2, 0.08),
        _hiss(200, 2500, 0.08, 0.1),
    ),
    "block": (_clang(1150, 0.24, 0.09), _hiss(2500, 8000, 0.02, 0.06)),
    "thud": (SynthVoice((170, 110), 0.05, 0.05), _hiss(300, 1500, 0.05, 0.02)),
    # A fall and a plunge are the loudest of all the sounds.
    "fall": (
        SynthVoice((620, 380, 80), 0.36, 0.25, overtones=(2, 3)),
        SynthVoice((110, 50), 0.2, 0.55, delay=0.2),
        _clang(700, 0.12, 0.1, 0.22),
        _clang(980, 0.1, 0.06, 0.34),
    ),
    "plunge": (
        SynthVoice((1100, 800, 260), 0.65, 0.25),
        SynthVoice((80, 45), 0.3, 0.6, delay=0.66),
    ),
    "birth": _tune((19, 24), 0.05, 0.12, 0.025),
}
# The sounds of the interface, which have their own volume setting.
CHIMES = {
    "click": (SynthVoice((900, 700), 0.03, 0.06), _hiss(2000, 6000, 0.01, 0.02)),
    "bell": (_clang(880, 0.9, 0.14), _clang(880, 0.9, 0.1, 0.16)),
    "order": _tune((19, 24), 0.05, 0.09, 0.09),
    "saved": _tune((16, 23), 0.08, 0.25, 0.11),
    "milestone": _tune((12, 16, 19, 24), 0.09, 0.45, 0.11),
    "victory": (*_tune((7, 12, 16, 19, 16, 19, 24), 0.11, 0.6, 0.1), SynthVoice((131,), 1.4, 0.1)),
    "tie": _tune((12, 7, 12, 7), 0.16, 0.5, 0.1),
    "defeat": (*_tune((7, 3, 0, -5), 0.22, 0.7, 0.11), _hiss(80, 300, 0.8, 0.02)),
}

_BEAT = 0.625  # seconds
_CHORDS = (0, 7, 16), (-3, 4, 12), (-7, 0, 9), (-5, 2, 11)  # C, A minor, F and G, two bars each
_MELODY = (  # a note or a rest for each beat
    *(16, None, 19, 21, 19, None, 16, None, 12, None, 16, 14, 12, None, 9, None),
    *(9, None, 12, 14, 16, None, 12, None, 14, None, 11, 7, 14, None, None, None),
)


def samples(layers: Sequence[SynthVoice], speed: float = 1.0) -> Floats:
    """Mix voices into a wave of shape (samples,), from -1 to 1. A higher `speed` raises pitch."""
    mixed = np.zeros(round(RATE * max(layer.delay + layer.seconds for layer in layers)) + 2)
    for layer in layers:
        wave, start = _wave(layer._replace(delay=0.0), speed), round(RATE * layer.delay)
        mixed[start : start + len(wave)] += wave
    return mixed


def music() -> Floats:
    """Return the music as a stereo loop of shape (samples, 2).

    Slow chords are played twice, with a plucked tune over them the second time.
    """
    beats = 2 * len(_MELODY)
    loop = np.zeros((round(RATE * _BEAT * beats), 2))

    def pluck(beat: float, note: int, seconds: float, volume: float, right: float) -> None:
        wave = _wave(SynthVoice((_pitch(note),), seconds, volume, overtones=(2,)), 1.0)
        places = (round(RATE * _BEAT * beat) + np.arange(len(wave))) % len(loop)
        loop[places] += np.outer(wave, (1 - right, right))

    for beat in range(beats):
        chord = _CHORDS[beat // 8 % len(_CHORDS)]
        if beat % 4 == 0:
            pluck(beat, chord[0] - 12, 2.6, 0.11, 0.5)
        pluck(beat + 0.5, chord[beat % 3], 0.9, 0.04, 0.3)
        if beat >= len(_MELODY) and (note := _MELODY[beat - len(_MELODY)]) is not None:
            pluck(beat, note, 1.4, 0.06, 0.65)
    return loop


@cache
def _wave(layer: SynthVoice, speed: float) -> Floats:
    progress = np.linspace(0, 1, round(RATE * layer.seconds))
    hertz = np.multiply(layer.hertz, speed)
    if layer.noise:
        spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=len(progress)))
        bands = np.fft.rfftfreq(len(progress), 1 / RATE)
        wave = np.fft.irfft(spectrum * ((bands >= hertz[0]) & (bands <= hertz[1])), len(progress))
        wave /= wave.std()
    else:
        phase = (
            2 * np.pi * np.interp(progress, np.linspace(0, 1, len(hertz)), hertz).cumsum() / RATE
        )
        wave = np.sin(phase)
        for number, multiple in enumerate(layer.overtones, 2):
            wave += np.sin(multiple * phase) * (1 - progress) / number**1.3
    # Fade in briefly, or the sound would start with a click.
    attack = np.minimum(progress * layer.seconds / 0.004, 1.0)
    shaped: Floats = layer.volume * attack * (1 - progress) ** 2.5 * wave
    return shaped
