import pygame
import pytest

from game.storage.preferences import preferences_path


def test_settings_are_kept_and_a_rebound_key_moves_the_player(player):
    player.click("Settings")
    player.slide("Shots and blows", 0.25)
    player.click("Reduced motion")
    player.click("Key: up")
    player.press("q")
    player.restart()
    assert (player.stack.sounds.preferences.volume, player.stack.canvas.calm) == (0.25, True)
    player.click("Enemy")
    player.press("p")
    for key, move in (("w", (0, 0)), ("q", (0, -1))):
        player.hold(key)
        player.wait(0.1)
        assert player.drill.person.intent.move == move


def test_binding_a_key_that_is_taken_swaps_the_two(player):
    player.click("Settings")
    player.click("Key: up")
    player.press("s")
    assert (player.stack.keys.name("up"), player.stack.keys.name("down")) == ("S", "W")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("volum = 1", "volume"), ("scale = 9", "scale must be"), ("[keys]\nup = 'nokey'", "nokey")],
)
def test_a_mistake_in_the_file_is_named_and_the_file_is_kept(player, home, text, cause):
    preferences_path().write_text(text)
    player.restart()
    assert cause in player.top.text
    player.click("OK")
    player.click("Settings")
    player.click("Gamepad")
    assert [path.read_text() for path in (home / "trash").iterdir()] == [text]


def test_a_gamepad_works_the_menus_and_moves_the_player(player):
    def push(button):
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            player.send(kind, instance_id=0, button=button)

    for button in ("DPAD_RIGHT", "DPAD_RIGHT", "A", "A"):
        push(getattr(pygame, f"CONTROLLER_BUTTON_{button}"))
    assert player.drill.level.name == "Flag"
    player.press("p")
    tilt = {"instance_id": 0, "axis": pygame.CONTROLLER_AXIS_LEFTX}
    for value, move in ((30_000, (1, 0)), (0, (0, 0))):
        player.send(pygame.CONTROLLERAXISMOTION, value=value, **tilt)
        player.wait(0.1)
        assert player.drill.person.intent.move == move


def test_settings_are_saved_again_once_a_faulty_file_is_deleted(player):
    preferences_path().write_text("?")
    player.restart()
    preferences_path().unlink()
    player.click("OK")
    player.click("Settings")
    player.click("Gamepad")
    assert "gamepad = false" in preferences_path().read_text()
