"""Judging sides, and the proven line-up that keeps training from making a squad worse."""

from dataclasses import replace

import numpy as np
import pytest

from game.control.brains import Soldier
from game.control.orders import OrderKind
from game.lab.hand_wired import CAMPER, VETERAN, WIRED_BRAINS
from game.lab.squads import wins
from game.modes.match import Match
from game.modes.plans import FireTeamPlan, Plan
from game.modes.spec import MatchSpec
from game.play.session import TrainingSession
from game.storage.levels import load_level
from game.storage.teams import load_team, save_team
from game.training.bouts import fight
from game.training.drills.sides import SideDrill, why_not_sides
from game.training.drills.soldiers import SoldierDrill
from game.training.drills.starting import as_drill, drill_against, drill_recruits, start_drill
from game.training.learners import MIRRORED
from game.training.line_ups import RECRUIT_TICKS, LineUpContest, round_ticks
from game.training.squad import Squad
from game.training.team import Judge, ProvenLineUp, Team, mix
from game.training.trainers.live import LiveTrainer
from game.worlds.measures import REWARDS, WIN
from tests.helpers import own, run_for, same_genes, shipped

SMALL = load_level("parade").changed(group=3, lifetime=30.0)
STATUE = WIRED_BRAINS["statue"]


def squad_of(*genomes, seed=0, **fields):
    settings = replace(MIRRORED, population=12)
    fields = {"judge": Judge.SIDE, "settings": settings} | fields
    return Squad(Team(name="Test", genomes=genomes, **fields), np.random.default_rng(seed))


def after_rounds(drill, rounds):
    drill.tick_for(rounds * round_ticks(drill.level))
    return drill


def test_a_scrimmage_rewards_winning_unless_its_map_says_otherwise():
    assert as_drill(SMALL).rewards[WIN] == 1
    assert as_drill(SMALL.changed(rewards={WIN: 0.0})).rewards == {WIN: 0}


@pytest.mark.parametrize("name", ["depot", "outposts", "nero-2011"])
def test_a_side_fights_the_whole_battle_of_its_map(name):
    level = load_level(name)
    whole = as_drill(level).whole_battle()
    assert whole == level.changed(rewards={}, closing=level.closes)


@pytest.mark.parametrize("weight", [1.0, -1.0])
@pytest.mark.parametrize("judge", [Judge.SOLDIER, Judge.SIDE])
def test_the_slider_for_winning_alone_ranks_good_and_bad_brains_by_its_sign(judge, weight):
    squad = squad_of(VETERAN, STATUE, judge=judge, rivals={"foes": (Soldier(STATUE),)})
    level = as_drill(SMALL).changed(rewards={WIN: weight})
    level = level.changed(enemy=(replace_team(level.enemy[0], "foes"),))
    drill = start_drill(squad, level)
    squad.population.spared = set(range(len(squad)))  # so that nobody is replaced
    scores = weight * np.array(after_rounds(drill, 5).squad.scores())
    assert np.median(scores[::2]) > scores[1::2].max()


def replace_team(enemy, team):
    return type(enemy)(enemy.at, enemy.scatter, kind=enemy.kind, team=team, count=enemy.count)


def test_recruits_are_judged_as_soldiers_and_later_as_sides(rng):
    session, told = TrainingSession(drill_recruits("", SMALL, MIRRORED, rng)), []
    session.notify = told.append
    session.tick()
    assert (type(session.drill), session.squad.proven) == (SoldierDrill, None)
    session.squad.ticks = session.squad.battle_ticks = RECRUIT_TICKS
    for _ in range(10):
        session.tick()
    assert (type(session.drill), len(told)) == (SideDrill, 1)
    assert "mate.fitter" in session.squad.genomes[0].senses
    session.set_playing(True)
    assert isinstance(session.drill, SoldierDrill) and session.drill.person
    session.set_playing(False)
    assert isinstance(session.drill, SideDrill)
    session.set_judge(Judge.SOLDIER)
    assert isinstance(session.drill, SoldierDrill)


