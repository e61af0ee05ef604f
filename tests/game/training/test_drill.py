from dataclasses import replace

import numpy as np
import pytest

from game.control.person import PlayerIntent
from game.lab.hand_wired import wired
from game.storage.levels import load_level
from game.training.drills.soldiers import SoldierDrill
from game.training.drills.starting import start_drill
from game.training.learners import PAPER
from game.training.progress import ProgressHistory, mean_rates
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.measures import REWARDS
from game.worlds.pieces import EnemyKind, Flag, Spawn, Wall
from tests.helpers import enemy, flag_team, level_with, new_drill, run_for, share_of

EVERYTHING = level_with(
    lifetime=5.0,
    spawn=(Spawn((400, 560), 40),),
    flag=(Flag((620, 600)),),
    wall=(Wall((440, 500), (520, 500)),),
    enemy=(enemy("dummy", 330, 640), *(enemy("turret", x, 250) for x in range(225, 600, 50))),
)


def test_a_squad_learns_the_flag_and_finds_it_in_new_places():
    moved = load_level("flag").changed(flag=(Flag((120, 650)),))
    assert share_of(flag_team(), "flag", "reached_flag") >= 0.85
    assert share_of(flag_team(), moved, "reached_flag") >= 0.8
    assert share_of(new_drill("flag").team(), moved, "reached_flag") < 0.55


# `surround` needs a bot. `win` needs a battle, which `test_sides` gives it.
@pytest.mark.parametrize("name", [name for name in REWARDS if name not in ("surround", "win")])
def test_each_slider_alone_moves_its_own_measure_in_each_sign(name):
    drills = [new_drill(EVERYTHING, seed, population=25) for seed in (0, 1)]
    assert name in drills[0].sliders

    def after(weight, seconds):
        for drill in drills:
            drill.edit(drill.level.changed(rewards={name: weight}))
        return np.mean([mean_rates(run_for(d, seconds).latest_lives())[name] for d in drills])

    # In turn, since an untrained squad may already be at the floor or the ceiling of a measure.
    untrained, rewarded, punished = after(0.0, 5), after(1.0, 60), after(-1.0, 100)
    assert untrained < rewarded
    assert punished < rewarded - 0.01


def test_one_seed_gives_one_run_on_either_ray_path(monkeypatch):
    def outcome(seed):
        drill = run_for(new_drill("rovers", seed), 20)
        return drill.arena.units.tolist(), [genome.link_genes() for genome in drill.squad.genomes]

    first = outcome(1)
    monkeypatch.setenv("DRILLYARD_PUBLIC_RAYS", "1")
    assert first == outcome(1) != outcome(2)


@pytest.mark.parametrize(("lifetime", "population"), [(10, 50), (3, 50), (2, 200)])
def test_about_half_of_the_papers_squad_is_old_enough_to_judge(lifetime, population):
    drill = new_drill(
        load_level("flag").changed(lifetime=lifetime), learner=PAPER, population=population
    )
    run_for(drill, 3 * lifetime)
    births = drill.squad.population.births
    judged = [run_for(drill, lifetime / 2).squad.judged for _ in range(8)]
    assert np.mean(judged) / population == pytest.approx(0.5, abs=0.05)
    assert drill.squad.population.births - births == pytest.approx(2 * population, abs=1)


def test_fitness_stays_finite_and_bounded_through_slider_and_lifetime_changes(rng):
    drill = run_for(new_drill(EVERYTHING), 6)
    for _ in range(30):
        rewards = dict(zip(REWARDS, rng.uniform(-1, 1, len(REWARDS)).tolist(), strict=True))
        drill.edit(drill.level.changed(rewards=rewards, lifetime=float(rng.choice([1, 4, 60]))))
        scores = run_for(drill, 2).squad.scorecard.scores()
        assert np.all(np.abs(scores[drill.squad.scorecard.trials > 0]) <= 3 * len(REWARDS))
        assert drill.squad.scorecard.measures.max() < 3


def test_shortening_the_lifetime_causes_no_flood_of_births():
    drill = run_for(new_drill(load_level("flag").changed(lifetime=40)), 41.5)
    births = drill.squad.population.births
    drill.edit(drill.level.changed(lifetime=1))
    drill.tick()
    assert drill.squad.population.births - births <= 2


@pytest.mark.parametrize("rewards", [{}, {"approach_flag": 0.0}, {"approach_enemy": 1.0}])
def test_nobody_is_replaced_while_no_reward_applies(rewards):
    drill = run_for(new_drill(load_level("flag").changed(rewards=rewards)), 15)
    assert (drill.learning, drill.squad.population.births) == (False, 0)


def test_switching_evolution_off_freezes_the_brains():
    drill = run_for(new_drill("flag"), 15)
    drill.set_evolving(False)
    genomes = list(drill.squad.genomes)
    assert run_for(drill, 15).squad.genomes == genomes
    drill.set_evolving(True)
    assert run_for(drill, 5).squad.genomes != genomes


def test_every_target_can_be_removed_during_training_and_its_senses_go_quiet():
    drill = run_for(new_drill(EVERYTHING.changed(rewards={"move": 1, "hit_target": 1})), 6)
    for piece in drill.level.flag + drill.level.enemy:
        drill.edit(drill.level.swap(piece, None))
        run_for(drill, 6)
    assert {name.split(".")[0] for name in drill.activity(0).senses} == {"wall"}
    assert mean_rates(drill.latest_lives())["approach_enemy"] == 0
    assert drill.learning


