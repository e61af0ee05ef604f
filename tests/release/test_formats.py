"""A file of each format and version, as a release wrote it. Never edit one of these fixtures."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from evolution import Genome
from game.errors import InputError
from game.modes.debrief import BattleTally
from game.modes.duel import BOTS, DuelJob, FightTerms, tally
from game.modes.playback import Playback
from game.storage import campaign, files, levels, library, migrations, preferences
from game.storage.arms_race import load_race, race_path
from game.storage.entries import load_rivals
from game.storage.fighters import load_fighter
from game.storage.ladders import best_wins, ladders_path
from game.storage.levels import load_level
from game.storage.migrations.chain import Format
from game.storage.moves import load_moves
from game.storage.nemeses import load_nemesis
from game.storage.replays import load_replay
from game.storage.teams import load_team, save_team
from game.training.drills.field import as_fielded
from game.training.drills.starting import as_drill
from game.training.evaluation import Exam, evaluate
from game.training.missions import Star
from game.training.team import same_soldiers
from game.worlds.pieces import Wall
from game.worlds.world import Event, EventKind, EventReader
from tests.helpers import FIXTURES, same_genes


def install(fixture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FIXTURES / fixture, path)


def test_a_team_keeps_its_skills(rng):
    team = load_team(FIXTURES / "team-format-1.json")
    assert (team.name, len(team.genomes), len(team.milestones)) == ("Fixture", 8, 1)
    flag = team.milestones[0].level
    for level, measure, usual in ((team.level, "near_enemy", 170.5), (flag, "near_flag", 228)):
        result = Exam(team, level, rng, lives=40).finish()
        assert result.share > 0.8  # About 5% of random brains pass.
        mean = np.mean([getattr(life, measure) for life in result.lives])
        assert mean == pytest.approx(usual, rel=0.01)


def test_a_level_plays_the_same(rng):
    level = load_level(FIXTURES / "level-format-1.toml")
    assert (level.size, level.lifetime, level.friendly_fire) == ((700, 500), 8, True)
    assert (level.wall, level.goal.share) == ((Wall((300, 60), (340, 160)),), 0.6)
    assert level.rewards == {"approach_enemy": 0.8, "get_hit": -0.3}
    team = load_team(FIXTURES / "team-format-1.json")
    lives = Exam(team, level, rng, lives=100).finish().lives
    assert np.mean([life.near_enemy for life in lives]) == pytest.approx(100.6, rel=0.02)


def test_a_replay_shows_the_same():
    playback = Playback(load_replay(FIXTURES / "replay-format-1.replay"))
    playback.seek(100)
    assert playback.units["x"] == pytest.approx([345.6, 431.7, 633.1, 680.6], abs=0.1)
    assert playback.units["health"].tolist() == [10, 8, 8, 10]
    assert playback.recording.result.damage_dealt == (17, 11)


def test_a_fighter_fights_the_same():
    fighter = load_fighter(FIXTURES / "fighter-format-1.json")
    assert (len(fighter.genomes), len(fighter.hall_of_fame), fighter.evaluations) == (2, 1, 5_000)
    terms = load_moves(), fighter.contender, BOTS["random"], FightTerms()
    found = tally([DuelJob(*terms, seed).fight() for seed in range(200)])
    # This fighter keeps its distance. Two random bots each deal about 200, mostly at close range.
    assert (found["dealt"], found["taken"]) == pytest.approx((67, 104), rel=0.1)
    assert found["close_share"] < 0.1


def test_a_nemesis_remembers_the_same_player():
    nemesis = load_nemesis(FIXTURES / "nemesis-format-1.json")
    assert (nemesis.weapon, len(nemesis.genomes), nemesis.gentle) == ("bat", 4, True)
    assert (nemesis.waves, nemesis.survived, nemesis.health, nemesis.owed) == (1, 1, 50, 40)
    assert (
        nemesis.prediction_accuracy().stand_in >= 0.68,
        nemesis.prediction_accuracy().commonest,
    ) == (True, 0.4)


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


def test_a_generational_run_carries_on_from_where_it_was(tmp_path):
    team = load_team(FIXTURES / "team-with-run-format-1.json")
    assert (team.past_run, team.run.trainer, team.run.generation) == (None, "mode-mutation", 3)
    run, later = team.run, team.run.next_generation()
    assert (later.generation, later.stage, later.steps > run.steps) == (4, run.stage, True)
    assert len(later.parents) == len(run.parents)
    # Parents compete with their children, so a run that started afresh would share no genome.
    assert any(same_genes(new, old) for new in later.parents for old in run.parents)
    save_team(replace(team, run=later), tmp_path / "later")
    assert load_team(tmp_path / "later").run.next_generation().generation == 5


def test_a_team_keeps_its_past_champions():
    team = load_team(FIXTURES / "team-with-rivals-format-1.json")
    assert (team.level.name, team.level.enemy[0].team) == ("Pillars", "self")
    assert len(team.rivals["self"]) == 1


def test_a_built_in_name_means_the_built_in_and_the_log_says_where_the_players_own_is(caplog):
    install("level-format-1.toml", level := levels.levels_folder() / "Depot.toml")
    _, rifles = library.add(replace(load_team(FIXTURES / "team-format-1.json"), name="Rifles"))
    assert levels.find_level("depot") == levels.built_in_levels()["depot"]
    assert library.find_team("rifles") == library.built_in_teams()["rifles"]
    assert str(level) in caplog.text and str(rifles) in caplog.text
    assert library.find_team(str(rifles)) == rifles


def test_every_older_version_of_every_format_has_a_fixture():
    for form in (each for each in vars(migrations).values() if isinstance(each, Format)):
        stem = {"squad": "team"}.get(form.kind, form.kind.replace(" ", "-"))
        for version in range(1, form.version):
            assert list(FIXTURES.glob(f"{stem}-format-{version}.*")), (stem, version)


def share_passing(team, level):
    return Exam(team, level, np.random.default_rng(1), lives=10).finish().share


def test_a_team_with_a_kit_keeps_it_with_its_rivals_and_its_skill():
    team = load_team(FIXTURES / "team-format-2.json")
    assert (team.kit, team.rules, team.level.against) == ("bat", "tactics", ("Challenger 2011",))
    assert {each.kit for each in team.rivals["Challenger 2011"]} == {"rifle"}
    assert {each.kit for each in team.rivals["self"]} == {"bat"}
    assert share_passing(team, team.milestones[0].level) >= 0.95


def test_a_team_without_a_kit_keeps_the_papers_rules_and_its_skill():
    team = load_team(FIXTURES / "team-without-kit-format-2.json")
    fielded = as_fielded(team.level, team.rules)
    assert (fielded.rules, fielded.friendly_fire, team.settings.mirrored) == ("drill", True, True)
    assert share_passing(team, team.level) >= 0.95


def test_an_army_gives_rifles_to_those_who_had_no_kit():
    team = load_team(FIXTURES / "team-army-format-2.json")
    assert team.roles == (("rifle", "No kit"), ("bat", "Fixture")) * 2
    assert team.rules == "tactics"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("team-*")), ids=lambda path: path.stem)
def test_a_migrated_team_is_saved_whole_in_todays_version(path, tmp_path):
    save_team(old := load_team(path), tmp_path / "new")
    new = load_team(tmp_path / "new")
    assert json.loads((tmp_path / "new").read_bytes())["format"] == migrations.TEAM_FORMAT.version
    assert (new.level, new.rules, new.roles, new.ticks) == (
        old.level,
        old.rules,
        old.roles,
        old.ticks,
    )
    assert same_soldiers(new.soldiers, old.soldiers) and new.rivals.keys() == old.rivals.keys()


def test_a_map_with_retired_rules_is_played_by_tactics_with_friendly_fire():
    level = load_level(FIXTURES / "level-format-2.toml")
    assert (level.rules, level.friendly_fire, level.without) == ("tactics", True, ("friends",))
    assert len(level.wall) == 3


def test_todays_version_does_not_know_the_retired_rules(tmp_path):
    text = (FIXTURES / "level-format-2.toml").read_text("utf-8")
    files.write_file(tmp_path / "l", text.replace("format = 2", "format = 3"))
    with pytest.raises(InputError, match="unknown rule set 'battle'"):
        load_level(tmp_path / "l")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("level-*")), ids=lambda path: path.stem)
def test_every_level_can_be_played(path):
    team, level = load_team(FIXTURES / "team-format-1.json"), as_drill(load_level(path))
    team = replace(team, rivals=load_rivals(level, path))
    assert all(life.ticks for life in evaluate(team, level, np.random.default_rng(0)))


@pytest.mark.parametrize(
    ("name", "rules", "kits"),
    [
        ("replay-format-1", "drill", {"rifle"}),
        ("replay-2011-rules-format-1", "nero-2011", {"rifle"}),
        ("replay-format-2", "tactics", {"bat", "rifle"}),
    ],
)
def test_a_replays_events_add_up_to_its_result(name, rules, kits):
    recording = load_replay(FIXTURES / f"{name}.replay")
    result, split = recording.result, recording.split
    assert (recording.level.rules, set(recording.kits)) == (rules, kits)
    playback, events = Playback(recording), []
    reader = EventReader(playback.events)
    for tick in range(result.ticks + 1):
        playback.seek(tick)
        events += map(Event._make, reader.read().tolist())
    counts = Counter(event.kind for event in events)
    attacks = counts[EventKind.SHOT] + counts[EventKind.BOLT] + counts[EventKind.SWING]
    assert (attacks, counts[EventKind.FALL]) == (
        sum(result.shots),
        len(recording.kits) - sum(result.survivors),
    )
    wounds = [event for event in events if event.kind in (EventKind.HIT, EventKind.BLOCK)]
    dealt = sum(event.damage for event in wounds if 0 <= event.other < split <= event.unit)
    assert dealt == pytest.approx(result.damage_dealt[0], abs=split)  # a last stand hides one each
    best = BattleTally.of(recording).debrief(result, recording.names).best
    assert result.winner in (None, best.side)


def test_the_players_other_files_open_whole():
    install("arms-race-format-1.json", race_path())
    race = load_race()
    assert (race.won, race.best, race.player.counts) == (1, 2, {"bat": 12})
    assert (race.rival.squads["bat"].rules, len(race.to_answer.genomes)) == ("tactics", 12)
    install("progress-format-2.json", campaign.progress_path())
    assert campaign.load_stars()["flag"] == {Star.GOAL, Star.PAR}
    install("settings-format-2.toml", preferences.preferences_path())
    assert preferences.load_preferences().music_volume == 0.2
    install("ladders-format-1.json", ladders_path())
    assert best_wins("flight") == {"jackals": 41}
    assert load_nemesis(FIXTURES / "nemesis-format-2.json").upgrades == ("boots",)
    assert load_fighter(FIXTURES / "fighter-format-2.json").evaluations == 5_000
    genome = Genome.from_json((FIXTURES / "genome-format-1.json").read_text("utf-8"))
    assert (genome.senses, genome.actions, len(genome.links)) == (("a", "b"), ("y",), 3)
