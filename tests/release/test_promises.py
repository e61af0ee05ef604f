"""What a release did, every later one does. `record.py` made the JSON files: never edit one."""

import json
import shutil
import sysconfig

import pytest

from game.storage import campaign, library, nemeses, preferences, replays
from game.storage.fighters import load_fighter, saved_fighters
from game.storage.levels import load_level, own_levels
from game.storage.teams import load_team
from tests.helpers import ROOT
from tests.release import record

RELEASES = [json.loads(path.read_bytes()) for path in sorted(record.HERE.glob("*.json"))]
PLAYERS_FILES = ROOT.parent / "shared" / "released" / "home-d90538d.tar.gz"


def recorded(part):
    """The duel is all integers. Other results hang on the last bit of the C library's sines."""
    elsewhere = pytest.mark.skipif(
        sysconfig.get_platform() != "linux-x86_64", reason="recorded on x86-64 Linux"
    )
    return [
        pytest.param(command, result, id=command, marks=[] if "duel" in command else elsewhere)
        for each in RELEASES
        for command, result in each[part].items()
    ]


def assert_holds(result, released):
    """Keys may be added. Floats may differ in their last digits, as sums do between processors."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_holds(result[key], value)
    elif released is None:
        assert result is None
    else:
        assert result == pytest.approx(released, rel=1e-9)


def accepts_every_old_call(old, new):
    """Each is a list of a parameter's name, its kind, and whether it has a default."""
    by_position = [name for name, kind, _ in old if kind != "KEYWORD_ONLY"]
    by_position_now = [name for name, kind, _ in new if kind != "KEYWORD_ONLY"]
    required, required_now = ({name for name, _, free in each if not free} for each in (old, new))
    return (
        by_position_now[: len(by_position)] == by_position
        and {name for name, *_ in old} <= {name for name, *_ in new}
        and required_now <= required
    )


@pytest.mark.parametrize(
    ("new", "accepted"),
    [
        ("a b= c=", True),
        ("a= b=", True),
        ("b= a", False),
        ("a b", False),
        ("a", False),
        ("a b= c", False),
        ("a *b=", False),
    ],
)
def test_the_comparison_of_signatures_can_fail(new, accepted):
    def parsed(text):
        kinds = {True: "KEYWORD_ONLY", False: "POSITIONAL_OR_KEYWORD"}
        return [[word.strip("*="), kinds["*" in word], "=" in word] for word in text.split()]

    assert accepts_every_old_call(parsed("a b="), parsed(new)) == accepted


@pytest.mark.parametrize("release", RELEASES)
def test_the_library_keeps_every_name_in_its_module_and_takes_every_old_call(release):
    names = record.library()
    for name, old in release["library"].items():
        assert name in names
        assert names[name].get("module") == old.get("module"), name
        if "parameters" in old:
            assert accepts_every_old_call(old["parameters"], names[name]["parameters"]), name


@pytest.mark.parametrize("release", RELEASES)
def test_the_command_line_keeps_every_command_and_option(release):
    commands = record.commands()
    for name, old in release["commands"].items():
        assert set(old["options"]) <= set(commands[name]["options"]), name
        assert old["arguments"] == commands[name]["arguments"], name


@pytest.mark.parametrize(("command", "released"), recorded("results"))
def test_a_released_team_scores_as_it_did(command, released):
    assert_holds(record.result_of(command, record.FIXTURES), released)


@pytest.fixture
def players_home(home):
    if not PLAYERS_FILES.exists():
        pytest.skip("the reference folder is absent")
    shutil.unpack_archive(PLAYERS_FILES, home.parent, filter="data")
    return home


@pytest.mark.parametrize(("command", "released"), recorded("players_results"))
def test_a_players_team_scores_as_it_did(players_home, command, released):
    assert_holds(record.result_of(command, players_home), released)


def test_every_file_in_a_players_folder_opens(players_home):
    teams = {team.name: team for team in map(load_team, library.teams_folder().iterdir())}
    assert {name: len(team.genomes) for name, team in teams.items()} == {
        "Army": 50,
        "Éclaireurs": 50,
        "Gunners": 50,
        "Pack": 10,
    }
    [veterans] = (load_team(each.path) for each in campaign.squads())
    assert (len(veterans.genomes), veterans.borrowed) == (50, False)
    stars = campaign.load_stars()
    assert (sum(map(len, stars.values())), stars.keys() - {m.key for m in campaign.missions()}) == (
        8,
        set(),
    )
    assert [load_level(path).name for path in own_levels()] == ["Fixture", "typed"]
    [replay] = map(replays.load_replay, replays.saved_replays())
    assert len(replay.frames) == replay.result.ticks + 1 > 1
    assert nemeses.own_nemesis("bat").footage
    assert len(load_fighter(saved_fighters()["pupil"]).genomes) == 2
    assert preferences.load_preferences().volume == 0.25
