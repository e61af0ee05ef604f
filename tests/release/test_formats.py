"""A file of each format, as a player stored it. They must open whole for ever: never edit one."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from game.modes.duel import BOTS, DuelJob, FightTerms
from game.modes.playback import Playback
from game.storage import campaign, fighters, files, levels, library, preferences
from game.storage.fighters import load_fighter
from game.storage.levels import load_level
from game.storage.moves import load_moves
from game.storage.nemeses import load_nemesis
from game.storage.replays import load_replay
from game.storage.teams import load_team
from game.training.evaluation import evaluate
from game.training.missions import Star
from game.worlds.pieces import Wall
from tests.helpers import FIXTURES, share_of


def install(fixture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FIXTURES / fixture, path)


def test_a_team_keeps_its_skills():
    team = load_team(FIXTURES / "team-format-1.json")
    assert (team.name, len(team.genomes), len(team.milestones)) == ("Fixture", 8, 1)
    lives = evaluate(team, team.level, np.random.default_rng(0))
    assert np.mean([life.near_enemy for life in lives]) == pytest.approx(170.7, rel=0.01)
    assert share_of(team, team.milestones[0].level, "near_flag") == pytest.approx(229.1, rel=0.01)


def test_a_level_plays_the_same():
    level = load_level(FIXTURES / "level-format-1.toml")
    assert (level.size, level.lifetime, level.rules) == ((700, 500), 8, "live-fire")
    assert (level.wall, level.goal.share) == ((Wall((300, 60), (340, 160)),), 0.6)
    assert level.rewards == {"approach_enemy": 0.8, "get_hit": -0.3}
    team = load_team(FIXTURES / "team-format-1.json")
    assert share_of(team, level, "near_enemy") == pytest.approx(99.8, rel=0.01)


def test_a_replay_shows_the_same():
    playback = Playback(load_replay(FIXTURES / "replay-format-1.replay"))
    playback.seek(100)
    assert playback.units["x"] == pytest.approx([345.6, 431.7, 633.1, 680.6], abs=0.1)
    assert playback.units["health"].tolist() == [10, 8, 8, 10]
    assert playback.recording.result.damage_dealt == (17, 11)


def test_a_fighter_fights_the_same():
    fighter = load_fighter(FIXTURES / "fighter-format-1.json")
    assert (len(fighter.genomes), len(fighter.hall_of_fame), fighter.evaluations) == (2, 1, 5_000)
    score = DuelJob(load_moves(), fighter.contender, BOTS["random"], FightTerms(), 0).fight()
    assert (score.dealt, score.taken) == (160, 240)


def test_a_nemesis_remembers_the_same_player():
    nemesis = load_nemesis(FIXTURES / "nemesis-format-1.json")
    assert (nemesis.weapon, len(nemesis.genomes), nemesis.gentle) == ("bat", 4, True)
    assert (nemesis.waves, nemesis.survived, nemesis.health, nemesis.owed) == (1, 1, 50, 40)
    assert (nemesis.likeness().stand_in >= 0.68, nemesis.likeness().commonest) == (True, 0.4)


def test_progress_still_names_missions():
    install("progress-format-1.json", campaign.progress_path())
    assert campaign.load_stars() == {"lesson": set(Star), "flag": {Star.GOAL}}
    assert {"lesson", "flag"} < {mission.key for mission in campaign.missions()}


def test_settings_mean_the_same():
    install("settings-format-1.toml", preferences.preferences_path())
    chosen = preferences.load_preferences()
    assert (chosen.volume, chosen.scale, chosen.reduced_motion) == (0.25, 1.2, True)
    assert chosen.bindings == preferences.DEFAULT_KEYS | {"up": "q"}


@pytest.mark.parametrize(("volume", "music"), [(0.25, 0.5), (0.0, 0.0)])
def test_settings_from_before_the_music_get_it_unless_they_were_muted(volume, music):
    files.write_file(preferences.preferences_path(), f"format = 1\nvolume = {volume}")
    assert preferences.load_preferences().music_volume == music


def test_a_generational_run_carries_on_from_where_it_was():
    team = load_team(FIXTURES / "team-with-run-format-1.json")
    assert (team.past_run, team.run.trainer, team.run.generation) == (None, "mode-mutation", 3)
    assert team.run.next_generation().steps == 47430


def test_a_team_keeps_its_past_champions():
    team = load_team(FIXTURES / "team-with-rivals-format-1.json")
    assert (team.level.name, team.level.enemy[0].team) == ("Pillars", "self")
    assert len(team.rivals["self"]) == 1


def test_a_newer_built_in_name_does_not_hide_the_players_file():
    install("level-format-1.toml", level := levels.levels_folder() / "Depot.toml")
    install("fighter-format-1.json", fighter := fighters.fighters_folder() / "grandmaster.json")
    team = load_team(FIXTURES / "team-format-1.json")
    (_, rifles), _ = (library.add(replace(team, name=name)) for name in ("Rifles", "Wolves"))
    assert (levels.find_level("depot"), fighters.find_fighter("Grandmaster")) == (level, fighter)
    assert library.find_team("rifles") == rifles
    assert library.find_team("wolves") == library.built_in_teams()["wolves"]
