import pytest

from game.control.orders import Order, OrderKind
from game.lab.hand_wired import wired
from game.modes.commands import Command, Commander
from game.modes.debrief import BattleTally
from game.modes.match import Match
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, Side
from game.storage.levels import load_level
from tests.helpers import match_of, shipped, with_rifles

STATUE = wired(fire={"bias": -1.0})


def staged(ours=Commander.PLAYER, theirs=Commander.NOBODY):
    first = Side("Ours", tuple(with_rifles([STATUE] * 6)), commander=ours)
    second = Side("Theirs", tuple(with_rifles([STATUE] * 3)), commander=theirs)
    return Match(MatchSpec(load_level("three-hills").changed(crate=()), (first, second), 0))


def test_soldiers_sense_the_points_as_flags():
    match = staged()
    assert match.world.flags.tolist() == [point.at for point in match.spec.level.point]


@pytest.mark.parametrize("rank", [Commander.AUTO, Commander.CAPTAIN, Commander.GENERAL])
def test_a_commander_goes_on_to_other_points_once_the_first_are_held(rank):
    first = Side("Ours", tuple(with_rifles([STATUE] * 6)), commander=rank)
    second = Side("Theirs", tuple(with_rifles([STATUE])), commander=Commander.NOBODY)
    match = Match(MatchSpec(load_level("bridges"), (first, second), 0))
    assert (match.finish().winner, match.territory.holders) == (0, [0] * 5)


def test_holding_points_wins_before_the_time_is_up():
    match = staged(Commander.AUTO)
    result, territory = match.finish(), match.territory
    assert (result.winner, territory.holders) == (0, [0, 0, 0])
    assert territory.score == (territory.target, 0) and result.ticks < match.time_limit


@pytest.mark.parametrize(("attacked", "holder"), [(False, 1), (True, 0)])
def test_a_point_goes_to_whoever_has_more_on_it(attacked, holder):
    match = staged(theirs=Commander.PLAYER)
    hold = Order(OrderKind.HOLD, (match.spec.level.point[1].at,))
    match.tick([Command(0, side, 0, hold) for side in (0, 1) if side or attacked])
    for _ in range(360):
        match.tick()
    assert match.territory.holders[1] == holder


def test_the_fallen_come_back():
    battle = staged()
    battle.world.units[0].health = battle.world.units[0].hurt_at = 0
    standing = [(battle.tick(), battle.survivors[0])[1] for _ in range(150)]
    assert (standing[-2], standing[-1]) == (5, 6)


def test_a_replay_shows_the_score_the_points_and_the_orders_of_any_tick(rng):
    sides = shipped("wardens").line_up(6), shipped("sentinels").line_up(6)
    match = match_of(load_level("three-hills").changed(lifetime=30.0), *sides, rng)
    recording = Recorder(match).finish()
    playback = Playback(recording)
    playback.seek(recording.result.ticks)
    assert playback.points.holders == match.territory.holders
    assert playback.points.score == pytest.approx(recording.result.score, abs=1)
    assert max(recording.result.score) > 10
    assert playback.fire_teams() == match.fire_teams.statuses() != []
    assert "held the points" in BattleTally.of(recording).debrief(recording.result, "AB").why
    playback.seek(1)
    assert playback.points.score == (0, 0)
