from typing import NamedTuple

import numpy as np
import pytest

from game.modes.match import Match
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, draw_seed
from game.play.moments import drill_of_moment, turning_point
from game.play.session import TrainingSession
from game.storage.levels import built_in_level
from game.storage.replays import load_replay, save_replay
from game.storage.teams import load_team, save_team
from game.training.drills.starting import start_drill
from game.training.evaluation import Exam
from game.training.squad import Squad
from game.training.team import mix
from tests.helpers import run_for, shipped


class Fought(NamedTuple):
    teams: tuple
    spec: MatchSpec


def fought(level, teams, size, rng):
    spec = MatchSpec(
        built_in_level(level), tuple(each.side(size) for each in teams), draw_seed(rng)
    )
    return Fought(teams, spec), Playback(Recorder(Match(spec)).finish())


def lost_battle(rng, level="lumberyard", ours="rookies"):
    foes = mix("Foes", [(shipped("rifles"), 6), (shipped("long-guns"), 3), (shipped("bats"), 3)])
    return fought(level, (shipped(ours), foes), 12, rng)


def practising(battle, moment, side, rng):
    session = TrainingSession(start_drill(Squad(battle.teams[side], rng), battle.spec.level))
    session.practise(drill_of_moment(battle.spec, moment, side))
    return session


@pytest.mark.parametrize("side", [0, 1])
def test_everyone_starts_where_they_stood_with_the_kit_that_they_had(rng, side, tmp_path):
    battle, moment = lost_battle(rng)
    while moment.survivors[0] > 7:
        moment.seek(moment.tick + 1)
    standing = np.flatnonzero(moment.units["health"])
    ours, theirs = (standing[(standing >= 12) == each] for each in (side, 1 - side))
    save_team(practising(battle, moment, side, rng).drill.team(), tmp_path / "t")
    team = load_team(tmp_path / "t")
    arena = start_drill(Squad(team, rng), team.level).arena
    for field in range(len(team.genomes) // len(ours)):
        here = np.flatnonzero(arena.units["field"] == field)
        now, then = arena.units[here], moment.units[[*ours, *theirs]]
        assert np.hypot(now["x"] - then["x"], now["y"] - then["y"]).max() < 15
        kits = [arena.loadouts[n].kit for n in here[len(ours) :]]
        assert kits == [moment.loadouts[n].kit for n in theirs]
    assert arena.crates[0]["x"] == pytest.approx(moment.crates[0]["x"], abs=1)


def test_the_turning_point_is_before_the_losers_fell_behind(rng):
    _, moment = lost_battle(rng)
    moment.seek(tick := turning_point(moment.recording, 0))
    assert (moment.recording.result.winner, tick > 30, moment.survivors[0] >= 11) == (1, True, True)


def test_drilling_a_moment_makes_them_better_at_it(rng):
    """Over five lost battles, the squad gains on itself by far more than a test's own noise."""

    def leads(drill):
        """Return the hits dealt less the hits taken in a mean life, for each of four rounds."""
        lives = Exam(drill.team(), drill.level, rng, lives=4).finish().lives
        return np.reshape([life.hits - life.wounds for life in lives], (4, -1)).mean(axis=1)

    gains = []
    for _ in range(5):
        battle, moment = lost_battle(rng, "parade")
        moment.seek(turning_point(moment.recording, 0))
        drill = practising(battle, moment, 0, rng).drill
        undrilled = leads(drill)
        gains.append(leads(run_for(drill, 240)) - undrilled)
    standard_error = np.sqrt(np.var(gains, axis=1, ddof=1).mean() / np.size(gains))
    assert np.mean(gains) > 3 * standard_error, gains


def test_a_battle_under_the_2011_rules_can_be_drilled_too(rng):
    teams = shipped("chargers"), shipped("challenger-2011")
    battle, moment = fought("nero-2011", teams, 10, rng)
    moment.seek(turning_point(moment.recording, 0))
    drill = run_for(practising(battle, moment, 0, rng).drill, 45)
    assert drill.arena.level.rules == "nero-2011"
    assert drill.squad.population.births > teams[0].births


def test_a_replay_keeps_the_soldiers_names(rng, tmp_path):
    battle, moment = lost_battle(rng)
    save_replay(moment.recording, tmp_path / "r")
    names = load_replay(tmp_path / "r").soldier_names
    assert names[:12] == tuple(each.name for each in battle.teams[0].profiles_in_order(12))
