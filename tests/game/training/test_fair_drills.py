"""A soldier's score is its own: small groups, their own enemies, and the levers of a drill."""

import math
from dataclasses import replace

import numpy as np
import pytest

from game.lab.hand_wired import CHARGER, FLAG_RUNNER, wired
from game.storage.levels import load_level
from game.training.breeding import spurred
from game.training.drills.starting import start_drill
from game.training.evaluation import Exam
from game.training.learners import MIRRORED, PAPER
from game.training.squad import Squad
from game.training.team import Team, mix
from game.worlds.arena.detours import walk_to_flag
from game.worlds.arena.shuffling import shuffled
from game.worlds.pieces import Spawn, Wall
from game.worlds.world import EventKind, EventReader, of_kind
from tests.helpers import enemy, level_with, new_drill, run_for, shipped


def share(team, level, **options):
    level = load_level(level) if isinstance(level, str) else level
    return Exam(team, level, np.random.default_rng(1), lives=2, **options).finish().share


def copies_of(genome, settings=PAPER):
    return Team(name="", genomes=(genome,) * 50, settings=settings)


def senses_of(drill):
    return {sense.partition(".")[0] for genome in drill.squad.genomes for sense in genome.senses}


@pytest.mark.parametrize(
    ("level", "brain"), [("crossfire", CHARGER), ("sentry", CHARGER), ("gauntlet", FLAG_RUNNER)]
)
def test_a_brain_that_only_charges_fails_the_turret_drills(level, brain):
    assert share(copies_of(brain), level) < 0.1


def test_a_charger_hides_in_the_crowd_only_under_the_papers_set_up():
    assert share(copies_of(CHARGER), "two-turrets") > 0.7
    assert share(copies_of(CHARGER), "two-turrets", size=2) < 0.1
    assert share(copies_of(CHARGER, MIRRORED), "two-turrets") < 0.1


def test_a_squad_that_passes_under_fire_does_so_alone():
    team = run_for(new_drill("gauntlet"), 300).team()
    assert min(share(team, "gauntlet"), share(team, "gauntlet", size=1)) > 0.6


