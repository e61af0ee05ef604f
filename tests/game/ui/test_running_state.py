"""The files that the window keeps rewriting: they lose nothing, and do not fill the trash."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from game.storage import autosave, campaign, fighters, ladders, trash
from game.storage.preferences import load_preferences, preferences_path, save_preferences
from game.training.missions import Star
from tests.helpers import own


def test_stars_and_wins_add_up_without_copies():
    for score, mission in enumerate(campaign.missions()[:2]):
        campaign.award(mission, {Star.GOAL}, own("rookies"))
        ladders.record_win("duel", mission.key, score)
    assert (len(campaign.load_stars()), len(ladders.best_wins("duel"))) == (2, 2)
    assert trash.contents() == []


@pytest.mark.parametrize("version", ["", "format = 2\n"])
def test_two_copies_keep_each_others_settings_and_the_comments(home, version):
    home.mkdir()
    preferences_path().write_text(f"{version}Volume = 0  # the baby is asleep\n")
    start = load_preferences()
    for change in ({"scale": 1.2}, {"volume": 0.1}):
        save_preferences(replace(start, **change), start)
    now = load_preferences()
    assert (now.scale, now.volume, now.music_volume) == (1.2, 0.1, start.music_volume)
    assert "Volume = 0.1  # the baby is asleep" in preferences_path().read_text()
    assert trash.contents() == []


def test_the_editor_says_that_it_kept_the_earlier_level(player):
    player.click("Level editor")
    for about in ("One", "Two"):
        player.screen.draft.edit(player.screen.draft.level.changed(about=about))
        player.press("ctrl+s", "return")
    assert "the earlier level is in the trash" in player.stack.message


@pytest.mark.parametrize("screen", ["duel", "trade-offs", "sparring"])
def test_all_training_is_autosaved_within_half_a_minute(player, home, monkeypatch, screen):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(autosave, "time", clock)
    if screen == "duel":
        player.click("Duel")
        player.finish_loading()
        player.click("Train a fighter")
        player.press("return", "space")
        player.screen.trainer.steps = 1
    elif screen == "trade-offs":
        player.click("Enemy")
        player.press("t", "space")
        player.screen.trainer.step()
        player.screen.trainer.step()
    else:
        player.click("Spar")
        player.click("Start")
        player.screen.partners.squad.smite(0)
    clock.monotonic = lambda: 15.0
    player.wait(0.1)
    (kept := player.screen._autosave).wait()
    left_behind = kept.path.read_bytes()
    for each in player.stack.screens:
        each.rescue()
    assert not kept.path.exists()

    (home / "autosave" / "killed.json").write_bytes(left_behind)
    player.restart()
    if screen == "duel":
        assert ("Rescued" in player.stack.message, len(fighters.saved_fighters())) == (True, 2)
    else:
        assert player.top.title == "Recover your squad?"
