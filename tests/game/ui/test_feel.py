"""Effects, shakes, the camera and the sounds, and what governs them."""

import math

import numpy as np
import pygame
import pytest
from msgspec.structs import replace
from pygame import FRect

from game.modes.commands import Commander
from game.storage.preferences import Preferences
from game.ui import synth
from game.ui.sound import Sounds
from game.ui.views.viewport import Viewport


def watch_a_battle(player, monkeypatch, speed="1", seconds=14):
    """What is heard, the most effects at once, and how often the game stood still."""
    heard, stops, effects = [], [], 0
    monkeypatch.setattr(player.stack.sounds, "play", lambda *sound: heard.append(sound))
    player.click("Battle")
    player.top.commanders = [Commander.NOBODY] * 2
    player.click("Start")
    monkeypatch.setattr(player.top.pace, "stop", stops.append)
    player.press(speed)
    heard.clear()
    for frame in range(30 * seconds):
        player.app.frame(1 / 30, drawn=frame % 30 == 0)
        effects = max(effects, len(player.top._view.effects))
    return heard, effects, len(stops)


def test_blows_are_seen_felt_and_heard_from_where_they_land(player, monkeypatch):
    heard, effects, stops = watch_a_battle(player, monkeypatch)
    places = [sound[1] for sound in heard if sound[0] in synth.BLOWS]
    assert {"shot", "hit", "fall"} <= {name for name, *_ in heard}
    assert min(places) < -0.1 < 0.1 < max(places)
    assert effects > 10 and stops > 0


def test_with_reduced_motion_nothing_stops_and_the_camera_holds_still(player, monkeypatch):
    player.stack.apply_preferences(replace(player.stack.preferences, reduced_motion=True))
    _, _, stops = watch_a_battle(player, monkeypatch)
    camera = player.top.find("Arena").viewport.camera
    assert stops == 0 and camera.rect.contains(camera.area(0, 0, *player.top.recording.level.size))


def test_at_max_effects_give_way(player, monkeypatch):
    heard, effects, stops = watch_a_battle(player, monkeypatch, "4", 2)
    assert player.top.playback.tick > 200
    assert ([name for name, *_ in heard if name in synth.BLOWS], effects, stops) == ([], 0, 0)


def test_the_camera_closes_in_on_the_action_and_keeps_all_of_it_in_view():
    viewport = Viewport(lambda: (1100.0, 640.0))
    viewport.room, viewport.framing = FRect(0, 0, 1280, 700), True
    whole = viewport.camera.zoom
    for places, closer in (([[900, 500], [1000, 560]], True), ([[50, 50], [1050, 600]], False)):
        for _ in range(300):
            viewport.frame(np.array(places, float), 1 / 60)
        assert (viewport.camera.zoom > 1.5 * whole) == closer
        assert all(viewport.room.collidepoint(viewport.camera.to_screen(*each)) for each in places)


@pytest.mark.parametrize(("name", "volume"), [("hit", "volume"), ("milestone", "interface_volume")])
def test_a_sound_plays_unless_its_volume_is_off(player, name, volume):
    pygame.mixer.stop()
    sounds = Sounds()
    sounds.preferences = Preferences(**{volume: 0.0})
    sounds.play(name)
    assert not pygame.mixer.get_busy()
    sounds.preferences = Preferences()
    sounds.play(name)
    assert pygame.mixer.get_busy()


def test_the_music_follows_its_slider(player):
    player.click("Settings")
    player.slide("Music", 0.25)
    assert pygame.Channel(0).get_busy() and math.isclose(pygame.Channel(0).get_volume(), 0.25)


def test_no_sound_is_silent_or_clips():
    waves = [synth.samples(layers, 1.0) for layers in (synth.BLOWS | synth.CHIMES).values()]
    assert all(0.02 < abs(wave).max() * math.sqrt(2) <= 1 for wave in [*waves, synth.music()])
