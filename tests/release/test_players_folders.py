"""Whole data folders, as each release wrote them. These tests skip without the reference folder."""

import json
import shutil

import numpy as np
import pytest

from game.storage import campaign, library, nemeses, preferences, replays, trash
from game.storage.arms_race import load_race
from game.storage.fighters import load_fighter, saved_fighters
from game.storage.levels import load_level, own_levels
from game.storage.teams import load_team
from game.training.evaluation import Exam
from tests.game.ui.player import Player
from tests.helpers import ROOT

RELEASED = ROOT.parent / "shared" / "released"
pytestmark = pytest.mark.skipif(not RELEASED.exists(), reason="the reference folder is absent")


@pytest.fixture
def release(request, home):
    shutil.unpack_archive(RELEASED / f"home-{request.param}.tar.gz", home.parent, filter="data")
    return request.param


every_release = pytest.mark.parametrize("release", ["d90538d", "8bf563f"], indirect=True)


@every_release
def test_every_file_opens_whole(release, home):
    listings = library.saved_teams() + campaign.squads()
    assert len(listings) == {"d90538d": 5, "8bf563f": 17}[release]
    for path in (each.path for each in listings):
        team, stored = load_team(path), json.loads(path.read_bytes())
        assert (team.name, len(team.genomes)) == (stored["name"], len(stored["genomes"]))
        assert len(team.milestones) == len(stored.get("milestones", ()))
        assert team.rivals.keys() == stored.get("rivals", {}).keys()
    stars = campaign.load_stars()
    assert sum(map(len, stars.values())) == {"d90538d": 8, "8bf563f": 18}[release]
    retired = {"hold", "challenger"}  # their stars still count, as the sum above shows
    assert stars.keys() - retired <= {mission.key for mission in campaign.missions()}
    assert all(load_level(path).spawn for path in own_levels()) and own_levels()
    recordings = list(map(replays.load_replay, replays.saved_replays()))
    assert all(len(each.frames) == each.result.ticks + 1 for each in recordings) and recordings
    assert nemeses.own_nemesis("bat").footage
    assert load_fighter(saved_fighters()["pupil"]).genomes
    assert preferences.load_preferences().scale == 1.2
    assert bool(load_race()) == bool(trash.contents()) == (release == "8bf563f")


# Each figure is what release 8bf563f measures.
@pytest.mark.parametrize(
    ("release", "file", "level", "skill", "released"),
    [
        ("d90538d", "teams/army.json", "flag", "reach_flag", 0.72),
        ("d90538d", "teams/gunners.json", "range", "hit_enemy", 0.57),
        ("d90538d", "campaign/squad.json", "range", "hit_enemy", 1.0),
        ("8bf563f", "teams/scouts.json", "flag", "reach_flag", 0.98),
        ("8bf563f", "teams/eclaireuses.json", "enemy", "reach_enemy", 0.67),
        ("8bf563f", "campaign/squad-maze.json", "maze", "reach_flag", 0.68),
    ],
    indirect=["release"],
)
def test_a_team_keeps_its_skill(release, home, file, level, skill, released):
    level = load_level(level)
    result = Exam(load_team(home / file), level, np.random.default_rng(1), lives=10).finish()
    assert result.skills[skill] == pytest.approx(released, abs=0.08)


@every_release
def test_the_window_opens_every_team_and_replay(release):
    player = Player()
    try:
        player.click("Teams")
        for listing in library.saved_teams():
            player.pick(listing.summary.name, "Teams")
            player.wait(0.1)
            assert "cannot be opened" not in player.words().lower()
        player.press("escape")
        for path in replays.saved_replays():
            player.click("Replays")
            player.pick(path.stem if replays.has_own_name(path) else replays.outcome_of(path))
            player.click("Watch")
            player.wait(1)
            assert player.top.playback.tick > 0
            player.press("escape")
    finally:
        player.app.close()
