import functools
import math
from dataclasses import replace

import numpy as np
import pytest

from game.control import imitation
from game.control.person import PlayerIntent
from game.control.rhythm import periods_of
from game.control.stand_in import LAG
from game.control.tells import tells
from game.lab.nemesis import PLAYERS
from game.modes.upgrades import HEALING, STARTING_HEALTH
from game.storage.levels import load_level
from game.storage.nemeses import new_nemesis, own_nemesis, save_nemesis
from game.storage.teams import load_team, save_team
from game.training.learners import PAPER
from game.training.trainers.nemesis import NemesisTrainer
from game.worlds.pieces import Enemy, EnemyKind
from tests.helpers import new_drill, run_for, same_genes

SCALES = {"bat": 1, "gun": 4}


@functools.cache
def met(player, weapon="bat", waves=2):
    rng, nemesis = np.random.default_rng(0), new_nemesis(weapon, 0)
    for _ in range(waves):
        nemesis = nemesis.after(PLAYERS[player].fight(nemesis.wave(rng), SCALES[weapon], rng))
    return nemesis


@pytest.mark.parametrize("weapon", SCALES)
def test_a_stand_in_predicts_its_own_player_and_not_another(weapon):
    circler, coward = met("circler", weapon, 3), met("coward", weapon)
    habits = imitation.fit(circler.footage[:2])
    own = imitation.prediction_accuracy(habits, circler.footage[2])
    assert own.stand_in > own.commonest + 0.1
    assert imitation.prediction_accuracy(habits, coward.footage[0]).stand_in < 0.25
    assert habits.traits[0, LAG] == 4


@pytest.mark.parametrize("weapon", SCALES)
def test_a_stand_in_plays_as_its_player_does(weapon, rng):
    def closing(player):
        wave, steps = met(player, weapon).wave(rng, stand_in=True), []
        while not wave.over:
            wave.tick()
            me, foes = wave.sides
            if weapon == "gun" and me.reeling:  # a bolt has just knocked it back
                continue
            offsets = np.column_stack([foes["x"] - me.x, foes["y"] - me.y])[foes["health"] > 0]
            nearest = sorted(offsets.tolist(), key=np.linalg.norm)[:1]
            for x, y in (each for each in nearest if math.hypot(*each) > 30):  # room to move
                step = me.x - me.last_x, me.y - me.last_y
                steps.append(np.dot(step, (x, y)) / max(np.hypot(x, y), 1))
        return np.mean(steps)

    assert closing("charger") > 0.2 > -0.3 > closing("coward")


def trained(nemesis):
    trainer = NemesisTrainer(nemesis)
    while not trainer.finished:
        trainer.step()
    return trainer.result()


def test_one_pause_makes_it_far_fiercer_and_gentle_calms_it_again():
    first = met("charger")
    untrained, fierce = trained(replace(first, owed=1)), trained(first)
    gentle = trained(replace(fierce, gentle=True, owed=first.owed))
    assert fierce.expected > max(2 * untrained.expected, HEALING + 6)
    assert gentle.expected == pytest.approx(HEALING, abs=5)


def test_wounds_carry_over_and_a_lost_wave_ends_the_run(rng):
    nemesis = replace(new_nemesis("bat", 0), health=20, survived=3, best=3)
    wave = PLAYERS["charger"].fight(nemesis.wave(rng), 1, rng)
    later = nemesis.after(wave)
    assert (later.health, later.survived, later.best) == (20 - wave.hits + HEALING, 4, 4)
    frail = replace(later, health=1)
    lost = frail.after(PLAYERS["charger"].fight(frail.wave(rng), 1, rng))
    assert (lost.health, lost.survived, lost.best) == (STARTING_HEALTH, 0, 4)


def test_it_is_remembered_whole():
    save_nemesis(before := met("circler"))
    after = own_nemesis("bat")
    assert (own_nemesis("gun"), after.waves, after.owed) == (None, 2, before.owed)
    assert all(map(same_genes, before.genomes, after.genomes))
    assert after.habits.numbers() == pytest.approx(before.habits.numbers(), abs=0.02)


def test_a_stand_in_is_the_enemy_in_a_drill_and_is_saved_with_the_squad(tmp_path):
    level = met("charger", "gun").placed_in(load_level("enemy"))
    drill = new_drill(level.changed(enemy=(Enemy((100.0, 100.0), kind=EnemyKind.STAND_IN),)))
    assert sum(life.wounds for life in run_for(drill, 11).latest_lives()) > 3
    save_team(drill.team(), tmp_path / "t")
    assert load_team(tmp_path / "t").level == drill.level


def test_a_stand_in_takes_the_bots_place_in_fight():
    levels = (met(name).placed_in(load_level("fight")) for name in ("charger", "coward"))
    drills = (
        run_for(new_drill(level.changed(bot_speed=1.0), learner=PAPER, population=8), 34)
        for level in levels
    )
    charged, avoided = (sum(life.wounds for life in each.latest_lives()) for each in drills)
    assert charged > 2 * avoided


def test_a_loop_of_keys_is_found_said_and_predicted_and_a_reflex_is_not_taken_for_one():
    looper, circler = met("looper"), met("circler")
    said = tells(looper.habits, looper.footage[-1])[0]
    assert said.startswith("You repeat ")
    assert "right, down, left, up" in ", ".join([said[11:].split(" every")[0]] * 2)
    assert looper.prediction_accuracy().stand_in > looper.prediction_accuracy().commonest + 0.1
    assert "circle" in tells(circler.habits, circler.footage[-1])[0]


def test_a_loop_is_kept_through_a_short_wave_unless_that_breaks_it():
    loop = np.repeat([1, 3, 5, 7], 12)
    long, short, broken = np.tile(loop, 5), np.resize(loop, 70), np.repeat([2, 4], 35)
    assert periods_of([long, short, short[:30]]) == [48, 48, 48]
    assert periods_of([long, broken, short]) == [48, 0, 0]


def test_each_wave_survived_earns_one_upgrade_which_a_lost_wave_takes_away(rng):
    nemesis = replace(new_nemesis("bat", 0), health=20, survived=2)
    assert len(nemesis.offer) == 3
    plated = nemesis.upgraded("plating")
    mended = plated.upgraded("repairs")
    assert (plated.health, mended.health, mended.offer) == (30, STARTING_HEALTH + 10, [])
    frail = replace(mended, health=1)
    assert frail.after(PLAYERS["charger"].fight(frail.wave(rng), 1, rng)).upgrades == ()


def test_a_quick_trigger_keeps_more_bolts_in_the_air(rng):
    def room(*upgrades):
        wave = replace(new_nemesis("gun", 0), upgrades=upgrades).wave(rng)
        wave.tick(PlayerIntent((0, 0)))
        gun = wave.sides[0].weapon
        return wave.simulation.world.bolts.shape[1] * gun.reload * gun.speed / gun.range

    assert min(room(), room(*["trigger"] * 3)) >= 1


@pytest.mark.parametrize("weapon", SCALES)
def test_quick_boots_carry_the_player_farther(weapon):
    def walked(*upgrades):
        wave = replace(new_nemesis(weapon, 0), upgrades=upgrades).wave(np.random.default_rng(0))
        start = wave.sides[0].y
        for _ in range(12):
            wave.tick(PlayerIntent((0, 1)))
        return wave.sides[0].y - start

    assert walked("boots", "boots") / walked() == pytest.approx(1.16, abs=0.03)
