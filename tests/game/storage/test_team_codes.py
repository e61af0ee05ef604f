"""Team codes, as they arrive through chat and mail."""

import base64
import textwrap
import zlib

import pytest

from game.errors import InputError
from game.modes.match import Match
from game.modes.openings import opening_plan
from game.modes.plans import Plan
from game.modes.spec import MatchSpec
from game.storage.levels import built_in_map
from game.storage.library import built_in_teams
from game.storage.team_codes import team_code, team_from_code
from game.training.team import mix
from tests.helpers import own, shipped

DEPOT = built_in_map("depot")
CODE = team_code(shipped("rifles"))
SOLDIERS = [name for name in built_in_teams() if shipped(name).rules in ("tactics", "drill")]


def outcome(team, size=12):
    sides = team.side(size, on=DEPOT), shipped("flankers").side(size)
    match = Match(MatchSpec(DEPOT, sides, 3))
    return match.finish(), match.world.units["x"].tolist()


@pytest.mark.parametrize("name", SOLDIERS)
def test_a_code_fights_exactly_as_its_team_does(name):
    assert outcome(team_from_code(team_code(shipped(name)))) == outcome(shipped(name))


@pytest.mark.parametrize("size", [5, 12, 30])
def test_an_army_keeps_its_name_groups_and_plans(size):
    army = mix("Åsa's 军队", [(own("bats"), 4), (own("long-guns"), 8)])
    soldiers = army.line_up(12)
    army = army.with_plan(DEPOT, opening_plan("hook", DEPOT, Plan.by_groups(soldiers), soldiers))
    pasted = team_from_code(team_code(army))
    assert (pasted.name, pasted.plans) == (army.name, army.plans)
    assert outcome(pasted, size) == outcome(army, size)


@pytest.mark.parametrize("name", ["elite-rifles", "elite-long-guns", "elite-bats"])
def test_a_top_teams_code_fits_a_chat_message(name):
    assert len(team_code(shipped(name))) < 2_000


@pytest.mark.parametrize("joint", ["\n", "\r\n", "\r\n> > ", "=\r\n", "\u200b", "\u00a0"])
def test_a_code_survives_wrapping_and_the_words_round_it(joint):
    letter = f"Try this one: `{joint.join(textwrap.wrap(CODE, 7))}`\nSee you: Friday"
    assert team_code(team_from_code(letter)) == CODE


def test_a_code_with_any_letter_lost_or_changed_or_cut_off_says_so():
    for at in range(len("Drillyard1:"), len(CODE) - 4):
        other = "B" if CODE[at] != "B" else "C"
        for damaged in (CODE[:at], CODE[:at] + CODE[at + 1 :], CODE[:at] + other + CODE[at + 1 :]):
            try:
                assert team_code(team_from_code(damaged)) == CODE  # zlib ignores a few bits
            except InputError as error:
                assert "damaged" in str(error)


def packed(data):
    return f"Drillyard1:{base64.b64encode(zlib.compress(data)).decode()}:"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hello", "no team code"),
        (CODE.replace("Drillyard1", "Drillyard9"), "newer"),
        (packed(bytes(50_000_000)), "damaged"),
        (packed(b"\x91" * 100_000), "team code"),
        (packed(b"\x93\x01\x02\x03"), "team code"),
    ],
    ids=["words", "newer", "bomb", "nested", "other"],
)
def test_what_is_not_a_code_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        team_from_code(text)
