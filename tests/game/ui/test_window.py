import pygame
import pytest
from PIL import Image

from game.storage import autosave
from game.ui import app
from tests.game.ui.player import Player


def test_a_busy_drill_is_tidy_in_the_smallest_window(player):
    player.click("Gauntlet")
    for _ in range(450):
        player.session.tick()
    for keys in ([], ["b"], ["m"] * 14, ["p"], ["f1"], ["escape", "ctrl+s"]):
        player.press(*keys)
        player.assert_tidy()


def test_resizing_keeps_the_focus_and_the_mouse_true(drilling):
    drilling.click("Page: Set-up")
    drilling.tab_to("Lifetime")
    drilling.app.window.size = (2560, 1440)
    drilling.press("right")
    assert (drilling.stack.canvas.scale > 1.5, drilling.drill.level.lifetime) == (True, 11)
    drilling.click("Evolution")
    assert not drilling.drill.evolving


def test_the_game_starts_with_an_audio_driver_that_does_not_exist(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    player = Player()
    player.click("Enemy")
    player.wait(3)
    player.press("m")
    assert (pygame.mixer.get_init(), len(player.session.squad.milestones)) == (None, 1)
    player.app.close()


def test_the_camera_zooms_about_the_mouse_follows_and_comes_back(drilling):
    pane = drilling.screen.pane
    whole, at = pane.camera, pane.camera.to_screen(300, 500)
    drilling.send(pygame.MOUSEMOTION, pos=at)
    drilling.send(pygame.MOUSEWHEEL, y=3)
    assert pane.camera.zoom > 1.5 * whole.zoom
    assert pane.camera.to_world(*at) == pytest.approx((300, 500), abs=1)
    drilling.press("space", "b", "f")
    drilling.wait(2)
    best = drilling.drill.arena.units[drilling.session.selected]
    assert pane.camera.rect.collidepoint(pane.camera.to_screen(best.x, best.y))
    drilling.press("0")
    assert pane.camera.zoom == whole.zoom


def test_a_screenshot_and_a_gif_are_saved(drilling, home):
    drilling.press("f12", "f10")
    for _ in range(5):
        drilling.app.frame(0.1)
    drilling.press("f10")
    drilling.wait_until(lambda: drilling.stack.message.endswith(".gif"))
    [still], [film] = (list((home / "captures").glob(f"*.{kind}")) for kind in ("png", "gif"))
    with Image.open(still) as picture, Image.open(film) as animation:
        assert (picture.size, animation.n_frames >= 5) == ((1024, 640), True)


def test_an_unexpected_error_saves_the_squad_writes_a_log_and_says_where(
    drilling, home, monkeypatch, capsys
):
    monkeypatch.setattr(app, "App", lambda seed, workers: drilling.app)
    monkeypatch.setattr(drilling.session, "tick", lambda: 1 / 0)
    with pytest.raises(SystemExit):
        app.play(None)
    [log], said = (home / "logs").iterdir(), capsys.readouterr().err
    assert "ZeroDivisionError" in log.read_text()
    assert str(log) in said
    drilling.session.autosave._lock.release(force=True)  # as the system does when a process dies
    [entry] = autosave.recoverable()
    assert (str(entry.path) in said, entry.summary.soldiers) == (True, 50)
    drilling.start()
