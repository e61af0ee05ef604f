"""The one description of a battle: its checks, its JSON, and what it does with a map's keys."""

import pickle

import pytest
from msgspec.structs import replace

from game.control.brains import Soldier
from game.errors import InputError
from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side
from game.storage.levels import load_level
from game.storage.matches import decode_match, encode_match
from game.training.team import mix
from tests.helpers import shipped, wired

ONE = (Soldier(wired()),)


def spec_on(name):
    army = mix("Army", [(shipped("bats"), 2), (shipped("long-guns"), 2)])
    sides = army.side(4, {"Bats": "left"}), shipped("wardens").side(3)
    return MatchSpec(load_level(name).changed(lifetime=15), sides, 7)


@pytest.mark.parametrize("name", ["depot", "bridges", "nero-2011"])
def test_a_spec_gives_the_same_battle_after_json_and_after_pickle(name):
    spec = spec_on(name)
    copies = decode_match(encode_match(spec)), pickle.loads(pickle.dumps(spec))
    assert [Match(each).finish() for each in copies] == [Match(spec).finish()] * 2
    assert Match(replace(spec, seed=8)).finish() != Match(spec).finish()
    assert copies[0].sides[0].soldier_names == spec.sides[0].soldier_names


def test_a_person_with_no_allies_survives_json():
    spec = MatchSpec(load_level("depot"), (Side("A", ONE), Side("You", (), player_kit="bat")), 0)
    assert decode_match(encode_match(spec)).sides[1] == spec.sides[1]


def test_a_spec_cannot_be_changed():
    with pytest.raises(AttributeError):
        spec_on("depot").seed = 1


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"soldiers": ()}, "soldiers in 'A' must be from 1 to 1,000, not 0"),
        ({"soldiers": ONE * 1001}, "from 1 to 1,000"),
        ({"soldiers": (ONE[0]._replace(kit="spoon"),)}, "unknown kit 'spoon'"),
        ({"player_kit": "spoon"}, "unknown kit 'spoon'"),
        ({"stations": {"": "roof"}}, "unknown place 'roof'"),
        ({"soldier_names": ("Ada", "Bo")}, "one name for each soldier"),
    ],
)
def test_a_side_that_breaks_a_limit_is_refused(fields, message):
    with pytest.raises(ValueError, match=message):
        Side(**{"name": "A", "soldiers": ONE, **fields})


@pytest.mark.parametrize(
    ("level", "kits", "message"),
    [
        ("flag", (None, None), "not a battle map"),
        ("outposts", ("rifle", None), "a person commands"),
        ("depot", ("rifle", "bat"), "only one side"),
    ],
)
def test_sides_that_cannot_fight_on_a_map_are_refused(level, kits, message):
    with pytest.raises(ValueError, match=message):
        MatchSpec(load_level(level), tuple(Side("A", ONE, player_kit=kit) for kit in kits), 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(b'"left"', b'"roof"', "unknown place"), (b'"seed":7', b'"seed":-7', "seed"), (b"}", b"", "")],
)
def test_json_goes_through_the_same_checks(old, new, message):
    with pytest.raises(InputError, match=f"^the battle: .*{message}"):
        decode_match(encode_match(spec_on("depot")).replace(old, new))


def test_the_senses_that_a_map_takes_away_read_nothing_in_a_battle():
    sides = shipped("rifles").side(4), shipped("rookies").side(4)
    seeing, blind = (
        Match(MatchSpec(load_level("parade").changed(without=without), sides, 0)).finish()
        for without in ((), ("enemy",))
    )
    assert sum(blind.hits) < sum(seeing.hits) / 2


@pytest.mark.parametrize("name", ["depot", "three-hills", "nero-2011"])
def test_a_battle_ends_the_same_whether_it_is_hurried_or_played_tick_by_tick(name):
    spec = spec_on(name).with_side(1, commander=Commander.GENERAL)
    watched, hurried = Match(spec), Match(spec)
    while not watched.over:
        watched.tick()
    assert hurried.finish() == watched.result()
    assert hurried.world.units["x"].tolist() == watched.world.units["x"].tolist()
