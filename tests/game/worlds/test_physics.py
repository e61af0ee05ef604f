import ctypes
import math
import sys
import sysconfig

import numba
import numpy as np
import pymunk
import pytest

from evolution.kernels import table
from game.worlds.arena.detours import detours
from game.worlds.arena.rules import RULE_SETS
from game.worlds.physics import native
from game.worlds.physics.sightlines import fan
from game.worlds.physics.walls import capsules
from game.worlds.pieces import Flag, Spawn, Wall
from tests.game.worlds.staging import arena_with, put, step


def polygon(*corners):
    return tuple(Wall(corners[i - 1], corners[i]) for i in range(len(corners)))


def inside(units, corners):
    sides = [
        (bx - ax) * (units["y"] - ay) - (by - ay) * (units["x"] - ax)
        for (ax, ay), (bx, by) in zip(corners, [*corners[1:], corners[0]], strict=True)
    ]
    return np.all(np.array(sides) > 0)


@pytest.mark.parametrize("rules", RULE_SETS.values())
def test_no_rule_set_lets_a_body_jump_a_wall(rules):
    speed = max(body.speed for body in rules.bodies.values())
    knockback = max(weapon.knockback for weapon in rules.weapons.values())
    assert speed + knockback < rules.radius + rules.wall_radius


def test_top_speed_and_top_turn():
    arena = arena_with()
    put(arena, 0, 100, 400)
    arena.orders["thrust"] = 5.0
    step(arena, 11)  # movement lags by one tick
    assert (arena.units[0].x, arena.units[0].y) == pytest.approx((130, 400))
    arena.orders["turn"] = 5.0
    step(arena, 2)
    assert arena.units[0].heading == pytest.approx(0.4)


@pytest.mark.parametrize(
    "corners",
    [
        [(400, 340), (460, 400), (400, 460), (340, 400)],  # every wall at 45 degrees
        [(370, 370), (700, 400), (370, 430)],  # a needle of a corner
    ],
)
def test_a_crowd_at_top_speed_under_full_knockback_stays_in_a_pen(corners, rng):
    arena = arena_with(200, wall=polygon(*corners))
    arena.orders["thrust"] = 1.0
    for tick in range(900):
        if tick % 60 == 0:
            arena.orders["turn"] = rng.uniform(-0.1, 0.1, 200) * (rng.random(200) < 0.5)
        if tick % 40 < 25:
            arena.units["knock_x"] = arena.units["weapon"]["knockback"] * arena.units["ahead_x"]
            arena.units["knock_y"] = arena.units["weapon"]["knockback"] * arena.units["ahead_y"]
        step(arena)
        assert inside(arena.units, corners)


def test_nobody_leaves_the_arena_even_when_a_wall_is_dragged_over_them():
    arena = arena_with(30, spawn=(Spawn((20.0, 400.0)),))
    arena.orders["thrust"] = 0.3
    for x in range(60, -1, -1):
        arena.change(wall=(Wall((x, 0), (x, 800)),))
        step(arena, 3)
    arena.change(wall=())
    step(arena, 60)
    assert arena.units["x"].min() > 0


def test_a_slanted_wall_is_no_box():
    arena = arena_with(wall=(Wall((300, 500), (500, 300)),))
    put(arena, 0, 250, 320)
    arena.orders["thrust"] = 1.0
    step(arena, 61)
    assert arena.units[0].x == pytest.approx(430)  # deep inside the wall's bounding box
    step(arena, 20)
    assert arena.units[0].y < 310  # it slides up the slope


def test_a_respawn_crosses_walls_and_starts_at_rest():
    arena = arena_with(wall=(Wall((500, 0), (500, 800)),))
    put(arena, 0, 700, 100)
    arena.orders["thrust"] = 1.0
    step(arena, 5)
    arena.respawn(0)
    arena.orders["thrust"] = 0.0
    step(arena, 5)
    assert (arena.units[0].x, arena.units[0].y) == pytest.approx((400, 400))


def test_a_scattered_spawn_never_puts_anyone_behind_a_wall():
    arena = arena_with(300, spawn=(Spawn((400, 400), 100),), wall=(Wall((430, 0), (430, 800)),))
    assert arena.units["x"].max() < 420
    assert arena.units["y"].std() > 30


def test_soldiers_pass_through_each_other():
    arena = arena_with(2)
    put(arena, 0, 370, 400, 0)
    put(arena, 1, 430, 400, 180)
    arena.orders["thrust"] = 1.0
    step(arena, 21)
    assert arena.units["x"] == pytest.approx([430, 370])


