"""What SDL's mixer really puts out, as its disk driver records it."""

import time

import numpy as np
import pygame
import pytest

from game.storage.preferences import Preferences
from game.ui import synth
from game.ui.pace import Pace
from game.ui.sound import Sounds
from game.ui.views.camera import Camera
from game.ui.views.combat_effects import CombatEffects, UnitLook
from game.ui.views.effects import Effects
from game.ui.views.ground import Ground
from game.ui.views.motion_policy import MotionPolicy
from game.worlds.world import Event, EventKind


@pytest.fixture
def peaks(monkeypatch, tmp_path):
    """A function that plays something, and returns the peaks of the left and right channels."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path := tmp_path / "mixed.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "1")

    def record(volume, play):
        pygame.mixer.quit()
        sounds = Sounds()
        sounds.preferences = Preferences(volume=volume, interface_volume=volume)
        # The mixer is faster than real time here, so the sound must wait for its volume.
        sound_of = sounds._sound
        sounds._sound = lambda *key: pygame.Sound(buffer=bytes(40_000) + sound_of(*key).get_raw())
        play(sounds)
        while pygame.mixer.get_busy():
            time.sleep(0.002)
        pygame.mixer.quit()
        return abs(np.fromfile(path, np.int16).reshape(-1, 2) / 32_767).max(0)

    return record


def in_a_fight(kind, x):
    """A function that shows one event among strangers, in a view that is 100 wide."""

    def play(sounds):
        policy = MotionPolicy(Pace(), sounds, fighting=True)
        policy.look(Camera(pygame.FRect(0, 0, 100, 100), 1.0))
        look = UnitLook("rifle", (0, 0, 0), 0.0)
        show = CombatEffects(Effects(), Ground(), policy, lambda unit: look, people=())
        (show._fall if kind == EventKind.FALL else show._plunge)(Event(kind, 0, 0, 1, x, 0))

    return play


@pytest.mark.parametrize("volume", [0.1, 0.8, 1.0])
@pytest.mark.parametrize("kind", [EventKind.FALL, EventKind.PLUNGE])
def test_a_fall_is_louder_than_the_heaviest_hit_and_in_the_right_ear(peaks, kind, volume):
    heaviest = peaks(volume, lambda sounds: sounds.play("heavy hit", right=1.0))
    left, right = peaks(volume, in_a_fight(kind, x=100))
    assert right > heaviest.max() > 0 and right > 4 * left


def test_a_loudness_above_1_does_not_wrap_round(peaks):
    usual = peaks(1.0, lambda sounds: sounds.play("hit"))
    assert peaks(1.0, lambda sounds: sounds.play("hit", loudness=1.6)) == pytest.approx(usual)


def test_falls_and_plunges_are_the_loudest_sounds_at_every_pitch_and_do_not_clip():
    heights = {
        name: [abs(synth.samples(voices, speed)).max() for speed in (0.93, 0.97, 1, 1.04, 1.08)]
        for name, voices in (synth.BLOWS | synth.CHIMES).items()
    }
    falls = heights.pop("fall") + heights.pop("plunge")
    assert max(map(max, heights.values())) < min(falls) <= max(falls) < 0.5**0.5
