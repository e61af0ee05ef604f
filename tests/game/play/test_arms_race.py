from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from game.competition.series import win_share
from game.control.orders import Order, OrderKind
from game.errors import InputError
from game.modes.commands import Command
from game.modes.openings import carried_over, opening_plan
from game.modes.plans import Plan
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, new_race
from game.storage.arms_race import load_race, race_path, save_race
from game.storage.levels import built_in_map
from game.training.arms_race import ALLOWANCE, LIVES
from game.training.deals import DEALS, NO_DEAL
from game.training.team import same_soldiers
from game.training.trainers.rival import RivalTrainer
from tests.helpers import has_orders, shipped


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


def test_the_rival_answers_the_army_and_the_orders_that_beat_it_even_after_a_night_off(rng):
    race_session = with_army("stormers")
    battle = race_session.fight()
    battle.tick([Command(0, 0, 1, order := Order(OrderKind.ADVANCE, ((400, 200),)))])
    race_session.settle(battle)
    assert race_session.rival_trainer() is None  # until a deal is chosen
    race_session.change(race_session.race.dealt(NO_DEAL))
    race_session = ArmsRaceSession(race := load_race())
    assert (race.won, race.best, race.lost, race.budget) == (1, 1, 0, 2 * ALLOWANCE)
    assert same_soldiers(race.to_answer.line_up(12), shipped("stormers").line_up(12))
    assert [team.route for team in race.answered_plan.fire_teams] == [(), order.route, ()]
    trainer = race_session.rival_trainer()
    while not trainer.finished:
        trainer.step()
    race_session.change(race.answered(trainer.result()))

    def wins(rival):
        level = race_session.level
        sides = rival.side(level), race.to_answer.side(12).under(race.answered_plan, level)
        return win_share([level], sides, 5, rng)

    answered = load_race()
    assert (wins(race.rival) <= 0.4, wins(answered.rival) >= 0.8) == (True, True)
    assert (answered.to_answer, answered.rival.name) == (None, race.style.name)
    assert has_orders(answered.rival.plan)
    assert not race.style.kit or answered.rival.counts[race.style.kit] >= 4


def test_a_plan_keeps_its_shape_on_another_map():
    parade, field, soldiers = (
        built_in_map("parade"),
        built_in_map("field"),
        shipped("bats").fighters,
    )
    ours, theirs = (
        opening_plan("hook", m, Plan.by_groups(soldiers), soldiers) for m in (parade, field)
    )
    for one, other in zip(
        carried_over(ours, parade, field).fire_teams, theirs.fire_teams, strict=True
    ):
        assert np.allclose(one.route, other.route, atol=3)


def test_a_run_ends_with_its_last_life_and_a_battle_cannot_be_rerolled():
    race_session = with_army("brutes")
    race_session.race = replace(race_session.race, rival=with_army("rifles").race.player)
    assert race_session.fight().finish() == race_session.fight().finish()
    assert load_race().lost == 1  # as it would stay, if the game were ended in mid-battle
    for _ in range(LIVES):
        assert not race_session.race.over
        race_session.settle(race_session.fight())
    assert (load_race().over, load_race().won, race_session.rival_trainer()) == (True, 0, None)
    assert load_race().boast == "Drillyard's Arms race, seed 0: I won 0 rounds. L L L"


def test_a_days_run_is_the_same_for_everyone_and_differs_from_the_next():
    def challenge(day):
        rounds = [replace(new_race(date(2027, 1, day)), won=won) for won in range(1, 6)]
        return [(each.map_name, each.style.name, each.offers) for each in rounds]

    assert challenge(1) == challenge(1) != challenge(2)
    assert len({name for _, name, _ in challenge(1)}) == 5


@pytest.mark.parametrize("deal", DEALS, ids=lambda deal: deal.label)
def test_every_deal_gives_one_thing_and_has_a_price(deal):
    before = replace(with_army("rifles", lost=1).race, maps=("parade", "depot")).fought(True)
    save_race(before.dealt(deal))
    after = load_race()
    gains = (
        after.budget > before.budget,
        after.player.size == after.side > before.side,
        after.lost < before.lost,
        after.map_name != before.map_name,
        ArmsRaceSession(after).rival_trainer().budget < RivalTrainer.budget,
    )
    prices = after.budget < before.budget, after.rival_side > before.rival_side
    assert (sum(gains), sum(prices)) == (1, 1)


def test_the_rival_outnumbers_the_player_only_in_later_rounds():
    sides = [replace(new_race(0), won=won).rival_side for won in range(6)]
    assert sides == [12, 12, 12, 13, 13, 14]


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
