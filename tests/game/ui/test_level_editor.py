from game.arena.level import Wall
from game.storage.levels import load_level


def draw(player, start, end=None):
    camera = player.top.find("Arena").viewport.camera
    player.drag(camera.to_screen(*start), camera.to_screen(*(end or start)))


def test_a_level_is_drawn_on_the_grid_undone_tested_and_saved_as_plain_toml(player, home):
    player.click("Level editor")
    editor = player.top
    player.click("Tool: wall")
    draw(player, (103, 196), (297, 254))
    assert editor.level.wall == (Wall((100, 200), (300, 250)),)
    player.press("ctrl+z")
    assert editor.level.wall == ()
    player.press("ctrl+y")

    player.click("Test-play")
    assert player.drill.level.wall == editor.level.wall != ()
    player.press("escape")
    assert player.top is editor

    player.save_as('My "maze" / 1')
    assert load_level("my-maze-1") == editor.level
    assert editor.level.name == 'My "maze" / 1'
    text = (home / "levels" / "my-maze-1.toml").read_text()
    assert "[[wall]]\nfrom = [100, 200]\nto = [300, 250]\n" in text


def test_leaving_an_unsaved_level_asks_first(player):
    player.click("Level editor")
    player.click("Tool: wall")
    draw(player, (100, 100), (100, 300))
    player.click("Menu")
    assert player.top.title == "Save the level first?"
