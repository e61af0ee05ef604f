"""Testing a team, and seeing, restoring and emptying the trash."""

from game.storage import files, library, trash
from game.storage.levels import levels_folder
from game.ui.screens.team_exam import TeamExamScreen
from game.ui.screens.teams import TeamsScreen
from tests.helpers import own


def replaced(path):
    files.write_file(path, "old" * 500)
    files.write_file(path, "new")
    return path


def test_a_team_can_be_tested_on_its_own_level_or_a_chosen_one(player, home):
    library.add(own("rookies", name="Army", level=None))
    player.click("Teams")
    for name, clicks, level in (("Marksmen", [], "Range"), ("Army", ["Flag"], "Flag")):
        player.pick(name, "Teams")
        player.assert_tidy()
        for each in ["Test", *clicks]:
            player.click(each)
        assert isinstance(player.top, TeamExamScreen)
        assert f"Test on {level}" in player.words()
        player.press("escape")
        assert isinstance(player.top, TeamsScreen)
    assert trash.contents() == []


def test_a_level_and_any_other_file_come_back_where_they_were(player, tmp_path):
    paths = replaced(levels_folder() / "yard.toml"), replaced(tmp_path / "Marks 3B.csv")
    player.click("Teams")
    for path in paths:
        player.click("Trash")
        player.assert_tidy()
        player.pick(path.name)
        assert path.read_text() == "old" * 500
    assert str(path) in player.top.text
    assert [item.listing.path.read_text() for item in trash.contents()] == ["new", "new"]


def test_a_file_from_nowhere_known_can_be_got_back(home):
    files.write_file(home / "trash" / "odd.bin", b"\0\1")
    assert trash.restore(*trash.contents()) == home / "rescued" / "odd.bin"


def test_the_trash_shows_its_size_and_is_emptied_only_after_confirming(player, home, tmp_path):
    replaced(tmp_path / "a.csv"), replaced(tmp_path / "b.svg")
    player.click("Teams")
    player.click("Trash")
    assert "2 items (3.0 kB)" in player.top.text
    player.click("Empty the trash")
    player.press("return")
    assert len(trash.contents()) == 2
    for name in ("Trash", "Empty the trash", "Delete for good"):
        player.click(name)
    assert list(home.glob("trash*/*")) == []


def test_a_deleted_team_cannot_be_undone_once_the_trash_is_empty(player):
    library.add(own("rookies", name="Gone"))
    player.click("Teams")
    player.pick("Gone", "Teams")
    for name in ("Delete", "Trash", "Empty the trash", "Delete for good"):
        player.click(name)
    player.press("ctrl+z")
    assert (library.saved_teams(), player.top) == ([], player.screen)
