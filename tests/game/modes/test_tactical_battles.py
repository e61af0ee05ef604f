"""Battles on the built-in maps, between the built-in teams. `lab tactics` has the figures."""

import math

import numpy as np
import pytest

from game.lab.hand_wired import WIRED_BRAINS
from game.modes.match import Match
from game.modes.spec import MatchSpec
from game.modes.stations import STATIONS, station_post
from game.storage.catalogue import BATTLE_MAPS, HARD_TEAMS
from game.storage.levels import load_level
from game.training.team import Team, mix
from game.worlds.arena.detours import walks
from tests.helpers import match_of, shipped

PARADE = load_level("parade")


def wins(ours, theirs, battles=3):
    sides = ours.line_up(12), theirs.line_up(12)
    fought = (match_of(PARADE, *sides, np.random.default_rng(n)) for n in range(battles))
    return sum(battle.finish().winner == 0 for battle in fought)


@pytest.mark.parametrize(
    ("winner", "loser"), [("long-guns", "rifles"), ("rifles", "bats"), ("bats", "long-guns")]
)
def test_each_kit_counters_another(winner, loser):
    assert wins(shipped(winner), shipped(loser), 5) >= 3


@pytest.mark.parametrize("kit", HARD_TEAMS)
def test_a_hard_team_beats_the_trivial_brains_of_its_kit(kit):
    trivial = (Team(name="", genomes=(brain,), kit=kit) for brain in WIRED_BRAINS.values())
    assert sum(wins(shipped(HARD_TEAMS[kit]), team, 2) for team in trivial) >= 6


def test_two_sides_that_wait_do_not_last_to_the_time_limit(rng):
    statues = Team(name="", genomes=(WIRED_BRAINS["statue"],), kit="rifle").line_up(12)
    result = match_of(PARADE, statues, statues, rng).finish()
    assert min(result.survivors) == 0 and result.ticks < PARADE.life_ticks


def test_each_group_of_an_army_starts_at_its_station_with_its_kit():
    team = mix("Army", [(shipped("bats"), 4), (shipped("long-guns"), 8)])
    ours = team.side(12, {"Bats": "left", "Long guns": "back"})
    army, arena = ours.soldiers, Match(MatchSpec(PARADE, (ours, team.side(12)), 0)).world
    for soldier, unit, loadout in zip(army, arena.units, arena.loadouts, strict=False):
        post = station_post(PARADE, 0, "left" if soldier.kit == "bat" else "back")
        assert loadout.kit == soldier.kit and math.dist((unit.x, unit.y), post.at) < 65
    assert station_post(PARADE, 0, "left").at[1] < 100 < 540 < station_post(PARADE, 1, "left").at[1]


@pytest.mark.parametrize("name", BATTLE_MAPS)
def test_every_station_of_a_map_is_its_own_place_and_can_reach_the_enemy(name):
    level = load_level(name)
    places = [station_post(level, side, station).at for side in (0, 1) for station in STATIONS]
    assert len(set(places)) == len(places)
    assert np.isfinite(walks(level, level.spawn[0].at, places)).all()


def test_a_large_battle_starts_with_nobody_in_a_pit_or_a_wall_and_is_fought(rng):
    sides = (shipped(name).line_up(150) for name in ("stormers", "brutes"))
    battle = match_of(load_level("depot").changed(lifetime=15), *sides, rng)
    for _ in range(5):
        battle.tick()
    assert battle.survivors == (150, 150)
    assert min(battle.finish().damage_dealt) > 500
