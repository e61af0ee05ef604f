"""What the commands do to the files around them, and say about the files that they read."""

import csv
import gzip
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest

from game.storage.files import check_windows_name
from game.storage.levels import built_in_levels
from game.storage.library import built_in_team, built_in_teams
from game.storage.preferences import load_preferences, preferences_path
from game.storage.teams import load_team, save_team
from game.training.trainers.live import LiveTrainer
from game.training.trainers.trainer import Trainer
from tests.helpers import ROOT, python

FLAG = "[rewards]\napproach_flag=1\n[[spawn]]\nat=[80,300]\n[[flag]]\nat=[720,300]\n"
VERSUS = FLAG + '[[enemy]]\nkind="team"\nteam="{}"\nat=[400,300]\ncount=1\n'


@pytest.fixture
def veteran(drillyard):
    shutil.copy(built_in_teams()["chargers"], "veteran.json")
    return Path("veteran.json").read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "train vs.toml --out o.json --log veteran.json",
        "train vs.toml --out veteran.json",
        "train depot --against veteran.json --out o.json --log twin.json",
        "train flag --from veteran.json --out o.json --log twin.json",
        "evaluate chargers vs.toml --trace veteran.json",
        "battle veteran.json chargers --replay twin.json",
        "tournament chargers marksmen --level cup/games.csv --out cup",
    ],
)
def test_no_output_overwrites_a_file_that_the_command_reads(drillyard, veteran, line):
    Path("vs.toml").write_text(VERSUS.format("veteran.json"))
    os.link("veteran.json", "twin.json")
    Path("cup").mkdir()
    shutil.copy(built_in_levels()["field"], "cup/games.csv")
    result = drillyard(line)
    assert (result.status, "already uses that file" in result.err) == (2, True)
    assert Path("veteran.json").read_bytes() == veteran


@pytest.mark.parametrize(
    "line",
    [
        "train enemy --seconds 1 --out veteran.json",
        "train enemy --seconds 1 --from veteran.json --set population=1 --out veteran.json",
        "train enemy --seconds 1 --out o.json --log veteran.json",
        "train duel --generations 0 --out veteran.json",
        "evaluate marksmen flag --trace veteran.json",
        "battle marksmen marksmen --size 1 --replay veteran.json",
    ],
)
def test_a_team_that_is_replaced_goes_to_the_trash(drillyard, veteran, home, line):
    result = drillyard(line)
    [copy] = (home / "trash").iterdir()
    assert (result.status, str(copy) in result.err) == (0, True)
    assert copy.read_bytes() == veteran != Path("veteran.json").read_bytes()


def test_without_a_trash_the_old_team_is_kept_beside_the_new(drillyard, veteran, home):
    home.touch()
    assert drillyard("train enemy --seconds 1 --out veteran.json").status == 0
    assert Path("veteran-old.json").read_bytes() == veteran


def test_a_file_that_is_written_again_unchanged_needs_no_copy(drillyard, home):
    for out in "ab":
        assert (
            drillyard(f"train flag --seconds 1 --out {out}.json --log log.csv --seed 1").status == 0
        )
    assert not home.exists()


@pytest.mark.parametrize("seconds", [10, 15, 20, 240])
def test_a_squad_of_one_can_set_a_milestone(drillyard, seconds):
    drillyard(f"train flag --milestone --set population=1 --seconds {seconds} --out o.json")
    assert len(load_team(Path("o.json")).milestones[0].ancestors.pool) == 1


def test_a_name_that_is_not_valid_text_is_saved(drillyard):
    assert drillyard("train flag --seconds 1 --out o.json --name", "a\udcffb").status == 0
    assert load_team(Path("o.json")).name == "a\ufffdb"


@pytest.mark.parametrize(
    "line", ["train flag --out new/", "train flag --out o.json --log new/.", "import x --out new/"]
)
def test_a_folder_is_not_taken_for_a_file(drillyard, line):
    result = drillyard(line)
    assert (result.status, "it is a folder" in result.err) == (2, True)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["what?.json", "NUL", "C:/a|b/c.json", "com1.json", "a:b:c"])
def test_windows_refuses_some_names(name):
    check_windows_name(PureWindowsPath("C:/Null teams/console.json"))
    with pytest.raises(ValueError, match="this system"):
        check_windows_name(PureWindowsPath(name))


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses these")
@pytest.mark.parametrize("name", ["what?.json", "NUL", "Q:/team.json"])
def test_on_windows_a_bad_name_is_refused_before_the_training(drillyard, name):
    result = drillyard("train flag --out", name)
    assert (result.status, "Training" in result.err) == (2, False)


@pytest.mark.skipif(os.name != "nt", reason="elsewhere the shell does it")
def test_on_windows_a_wildcard_is_expanded(veteran, tmp_path):
    shutil.copy("veteran.json", "twin.json")
    line = "tournament *.json --size 1 --jobs 1 --json"
    result = python(ROOT / "run_game.py", *line.split(), cwd=tmp_path)
    assert sorted(json.loads(result.stdout)["entries"]) == ["twin.json", "veteran.json"]


