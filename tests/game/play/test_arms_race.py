from dataclasses import replace

import pytest

from game.competition.series import win_share
from game.errors import InputError
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, new_race
from game.storage.arms_race import load_race, race_path
from game.training.arms_race import ALLOWANCE, EVEN_ROUNDS, LIVES
from game.training.team import same_soldiers
from tests.helpers import shipped


def with_army(name, **fields):
    team, race = shipped(name), replace(new_race(0), maps=("parade",), **fields)
    player = race.player.with_squad(team.kit, team).fielding({team.kit: 12})
    return ArmsRaceSession(replace(race, player=player))


def test_training_stops_when_the_budget_is_spent_and_is_charged_only_once(rng):
    race_session = ArmsRaceSession(replace(new_race(0), budget=90))
    for kit, ticks in (("bat", 60), ("rifle", 200)):
        session = ArmsRaceTraining(race_session, kit, rng)
        session.set_reward("hit_target", 1.0)
        for _ in range(ticks):
            session.drill.evolving = True
            session.tick()
        session.keep()
        session.keep()
    race = load_race()
    assert {kit: squad.ticks for kit, squad in race.player.squads.items()} == {
        "bat": 60,
        "rifle": 30,
    }
    assert (race.budget, race.player.counts) == (0, {"rifle": 12})


def test_the_rival_answers_the_army_that_beat_it_even_after_a_night_off(rng):
    race_session = with_army("long-guns")
    race_session.settle(race_session.fight())
    race_session = ArmsRaceSession(race := load_race())
    assert (race.won, race.best, race.lost, race.budget) == (1, 1, 0, 2 * ALLOWANCE)
    assert same_soldiers(race.to_answer.line_up(12), shipped("long-guns").line_up(12))
    trainer = race_session.rival_trainer()
    while not trainer.finished:
        trainer.step()
    race_session.change(race.answered(trainer.result()))

    def wins(rival):
        sides = rival.army.side(12), race.to_answer.side(12)
        return win_share([race_session.level], sides, 5, rng)

    answered = load_race()
    assert (wins(race.rival), wins(answered.rival) >= 0.8) == (0, True)
    assert (answered.to_answer, answered.rival.mainstay) == (None, "bat")
    assert "It swapped 12 rifles for" in answered.changes[1]


def test_a_run_ends_with_its_last_life_and_a_battle_cannot_be_rerolled():
    race_session = with_army("brutes")
    race_session.race = replace(race_session.race, rival=with_army("rifles").race.player)
    assert race_session.fight().match.result() == race_session.fight().match.result()
    for _ in range(LIVES):
        assert not race_session.race.over
        race_session.settle(race_session.fight())
    assert (load_race().over, load_race().won, race_session.rival_trainer()) == (True, 0, None)


def test_the_rival_outnumbers_the_player_only_in_later_rounds():
    sides = [replace(new_race(0), won=won).rival_side for won in range(EVEN_ROUNDS + 2)]
    assert sides == [12] * EVEN_ROUNDS + [13, 14]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"parade"', '"moon"', "unknown map 'moon'"),
        ('"counts":{"bat":12}', '"counts":{"rifle":12}', "player: unknown squad 'rifle'"),
        ('"won":0', '"won":-1', "won"),
        ('"format":2', '"format":3', "newer Drillyard"),
    ],
)
def test_a_damaged_run_is_refused_with_the_cause(old, new, cause):
    race_session = with_army("bats")
    race_session.change(race_session.race)
    race_path().write_text(race_path().read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=cause):
        load_race()