def test_an_army_of_several_kits_is_judged_as_soldiers(rng):
    army = mix("Army", [(shipped("rifles"), 3), (shipped("bats"), 3)])
    squad = Squad(replace(army, judge=Judge.SIDE), rng)
    assert "different kits" in why_not_sides(squad, as_drill(SMALL))
    assert isinstance(start_drill(squad, SMALL), SoldierDrill)


def test_the_battle_on_show_is_one_that_counts_and_watching_changes_nothing():
    unwatched, watched = (start_drill(squad_of(CAMPER, VETERAN), SMALL) for _ in range(2))
    watched.watched, slot, spec = True, watched.shown, watched.simulation.spec
    after_rounds(watched, 1)
    assert watched.results[slot].life == fight(spec).life
    after_rounds(watched, 5), after_rounds(unwatched, 6)
    assert watched.squad.population.births > 0
    assert all(map(same_genes, watched.squad.genomes, unwatched.squad.genomes))


def test_a_milestone_is_rehearsed_and_a_smitten_brain_is_replaced_while_sides_are_judged():
    squad = squad_of(VETERAN)
    flag = run_for(start_drill(squad, load_level("flag")), 11)
    squad.set_milestone(flag.level)
    drill = after_rounds(start_drill(squad, SMALL), 6)
    assert squad.rehearsed[0].trials.any() and squad.judged
    squad.smite(drill.shown or 0)
    assert drill.shown is None
    assert after_rounds(drill, 1).results


@pytest.mark.parametrize(
    ("holder", "challenger", "fielded"), [(STATUE, VETERAN, VETERAN), (VETERAN, STATUE, VETERAN)]
)
def test_only_a_challenger_that_beats_the_line_up_replaces_it(holder, challenger, fielded):
    squad = squad_of(challenger, proven=ProvenLineUp((Soldier(holder),), {}))
    offer = ProvenLineUp((Soldier(challenger),), {})
    LineUpContest(squad, lambda: as_drill(SMALL), lambda _: offer).settle()
    assert {each.genome for each in squad.team(None).line_up(12)} == {fielded}


def test_against_a_fixed_enemy_the_line_up_that_does_better_against_it_is_kept():
    foes = Team(name="foes", genomes=(STATUE,) * 3)
    level = drill_against(SMALL, foes, 3)
    for holder, challenger in ((STATUE, VETERAN), (VETERAN, STATUE)):
        proven, offer = (ProvenLineUp((Soldier(each),), {}) for each in (holder, challenger))
        squad = squad_of(challenger, proven=proven, rivals={"foes": foes.soldiers})
        LineUpContest(squad, lambda: level, lambda _, offer=offer: offer).settle()
        assert squad.proven.soldiers[0].genome is VETERAN


def test_training_that_ruins_a_squad_leaves_its_battles_as_they_were(rng, tmp_path):
    before = replace(own("rifles"), proven=None, judge=Judge.SOLDIER)
    drill = start_drill(Squad(before, rng), SMALL)
    drill.squad.refill([STATUE], {})
    run_for(drill, 40).contest.settle()
    save_team(drill.team(), path := tmp_path / "team.json")
    sides = (team.side(3).soldiers for team in (before, load_team(path)))
    assert all(same_genes(a.genome, b.genome) for a, b in zip(*sides, strict=True))


def test_a_new_kit_or_a_drop_ends_the_line_up_and_undo_brings_it_back(rng):
    session = TrainingSession(start_drill(Squad(own("rifles"), rng), load_level("flag")))
    proven = session.squad.proven
    for change in (session.drop_line_up, lambda: session.set_kit("bat")):
        change()
        assert session.drill.team().fighters == session.drill.team().soldiers
        session.undo()
        assert session.drill.team().fighters == proven.soldiers


