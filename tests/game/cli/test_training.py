import csv
import sys
from pathlib import Path

import pytest

from game.lab.hand_wired import CHARGER
from game.storage.teams import load_team, save_team
from game.training.team import Team
from tests.helpers import python


def rows(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_train_then_evaluate_then_train_on(drillyard):
    first = drillyard(
        "train flag --out a.json --seconds 120 --seed 0 --milestone --learner paper --json"
    ).json
    assert (first["ticks"], first["births"] > 0) == (3600, True)
    result = drillyard("evaluate a.json flag --seed 1 --json").json
    assert result["reached_flag"] > 0.8
    assert result["reached_enemy"] is None
    second = drillyard("train enemy --from a.json --out b.json --seconds 20 --json").json
    team = load_team(Path("b.json"))
    assert (team.name, team.level.name) == ("b", "Enemy")
    assert team.births == first["births"] + second["births"]
    assert [milestone.level.name for milestone in team.milestones] == ["Flag"]


def test_the_same_seed_writes_the_same_file(drillyard):
    files = []
    for seed in (5, 5, 6):
        drillyard("train rovers --out t --seconds 20 --seed", seed)
        files.append(Path("t").read_bytes())
    assert files[0] == files[1] != files[2]


def test_rewards_settings_and_the_log(drillyard):
    options = (
        "--reward Move=-0.5 --set population=12 --set add_link=0.2 --set lifetime=2 --learner paper"
    )
    assert drillyard(f"train flag --out t --seconds 4 --log log.csv {options}").status == 0
    team, log = load_team(Path("t")), rows("log.csv")
    assert team.level.rewards == {"approach_flag": 1.0, "move": -0.5}
    assert (len(team.genomes), team.settings.rtneat.mutation.add_link) == (12, 0.2)
    assert [row["seconds"] for row in log] == ["1", "2", "3", "4"]
    assert (log[0]["reach_flag"], log[-1]["births"]) == ("", "7")


def test_train_its_log_its_report_card_and_evaluate_agree(drillyard):
    line = "train sentry --out t --seconds 180 --seed 1 --milestone --log log.csv --json"
    trained = drillyard(line).json
    tested = drillyard("evaluate t sentry --lives 10 --seed 2 --json").json
    low, high = tested["interval"]
    assert 0.1 < low < tested["passed_goal"] < high < low + 0.12
    assert trained["passed_goal"] == pytest.approx(tested["passed_goal"], abs=0.1)
    assert float(rows("log.csv")[-1]["passed_goal"]) == pytest.approx(trained["passed_goal"])
    assert trained["report_card"][0]["share"] == trained["passed_goal"]


def test_size_fields_a_squad_from_the_papers_set_up_without_its_crowd(drillyard):
    save_team(Team(name="Crowd", genomes=(CHARGER,) * 50, rules="drill"), Path("crowd"))
    crowd, pairs = (
        drillyard(f"evaluate crowd two-turrets --lives 2 --seed 1 --json {size}").json
        for size in ("", "--size 2")
    )
    assert crowd["skills"]["survive"] > pairs["skills"]["survive"] + 0.4


def test_the_levers_and_the_learner_are_saved_with_the_team(drillyard):
    options = "--without Friends,wall --shuffle --learner mirrored"
    assert drillyard("train range --learner paper --seconds 0 --out veterans").status == 0
    assert (
        drillyard(f"train maze --from veterans --kit rifle --out t --seconds 31 {options}").status
        == 0
    )
    team = load_team(Path("t"))
    assert (team.level.without, team.level.shuffle) == (("friends", "wall"), True)
    assert (team.settings.mirrored, team.births > 0) == (True, True)
    assert {name.split(".")[0] for each in team.genomes for name in each.senses} == {
        "enemy",
        "flag",
    }


def test_a_trace_counts_its_ticks_on_through_the_lives(drillyard):
    drillyard("train flag --out t --seconds 0 --set population=3")
    drillyard("evaluate t flag --lives 2 --size 2 --trace trace.csv")
    pairs = [(int(row["tick"]), int(row["soldier"])) for row in rows("trace.csv")]
    assert pairs == [(tick, soldier) for tick in range(1, 601) for soldier in range(3)]


def test_a_trace_has_a_row_for_each_soldier_and_tick(drillyard):
    drillyard("train flag --out t --seconds 0 --set population=3")
    drillyard("evaluate t turret --trace trace.csv")
    trace = rows("trace.csv")
    assert list(trace[0]) == ["tick", "soldier", "x", "y", "heading", "health"]
    assert len({(row["tick"], row["soldier"]) for row in trace}) == len(trace) == 900


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train flag --out old.json --without freinds", "did you mean 'friends'"),
        ("train flag --out old.json --without wall --with wall", "both --with and --without"),
        ("train flag --out old.json --learner papre", "did you mean 'paper'"),
        ("train flag --out old.json --set fair=0.5", "fair must be 0 or 1"),
        ("train fight --out old.json --shuffle", "are for arenas"),
        ("train duel --out old.json --learner paper", "the duel takes no --learner"),
        ("evaluate wolves fight --size 2", "each brain plays as 4"),
        ("train flg --out old.json", "did you mean 'flag'"),
        ("train bad.toml --out old.json", "bad.toml: not valid TOML"),
        ("train flag --from bad.toml --out old.json", "bad.toml: not a Drillyard team"),
        ("train flag --from ghost --out old.json", "ghost: no such file"),
        ("train flag --out old.json --reward mvoe=1", "did you mean 'move'"),
        ("train flag --out old.json --reward move=nan", "must be from -1 to 1"),
        ("train flag --out old.json --reward move", "expected NAME=NUMBER"),
        ("train flag --out old.json --set population=2001", "must be from 1 to 2,000"),
        ("train flag --out old.json --set population=2.5", "whole number"),
        ("train flag --out old.json --seconds -1", "--seconds"),
        ("train flag --out old.json --seconds 1 --milestone", "at least one life"),
        ("train flag --out old.json --log old.json", "already uses that file"),
        ("train flag --out old.json/team.json", "is not a folder"),
        ("train flag --out .", "it is a folder"),
        ("evaluate old.json flag --trace old.json", "already uses that file"),
    ],
)
def test_bad_input_gives_one_message_and_changes_no_file(drillyard, tmp_path, line, message):
    drillyard("train flag --out old.json --seconds 0 --set population=2")
    Path("bad.toml").write_text("size = ")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, err = drillyard(line, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_name_is_printed_as_text(drillyard):
    drillyard("train flag --out t --seconds 0 --name", "[red]A[/] \x1b[2J")
    assert "[red]A[/] \ufffd[2J on Flag" in drillyard("evaluate t flag").out


def test_training_with_no_reward_warns(drillyard):
    result = drillyard("train flag --out t --seconds 11 --reward approach_flag=0 --json")
    assert result.json["births"] == 0
    assert "no reward applies" in result.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_headless_command():
    result = python("run_game.py", DISPLAY=None, WAYLAND_DISPLAY=None, SDL_VIDEODRIVER=None)
    assert result.returncode == 2
    assert "no display" in result.stderr
    assert "drillyard train flag" in result.stderr


def test_training_on_rehearses_unless_told_not_to_and_ends_with_a_report_card(drillyard):
    drillyard("train flag --out a --seconds 120 --milestone --set milestone_chance=0 --seed 0")
    line = "train enemy --from a --out b --seconds 600 --seed 0 --json"
    line += " --reward approach_enemy=0 --reward move=-1"
    [[kept], [lost]] = (
        drillyard(line + off).json["report_card"] for off in ("", " --no-rehearsal")
    )
    assert kept["level"] == "Flag"
    assert kept["share"] > lost["share"] + 0.2


def test_trade_offs_save_a_front_that_spans_two_conflicting_rewards(drillyard):
    line = "train flag --trainer trade-offs --reward move=-0.1 --set population=20 --seed 0"
    front = drillyard(f"{line} --set lifetime=5 --generations 40 --out t --json").json["front"]
    idlest, *_, nearest = sorted(front, key=lambda point: point["approach_flag"])
    assert nearest["approach_flag"] > idlest["approach_flag"] + 0.15
    assert nearest["move"] > idlest["move"] + 0.3
    assert len(load_team(Path("t")).genomes) == 20
