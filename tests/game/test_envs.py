"""The environments: both projects' checkers, and that they are the game and not a likeness."""

import copy
import pickle
import warnings

import pytest

pytest.importorskip("pettingzoo", reason="pettingzoo has no release for this Python")

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from evolution import Brains
from game.envs import parallel_env, wins_against
from game.envs.gym import DrillEnv
from game.storage.levels import built_in_levels, load_level
from tests.helpers import match_of, shipped

LEVELS = sorted(set(built_in_levels()) - {"duel"})


@pytest.mark.parametrize("level", ["flag", "sentry", "fight-or-flight"])
def test_gymnasiums_checker_has_nothing_to_say(level):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(
            gymnasium.make("Drillyard/Drill-v0", level=level, render_mode="rgb_array").unwrapped
        )


@pytest.mark.parametrize("level", ["maze", "crossfire", "depot", "outposts", "nero-2011", "fight"])
def test_pettingzoos_checkers_have_nothing_to_say(level):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        parallel_api_test(parallel_env(level=level, size=3), num_cycles=2_000)
        parallel_seed_test(lambda: parallel_env(level=level, size=3), num_cycles=50)


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_opens_with_a_name_for_each_number_and_a_reward(level):
    env = parallel_env(level=level)
    seen, _ = env.reset(seed=0)
    assert seen["soldier_0"].shape == (len(env.observation_names),)
    assert seen["soldier_0"].any()
    assert env.sliders


def play(env, policy, seed):
    (seen, _), total, over = env.reset(seed=seed), 0.0, False
    while not over:
        seen, reward, terminated, truncated, info = env.step(policy(seen))
        total, over = total + reward, terminated or truncated
    return total, info


def test_the_names_are_true_and_the_sliders_are_the_reward():
    def seek(seen):
        return [1.0, 3 * seen[0], -1.0, 0.0]

    env = DrillEnv("flag", senses=["flag.right"])
    earned, info = play(env, seek, 1)
    idled, idle_info = play(env, lambda _: np.zeros(4), 1)
    assert (info["reach_flag"], idle_info["reach_flag"], earned > idled > 0) == (1, 0, True)
    punished = DrillEnv("flag", senses=["flag.right"], rewards={"approach_flag": -0.5})
    assert play(punished, seek, 1)[0] == pytest.approx(-earned / 2)


def test_the_fallen_earn_no_more():
    env = DrillEnv("flag", size=2)
    env.reset(seed=0)
    env._task.episode.soldiers["health"][0] = 0
    fallen, standing = env._task.step(np.zeros((2, 4)))[1]
    assert fallen == 0 < standing


def test_a_battle_is_rewarded_as_suits_the_kit():
    assert "approach_enemy" in DrillEnv("depot", kit="bat").sliders


def test_a_teams_brains_fight_the_very_same_battle_through_it():
    ours, theirs = shipped("rifles").line_up(4), shipped("bats").line_up(4)
    result = match_of(load_level("depot"), ours, theirs, np.random.default_rng(3)).finish()
    senses = sorted({name for soldier in ours for name in soldier.genome.senses})
    env = parallel_env(level="depot", opponent="bats", size=4, senses=senses)
    env.reset(seed=3)
    task, ticks = env._task, 0  # for the senses at full precision
    brains = Brains([each.genome for each in ours], senses, env.action_names, quiet=True)
    while env.agents:
        acts = brains.think(task.episode.observe())
        if "fire" not in ours[0].genome.actions:
            acts[:, 2] = np.where(task.episode.soldiers["target"] >= 0, 1, -1)
        *_, infos = env.step(dict(zip(env.possible_agents, acts, strict=True)))
        ticks += 1
    assert (ticks, next(iter(infos.values()))["win"]) == (result.ticks, result.winner == 0)


def test_any_team_can_take_the_place_of_a_drills_dummy():
    def survives(**options):
        return play(DrillEnv("enemy", **options), lambda _: np.zeros(4), 0)[1].get("survive")

    assert (survives(), survives(opponent="long-guns")) == (None, 0)


def test_the_picture_shows_the_action():
    env = DrillEnv("flag", render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    for _ in range(20):
        env.step([1, 0, 0, 0])
    assert (first.shape, first.dtype) == ((640, 1024, 3), np.uint8)
    assert 0 < np.mean(env.render() != first) < 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "flga"}, "did you mean 'flag'"),
        ({"level": "duel"}, "for fighters"),
        ({"senses": ["flag.rihgt"]}, "did you mean 'flag.right'"),
        ({"rewards": {"get_hit": -1}}, "unknown reward for this level"),
        ({"opponent": "rifles"}, "has no enemy"),
        ({"kit": "sword"}, "unknown kit"),
        ({"senses": "flag.right"}, "a list of one or more names"),
        ({"rewards": {"move": float("nan")}}, "must be a finite number"),
        ({"size": 0}, "size must be"),
    ],
)
def test_bad_options_are_refused_with_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        DrillEnv(**options)


def test_a_step_after_the_end_plays_nothing():
    env, squad = DrillEnv("flag"), parallel_env("flag")
    env.reset(seed=0)
    while not any((last := env.step([1, 0, 0, 0]))[2:4]):
        pass
    seen, reward, *ends, _ = env.step([1, 1, 1, 1])
    assert (seen.tolist(), reward, ends) == (last[0].tolist(), 0, [*last[2:4]])
    squad.reset(seed=0)
    while squad.agents:
        squad.step({})
    assert squad.step({}) == ({},) * 5


def states_while_charging(env, ticks):
    charge = dict.fromkeys(env.possible_agents, (1, 0.05, 1, 0)[: len(env.action_names)])
    return [env.step(charge) and env.state().tolist() for _ in range(ticks)]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("level", ["depot", "turret", "fight-or-flight"])
def test_a_copy_made_in_mid_episode_carries_on_alike(level, clone):
    env = parallel_env(level)
    env.reset(seed=1)
    states_while_charging(env, 20)
    twin = clone(env)
    assert env.state() in env.state_space
    assert states_while_charging(twin, 200) == (states := states_while_charging(env, 200))
    assert states[0] != states[-1]
    assert env.np_random.random() == twin.np_random.random()


def test_supersuits_wrappers_play_depot_past_the_end_of_a_battle():
    import supersuit

    env = supersuit.black_death_v3(
        supersuit.frame_skip_v0(parallel_env("depot", opponent="rifles"), 4)
    )
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2)
    envs.reset(seed=1)
    ends = np.zeros(envs.num_envs)
    for _ in range(700):
        seen, _, fell, out_of_time, _ = envs.step(np.tile([1.0, 0, 1, 0], (envs.num_envs, 1)))
        ends += fell | out_of_time
    assert len(seen) == 24
    assert ends.min() >= 1


def test_losing_health_costs_the_win_reward_and_a_commander_changes_the_battle():
    def idle_battle(**options):
        env, total = parallel_env("parade", opponent="rifles", rewards={"win": 1}, **options), 0
        env.reset(seed=1)
        while env.agents:
            total += sum(env.step({})[1].values())
        return total, env.state().tolist()

    plain, commanded = idle_battle(), idle_battle(commander="general")
    assert plain[0] < 0
    assert plain[1] != commanded[1]


def test_an_outside_agent_is_scored_against_a_built_in_team():
    assert wins_against(lambda _: [0, 0, -1, 0], "rifles", battles=2) == (0, 2)
