"""A level that was typed by hand keeps its comments and layout when the editor saves it."""

import re

import pytest
from msgspec.structs import replace

from game.play.level_draft import LevelDraft, converted
from game.storage import trash
from game.storage.levels import levels_folder, load_level
from game.worlds.levels import BattleMap
from game.worlds.pieces import Crate, Wall

TYPED = """\
# Homework 3
format = 3
name = "Yard #1"   # not a comment: "#1"
about = '''Two lines,
# and this is the second'''
size = [
  800,  # wide
  # and
  600,
]
Shuffle = False  # for now

[rewards]
# the only one
approach_flag = 1.0

# Where they start
[[spawn]]
at = [80, 300]

# First wall
[[wall]]
from = [200, 100]  # top
to = [200, 200]

# The goal
[[flag]]
at = [720, 300]

# Second wall
[[wall]]
from = [300, 100]
to = [300, 200]  # bottom

# Third wall
[[wall]]
from = [400, 100]
to = [400, 200]

# The end
"""
EDITS = {
    "nothing": lambda level: level,
    "move": lambda level: level.swap(level.wall[0], replace(level.wall[0], start=(9.0, 9.5))),
    "add": lambda level: level.swap(None, Wall((5.0, 5.0), (50.0, 5.0))),
    "add a kind": lambda level: level.swap(None, Crate((50.0, 50.0))),
    "delete": lambda level: level.swap(level.wall[1], None),
    "delete all": lambda level: level.changed(wall=()),
    "keys": lambda level: level.changed(size=(900.0, 600.0), about="", shuffle=True, lifetime=7.0),
    "sliders": lambda level: level.changed(rewards={"move": 0.5}),
    "to a map": lambda level: converted(BattleMap, level),
}
STYLES = {
    "plain": TYPED,
    "old": TYPED.replace("format = 3", 'rules = "live-fire"\napart = true'),
    "two spellings": TYPED.replace("[[wall]]", "[[Wall]]", 1),
    "inline": re.sub(r"\[\[wall]]\n.*\n.*\n", "", TYPED).replace(
        "[rewards]", "wall = [{from=[1,1], to=[1,90]}, {from=[9,1], to=[9,90]}] # top\n[rewards]"
    ),
}


def saved(text, edit, name="Yard #1"):
    levels_folder().mkdir(parents=True)
    (path := levels_folder() / "yard.toml").write_text(text)
    (draft := LevelDraft()).open(load_level(path), {}, path)
    draft.edit(EDITS[edit](draft.level))
    path = draft.save(name)
    assert load_level(path) == draft.level
    return path.read_text()


def comments(text):
    return sorted(re.findall(r"# (?!and this).*", text))


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("style", STYLES)
def test_every_comment_outlives_every_edit(style, edit):
    assert comments(saved(STYLES[style], edit)) == comments(STYLES[style])


@pytest.mark.parametrize("edit", ["move", "add", "add a kind", "delete", "sliders"])
def test_comments_stay_with_their_lines(edit):
    text = saved(TYPED, edit)
    assert text.startswith(TYPED[: TYPED.index("Shuffle")])
    assert "# The goal\n[[flag]]\nat = [720, 300]\n" in text
    assert "# Third wall\n[[wall]]\nfrom = [400, 100]\n" in text
    assert re.search(r"# First wall\n\[\[wall]]\nfrom = .*]  # top\n", text)


def test_the_earlier_version_goes_to_the_trash():
    saved(TYPED, "move")
    assert [item.listing.path.read_text() for item in trash.contents()] == [TYPED]


def test_a_copy_under_a_new_name_has_the_comments_too():
    assert comments(saved(TYPED, "move", "Another")) == comments(TYPED)
    assert trash.contents() == []


def test_a_mission_table_is_kept():
    assert '[mission]\nbrief = "Go"\n' in saved(TYPED + '[mission]\nbrief = "Go"\n', "add")
