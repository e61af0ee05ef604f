"""Training on a battle map, and what kits do to a squad."""

from dataclasses import replace

import numpy as np
import pytest

from game.lab.hand_wired import WIRED_BRAINS
from game.play.session import TrainingSession
from game.storage.levels import load_level
from game.storage.teams import load_team, save_team
from game.training.drills.starting import as_drill, drill_recruits, start_drill
from game.training.evaluation import Exam
from game.training.learners import MIRRORED, PAPER
from game.training.squad import Squad
from game.training.team import Team, mix
from game.worlds.pieces import SELF_PLAY
from tests.helpers import match_of, new_drill, run_for, shipped


def against_brutes():
    level = as_drill(load_level("parade")).changed(against=("brutes",))
    rivals = {"brutes": shipped("brutes").soldiers}
    return drill_recruits("Test", level, MIRRORED, np.random.default_rng(0), rivals)


def carried(units, arena):
    return {arena.loadouts[index].kit for index in units}


def test_a_scrimmage_teaches_recruits_to_beat_a_kiter(rng):
    kiters = Team(name="", genomes=(WIRED_BRAINS["kiter"],), kit="rifle").line_up(12)
    drill = new_drill("parade")

    def margin():
        battle = match_of(load_level("parade"), drill.team().line_up(12), kiters, rng)
        ours, theirs = battle.finish().survivors
        return ours - theirs

    assert margin() < 0
    run_for(drill, 500)
    assert margin() > 0


def test_each_field_meets_a_picked_team_with_its_kit_or_past_champions():
    drill, met = against_brutes(), set()
    for _ in range(6):
        arena = run_for(drill, 10).arena
        for field, name in enumerate(drill.simulation.opponents):
            foes = range(*arena.units[10 * field]["foes"].item())
            met.add((name, len(foes), *carried(foes, arena)))
    assert met == {("brutes", 10, "bat"), (SELF_PLAY, 10, "rifle")}


def test_a_test_meets_only_the_picked_teams_also_after_a_save(tmp_path, rng):
    save_team(against_brutes().team(), tmp_path / "t")
    team = load_team(tmp_path / "t")
    exam = Exam(team, team.level, rng)
    next(exam.ticks)
    assert carried(range(50, 100), exam.field.world) == {"bat"}


@pytest.mark.parametrize("fire", [False, True])
def test_training_has_friendly_fire_exactly_when_its_battle_does(fire, rng):
    level = load_level("parade").changed(friendly_fire=fire)
    battle = match_of(level, *[shipped("rookies").line_up(1)] * 2, rng)
    assert new_drill(level).arena.rules.friendly_fire == battle.world.rules.friendly_fire == fire


def test_a_squad_from_the_papers_set_up_drills_by_their_rules_until_it_is_given_a_kit(rng):
    drill = drill_recruits("Test", load_level("range"), PAPER, rng, rules="drill")
    session = TrainingSession(drill)

    def rules_on(name):
        session.switch_to(load_level(name))
        return run_for(session.drill, 1).arena.level.rules

    names = "flag", "depot", "nero-2011", "range"
    assert list(map(rules_on, names)) == ["drill", "tactics", "nero-2011", "drill"]
    session.set_kit("rifle")
    assert (session.drill.arena.level.rules, session.drill.team().rules) == ("tactics", "tactics")
    session.undo()
    assert (session.drill.arena.level.rules, session.drill.team().rules) == ("drill", "drill")


def test_a_change_of_kit_is_fielded_tested_afresh_and_can_be_undone():
    session = TrainingSession(new_drill("range", population=5))
    session.scores.work(4_000)
    with_rifles = session.scores.score
    session.set_kit("bat")
    session.scores.work(4_000)
    assert carried(range(5), session.drill.arena) == {"bat"}
    assert session.scores.score.lives != with_rifles.lives
    session.undo()
    assert carried(range(5), session.drill.arena) == {"rifle"}


def test_an_army_keeps_each_soldiers_kit_through_training_and_a_save(tmp_path, rng):
    army = mix("Army", [(shipped("bats"), 4), (shipped("long-guns"), 6)])
    drill = run_for(start_drill(Squad(replace(army, rivals={}), rng), load_level("parade")), 60)
    save_team(drill.team(), tmp_path / "t")
    kits = [soldier.kit for soldier in load_team(tmp_path / "t").soldiers]
    assert sorted(kits) == ["bat"] * 4 + ["long-gun"] * 6