def test_a_squad_that_has_stopped_improving_says_so_and_changes_how_it_breeds():
    def drill_after(ticks):
        proven = ProvenLineUp((Soldier(VETERAN),), {})
        drill = after_rounds(start_drill(squad_of(STATUE, proven=proven), SMALL), 1)
        drill.squad.battle_ticks += ticks
        return after_rounds(drill, 1)

    improving, stalled = drill_after(0), drill_after(20 * round_ticks(as_drill(SMALL)))
    steps = [each.squad.population.settings.mutation.weight_step for each in (improving, stalled)]
    assert steps[0] != steps[1]
    said = ["stopped improving" in str(LiveTrainer(d, 0).summary()) for d in (improving, stalled)]
    assert said == [False, True]


def test_the_senses_of_mates_tell_the_wounded_soldier_in_front(rng):
    sides = Team(name="", genomes=(VETERAN,)).side(3), shipped("rookies").side(3)
    world = Match(trial_spec(sides)).world
    world.units[["x", "y"]][:3] = [(300, 300), (200, 300), (200, 400)]
    world.units["health"][0] = 30
    seen = dict(zip(world.perception.channels, world.observe().senses[:3].T, strict=True))
    assert seen["mate.fitter"].tolist() == [1, 0, 0]
    assert seen["mate.behind"][0] == 1 and (seen["mate.behind"][1:] < 0).all()
    assert seen["mate.near"][0] == pytest.approx(0.5) and (seen["mate.odds"] < 0).all()


def trial_spec(sides):
    return MatchSpec(load_level("parade"), sides, 0)


def test_the_built_in_rifles_beat_the_camper_and_the_best_wired_brain(rng):
    for brain in (CAMPER, VETERAN):
        rival = Team(name="", genomes=(brain,))
        assert wins(shipped("rifles"), rival, ["depot", "parade", "warren"], rng, 18) > 0.6


@pytest.mark.slow
@pytest.mark.acceptance
def test_sides_learn_to_beat_the_camper_and_the_sliders_set_their_style(rng):
    camper, near = Team(name="Camper", genomes=(CAMPER,)), {}
    level = load_level("depot").changed(against=("Camper",))
    for style in ("approach_enemy", "keep_distance"):
        styled = level.changed(rewards=level.rewards | {style: 0.7})
        drill = drill_recruits("", styled, MIRRORED, rng.spawn(1)[0], {"Camper": camper.soldiers})
        trainer = LiveTrainer(drill, 2_400 * 30)
        while not trainer.finished:
            trainer.step()
        trainer.finish()
        assert wins(trainer.result(), camper, ["depot"], rng, 20) > 0.5
        sides = trainer.result().side(12), camper.side(12)
        lives = (fight(MatchSpec(load_level("depot"), sides, seed)) for seed in range(8))
        near[style] = sum(life.measures[[*REWARDS].index("approach_enemy")] for life in lives)
    assert near["approach_enemy"] > near["keep_distance"]


@pytest.mark.parametrize("judge", [Judge.SOLDIER, Judge.SIDE])
def test_a_squad_scrimmages_under_its_plan_until_that_is_undone(judge):
    session = TrainingSession(start_drill(squad_of(STATUE, judge=judge), SMALL))
    session.drill.watched = True

    def highest():
        session.drill.tick_for(150)
        return session.drill.arena.units["y"][:3].max()

    session.set_plan(Plan((FireTeamPlan(soldiers=12, order=OrderKind.HOLD, route=((110, 60),)),)))
    assert session.unsaved and highest() < 130
    session.undo()
    assert not session.drill.team().plans and not session.drill.plan


def test_a_veteran_squad_keeps_breeding_from_its_line_up():
    def heirs(battle_ticks):
        line_up = ProvenLineUp((Soldier(VETERAN),), {})
        squad = squad_of(STATUE, proven=line_up, battle_ticks=battle_ticks)
        drill = start_drill(squad, SMALL)
        after_rounds(drill, 5)
        return sum(abs(g.links["weight"]).max() > 3.5 for g in squad.genomes)

    assert heirs(0) == 0 < heirs(3_600 * 30)