def test_an_edit_leaves_the_soldiers_where_they_are():
    drill = run_for(new_drill("flag"), 12)
    before, judged = drill.arena.units[["x", "y"]].tolist(), drill.squad.judged
    drill.edit(drill.level.swap(None, enemy("rover", 50, 50)))
    assert drill.arena.units[["x", "y"]][:50].tolist() == before
    assert drill.squad.judged == judged
    assert all("bolt.coming" in genome.senses for genome in drill.squad.genomes)


def test_scores_start_afresh_when_a_rewarded_target_appears():
    drill = run_for(new_drill(level_with(rewards={"approach_flag": 1, "move": 1})), 12)
    assert drill.squad.judged
    drill.edit(drill.level.swap(None, Flag((50, 50))))
    assert drill.squad.judged == 0


def test_a_scattered_flag_moves_once_a_life():
    drill = new_drill(level_with(lifetime=1, flag=(Flag((400, 400), 100),)))
    places = np.array([run_for(drill, 0.5).arena.flags[0].item() for _ in range(9)])
    assert len(np.unique(places, axis=0)) == 5
    assert np.hypot(*(places - 400).T).max() <= 100


def test_a_brain_without_a_trigger_fires_whenever_it_is_on_target(rng):
    aimer = wired(turn={"enemy.right": 3.0})
    level = level_with(enemy=(enemy("dummy", 550, 400),))
    team = Team(name="", genomes=(aimer,))
    assert share_of(team, level, "hits") == share_of(team, level, "shots") > 10


def test_smite_and_converge_can_be_undone():
    drill = run_for(new_drill("flag"), 20)
    squad, best = drill.squad, drill.squad.best()
    genomes, scores = list(squad.genomes), squad.scorecard.scores()
    for change, replaced in ((squad.smite, 1), (squad.converge, 49)):
        records = change(best)
        drill.field_arrivals()
        assert len(records) == replaced
        assert drill.brains.genomes == squad.genomes != genomes
        squad.restore(records)
        drill.field_arrivals()
        assert drill.brains.genomes == squad.genomes == genomes
        assert squad.scorecard.scores() == pytest.approx(scores, nan_ok=True)


def test_converging_spreads_one_soldiers_build():
    squad = run_for(new_drill("flag"), 60).squad
    squad.converge(7)
    assert len({tuple(genome.links["id"]) for genome in squad.genomes}) == 1
    assert len({tuple(genome.links["weight"]) for genome in squad.genomes}) >= 45


def test_a_team_is_best_first_even_just_after_a_switch():
    drill = run_for(new_drill("flag"), 30)
    best = drill.squad.genomes[drill.squad.best()]
    assert drill.team().genomes[0] is best
    assert (
        SoldierDrill(drill.squad, load_level("flag").changed(lifetime=5)).team().genomes[0] is best
    )


def test_the_squad_keeps_evolving_against_the_player_who_becomes_a_runner_in_a_milestone():
    drill = run_for(new_drill("enemy"), 90)
    births = drill.squad.population.births
    drill.set_playing(True)
    drill.person.intent = PlayerIntent(attack=True)
    run_for(drill, 30)
    assert drill.squad.population.births - births > 30
    assert drill.player_kills > 0
    assert drill.as_played().enemy[0].kind == EnemyKind.RUNNER
    drill.set_playing(False)
    assert drill.level == load_level("enemy")
    assert drill.arena.level == drill.level


def test_the_player_gets_a_seat_on_a_level_with_no_enemy():
    drill = new_drill("flag")
    drill.set_playing(True)
    assert len(run_for(drill, 1).arena.units) == 51
    drill.set_playing(False)
    assert len(run_for(drill, 1).arena.units) == 50


def test_a_milestone_keeps_a_skill_that_the_next_drill_would_erase():
    def skill_left(milestones, seed):
        squad = Squad(replace(flag_team(), milestones=milestones), np.random.default_rng(seed))
        if milestones:
            squad.set_chance(0, 0.9)
        level = load_level("flag").changed(rewards={"approach_flag": -1.0})
        return share_of(run_for(SoldierDrill(squad, level), 150).team(), "flag", "near_flag")

    kept, lost = (
        [skill_left(each, seed) for seed in range(3)] for each in (flag_team().milestones, ())
    )
    assert min(kept) > max(lost)


def test_a_long_history_stays_small_and_covers_the_whole_run():
    history = ProgressHistory()
    for _ in range(300_000):
        if history.advance():
            history.add([])
    assert 200 <= len(history.samples) < 400
    assert history.samples[0][0] < 2_000
    assert history.samples[-1][0] > 298_000


@pytest.mark.parametrize("name", ["turret", "parade"])
def test_many_ticks_at_once_train_the_same_squad_as_one_tick_at_a_time(name):
    def trained(play):
        first = new_drill("flag", population=12)
        play(first, 400)
        first.squad.set_milestone(first.level)
        play(drill := start_drill(first.squad, load_level(name).changed(lifetime=8)), 1_000)
        return [genome.to_json() for genome in drill.squad.genomes], drill.squad.population.births

    singly = trained(lambda drill, ticks: [drill.tick() for _ in range(ticks)])
    assert trained(lambda drill, ticks: drill.tick_for(ticks)) == singly
    assert singly[1] > 5