def test_rays_match_a_plain_pymunk_query(both_ray_paths, rng):
    walls = tuple(Wall(*map(tuple, rng.uniform(0, 800, (2, 2)).tolist())) for _ in range(15))
    arena, degrees = arena_with(200, wall=walls), [-90, -30, 0, 45, 170]
    for index in range(200):
        put(arena, index, *rng.uniform(1, 799, 2), rng.uniform(0, 360))
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    shapes = [pymunk.Segment(body, *wall) for wall in capsules(arena.level)]
    for shape in shapes:
        shape.cache_bb()
    expected = []
    for unit in arena.units:
        for angle in degrees:
            start = pymunk.Vec2d(unit.x, unit.y)
            end = start + pymunk.Vec2d.from_polar(150, unit.heading + math.radians(angle))
            hits = [shape.segment_query(start, end) for shape in shapes]
            expected.append(min((hit.alpha for hit in hits if hit), default=1.0))
    assert 0.3 < np.mean(np.array(expected) < 1) < 0.9
    assert arena.tables.plan.sightlines.cast(arena.units, fan(degrees), 150.0) == pytest.approx(
        expected
    )


@pytest.fixture
def native_rays(monkeypatch):
    if sysconfig.get_platform() not in ("linux-x86_64", "win-amd64") or numba.config.DISABLE_JIT:
        pytest.skip("the native query is unproven here")
    monkeypatch.delenv(native.PUBLIC_QUERY_SWITCH, raising=False)


def test_the_native_query_is_used_only_where_the_convention_is_known(native_rays, monkeypatch):
    assert native.query_address()
    monkeypatch.setattr(sys, "platform", "win32")  # as on Windows for ARM
    monkeypatch.setattr(native, "_BY_POINTER", False)
    assert native.query_address() is None


def test_a_native_query_that_disagrees_at_start_up_is_not_used(native_rays, monkeypatch):
    run_queries = native.run_queries

    def a_little_off(address, shapes, queries, clear):
        run_queries(address, shapes, queries, clear)
        clear[0] = math.nextafter(clear[0], 0)

    monkeypatch.setattr(native, "run_queries", a_little_off)
    assert native._checked_address.__wrapped__() is None


def test_both_queries_agree_to_the_last_bit(native_rays, monkeypatch):
    def cast():
        rng = np.random.default_rng(0)
        walls = tuple(Wall(*map(tuple, rng.uniform(0, 800, (2, 2)).tolist())) for _ in range(15))
        arena = arena_with(500, wall=walls)
        for index in range(500):
            put(arena, index, *rng.uniform(1, 799, 2), rng.uniform(0, 360))
        return arena.tables.plan.sightlines.cast(
            arena.units, fan(range(0, 360, 18)), 150.0
        ).tolist()

    fast = cast()
    monkeypatch.setenv(native.PUBLIC_QUERY_SWITCH, "1")
    assert len(set(fast)) > 3000
    assert fast == cast()


def test_windows_gets_a_fresh_aligned_copy_of_each_vector(native_rays, monkeypatch):
    doubles, calls = ctypes.POINTER(ctypes.c_double), []

    @ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_int64, doubles, doubles, ctypes.c_double, doubles)
    def query(shape, start, end, radius, info):
        misaligned = [ctypes.addressof(each.contents) % 16 for each in (start, end)]
        calls.append((shape, start[:2], end[:2], radius, misaligned))
        start[0] = end[1] = -1  # the convention lets the callee spoil them
        info[5] = 0.25
        return True

    monkeypatch.setattr(native, "_BY_POINTER", True)
    queries, clear = table(native.RayQuery, 2), np.ones(1)
    queries[0] = queries[1] = native.RayQuery(0, 0, 1, 2, 3, 4)
    uncached = numba.njit(native.run_queries.py_func)
    uncached(ctypes.cast(query, ctypes.c_void_p).value, np.array([7]), queries, clear)
    assert (calls, clear[0]) == (2 * [(7, [1, 2], [3, 4], 0, [0, 0])], 0.25)


def test_the_detour_is_the_extra_walk_round_a_wall():
    arena = arena_with(flag=(Flag((400, 300)),), wall=(Wall((0, 400), (600, 400)),))
    extra, cell = detours(arena.level, arena.flags)

    def at(x, y):
        return extra[int(x / cell), int(y / cell)]

    assert at(200, 100) == at(400, 389) == 0
    assert at(400, 500) == pytest.approx(2 * math.hypot(210, 100) - 200, rel=0.2)
    assert at(400, 411) > at(400, 500)  # leaning on the wall is no short cut
