import pytest

from game.storage.catalogue import DRILLS
from game.storage.levels import load_level
from game.training.coach import advice
from game.worlds.pieces import Wall
from tests.helpers import new_drill


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("flag", {"rewards": {}}, "Nothing is rewarded"),
        ("flag", {"flag": (), "rewards": {"approach_flag": 1.0, "move": 1.0}}, "there is no flag"),
        ("flag", {"rewards": {"get_hit": -1.0}}, "nothing here can hurt"),
        ("flag", {"lifetime": 2.0}, "Raise Lifetime to 4 s"),
        ("wall", {"lifetime": 6.5}, "too short for most to reach the flag"),
        ("enemy", {"lifetime": 2.0}, "too short for most to reach the enemy"),
        ("wall", {"wall": (Wall((0.0, 400.0), (800.0, 400.0)),)}, "no way"),
        ("range", {"rewards": {"hit_target": 0.2, "fire_rapidly": -1.0}}, "hold their fire"),
    ],
)
def test_the_coach_names_what_is_in_the_way(name, changes, words):
    assert words in advice(new_drill(load_level(name).changed(**changes), population=2))


@pytest.mark.parametrize("name", DRILLS)
def test_the_coach_is_silent_on_the_built_in_drills(name):
    assert advice(new_drill(name, population=2)) is None
