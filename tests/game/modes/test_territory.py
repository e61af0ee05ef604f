import math

import numpy as np
import pytest
from msgspec.structs import replace

from game.lab.hand_wired import wired
from game.modes.commands import FIRE_TEAMS, Command, MoveFlag
from game.modes.debrief import BattleTally
from game.modes.match import Match
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, Side
from game.storage.levels import load_level
from game.storage.replays import load_replay, save_replay
from tests.helpers import match_of, shipped, with_rifles

MARCHER = wired(turn={"flag.right": 4.0}, thrust={"bias": 2.0}, fire={"bias": -1.0})
STATUE = wired(fire={"bias": -1.0})


def staged(second=STATUE, computer_commands=False):
    ours = Side("Ours", tuple(with_rifles([MARCHER] * 6)), computer_commands=computer_commands)
    sides = ours, Side("Theirs", tuple(with_rifles([second] * 3)))
    return Match(MatchSpec(load_level("three-hills").changed(wall=(), crate=(), pit=()), sides, 0))


def send(match, places):
    """Play one tick, in which some fire teams of the first side are sent to places."""
    match.tick([Command(match.world.tick, 0, team, MoveFlag(at)) for team, at in places.items()])


def test_each_fire_team_senses_and_follows_only_its_own_flag():
    match, places = staged(), [(200, 100), (100, 380), (200, 660)]
    send(match, dict(enumerate(places)))
    misses = []
    for _ in range(200):
        match.tick()
        ours = np.column_stack([match.world.units[:6]["x"], match.world.units[:6]["y"]])
        misses.append(np.linalg.norm(ours - places * 2, axis=1))
    assert np.min(misses, axis=0).max() < 20 and misses[-1].max() < 140
    send(match, {0: tuple(ours[1]), 1: (900, 100)})  # another team's flag is now at its feet
    match.world.request_senses(["flag.near"], 2)
    assert match.world.observe().senses[1, 2] < 0.3


def test_holding_points_wins_before_the_time_is_up():
    match = staged(computer_commands=True)
    result, territory = match.finish(), match.territory
    assert (result.winner, territory.holders) == (0, [0, 0, 0])
    assert territory.score == (territory.target, 0) and result.ticks < match.time_limit


@pytest.mark.parametrize(("attacked", "holder"), [(False, 1), (True, 0)])
def test_a_point_goes_to_whoever_has_more_on_it(attacked, holder):
    match = staged(MARCHER)
    send(match, {0: match.spec.level.point[1].at if attacked else (50, 50)})
    for _ in range(360):
        match.tick()
    assert match.territory.holders[1] == holder


def test_a_replay_keeps_the_commands_which_with_the_spec_fight_the_battle_again(tmp_path):
    level, wardens = load_level("outposts").changed(lifetime=20), shipped("wardens").side(6)
    by_hand = replace(wardens, computer_commands=False)
    recorder = Recorder(Match(MatchSpec(level, (by_hand, wardens), 5)))
    clicks = {0: (550, 80), 90: (550, 560), 200: (550, 320)}
    while not recorder.match.over:
        tick = recorder.match.world.tick
        teams = range(FIRE_TEAMS) if tick in clicks else ()
        recorder.tick([Command(tick, 0, team, MoveFlag(clicks[tick])) for team in teams])
    save_replay(recorder.recording, tmp_path / "r")
    replay = load_replay(tmp_path / "r")
    assert {command.side for command in replay.commands} == {0, 1}

    def fought_with(commands):
        match = Match(MatchSpec(level, (by_hand, by_hand), replay.seed))
        while not match.over:
            match.tick([each for each in commands if each.tick == match.world.tick])
        return match.result()

    assert fought_with(replay.commands) == replay.result != fought_with(replay.commands[:-9])


@pytest.mark.parametrize(
    ("tick", "side", "message"), [(3, 0, "for tick 3 came at tick 0"), (0, 1, "computer commands")]
)
def test_a_command_that_cannot_be_carried_out_changes_nothing(tick, side, message):
    match, order = staged(), MoveFlag((300, 300))
    flags = match.world.flags.tolist()
    with pytest.raises(ValueError, match=message):
        match.tick([Command(0, 0, 0, order), Command(tick, side, 0, order)])
    assert (match.world.tick, match.commands, match.world.flags.tolist()) == (0, [], flags)


@pytest.mark.parametrize(
    ("side", "fire_team", "x", "message"),
    [(2, 0, 1, "0 or 1"), (0, 3, 1, "no fire team 4"), (0, 0, math.nan, "cannot be moved")],
)
def test_a_senseless_command_cannot_be_made(side, fire_team, x, message):
    with pytest.raises(ValueError, match=message):
        Command(0, side, fire_team, MoveFlag((x, 1)))


def test_the_fallen_come_back():
    battle = staged()
    battle.world.units[0].health = battle.world.units[0].hurt_at = 0
    standing = [(battle.tick(), battle.survivors[0])[1] for _ in range(150)]
    assert (standing[-2], standing[-1]) == (5, 6)


def test_a_replay_shows_the_score_the_points_and_the_flags_of_any_tick(rng):
    sides = shipped("wardens").line_up(6), shipped("sentinels").line_up(6)
    match = match_of(load_level("three-hills").changed(lifetime=30.0), *sides, rng)
    recording = Recorder(match).finish()
    playback = Playback(recording)
    playback.seek(recording.result.ticks)
    assert playback.points.holders == match.territory.holders
    assert playback.points.score == pytest.approx(recording.result.score, abs=1)
    assert max(recording.result.score) > 10
    assert [*playback.fire_team_flags().values()] == match.world.flags.tolist()
    assert "held the points" in BattleTally.of(recording).debrief(recording.result, "AB").why
    playback.seek(1)
    assert playback.points.score == (0, 0)
