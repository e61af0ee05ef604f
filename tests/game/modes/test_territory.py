import numpy as np
import pytest

from game.lab.hand_wired import wired
from game.modes.territory import Territory
from game.storage.levels import load_level
from tests.helpers import kitless

MARCHER = wired(turn={"flag.right": 4.0}, thrust={"bias": 2.0}, fire={"bias": -1.0})
STATUE = wired(fire={"bias": -1.0})


def staged(rng, second=STATUE):
    battle = Territory.between(
        load_level("three-hills"), kitless([MARCHER] * 6), kitless([second] * 3), rng
    )
    battle.scripted = [1]
    return battle


def test_each_platoon_senses_and_follows_only_its_own_flag(rng):
    battle, places = staged(rng), [(200, 100), (100, 380), (200, 660)]
    for platoon, place in enumerate(places):
        battle.send(platoon, place)
    misses = []
    for _ in range(200):
        battle.tick()
        ours = np.column_stack([battle.world.units[:6]["x"], battle.world.units[:6]["y"]])
        misses.append(np.linalg.norm(ours - places * 2, axis=1))
    assert np.min(misses, axis=0).max() < 20 and misses[-1].max() < 140
    battle.send(0, ours[1])  # another platoon's flag, at its feet
    battle.send(1, (900, 100))
    battle.world.request_senses(["flag.near"], 2)
    assert battle.world.observe().senses[1, 2] < 0.3


def test_holding_points_wins_before_the_time_is_up(rng):
    battle = staged(rng)
    result = battle.finish()
    assert (result.winner, battle.holders, battle.score) == (0, [0, 0, 0], (battle.target, 0))
    assert result.ticks < battle.time_limit


@pytest.mark.parametrize(("platoons", "holder"), [(0, 1), (1, 0)])
def test_a_point_goes_to_whoever_has_more_on_it(rng, platoons, holder):
    battle = staged(rng, MARCHER)
    for platoon in range(platoons, 3):
        battle.send(platoon, (50, 50))
    for _ in range(360):
        battle.tick()
    assert battle.holders[1] == holder


def test_the_fallen_come_back(rng):
    battle = staged(rng)
    battle.world.units[0].health = battle.world.units[0].hurt_at = 0
    standing = [(battle.tick(), battle.survivors[0])[1] for _ in range(150)]
    assert (standing[-2], standing[-1]) == (5, 6)
