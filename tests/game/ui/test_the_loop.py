"""Fight, see why you lost, train that, and fight again; and a team's career."""

import numpy as np
import pygame
import pytest

from game.storage import library, replays
from game.storage.places import home
from game.storage.teams import load_team
from game.ui.screens.battle import BattleScreen
from game.ui.screens.battle_setup import BattleSetupScreen
from game.ui.screens.drill.screen import DrillScreen
from tests.helpers import own


@pytest.fixture
def fighting(player):
    library.add(own("rookies", name="Mine"))
    player.click("Battle")
    for side in ("Blue", "Orange"):
        player.slide(f"{side}: soldiers", 3)
    player.click("Start")
    player.press("space")
    return player


@pytest.fixture
def beaten(fighting):
    fighting.click("Max")
    fighting.wait_until(lambda: fighting.top.review and fighting.top.review.finished)
    return fighting


@pytest.fixture
def clipboard(monkeypatch):
    held = [""]
    monkeypatch.setattr(pygame.scrap, "put_text", held.append)
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: held[-1])
    return held


def test_a_loss_is_reviewed_shown_trained_and_fought_again(beaten):
    beaten.assert_tidy()
    best = beaten.top.review.helpful[0]
    assert beaten.top.review.verdict() in beaten.words() and "You lost" in beaten.words()
    beaten.click("Show me")
    assert beaten.top.recording.seed == best.example.seed
    beaten.press("escape")
    beaten.click("Train that")
    assert type(beaten.top) is DrillScreen and beaten.drill.level.rewards["win"] == 1
    beaten.wait(2)
    beaten.click("Fight now")
    assert type(beaten.top) is BattleScreen
    assert list(beaten.top.recording.names) == ["Mine", "Stormers"]


def test_the_inspector_shows_the_brain_of_the_moment_on_show(fighting):
    fighting.press("3", "h", "return")
    fighting.wait(5)
    fighting.press("space", "i")
    for _ in range(2):
        fighting.wait_until(lambda: fighting.top.inspector.ready)
        fighting.assert_tidy()
        inside, shown = fighting.top.inspector.world.units, fighting.top.playback.units
        assert np.allclose(inside["x"], shown["x"], atol=0.5)
        fighting.slide("Time", 60)
    assert fighting.top.recording.soldier_names[0] in fighting.words()
    fighting.press("escape")
    assert type(fighting.top) is BattleScreen and fighting.top.inspector is None


def test_time_steps_by_a_tick_and_runs_in_slow_motion(fighting):
    fighting.wait(1)
    now = fighting.top.playback.tick
    fighting.press(",", ",", ".")
    assert fighting.top.playback.tick == now - 1
    fighting.press("z")
    fighting.wait(2)
    assert 5 < fighting.top.playback.tick - now < 20


def test_a_replays_bar_hides_its_length_and_the_list_manages_it(beaten):
    ticks = beaten.top.recording.result.ticks
    beaten.click("Save replay")
    beaten.press("escape", "escape", "escape")
    beaten.click("Replays")
    assert beaten.top.find("List").items[0].title == "Stormers beat Mine on Depot"
    beaten.press("return")
    beaten.click("Watch")
    beaten.press("f")
    assert beaten.top._view.viewport.following
    bar = beaten.find("Time")
    assert bar.point_of(ticks)[0] < bar.rect.right - 0.2 * bar.rect.width
    beaten.press("escape")
    beaten.click("Replays")
    beaten.press("return")
    beaten.click("Rename")
    beaten.type("A lesson")
    beaten.press("return", "return")
    beaten.click("Export")
    assert [path.stem for path in (home() / "exports").iterdir()] == ["a-lesson"]
    beaten.press("escape")
    beaten.click("Replays")
    beaten.press("return")
    beaten.click("Delete")
    assert replays.saved_replays() == []


def test_the_last_seconds_are_saved_as_a_gif(fighting):
    fighting.wait(1)
    fighting.press("g")
    fighting.wait_until(lambda: list(home().rglob("*.gif")))
    assert fighting.top.pace.paused and not fighting.stack.capture.recording


def test_a_rating_is_shown_and_kept(player, monkeypatch):
    monkeypatch.setattr("game.competition.rating_runs.TACTICS_TEAMS", ("rookies", "elite-rifles"))
    _, path = library.add(own("flankers", name="Mine"))
    player.click("Teams")
    player.click("Rate")
    player.wait_until(lambda: player.top.find("Rate again"))
    player.assert_tidy()
    assert "Next to beat: Elite rifles" in player.words()
    player.click("Close")
    player.wait(2)
    assert f"Rated {load_team(path).ratings[0].points:,}" in player.words()


def test_a_copied_code_is_pasted_on_teams_or_into_a_battle(player, clipboard):
    library.add(own("bats", name="Mine"))
    player.click("Teams")
    player.click("Copy code")
    player.click("Delete")
    player.press("ctrl+v", "ctrl+v", "escape")
    assert len(library.saved_teams()) == 1
    player.click("Battle")
    player.press("ctrl+v")
    assert type(player.top) is BattleSetupScreen and player.top.teams[1].name.startswith("Mine")
    clipboard.append(clipboard[-1][:200])
    player.press("ctrl+v")
    assert "damaged" in player.top.text and len(library.saved_teams()) == 1
