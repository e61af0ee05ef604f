"""What people try first, the search for it, and the opponents that hold up against it."""

import math

import numpy as np
import pytest

from game.control.duel.contenders import Contender
from game.control.duel.habits import DuelHabit
from game.control.melee_habits import MeleeHabit, MovementStyle
from game.errors import InputError
from game.modes.duel import DuelJob, FightTerms
from game.modes.trials import against_habits, person_downed, person_won
from game.storage import ladders
from game.storage.fighters import contender_named, find_bot
from game.storage.moves import load_moves
from game.training.habit_search import HabitSearch
from game.worlds.duel.moves import Action
from game.worlds.melee.state import Task
from tests.helpers import shipped


def test_the_habits_that_are_kept_for_the_test_never_come_up_in_training(rng):
    duel = [DuelHabit.drawn(rng).varied(rng) for _ in range(2_000)]
    assert not any(habit.moves == habit.moves[:2] * 2 for habit in duel)
    assert min(len(set(habit.moves)) for habit in duel) == 2


def test_a_hunt_closes_in_on_the_worst_habit_and_keeps_what_it_found(rng):
    hunt = HabitSearch(MeleeHabit, 60, rng)
    for _ in range(8):
        hunt.search(lambda habits: [-abs(h.angle - 2) - abs(h.beat - 6) for h in habits], 60)
    worst = hunt.found[0]
    assert (worst.angle, worst.beat) == (pytest.approx(2, abs=0.15), 6)
    hunt.search(lambda habits: [habit.beat for habit in habits], 60)
    assert (hunt.found[0].beat > 30, worst in hunt.found) == (True, True)


def downed(pack, habits):
    trials = against_habits(
        shipped(pack).genomes[:1], Task.FLIGHT, habits, np.random.default_rng(0)
    )
    return person_downed(trials).mean()


def test_running_straight_escapes_the_wolves_and_not_the_hyenas():
    runners = [MeleeHabit(way=n * math.tau / 16) for n in range(16)] * 8
    assert downed("wolves", runners) < 0.1 < 0.5 < downed("hyenas", runners)


def test_running_for_a_gap_does_better_than_standing_still(rng):
    habits = [MeleeHabit(MovementStyle.GAP, beat=10), MeleeHabit(pace=0.0)] * 20
    trials = against_habits(shipped("wolves").genomes[:1], Task.FLIGHT, habits, rng)
    running, standing = person_won(trials).reshape(20, 2).mean(axis=0)
    assert standing < 0.5 < 0.9 < running


@pytest.mark.parametrize("loop", ["jab", "lunge,guard"])
def test_the_grandmaster_beats_the_loops_that_beat_the_champion(loop):
    def outcomes(name):
        sides, terms = (contender_named(name), find_bot(f"loop:{loop}")), FightTerms(knock_out=True)
        return sum(DuelJob(load_moves(), *sides, terms, seed).fight().outcome for seed in range(5))

    assert outcomes("champion") < 0 < outcomes("grandmaster")


def test_a_loop_is_named_as_the_move_list_names_its_moves():
    assert find_bot("Loop:Axe kick, low-guard") == Contender.with_habit(
        DuelHabit((Action.AXE_KICK, Action.LOW_GUARD)), "loop:axe kick, low-guard"
    )
    with pytest.raises(InputError, match="did you mean 'lunge'"):
        find_bot("loop:lung")


def test_a_ladder_keeps_only_the_best_win():
    kept = [ladders.record_win("duel", "mcts", score) for score in (40, 10, 90)]
    assert kept == [True, False, True]
    assert (ladders.best_wins("duel"), ladders.best_wins("fight")) == ({"mcts": 90}, {})


def test_the_hyenas_stay_in_the_fight_and_the_wolves_do_not(rng):
    def strayed(pack):
        habits = [MeleeHabit(MovementStyle.CIRCLE, beat=3)] * 40  # one who runs would stray too
        trials = against_habits(shipped(pack).genomes[:1], Task.FIGHT, habits, rng)
        return trials["strayed"].sum() / trials["tick"].sum()

    assert strayed("hyenas") < 0.15 < 0.6 < strayed("wolves")
