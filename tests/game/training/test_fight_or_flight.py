from dataclasses import replace

import numpy as np
import pytest

from game.modes.trials import FRESH_TRIALS, attainment, run_trials
from game.storage.levels import load_level
from game.training.curriculum import METHODS, CurriculumRun
from game.training.drills.melee import MeleeDrill
from game.training.drills.starting import start_drill
from game.training.evaluation import Exam
from game.training.progress import mean_rates
from game.training.squad import Squad
from game.worlds.melee.state import Task
from tests.helpers import flag_team, new_drill, run_for, share_of, shipped, slow_but_for

BOTH = list(Task)


@pytest.mark.parametrize("task", slow_but_for(["fight"], ["fight", "flight"]))
def test_a_flag_trained_squad_learns_the_task_and_keeps_its_milestone(task, rng):
    level = load_level(task).changed(bot_speed=0.4)
    drill = run_for(start_drill(Squad(flag_team(), rng), level), 700)
    assert Exam(drill.team(), level, rng).finish().readings[0].text.endswith("✓")
    assert share_of(drill.team(), "flag", "reached_flag") > 0.5


def test_surround_moves_its_own_measure():
    def enclosed(weight):
        level = load_level("flight").changed(bot_speed=0.4, rewards={"surround": weight})
        return mean_rates(run_for(new_drill(level, population=20), 60).latest_lives())["surround"]

    assert enclosed(1.0) > 2 * enclosed(-1.0)


def test_half_the_squad_is_young_whatever_the_length_of_a_trial():
    drill = run_for(new_drill("fight-or-flight", population=20), 70)
    assert {run_for(drill, 3).squad.judged for _ in range(10)} == {10}


def test_the_bots_speed_climbs_by_itself_unless_it_is_set_by_hand(rng):
    team = shipped("wolves")
    team = replace(team, settings=replace(team.settings, population=6))
    level = load_level("flight")
    assert run_for(MeleeDrill(Squad(team, rng), level), 200).team().stages["flight"] >= 2
    fixed = run_for(MeleeDrill(Squad(team, rng), level.changed(bot_speed=0.3)), 200)
    assert (fixed.stage, set(fixed.world.trials["bot_speed"][:6])) == (0, {0.3})


def test_sliders_that_do_not_apply_are_ignored():
    rewards = {"get_hit": -1.0, "fire_rapidly": 1.0, "approach_flag": 1.0}
    assert not new_drill(load_level("flight").changed(rewards=rewards)).learning
    assert new_drill(load_level("fight").changed(rewards=rewards)).learning


def test_the_player_gets_trial_after_trial_while_the_squad_evolves(rng):
    drill = MeleeDrill(Squad(shipped("jackals"), rng), load_level("fight-or-flight"))
    drill.set_playing(True)
    births, tasks = drill.squad.population.births, set()
    for _ in range(80):
        tasks.add(run_for(drill, 1).world.trial(drill.player_field).task)
    assert (tasks, drill.player_deaths > 0) == (set(Task), True)
    assert drill.squad.population.births > births


def test_a_run_moves_up_a_stage_when_the_goals_are_met_and_wins_at_the_top():
    method = replace(METHODS["1mode"], trials=2)
    run = CurriculumRun.start("1mode", method, [Task.FLIGHT], 0, shipped("wolves").genomes[:4])
    speeds = []
    while not run.won and run.generation < 60:
        speeds.append(run.bot_speed)
        run = run.next_generation()
    assert (run.won, list(dict.fromkeys(speeds))) == (True, [0, 0.4, 0.8, 1])
    assert run.spent == tuple(speeds.count(speed) for speed in (0, 0.4, 0.8, 1))


def test_the_papers_methods_see_only_the_papers_senses():
    for name in ("1mode", "mode-mutation"):
        [genome] = CurriculumRun.start(name, METHODS[name], BOTH, 0, 1).parents
        assert (len(genome.senses), len(genome.links)) == (35, 2 if name == "1mode" else 3)


def test_the_hard_squad_meets_all_four_goals_and_uses_more_than_one_mode(rng):
    verdict = run_trials(shipped("wolves").genomes[:1], BOTH, FRESH_TRIALS, 1.0, rng)
    assert attainment(verdict.scores, BOTH).min() >= 1
    assert np.sort(verdict.usage[0])[-2] > 0.1 * verdict.usage.sum()
