"""The `tactics` rules, one at a time."""

import math

import numpy as np
import pytest

from game.worlds.arena.kits import kits
from game.worlds.arena.rules import RULE_SETS
from game.worlds.pieces import Crate, Pit, Wall
from game.worlds.tactics.movement import TOP_SPEED
from tests.game.worlds.staging import StagedBattle, senses, step

RIFLEMAN = "rifle", 100, 400, 0
PIT = Pit((420.0, 300.0), (520.0, 500.0))


@pytest.mark.parametrize("kit", ["rifle", "long-gun"])
def test_a_bolt_takes_time_to_arrive(kit):
    arena, weapon = StagedBattle([(kit, 100, 400, 0)], [("rifle", 350, 400)]), kits()[kit].weapon
    arena.attack_once(0, then=math.floor(238 / weapon.speed) - 1)
    assert arena.damage_taken == [0, 0]
    step(arena)
    assert arena.damage_taken == [0, weapon.damage]


def test_a_step_aside_dodges_a_bolt_that_has_been_fired():
    arena = StagedBattle([RIFLEMAN], [("rifle", 350, 400, 180)])
    arena.attack_once(0, then=5)
    seen = senses(arena, 1)
    arena.orders[1].strafe = 1.0
    step(arena, 40)
    assert seen["bolt.coming"] > 0 and arena.damage_taken == [0, 0]


@pytest.mark.parametrize(("led", "damage"), [(False, 0), (True, 10)])
def test_a_moving_target_is_hit_only_by_leading_it_as_the_sense_says(led, damage):
    arena = StagedBattle([RIFLEMAN], [("rifle", 300, 100, 90)])
    arena.orders[1].thrust = 1.0
    for _ in range(100):
        seen = senses(arena)
        arena.orders[0].turn = 2 * (seen["foe.aim"] + led * seen["foe.lead"])
        step(arena)
    arena.attack_once(0)
    assert arena.damage_taken == [0, damage]


@pytest.mark.parametrize(
    ("x", "fields"),
    [
        (450, {}),
        (350, {"wall": (Wall((200, 300), (200, 500)),)}),
        (350, {"crate": (Crate((200.0, 400.0)),)}),
    ],
)
def test_range_walls_and_crates_stop_a_bolt(both_ray_paths, x, fields):
    arena = StagedBattle([RIFLEMAN], [("rifle", x, 400)], **fields)
    arena.attack_once(0)
    assert arena.life(0).shots == 1 and arena.damage_taken == [0, 0]


def test_a_bolt_flies_over_a_pit():
    arena = StagedBattle([("rifle", 380, 400, 0)], [("rifle", 600, 400)], pit=(PIT,))
    arena.attack_once(0)
    assert arena.damage_taken == [0, 10]


@pytest.mark.parametrize(("fire", "damage"), [(None, [0, 0, 10]), (True, [0, 10, 0])])
def test_friendly_fire_is_off_unless_the_level_asks(fire, damage):
    ours = [RIFLEMAN, ("rifle", 200, 400)]
    arena = StagedBattle(ours, [("rifle", 300, 400)], friendly_fire=fire)
    arena.attack_once(0)
    assert arena.damage_taken == damage


@pytest.mark.parametrize(("heading", "damage"), [(180, 27), (90, 40), (0, 40)])
def test_a_shield_guards_only_the_front(heading, damage):
    arena = StagedBattle([("long-gun", 100, 400, 0)], [("bat", 400, 400, heading)])
    arena.attack_once(0)
    assert arena.damage_taken == [0, damage]


def test_a_swing_lands_after_its_windup_on_all_who_are_in_front():
    theirs = [("rifle", 425, 388), ("rifle", 425, 412), ("rifle", 372, 400), ("rifle", 470, 460)]
    arena = StagedBattle([("bat", 400, 400, 0)], theirs)
    arena.attack_once(0, then=kits()["bat"].weapon.windup - 1)
    assert not any(arena.damage_taken)
    step(arena)
    assert arena.damage_taken == [0, 22, 22, 0, 0]


def test_a_struck_soldier_shoves_the_one_behind_it():
    arena = StagedBattle([("bat", 370, 400, 0)], [("rifle", 400, 400), ("rifle", 421, 400)])
    arena.attack_once(0)
    assert arena.damage_taken == [0, 22, 0] and arena.units[2].x > 430


def test_a_struck_crate_slides():
    arena = StagedBattle([("bat", 360, 400, 0)], [RIFLEMAN], crate=(Crate((400.0, 400.0)),))
    arena.attack_once(0)
    assert arena.crates[0, 0].x > 408


