import shutil

import pygame

from game.play.level_draft import BLANK, LevelDraft
from game.storage.levels import load_level
from game.worlds.pieces import Wall
from tests.helpers import FIXTURES


def draw(player, start, end=None):
    camera = player.top.find("Arena").viewport.camera
    player.drag(camera.to_screen(*start), camera.to_screen(*(end or start)))


def test_a_level_is_drawn_on_the_grid_undone_tested_and_saved_as_plain_toml(player, home):
    player.click("Level editor")
    editor = player.top
    player.click("Tool: wall")
    draw(player, (103, 196), (297, 254))
    assert editor.draft.level.wall == (Wall((100, 200), (300, 250)),)
    player.press("ctrl+z")
    assert editor.draft.level.wall == ()
    player.press("ctrl+y")

    player.click("Test-play")
    assert player.drill.level.wall == editor.draft.level.wall != ()
    player.press("escape")
    assert player.top is editor

    player.save_as('My "maze" / 1')
    assert load_level("my-maze-1") == editor.draft.level
    assert editor.draft.level.name == 'My "maze" / 1'
    text = (home / "levels" / "my-maze-1.toml").read_text()
    assert "[[wall]]\nfrom = [100, 200]\nto = [300, 250]\n" in text


def test_leaving_an_unsaved_level_asks_first(player):
    player.click("Level editor")
    player.click("Tool: wall")
    draw(player, (100, 100), (100, 300))
    player.click("Back")
    assert player.top.title == "Save the level first?"


def test_changing_the_kind_puts_down_what_is_in_hand(player):
    player.click("Level editor")
    editor = player.top
    at = editor.find("Arena").viewport.camera.to_screen(*editor.draft.level.spawn[0].at)
    player.send(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
    player.send(pygame.MOUSEMOTION, pos=(at[0] + 50, at[1]))
    player.tab_to("Battle")
    player.press("return", "escape")
    assert len(editor.draft.level.spawn) == 2


def test_a_level_from_elsewhere_still_finds_its_enemy_team_once_saved(player, tmp_path):
    shutil.copy(FIXTURES / "team-format-1.json", tmp_path / "foes.json")
    text = '[[spawn]]\nat = [99, 99]\n[[enemy]]\nkind = "team"\nteam = "foes.json"\nat = [500, 99]'
    (tmp_path / "theirs.toml").write_text(text)
    player.click("Level editor")
    player.send(pygame.DROPFILE, file=str(tmp_path / "theirs.toml"))
    player.save_as("Mine")
    (tmp_path / "foes.json").unlink()
    player.click("Open")
    player.pick("Mine")
    player.click("Test-play")
    assert len(player.drill.arena.units) == 50 + 5 * 10


def test_each_description_is_undone_by_itself(player):
    player.click("Level editor")
    draft = player.top.draft
    for text in "first", "second":
        player.click("Description…")
        player.press("ctrl+a")
        player.type(text)
        player.press("return")
    player.press("ctrl+z")
    assert draft.level.about == "first"


def test_undo_keeps_the_name_that_was_saved_and_a_change_ends_the_redo():
    draft = LevelDraft()
    for what, change in ("life", {"lifetime": 20.0}), ("size", {"size": (900.0, 900.0)}):
        draft.change(what, draft.level.changed(**change))
    draft.save("Mine")
    draft.travel(back=True)
    assert (draft.level.name, draft.level.size) == ("Mine", BLANK.size)
    draft.change("life", draft.level.changed(lifetime=30.0))
    draft.travel(back=False)
    assert (draft.level.lifetime, draft.level.size) == (30.0, BLANK.size)
