import pytest

from game.worlds.arena.senses import SenseReader
from game.worlds.pieces import Flag, Wall
from tests.game.worlds.staging import arena_with, put, senses
from tests.helpers import enemy


def test_wall_rays_read_nearness_on_the_right_side(both_ray_paths):
    arena = arena_with(wall=(Wall((0, 443), (800, 443)),))
    put(arena, 0, 400, 400)
    read = senses(arena)
    assert [read[f"wall.{ray}"] for ray in ("left", "front", "front_right", "right")] == (
        pytest.approx([0, 0, 1 - 0.4 * 2**0.5, 0.6])
    )


@pytest.mark.parametrize("away", [50, 350])
def test_the_nearest_flags_bearing_is_as_loud_far_away(away):
    arena = arena_with(flag=(Flag((0, 0)), Flag((400 + 0.6 * away, 400 + 0.8 * away))))
    put(arena, 0, 400, 400)
    read = senses(arena)
    assert (read["flag.ahead"], read["flag.right"]) == pytest.approx((0.6, 0.8))
    assert read["flag.near"] == pytest.approx(100 / (100 + away))


def test_enemy_senses_never_see_friends():
    arena = arena_with(2, enemy=(enemy("turret", 700, 100), enemy("turret", 700, 700)))
    put(arena, 0, 400, 400)
    put(arena, 1, 450, 400, 180)
    arena.units["health"][2:] = 0
    read = senses(arena)
    assert read["friends.ahead"] == 1
    assert {value for name, value in read.items() if name.startswith(("enem", "threat"))} == {0}


@pytest.mark.parametrize(
    ("y", "walls", "expected"),
    [(405, (), 1), (410, (), 0), (400, (Wall((500, 300), (500, 500)),), 0)],
)
def test_on_target_needs_a_clear_line(both_ray_paths, y, walls, expected):
    arena = arena_with(enemy=(enemy("dummy", 600, y),), wall=walls)
    put(arena, 0, 400, 400)
    assert senses(arena)["enemy.on_target"] == expected


def test_a_soldier_feels_a_line_of_fire_unless_a_wall_shelters_it():
    arena = arena_with(enemy=(enemy("turret", 400, 600),))
    put(arena, 0, 410, 400)
    put(arena, 1, 400, 600, -90)
    read = senses(arena)
    threat = read["threat.level"], read["threat.ahead"], read["threat.right"]
    assert threat == pytest.approx((0.75, 0, 0.75))
    arena.change(wall=(Wall((300, 500), (500, 500)),))
    assert senses(arena)["threat.level"] == 0


def test_only_the_senses_that_are_wanted_and_offered_are_computed():
    arena = arena_with(flag=(Flag((1, 1)),))
    perception = SenseReader(arena.tables.plan, 1, {"flag.ahead", "enemy.ahead"})
    assert {name.split(".")[0] for name in perception.channels} == {"flag"}


@pytest.mark.parametrize(("far_y", "expected"), [(700, (1, 0)), (300, (0, 1))])
def test_the_quarry_is_the_nearest_enemy_in_sight_if_there_is_one(both_ray_paths, far_y, expected):
    foes = enemy("dummy", 500, 400), enemy("dummy", 400 if far_y > 400 else 700, far_y)
    arena = arena_with(enemy=foes, wall=(Wall((450, 300), (450, 500)),))
    put(arena, 0, 400, 400)
    read = senses(arena)
    assert (read["quarry.right"], read["quarry.hidden"]) == pytest.approx(expected)
    assert read["enemy.ahead"] == 1


@pytest.mark.parametrize(("degrees", "aim"), [(-3, 0.26), (30, -1), (-179, 1)])
def test_aim_magnifies_a_small_bearing_and_is_never_0_behind(degrees, aim):
    arena = arena_with(enemy=(enemy("dummy", 600, 400),))
    put(arena, 0, 400, 400, degrees)
    assert senses(arena)["enemy.aim"] == pytest.approx(aim, abs=0.01)
