import itertools

import pygame
import pytest

from game.ui.screens.drill.screen import DrillScreen
from game.ui.screens.menu import Menu
from game.ui.sound import Sounds
from game.ui.widgets.base import now
from game.ui.widgets.controls import Button
from tests.game.ui.player import Player


def test_every_screen_can_be_entered_left_and_entered_again_by_keyboard(player):
    for _ in range(2):
        for dialog in ("Load a team", "More drills", "Replays"):
            player.tab_to(dialog)
            player.press("return")
            assert len(player.host.layers) == 2
            player.press("escape")
        player.tab_to("Maze")
        player.press("return")
        for dialog in ("Save", "Load", "More…", "Keys (F1)"):
            player.tab_to(dialog)
            player.press("return")
            assert len(player.host.layers) == 2
            player.press("escape")
            assert isinstance(player.top, DrillScreen)
        player.press("escape")
        assert isinstance(player.top, Menu)


def assert_tidy(player):
    canvas = player.host.canvas
    controls = [widget for widget in player.top.widgets if widget.focusable]
    for widget in controls:
        assert canvas.rect.inflate(0.1, 0.1).contains(widget.rect), widget.name
        if type(widget) is Button and not widget.icon:
            assert canvas.text_width(now(widget.label), bold=True) < widget.rect.width - 5, (
                widget.name
            )
    for first, second in itertools.combinations(controls, 2):
        assert not first.rect.inflate(-0.1, -0.1).colliderect(second.rect), (
            first.name,
            second.name,
        )


@pytest.mark.parametrize("size", [(1024, 640), (1366, 768), (1100, 1400), (3840, 2160)])
def test_no_control_overlaps_another_or_is_cut_off(size):
    player = Player(size)
    assert_tidy(player)
    player.click("Rovers")
    for _ in range(450):
        player.workshop.tick()
    for keys in ([], ["b"], ["m"] * 14, ["p"], ["f1"], ["escape", "ctrl+s"]):
        player.press(*keys)
        assert_tidy(player)
    player.app.close()


def test_resizing_keeps_the_focus_and_the_mouse_true(drilling):
    drilling.tab_to("Lifetime")
    drilling.app.window.size = (2560, 1440)
    drilling.press("right")
    assert (drilling.host.canvas.scale > 1.5, drilling.drill.level.lifetime) == (True, 11)
    drilling.click("Evolution")
    assert not drilling.drill.evolving


def test_the_game_starts_with_an_audio_driver_that_does_not_exist(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    player = Player()
    player.click("Enemy")
    player.wait(3)
    player.press("m")
    assert (pygame.mixer.get_init(), len(player.workshop.squad.lessons)) == (None, 1)
    player.app.close()


def test_a_sound_plays_unless_switched_off(player):
    sounds = Sounds()
    sounds.interface_volume = 0
    sounds.play("milestone")
    assert not pygame.mixer.get_busy()
    sounds.interface_volume = 1
    sounds.play("milestone")
    assert pygame.mixer.get_busy()


@pytest.mark.parametrize(
    "start", ["Turret", "Fight or Flight", "Play Fight or Flight", "Battle", "Spar", "Teams"]
)
def test_random_input_never_crashes(player, rng, start):
    player.click(start)
    keys = [*"pembnxcswadrt.123", "space", "return", "escape", "tab", "up", "left", "delete", "f1"]
    keys += ["ctrl+z", "ctrl+s", "ctrl+o"]
    seen = set()
    for _ in range(250):
        die, start, end = rng.random(), *rng.uniform((0, 0), (1024, 640), (2, 2)).tolist()
        if die < 0.4:
            player.press(str(rng.choice(keys)))
        elif die < 0.65:
            controls = [widget for widget in player.top.widgets if widget.focusable]
            player.drag(controls[rng.integers(len(controls))].rect.center)
        elif die < 0.9:
            player.drag(start, end, button=int(rng.choice([1, 1, 3])))
        else:
            player.type(str(rng.choice(["a", "\0", "\u200b", "é🙂"])))
            player.send(pygame.MOUSEWHEEL, y=-1)
            for _ in range(5):
                player.app.frame(0.1)
        player.host.running = True
        seen.add(type(player.top).__name__)
    assert len(seen) > 1