def test_nobody_hits_or_is_hit_by_another_groups_enemy():
    drill, pairs = new_drill("crossfire"), set()
    events = EventReader(drill.arena.events)
    for _ in range(600):
        drill.tick()
        pairs |= {
            tuple(sorted((hit.unit, hit.other))) for hit in of_kind(events.read(), EventKind.HIT)
        }
    assert len(drill.arena.units) == 50 + 2 * 25
    assert len(pairs) > 30
    assert all(soldier // 2 == (turret - 50) // 2 for soldier, turret in pairs)


def test_everyone_faces_the_one_player_and_then_has_its_own_enemies_again():
    drill = run_for(new_drill("sentry"), 1)
    drill.set_playing(True)
    run_for(drill, 1)
    assert [each.body for each in drill.arena.loadouts[50:]] == ["player"]
    assert set(drill.arena.units["foes"][:50].tolist()) == {(50, 51)}
    assert drill.arena.units["foes"][50].item() == (0, 50)
    drill.set_playing(False)
    assert [each.body for each in run_for(drill, 1).arena.loadouts[50:]] == ["turret"] * 25


def test_a_group_starts_each_life_together_and_births_come_every_few_ticks():
    drill, born_at = run_for(new_drill("maze"), 16), []
    for tick in range(900):
        before = drill.squad.population.births
        drill.tick()
        born_at += [tick] * (drill.squad.population.births > before)
        assert not np.ptp(drill.arena.lives["ticks"][:50].reshape(10, 5), axis=1).any()
    assert len(born_at) >= 12
    assert max(np.diff(born_at)) <= 135


def test_friends_are_sensed_only_when_given_or_rewarded_and_only_within_the_group():
    maze = load_level("maze")
    assert "friends" not in senses_of(new_drill(maze))
    assert "friends" in senses_of(new_drill(maze.changed(rewards={"disperse": 1})))
    drill = new_drill(maze.changed(given=("friends",)))
    assert drill.sensing() == {"wall": True, "flag": True, "friends": True}
    drill.arena.units["x"][5:] += 200  # everyone but the first group
    near = drill.arena.observe().senses[:, drill.arena.perception.channels.index("friends.near")]
    assert near.min() == pytest.approx(1.0)


def test_a_sense_that_a_level_takes_away_reads_nothing():
    flag, team = load_level("flag"), copies_of(FLAG_RUNNER)
    assert share(team, flag) == 1
    assert share(team, flag.changed(without=("flag",))) < 0.2
    assert senses_of(new_drill(load_level("maze").changed(without=("flag",)))) == {"wall"}


@pytest.mark.parametrize("seed", range(2))
def test_a_gun_fires_by_itself_until_a_slider_is_about_firing(seed):
    level = load_level("range")
    empty = level.changed(enemy=())
    drill, control = (run_for(new_drill(level, seed), 60) for _ in range(2))

    def lives(drill, level):
        team = replace(drill.team(), genomes=tuple(drill.squad.genomes))  # in an unchanging order
        return Exam(team, level, np.random.default_rng(seed), lives=2).finish().lives

    def shots(drill, level):
        return np.mean([life.shots for life in lives(drill, level)])

    # No brain has a trigger, and yet the guns fire, but only when there is a target.
    assert not any("fire" in genome.actions for genome in drill.squad.genomes)
    assert shots(drill, level) > shots(drill, empty) == 0
    # The slider gives every brain a trigger, which at first changes nothing in any life.
    drill.edit(level.changed(rewards={"fire_rapidly": 1}))
    assert all("fire" in genome.actions for genome in drill.squad.genomes)
    assert lives(drill, level) == lives(control, level)
    # Then the squad learns to fire without a target, which the control never does.
    for each in (drill, control):
        run_for(each, 120)
    assert shots(drill, empty) > shots(control, level) / 2 > shots(control, empty) == 0


def test_the_mirrored_learner_outshoots_the_papers_with_far_fewer_links():
    """Each learner trains six squads, and every squad is tested alike, in groups of five."""
    level, seeds = load_level("range"), range(6)

    def hits_and_links(learner, seed):
        team = run_for(new_drill(level, seed, learner), 120).team()
        lives = Exam(team, level, np.random.default_rng(seed), lives=2, size=5).finish().lives
        links = [len(genome.links) for genome in team.genomes]
        return np.mean([life.hits for life in lives]), np.mean(links)

    (hits, links), (papers_hits, papers_links) = (
        np.transpose([hits_and_links(learner, seed) for seed in seeds])
        for learner in (MIRRORED, PAPER)
    )
    # This is a Mann-Whitney test. Equal learners would win 33 of the 36 pairings with p < 0.01.
    assert np.greater.outer(hits, papers_hits).sum() >= 33, (hits, papers_hits)
    assert links.max() < papers_links.min() / 2


def test_a_squad_of_clones_that_press_on_a_wall_finds_a_way_out(rng):
    level = load_level("wall")
    stuck = wired(turn={"flag.right": 5}, thrust={"bias": 5})
    team = copies_of(stuck.aware_of(new_drill(level).squad.genomes[0].senses), MIRRORED)
    assert share(team, level) < 0.3
    assert share(run_for(start_drill(Squad(team, rng), level), 300).team(), level) > 0.8


def test_breeding_is_bolder_the_more_of_the_squad_fails():
    calm, bold = spurred(MIRRORED, 0.0), spurred(MIRRORED, 1.0)
    assert (calm, spurred(PAPER, 1.0)) == (MIRRORED.rtneat, PAPER.rtneat)
    assert bold.young_share > calm.young_share
    assert bold.mutation.weight_step > calm.mutation.weight_step


def test_a_squad_from_the_papers_set_up_trains_on_by_either_learner(rng):
    for settings in (PAPER, MIRRORED):
        team = replace(shipped("marksmen"), settings=settings)
        assert (
            share(run_for(start_drill(Squad(team, rng), load_level("flag")), 200).team(), "flag")
            > 0.7
        )


def test_an_army_with_a_new_squad_in_it_trains_fairly():
    army = mix("", [(shipped("marksmen"), 4), (copies_of(CHARGER, MIRRORED), 4)])
    assert army.settings == replace(MIRRORED, population=8)


def test_a_shuffled_level_is_new_each_time_and_can_be_walked_in_a_life(rng):
    maze = load_level("maze")
    layouts = [shuffled(maze, rng) for _ in range(20)]
    assert len({each.wall for each in [maze, *layouts]}) == 21
    for each in layouts:
        start = each.spawn[0].at
        assert len(each.wall) == 6
        assert math.dist(start, each.flag[0].at) + 40 < walk_to_flag(each, start) < 1_000


def test_a_level_too_cramped_to_shuffle_is_left_as_it_is(rng):
    walls = tuple(Wall((0.0, 10.0 * n), (50.0, 10.0 * n)) for n in range(1, 5))
    level = level_with(size=(50.0, 50.0), spawn=(Spawn((25.0, 5.0)),), wall=walls)
    assert shuffled(level, rng) is level


def test_under_shuffle_everyone_is_scored_beside_those_on_the_same_layout():
    drill, layouts = new_drill(load_level("maze").changed(shuffle=True)), set()
    for _ in range(3):
        layouts.add(drill.arena.level.wall)
        assert not np.ptp(run_for(drill, 7).arena.lives["ticks"][:50])
        run_for(drill, 8)
    assert (len(layouts), drill.team().level.wall) == (3, load_level("maze").wall)
    drill.set_evolving(False)
    drill.squad.forget_scores()
    measures = run_for(drill, 15).squad.scorecard.measures
    assert (measures.mean(axis=0), measures.any()) == (pytest.approx(0, abs=1e-12), True)
    drill.edit(drill.level.changed(shuffle=False))
    assert drill.arena.level.wall == load_level("maze").wall


def test_a_level_with_too_many_enemies_to_copy_for_each_pair_has_larger_groups():
    drill = new_drill(level_with(enemy=tuple(enemy("turret", 5 * n, 9) for n in range(150))))
    assert drill.arena.grouping.size == 4
    assert len(drill.arena.units) - 50 <= 2_000
