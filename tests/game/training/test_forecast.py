from concurrent.futures import Future

import pytest
from msgspec.structs import replace

from game.modes.match import Match
from game.modes.spec import MatchSpec
from game.storage.levels import built_in_level
from game.training.forecast import Forecast, WinRecord
from game.training.scheduled_jobs import run_by
from tests.helpers import shipped


def battle(ours="rifles", count=4):
    sides = shipped(ours).side(count), shipped("rookies").side(2)
    return MatchSpec(built_in_level("parade"), sides, 7)


def test_a_record_reads_as_a_count_and_has_an_interval():
    record = WinRecord(7, 10)
    assert (str(record), record.interval) == ("7 of 10", pytest.approx((0.397, 0.892), abs=1e-3))


def test_either_side_can_be_forecast():
    records = [Forecast(battle, side, trials=5).complete() for side in (0, 1)]
    assert records == [(5, 5), (0, 5)]


def test_two_forecasts_of_one_battle_fight_the_same_trials():
    first, second = Forecast(battle, trials=4), Forecast(battle, trials=4)
    assert first.complete() == second.complete()
    assert [each.result for each in first.trials] == [each.result for each in second.trials]


def test_the_trials_differ_and_none_gives_away_the_real_battle():
    forecast = Forecast(battle, trials=6)
    forecast.complete()
    assert len({Match(battle()).finish(), *(each.result for each in forecast.trials)}) == 7


def test_it_follows_a_squad_that_trains_and_starts_again_for_another_army():
    spec = battle()
    forecast = Forecast(lambda: spec, trials=8)
    forecast.complete()
    ours, theirs = spec.sides
    retrained = tuple(
        each._replace(genome=shipped("stormers").genomes[0]) for each in ours.soldiers
    )
    spec = replace(spec, sides=(replace(ours, soldiers=retrained), theirs))
    forecast.advance()
    forecast.advance()
    assert [each.spec == spec for each in forecast.trials] == [False] * 4 + [True] * 4
    for spec in (battle(count=5), battle("bats", 5), None):
        forecast.advance()
        assert forecast.record is None
        assert (forecast.complete() is None) == (spec is None)


def test_it_never_waits_for_a_worker_and_rests_once_it_is_complete():
    jobs = []

    class Workers:
        def take(self, work):
            jobs.append((work, Future()))
            return jobs[-1][1]

    forecast = Forecast(battle, trials=3)
    with run_by(Workers()):
        forecast.advance()
        forecast.advance()
        [(work, future)] = jobs
        assert forecast.record is None
        future.set_result(work())
        forecast.advance()
        forecast.advance()
    assert (forecast.record.battles, len(jobs)) == (3, 1)