@pytest.mark.parametrize(
    ("text", "options", "sentence"),
    [
        (FLAG + '[goal]\nskills=["hit_enemy"]', "", "land three hits, but there is no enemy"),
        (FLAG + "[[wall]]\nfrom=[80,200]\nto=[80,400]", "", "A spawn is inside a wall"),
        (FLAG, "--reward hit_target=1", "does nothing, as there is no enemy"),
        (FLAG, "--reward get_hit=-1", "does nothing, as nothing here can hurt them"),
        (FLAG, "--set lifetime=2", "A life is too short for most to reach the flag"),
    ],
)
def test_the_coach_speaks_on_the_command_line(drillyard, text, options, sentence):
    Path("level.toml").write_text(text)
    for trainer in ("--seconds 1", "--trainer neat --generations 0"):
        assert (
            drillyard(f"train level.toml --out o.json {trainer} {options}").err.count(sentence) == 1
        )
    assert (sentence in drillyard("evaluate o.json level.toml").err) == (not options)


def test_the_coach_has_nothing_to_say_of_a_built_in_level(drillyard, monkeypatch):
    monkeypatch.setattr(LiveTrainer, "finish", Trainer.finish)  # which is a full test
    for name in built_in_levels().keys() - {"duel"}:
        assert "Warning" not in drillyard(f"train {name} --seconds 0.1 --out {name}.json").err


@pytest.mark.parametrize(("number", "hint"), [("-0,4", "comma"), ("\u22120.4", "plain hyphen")])
def test_a_number_as_a_person_may_type_it_gets_a_hint(drillyard, number, hint):
    Path("level.toml").write_text(FLAG.replace("=1", f" = {number}"), encoding="utf-8")
    assert hint in drillyard("train level.toml --out o.json").err
    assert hint in drillyard(f"train flag --out o.json --reward get_hit={number}").err


@pytest.mark.parametrize("team", ["self", "veteran.json", "chargers"])
def test_letter_case_makes_no_difference_to_a_level(drillyard, veteran, team):
    text = 'scenario="drill"\nrules="live-fire"\n' + VERSUS.format(team)
    results = []
    for change in (str.lower, str.upper, str.title):
        Path("level.toml").write_text(change(text + '[goal]\nskills=["reach_flag"]'))
        results.append(drillyard("evaluate marksmen level.toml --seed 1 --json").json)
    assert results[0] == results[1] == results[2]


def test_letter_case_makes_no_difference_to_a_setting(home):
    home.mkdir()
    preferences_path().write_text("Full_Screen = True\nGAMEPAD=FALSE")
    assert (load_preferences().full_screen, load_preferences().gamepad) == (True, False)


def test_a_team_from_an_extended_game_fights_with_a_warning(drillyard):
    drillyard("train flag --seconds 11 --milestone --out o.json")
    team = json.loads(Path("o.json").read_text(encoding="utf-8"))
    team["milestones"][0]["level"]["rewards"]["waste_shots"] = -1
    team["level"]["rules"] = "marksmen"
    Path("o.json").write_text(json.dumps(team))
    result = drillyard("battle o.json chargers --size 2")
    assert (result.status, "the reward waste_shots, the rules marksmen" in result.err) == (0, True)
    assert load_team(Path("o.json")).milestones[0].level.rewards == {"approach_flag": 1.0}
    save_team(load_team(Path("o.json")), Path("copy.json"))
    assert json.loads(Path("copy.json").read_text(encoding="utf-8")) == team


@pytest.mark.parametrize("size", [3, 7])
def test_a_run_can_be_resumed_at_another_size(drillyard, short_contest, size):
    drillyard("train fight --trainer best --generations 1 --set population=5 --out run.json")
    drillyard(f"train fight --from run.json --generations 1 --set population={size} --out o.json")
    team = load_team(Path("o.json"))
    assert (len(team.genomes), len(team.run.parents), team.run.generation) == (size, size, 2)


def test_a_table_holds_no_control_characters(drillyard):
    save_team(replace(built_in_team("chargers"), name="a\0b\nc\x1b[2J"), Path("odd.json"))
    drillyard("tournament odd.json marksmen --size 1 --jobs 1 --out cup")
    for table in ("standings", "games"):
        with Path(f"cup/{table}.csv").open(encoding="utf-8-sig") as file:
            assert "a\ufffdb\ufffdc\ufffd[2J" in [cell for row in csv.reader(file) for cell in row]


def test_a_damaged_team_is_copied_before_it_is_replaced(drillyard, home):
    Path("t.json").write_bytes(damaged := gzip.compress(b'{"genomes": []}' * 99)[:-12])
    assert drillyard("train flag --out t.json --seconds 0").status == 0
    assert [path.read_bytes() for path in (home / "trash").iterdir()] == [damaged]
