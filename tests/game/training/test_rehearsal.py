import itertools
from dataclasses import replace

import numpy as np
import pytest

from game.lab.hand_wired import wired
from game.storage.levels import load_level
from game.storage.teams import load_team, save_team
from game.training.drills.starting import start_drill
from game.training.report_card import ReportCard
from game.training.rolling_exams import ExamRegistry
from game.training.squad import Squad
from game.training.team import mix
from game.worlds.pieces import Enemy, EnemyKind
from tests.helpers import flag_team, new_drill, run_for, same_genes, share_of, with_rifles

STAND_STILL = load_level("flag").changed(name="Rest", flag=(), rewards={"move": -1.0})


def resumed(level, team=None, seed=0, **options):
    return start_drill(Squad(team or flag_team(), np.random.default_rng(seed)), level, **options)


def test_rehearsal_keeps_a_skill_even_if_the_pool_never_breeds():
    def share(seed, rehearsing):
        drill = resumed(STAND_STILL, seed=seed, rehearsing=rehearsing)
        drill.squad.set_chance(0, 0.0)
        return share_of(run_for(drill, 400).team(), "flag", "reached_flag")

    # How much is lost without it varies widely from seed to seed.
    kept, lost = (np.mean([share(seed, on) for seed in range(3)]) for on in (True, False))
    assert kept > 0.85
    assert lost < 0.75


def test_each_drill_is_rehearsed_once_and_not_while_it_is_on_screen():
    team = replace(flag_team(), milestones=flag_team().milestones * 2)
    drill = run_for(resumed(load_level("flag"), team), 1)
    counts = [len(drill.squad.rehearsed)]
    for change in (
        lambda: drill.edit(drill.level.changed(rewards={"move": 1.0})),
        lambda: drill.squad.set_rehearsed(0, False),
        lambda: drill.squad.set_rehearsed(1, False),
    ):
        change()
        counts.append(len(run_for(drill, 1).squad.rehearsed))
    assert counts == [0, 1, 1, 0]


@pytest.mark.parametrize(("before", "after"), [("fight", "flag"), ("flag", "flight")])
def test_births_go_on_whichever_scenario_is_rehearsed(before, after):
    drill = run_for(new_drill(before, population=8), 40)
    drill.squad.set_milestone(drill.as_played())
    births = drill.squad.population.births
    squad = run_for(start_drill(drill.squad, load_level(after)), 40).squad
    assert len(squad.rehearsed) == 1
    assert squad.population.births > births + 2


def test_one_seed_gives_one_run_however_often_the_report_card_looks():
    watched, alone = resumed(STAND_STILL), resumed(STAND_STILL)
    card = ReportCard(ExamRegistry(watched.team))
    for _ in range(25):
        run_for(watched, 1)
        card.hurry(watched.squad.milestones, 200)
    assert card.grade(watched.squad.milestones[0]) is not None
    assert all(map(same_genes, watched.squad.genomes, run_for(alone, 25).squad.genomes))


@pytest.mark.parametrize("level", [load_level("flag"), load_level("enemy").changed(goal=None)])
def test_the_report_card_sees_forgetting(level):
    drill = run_for(new_drill(level), 120)
    drill.squad.set_milestone(level)
    card = ReportCard(ExamRegistry(drill.team))
    [(_, before)] = card.complete()
    for slot in range(40):
        drill.squad.enlist(slot, wired(thrust={"bias": 0.0}))
    [(_, after)] = card.complete()
    assert (before.passed, after.passed, after.share < 0.3) == (True, False, True)
    assert ("% reach the flag" if level.goal else "as good as") in after.text


def test_a_milestone_against_a_team_survives_an_army_and_a_save(tmp_path):
    foes = Enemy((100, 100), kind=EnemyKind.TEAM, team="foes", count=2)
    team = replace(flag_team(), rivals={"foes": with_rifles([wired(fire={"bias": 1.0})])})
    drill = run_for(resumed(load_level("enemy").changed(enemy=(foes,)), team), 11)
    drill.squad.set_milestone(drill.level)
    drill.squad.set_rehearsed(0, False)
    save_team(mix("Army", [(drill.team(), 10)]), tmp_path / "t")
    army = load_team(tmp_path / "t")
    assert [milestone.rehearsed for milestone in army.milestones] == [False, True]
    assert len(run_for(resumed(STAND_STILL, army), 1).squad.rehearsed) == 1


@pytest.mark.parametrize(
    ("before", "after"), list(itertools.permutations(["flag", "sentry", "shuffle"], 2))
)
def test_births_go_on_however_the_drill_and_its_rehearsal_are_grouped(before, after):
    levels = {name: load_level(name) for name in ("flag", "sentry")}
    levels["shuffle"] = load_level("wall").changed(shuffle=True)
    drill = run_for(new_drill(levels[before]), 11)
    drill.squad.set_milestone(drill.level)
    births = drill.squad.population.births
    squad = run_for(start_drill(drill.squad, levels[after]), 80).squad
    assert (len(squad.rehearsed), squad.population.births - births > 50) == (1, True)
