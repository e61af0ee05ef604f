import numpy as np
import pytest

from game.worlds.pieces import Enemy, EnemyKind, Spawn, Wall
from tests.game.worlds.staging import arena_with, put, senses, step

WALL = (Wall((302, 400), (498, 400)),)


def tournament(*foes, soldiers=1, wall=()):
    """Soldier 0 at (100, 100) facing +x, and foes at these places facing away."""
    team = Enemy((700, 700), kind=EnemyKind.TEAM, team="rivals", count=len(foes))
    arena = arena_with(soldiers, rules="nero-2011", enemy=(team,), wall=wall)
    put(arena, 0, 100, 100)
    for index, (x, y) in enumerate(foes, soldiers):
        put(arena, index, x, y)
    return arena


@pytest.mark.parametrize(("away", "chance"), [(60, 0.3025), (300, 0.5625), (650, 1.0)])
def test_accuracy_rises_with_distance(away, chance):
    arena = tournament((100 + away, 100))
    arena.units[1].health = 10_000
    step(arena, 1000)
    assert (arena.life(0).shots, arena.life(0).hits / 1000) == (
        1000,
        pytest.approx(chance, abs=0.04),
    )


def test_the_target_is_within_two_degrees_and_weighed_by_how_central_it_is():
    arena = tournament((200, 104), (300, 106.5), (320, 100))
    arena.observe()
    assert arena.units[0].target == 3


def test_a_wall_costs_the_shot_but_the_target_is_still_sensed(both_ray_paths):
    arena = tournament((400, 550), wall=WALL)
    put(arena, 0, 400, 300, 90)
    read = senses(arena)
    assert [read[f"nero2011.{n}"] for n in range(11, 16)] == pytest.approx([0, 0.12, 0.12, 0, 0])
    step(arena, 20)
    assert (read["nero2011.18"], arena.life(0).shots) == (1, 0)


def test_the_mortally_hit_fight_on_for_one_tick():
    arena = tournament((750, 100))
    step(arena, 20)
    assert arena.units[1].health == 1
    step(arena)
    assert (arena.units[1].health, arena.life(0).damage, arena.life(0).kills) == (0, 20, 1)


def test_rays_and_friends_in_both_years():
    arena = tournament((700, 700), soldiers=2)
    put(arena, 0, 100, 22)
    put(arena, 1, 100, 34)
    read = senses(arena)
    assert [read[f"nero2011.{n}"] for n in (1, 5, 16, 17)] == pytest.approx([1, 0.4, 0.4, 0.75])
    assert [read[f"nero2014.{n}"] for n in (1, 5, 16, 17)] == pytest.approx([0, 0.25, 0.76, 0.75])
    arena.orders[0].ignore_friends = 1.0
    step(arena)
    assert senses(arena)["nero2014.16"] == senses(arena)["nero2014.17"] == 0


def test_a_soldier_pressing_on_a_wall_slides_at_half_speed():
    arena = tournament((700, 700))
    put(arena, 0, 100, 7, -45)
    arena.orders[0].thrust = 1.0
    step(arena, 200)
    assert arena.units[0].x - 100 == pytest.approx(200 * np.sqrt(0.5) / 2, rel=0.05)


def test_soldiers_start_on_whole_offsets_from_minus_20_to_19():
    arena = arena_with(500, rules="nero-2011", spawn=(Spawn((400, 200), 20),))
    assert set(arena.units["x"].tolist()) == set(range(380, 420))