def test_soldiers_are_solid():
    arena = StagedBattle([("rifle", 300, 400, 0)], [("rifle", 400, 400, 180)])
    arena.orders["thrust"] = 1.0
    for _ in range(60):
        step(arena)
        assert math.dist(*arena.units[["x", "y"]].tolist()) > 1.4 * arena.radius


def test_a_soldier_gathers_speed_and_slides_to_a_stop():
    arena, places = StagedBattle([RIFLEMAN], [("rifle", 700, 100)]), []
    for thrust in [1.0] * 20 + [0.0] * 20:
        arena.orders[0].thrust = thrust
        step(arena)
        places.append(arena.units[0].x)
    speeds = np.diff(places)
    assert speeds[0] < 1 and speeds[18] == pytest.approx(3, abs=0.02)
    assert speeds[21] > 1 and speeds[-1] < 0.02


def test_a_pit_takes_whoever_is_knocked_in_and_credits_the_hitter():
    arena = StagedBattle([("bat", 375, 400, 0)], [("rifle", 405, 400)], pit=(PIT,))
    arena.attack_once(0)
    assert arena.units[1].sunk and (arena.life(0).kills, arena.life(0).damage) == (1, 100)


@pytest.mark.parametrize("kit", kits())
def test_nobody_walks_into_a_pit(kit):
    arena = StagedBattle([(kit, 300, 400, 0)], [RIFLEMAN], pit=(PIT,))
    arena.orders[0].thrust = 1.0
    step(arena, 120)
    assert arena.damage_taken == [0, 0] and 400 < arena.units[0].x < 420


def test_a_graze_does_not_make_a_soldier_walk_into_a_pit():
    arena = StagedBattle([("rifle", 300, 400, 0)], [RIFLEMAN], pit=(PIT,))
    arena.orders[0].thrust = 1.0
    for _ in range(120):
        arena.units[0].reeling = 5
        step(arena)
    assert arena.damage_taken == [0, 0] and arena.units[0].x > 400


@pytest.mark.parametrize("gap", range(19, 45, 3))
def test_no_knock_carries_a_soldier_through_a_wall(gap):
    rules = RULE_SETS["tactics"]
    assert rules.radius + rules.wall_radius > TOP_SPEED
    arena = StagedBattle(
        [RIFLEMAN], [("rifle", 500 - gap, 400)], wall=(Wall((500, 0), (500, 800)),)
    )
    for _ in range(30):
        arena.units[1].knock_x = 100.0
        step(arena)
        assert arena.units[1].x < 500


def test_the_floor_closes_on_whoever_waits_and_on_the_outermost_first():
    arena = StagedBattle([("rifle", 30, 30)], [("rifle", 400, 300)], lifetime=60)
    step(arena, 24 * 30)
    assert arena.damage_taken == [0, 0]
    step(arena, 10 * 30)
    assert arena.damage_taken == [100, 0]
    step(arena, 26 * 30)
    assert arena.damage_taken == [100, 100]


def test_a_level_can_keep_its_floor():
    arena = StagedBattle([("rifle", 30, 30)], [("rifle", 400, 300)], lifetime=5, closing=False)
    step(arena, 150)
    assert arena.damage_taken == [0, 0]


@pytest.mark.parametrize("fields", [{"wall": (Wall((470, 0), (470, 600)),)}, {"pit": (PIT,)}])
def test_following_the_foe_sense_leads_round_what_is_in_the_way(fields):
    arena = StagedBattle([("bat", 300, 400, 0)], [("rifle", 650, 400)], **fields)
    arena.orders[0].thrust = 1.0
    for _ in range(240):
        arena.orders[0].turn = 2 * senses(arena)["foe.aim"]
        step(arena)
    assert arena.life(0).reached_enemy


@pytest.mark.parametrize(("x", "covered"), [(370, 10), (430, 0), (200, 0)])
def test_cover_counts_only_close_behind_it(x, covered):
    arena = StagedBattle([("rifle", x, 400)], [("rifle", 700, 400)], crate=(Crate((400.0, 400.0)),))
    step(arena, 10)
    assert arena.life(0).covered == covered


def test_keeping_a_distance_earns_most_near_the_end_of_the_range():
    arenas = [StagedBattle([RIFLEMAN], [("rifle", 100 + far, 400)]) for far in (100, 255, 450)]
    for arena in arenas:
        step(arena, 10)
    assert [arena.life(0).at_range for arena in arenas] == pytest.approx([0, 10, 0])
