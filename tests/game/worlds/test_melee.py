import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution import Genome
from game.control.melee_brains import MELEE_ACTIONS
from game.control.scripts import MeleeBot
from game.modes.melee import Melee
from game.worlds.geometry import angle_of, face
from game.worlds.melee.senses import CHANNELS, PAPER_SENSES
from game.worlds.melee.state import BOT, Task, Trial

FAR = [(300, 300, 0), (-300, 300, 0), (-300, -300, 0), (300, -300, 0)]


def staged(task, npcs=(), bot_speed=0.0, **options):
    """The bot at the origin facing +x, and NPCs at (x, y, degrees); the rest far away."""
    genome = Genome.dense(CHANNELS, MELEE_ACTIONS, np.random.default_rng(0))
    melee = Melee([genome], 1)
    melee.seat({MeleeBot(): slice(0, 1)})
    melee.begin(0, Trial(0, task, bot_speed, 1, **options))
    for fighter, (x, y, degrees) in zip(
        melee.world.units[0], [*npcs, *FAR[len(npcs) :], (0, 0, 0)], strict=True
    ):
        fighter.x, fighter.y = x, y
        face(fighter, math.radians(degrees))
    return melee, melee.world.units[0]


def step(melee, ticks=1):
    for _ in range(ticks):
        melee.tick()


def senses(melee):
    return dict(zip(CHANNELS, melee.world.observe().senses[0, :, 0].tolist(), strict=True))


@given(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4))
def test_the_fast_arctangent(x, y):
    if math.hypot(x, y) > 1e-9:
        assert angle_of(x, y) == pytest.approx(math.atan2(y, x), abs=1e-7)


def test_the_paper_has_36_inputs_with_the_bias():
    assert len(PAPER_SENSES) + 1 == 36


def test_a_touch_turns_the_bot_round_and_knocks_it_back():
    melee, fighters = staged(Task.FLIGHT, [(0, 19, -90)])
    step(melee)
    assert (fighters[BOT].health, fighters[BOT].heading) == (40, pytest.approx(math.pi / 2))
    read = senses(melee)
    assert (
        read["self.scored"]
        == read["team.scored"]
        == read["mate1.scored"]
        == read["bot.reeling"]
        == 1
    )
    step(melee, 5)
    assert (fighters[BOT].y, fighters[BOT].health) == (pytest.approx(-20), 40)
    assert senses(melee)["self.scored"] == 0


@pytest.mark.parametrize(("x", "struck"), [(40, True), (43, False)])
def test_the_bat_reaches_42_and_knocks_an_npc_back(x, struck):
    melee, fighters = staged(Task.FIGHT, [(x, 0, 0)])
    melee.world.trials[0].phase = 0.0
    step(melee, 24)
    assert (fighters[0].health, fighters[0].x) == ((40, pytest.approx(60)) if struck else (50, x))


def test_five_blows_kill_and_a_dead_team_ends_the_bout():
    melee, fighters = staged(Task.FIGHT, bot_speed=1.0)
    fighters["x"][:4] /= 6
    fighters["y"][:4] /= 6
    step(melee, 999)
    trial = melee.world.trial(0)
    assert (trial.live, trial.blows, fighters["health"][:4].tolist()) == (False, 20, [0] * 4)
    assert trial.standing < 4 * trial.tick


def test_npcs_are_solid_to_each_other():
    melee, fighters = staged(Task.FIGHT, [(100, 0, 0), (160, 0, 180)])
    melee.orders["thrust"][0, :2] = 1.0
    step(melee, 40)
    assert fighters[1].x - fighters[0].x >= 16 - 1e-6  # at most one tick's overlap


def test_a_dead_bot_respawns_and_npc_wounds_remain():
    melee, fighters = staged(Task.FLIGHT, [(0, 19, 0)])
    fighters[BOT].health, fighters[1].health = 10, 30
    step(melee)
    assert fighters["health"].tolist() == [50, 30, 50, 50, 50]
    assert np.hypot(fighters["x"], fighters["y"]) == pytest.approx([60] * 4 + [0])
    assert melee.world.trial(0).live


def test_the_flight_bot_backs_away_and_escapes_20_outside_the_box():
    melee, fighters = staged(
        Task.FLIGHT, [(50, 0, 0), (-31, 200, 0), (-31, -200, 0), (200, 0, 0)], 1.0
    )
    step(melee, 100)
    trial = melee.world.trial(0)
    assert (trial.escaped, trial.tick, trial.enclosed, fighters[BOT].x) == (
        True,
        26,
        15,
        pytest.approx(-52),
    )


def test_the_fight_bot_turns_to_the_nearest_in_front_at_ten_degrees_a_tick():
    melee, fighters = staged(Task.FIGHT, [(-50, 0, 0), (100, 100, 0)], bot_speed=0.4)
    step(melee)
    assert (melee.world.trial(0).quarry, fighters[BOT].heading) == (
        1,
        pytest.approx(math.radians(10)),
    )
    assert math.hypot(fighters[BOT].x, fighters[BOT].y) == pytest.approx(0.8)


def test_angles_are_signed_shares_of_half_a_turn():
    melee, _ = staged(Task.FIGHT, [(100, 0, 90), (100, 100, 45)])
    read = senses(melee)
    angles = [
        read[name] for name in ("bot.bearing", "bot.heading", "mate2.bearing", "mate2.heading")
    ]
    assert angles == pytest.approx([0.5, -0.5, 0, -0.25], abs=1e-6)
    assert (read["bot.facing_me"], read["mate1.bearing"], read["enemy.right"]) == (1, 0, 1)


@pytest.mark.parametrize("task", Task)
def test_rays_tell_the_bot_a_teammate_and_the_bat_apart(both_ray_paths, task):
    melee, _ = staged(task, [(55, 0, 180), (25, 30, 0)])
    melee.world.trials[0].bat_x, melee.world.trials[0].bat_y = 1.0, 0.0
    on = {name for name, value in senses(melee).items() if name.startswith("ray") and value}
    assert on == {"ray3.bot", "ray1.mate"} | ({"ray3.bat"} if task == Task.FIGHT else set())
