"""Fight or Flight for a person: the match, and the packs on its ladder."""

import numpy as np
import pytest

from game.control.melee_habits import HELD_KEYS, MeleeHabit, MovementStyle
from game.control.person import PlayerIntent
from game.lab.experiment import ConditionRuns
from game.lab.habits import HabitStudy
from game.lab.packs import FIGURES, measure_pack
from game.modes.pack_match import PackMatch, RoundOutcome
from game.modes.trials import against_habits, person_won
from game.storage.catalogue import PACK_LADDER
from game.worlds.melee.state import NPCS, Task
from tests.helpers import shipped


def play(match, win):
    """Play the present round: win it by chasing or running, or else stand with the bat down."""
    now = match.rounds[-1]
    while now.outcome is None:
        npcs, me = now.world.units[0, :NPCS], now.world.units[0, NPCS]
        away = (npcs["x"] - me.x + 1j * (npcs["y"] - me.y))[npcs["health"] > 0]
        way = 1 + 1j if now.task == Task.FLIGHT else min(away, key=abs)
        now.person.intent = PlayerIntent(
            (win * way.real / abs(way), win * way.imag / abs(way)), win
        )
        now.tick()
    assert (now.outcome == RoundOutcome.WON) == win


@pytest.mark.parametrize("wins", [(1, 1, 1), (0, 1, 1, 1), (0, 1, 0), (1, 0, 1, 0)])
def test_a_match_alternates_the_tasks_until_three_wins_or_two_losses(wins, rng):
    match = PackMatch(shipped("cubs").genomes[0], rng)
    for number, win in enumerate(wins):
        assert not match.over
        if number:
            match.go_on()
        play(match, bool(win))
    assert [each.task for each in match.rounds] == [Task.FIGHT, Task.FLIGHT, *Task][: len(wins)]
    assert (match.over, match.won) == (True, sum(wins) == 3)


@pytest.mark.parametrize("task", Task)
def test_holding_keys_beats_only_the_first_pack(task, rng):
    def best_share(pack):
        trials = against_habits(shipped(pack).genomes[:1], task, HELD_KEYS * 40, rng)
        return person_won(trials).reshape(40, -1).mean(axis=0).max()

    first, *others = map(best_share, PACK_LADDER)
    assert first > 0.5 > max(others)


def test_a_scripted_player_sees_a_quarter_of_a_second_late(rng, monkeypatch):
    def ticks():
        habit = MeleeHabit(MovementStyle.CIRCLE, beat=3)
        leader = shipped("hyenas").genomes[:1]
        return against_habits(leader, Task.FIGHT, [habit] * 8, np.random.default_rng(0))["tick"]

    late = ticks()
    monkeypatch.setattr("game.control.melee_habits.REACTION", 0.0)
    assert (late != ticks()).any()


@pytest.mark.slow
@pytest.mark.parametrize("pack", PACK_LADDER)
@pytest.mark.parametrize("task", Task)
def test_some_scripted_player_beats_each_pack(pack, task, rng):
    assert measure_pack(shipped(pack).genomes[0], task, rng)["best"] > 0.5


def test_the_study_gives_a_row_for_each_task_of_a_pack():
    figures = dict.fromkeys(FIGURES, 0.5)
    runs = ConditionRuns([{"condition": "cubs", "seed": 0, "fight": figures, "flight": figures}])
    table = HabitStudy(("cubs",)).summarise({"cubs": runs}).table
    assert [row[:2] for row in table[1:]] == [["cubs: Fight", "50%"], ["cubs: Flight", "50%"]]
