"""A name stays text: it can be seen and told apart, and it affects nothing beside it."""

# ruff: noqa: RUF001 (the names are in many scripts)

import json
from xml.etree import ElementTree

import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st

from game.cli import console
from game.errors import printable
from game.names import UNNAMED, safe_name, with_directions_isolated
from game.storage.drawings import save_drawing
from game.storage.teams import load_team
from tests.helpers import FIXTURES, wired

REAL_NAMES = {
    "Arabic": "الصُّقُور 2",
    "Hebrew": "יַנְשׁוּפִים",
    "Persian": "گرگ\u200cهای خاکستری",
    "Hindi": "क्\u200dषत्रिय उल्लू",
    "Malayalam": "അവന്\u200d",
    "Thai": "นก\u200bฮูก",
    "Japanese": "葛\U000e0100城",
    "Vietnamese": "Đội Cú Mèo",
    "family": "👩🏽\u200d👩\u200d👧 team",
    "rainbow": "🏳\ufe0f\u200d🌈 ❤\ufe0f 1\ufe0f\u20e3",
    "Scotland": "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
}
HIDDEN = (
    "\n\u200b\u200c\u200d\u200e\u202e\u2060\u2066\ufeff\xad\u3164\ufe0f\u2800\U000e0041\x1b\uffff"
)


@pytest.mark.parametrize("name", REAL_NAMES.values(), ids=REAL_NAMES)
def test_a_real_name_is_not_changed(name):
    assert safe_name(name) == printable(name) == name


@pytest.mark.parametrize("hidden", HIDDEN, ids=ascii)
def test_a_hidden_character_shows(hidden):
    assert safe_name(f"Rifles{hidden}") == "Rifles\ufffd"


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("", UNNAMED),
        (" \u3000", UNNAMED),
        (" Two \xa0words ", "Two words"),
        ("Cafe\u0301", "Café"),
        ("\u0301Owls", "Owls"),
        ("x" + "\u0310" * 50, "x" + "\u0310" * 6),
        ("\u200fינשוף\u202c", "ינשוף"),
    ],
)
def test_names_that_look_alike_become_equal(name, safe):
    assert safe_name(name) == safe


@given(st.text(st.characters() | st.sampled_from(HIDDEN + "".join(REAL_NAMES.values()))))
def test_a_safe_name_is_short_printable_and_stays_the_same(text):
    name = safe_name(text, 12)
    assert 1 <= len(name) <= 12 and name == printable(name) == name.strip() == safe_name(name, 12)


def test_every_name_in_a_team_file_is_made_safe(tmp_path):
    document, name = json.loads((FIXTURES / "team-format-2.json").read_bytes()), "Owls\u202e"
    document["name"] = document["level"]["name"] = name
    document["roles"] = [["bat", name]] * len(document["genomes"])
    document["soldiers"][0] = {"name": name, "family": name, "parents": [name]}
    (tmp_path / "t").write_text(json.dumps(document))
    team = load_team(tmp_path / "t")
    best = team.profiles_in_order()[0]
    found = {team.name, team.level.name, team.roles[0].group, best.name, best.family, *best.parents}
    assert found == {"Owls\ufffd"}


def test_the_terminal_obeys_nothing_in_a_name(capsys):
    name = "[/b]:owl:\x1b[2J\u202e"
    console.show(False, {}, [name], [[name], [name]])
    with console.progress_bar(name, 1) as advance:
        advance(note=name)
    out, err = capsys.readouterr()
    assert (out + err).count("[/b]:owl:\ufffd[2J\ufffd") == 5


def test_a_right_to_left_name_leaves_the_columns_beside_it_in_order(capsys):
    console.show(False, {}, table=[["Team", "Won", "Lost"], ["ינשוף", "12", "34"]])
    [row] = [line for line in capsys.readouterr().out.splitlines() if "12" in line]
    assert get_display(row).split()[1:] == ["12", "34"]


def test_a_path_can_still_be_copied():
    line = "Saved /home/ינשוף לילה/a.json and ינשוף.json"
    assert with_directions_isolated(line) == line


def test_a_drawing_is_well_formed_whatever_it_is_called(tmp_path):
    text = "<b>&\uffff\ufffe\0\ud800\u202e"
    save_drawing(wired(turn={"a\uffff": 1.0}), text, text, tmp_path / "a.svg")
    shown = [each.text for each in ElementTree.parse(tmp_path / "a.svg").getroot()]
    assert shown.count("<b>&" + "\ufffd" * 5) == 2
