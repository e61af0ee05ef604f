import math

import pytest

from game.control.person import ArenaPerson, PlayerIntent
from game.worlds.pieces import Flag, Wall
from game.worlds.world import EventKind, EventReader, of_kind
from tests.game.worlds.staging import arena_with, put, step
from tests.helpers import enemy


def test_a_gun_reloads_between_hits(both_ray_paths):
    arena = arena_with(enemy=(enemy("dummy", 600, 400),))
    put(arena, 0, 400, 400)
    arena.orders[0].fire = 1.0
    step(arena, 31)
    assert (arena.life(0).shots, arena.life(0).hits, arena.units[1].health) == (3, 3, 17)


@pytest.mark.parametrize(("x", "walls"), [(750, ()), (600, (Wall((500, 0), (500, 800)),))])
def test_range_and_walls_stop_shots(both_ray_paths, x, walls):
    arena = arena_with(enemy=(enemy("dummy", x, 400),), wall=walls)
    put(arena, 0, 400, 400)
    arena.orders[0].fire = 1.0
    step(arena)
    assert (arena.life(0).shots, arena.life(0).hits) == (1, 0)


@pytest.mark.parametrize(("friendly_fire", "wounds"), [(False, [0, 0, 1]), (True, [0, 1, 0])])
def test_a_friend_in_the_way_is_counted_and_hurt_only_under_live_fire(friendly_fire, wounds):
    arena = arena_with(2, friendly_fire=friendly_fire, enemy=(enemy("dummy", 600, 400),))
    put(arena, 0, 400, 400)
    put(arena, 1, 500, 400)
    arena.orders[0].fire = 1.0
    step(arena)
    assert arena.life(0).friendly_hits == 1
    assert arena.lives["wounds"].tolist() == wounds


def test_a_hit_knocks_its_victim_away_from_the_shooter():
    arena = arena_with(2, friendly_fire=True)
    put(arena, 0, 400, 300, 90)
    put(arena, 1, 400, 400)
    arena.orders[0].fire = 1.0
    step(arena, 14)
    assert (arena.units[1].x, arena.units[1].y) == pytest.approx((400, 400 + 4 / 0.3), abs=0.2)


def test_a_turret_kills_and_the_fallen_keep_earning_for_where_they_lie():
    arena = arena_with(enemy=(enemy("turret", 400, 250),), flag=(Flag((400, 650)),))
    events = EventReader(arena.events)
    step(arena, 120)
    fallen = arena.life(0)
    assert (arena.units[0].health, fallen.wounds, arena.life(1).kills) == (0, 5, 1)
    assert [(fall.unit, fall.other) for fall in of_kind(events.read(), EventKind.FALL)] == [(0, 1)]
    assert (arena.units[1].x, arena.units[1].y) == pytest.approx((400, 250))
    arena.orders[0].thrust = arena.orders[0].fire = 1.0
    step(arena, 10)
    later = arena.life(0)
    assert (later.standing, later.moved, later.shots) == (fallen.standing, fallen.moved, 0)
    assert later.near_flag > fallen.near_flag


def test_a_killed_target_respawns_at_its_post():
    arena = arena_with(enemy=(enemy("runner", 600, 400),))
    step(arena, 50)
    arena.units[1].health = 0
    arena.respawn(*arena.fallen())
    assert (arena.units[1].health, arena.units[1].x) == (20, 600)


@pytest.mark.parametrize(
    ("kind", "moves", "shoots"),
    [("dummy", 0, 0), ("runner", 1, 0), ("turret", 0, 1), ("rover", 1, 1)],
)
def test_each_kind_of_enemy_does_its_job(kind, moves, shoots):
    arena = arena_with(enemy=(enemy(kind, 400, 300),))
    step(arena, 150)
    moved = math.dist((arena.units[1].x, arena.units[1].y), (400, 300)) > 20
    assert (moved, arena.life(1).hits > 0) == (moves, shoots)


@pytest.mark.parametrize(("x", "reached"), [(429.9, True), (430.1, False)])
def test_reaching_means_within_thirty_units(x, reached):
    arena = arena_with(flag=(Flag((x, 400)),), enemy=(enemy("dummy", 400, x),))
    step(arena)
    assert arena.life(0).reached_flag == arena.life(0).reached_enemy == reached


def drive(arena, intent, ticks):
    arena.simulation.seat({(person := ArenaPerson()): slice(arena.split, arena.split + 1)})
    person.intent = intent
    step(arena, ticks)


def test_the_player_moves_as_the_keys_point_whichever_way_they_face():
    arena = arena_with(enemy=(enemy("player", 100, 100),))
    drive(arena, PlayerIntent(move=(0.0, 1.0), aim=(700.0, 0.0)), 21)
    assert (arena.units[1].x, arena.units[1].y) == pytest.approx((100, 160))
    assert arena.units[1].ahead_x > 0.9


def test_aim_assist_hits_a_soldier_behind_the_player_but_not_one_behind_a_wall():
    arena = arena_with(2, enemy=(enemy("player", 400, 300),), wall=(Wall((450, 0), (450, 800)),))
    put(arena, 0, 300, 420)
    put(arena, 1, 480, 300)
    put(arena, 2, 400, 300)
    drive(arena, PlayerIntent(attack=True), 40)
    assert arena.units["health"].tolist() == [0, 5, 20]


def test_the_player_is_protected_after_respawning():
    arena = arena_with(enemy=(enemy("player", 500, 400),))
    put(arena, 0, 400, 400)
    arena.orders[0].fire = 1.0
    step(arena, 59)
    assert arena.units[1].health == 20
    step(arena, 3)
    assert arena.units[1].health == 19
