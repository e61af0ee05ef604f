"""A tournament is fair to each entry, survives any of them, and loses no work."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from game.competition import games, tournament
from game.storage.replays import load_replay
from game.storage.results import ResultStore, open_results
from game.storage.teams import save_team
from game.training.team import Team
from tests.game.cli.test_report import Page
from tests.game.cli.test_training import rows
from tests.helpers import ROOT, shipped

LINE = "tournament class --level ring.toml --size 2 --json"
RING = """
format = 3
name = "Ring"
scenario = "battle"
size = [400, 300]
lifetime = 3
spawn = [{at = [120, 150]}, {at = [280, 150]}]
"""
# The command, which ends without any warning or tidying once two games have been stored.
DYING = f"""
import os, sys
sys.path.insert(0, {str(ROOT)!r})
from game.cli import main, tournament
from game.storage.results import ResultStore
add, tournament.warm_up_battle = ResultStore.add, tuple
ResultStore.add = lambda store, *game: add(store, *game) or len(store.games) < 2 or os._exit(9)
main(sys.argv[1:])
"""


def hand_in(file, team, name=None):
    team = shipped(team)
    save_team(Team.of(name or team.name, team.soldiers[:2]), Path("class", f"{file}.json"))


@pytest.fixture(autouse=True)
def three_entries(drillyard):
    Path("ring.toml").write_text(RING)
    for file, team in (("b", "rifles"), ("c", "bats"), ("d", "rookies")):
        hand_in(file, team)


def by_names(found):
    names = {row["entry"]: row["name"] for row in found["standings"]}
    return {tuple(map(names.get, game["teams"])): game | {"teams": 0} for game in found["games"]}


def table(found):
    return [row | {"entry": 0} for row in found["standings"]]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def assert_no_stale_replays():
    listed = {row["replay"] for row in rows("cup/games.csv")}
    assert {path.name for path in Path("cup/replays").iterdir()} == listed


def test_a_game_depends_only_on_the_seed_and_its_two_entries(drillyard, here):
    first = drillyard(f"{LINE} --seed 1").json
    Path("class/b.json").rename("class/z.json")
    reordered = drillyard(f"{LINE} --seed 1").json
    assert (by_names(reordered), table(reordered)) == (by_names(first), table(first))
    hand_in("a", "brutes")
    assert by_names(first).items() <= by_names(drillyard(f"{LINE} --seed 1").json).items()
    assert not by_names(first).items() <= by_names(drillyard(f"{LINE} --seed 2").json).items()


def test_level_entries_share_a_rank_everywhere(drillyard, here):
    hand_in("a", "bats", "Twin")
    found = drillyard(f"{LINE} --seed 1 --out cup").json["standings"]
    ranks = [row["rank"] for row in found]
    one, other = (row for row in found if row["name"] in ("Twin", shipped("bats").name))
    assert (one["rank"], one["rating"]) == (other["rank"], other["rating"])
    assert ranks == [1 + sum(each < rank for each in ranks) for rank in ranks]
    assert len(set(ranks)) == 3
    assert [int(row["rank"]) for row in rows("cup/standings.csv")] == ranks
    shown = drillyard(LINE.replace("--json", "--out cup")).out.splitlines()
    assert [int(line.split()[0]) for line in shown if line.strip()[:1].isdigit()] == ranks
    assert Path("cup/report.html").read_text("utf-8").count(f"<h3><span>{one['rank']}<") == 2
    for row in rows("cup/games.csv"):
        assert load_replay(Path("cup/replays", row["replay"])).names == (
            row["first"],
            row["second"],
        )


@pytest.mark.parametrize("out", ["--out cup", ""])
def test_a_killed_tournament_resumes_with_the_seed_that_it_drew(drillyard, here, tmp_path, out):
    line = f"{LINE} --jobs 1 {out}"
    with pytest.raises(subprocess.CalledProcessError, match="status 9"):
        subprocess.run([sys.executable, "-c", DYING, *line.split()], check=True)
    [journal] = tmp_path.rglob("results.jsonl")
    [seed] = {game.tournament_seed for game in ResultStore(journal.parent).games.values()}
    with journal.open("ab") as file:
        file.write(b'\n{"key":"cut short by a power c\0\0\0')

    resumed = drillyard(line)
    assert f"Resuming with seed {seed}: 2 of 6 games" in resumed.err
    assert (len(here), "moved" in resumed.err, journal.exists()) == (4, False, bool(out))
    assert resumed.json == drillyard(f"{LINE} --seed {seed}").json
    if out:
        assert_no_stale_replays()


def test_a_finished_tournament_with_no_folder_leaves_nothing_and_starts_afresh(
    drillyard, here, home
):
    assert drillyard(LINE).json["seed"] != drillyard(LINE).json["seed"]
    assert (len(here), contents(home)) == (12, {})


@pytest.mark.parametrize("out", ["cup", "class", "class/cup"])
def test_a_late_entry_plays_only_its_own_games(drillyard, here, out):
    first = drillyard(f"{LINE} --out {out}").json
    before = contents(out)
    assert (drillyard(f"{LINE} --out {out}").json, contents(out), len(here)) == (first, before, 6)
    hand_in("a", "brutes")
    second = drillyard(f"{LINE} --out {out}").json
    assert (len(here), len(second["games"]), second["rejected"]) == (12, 12, [])
    assert by_names(first).items() <= by_names(second).items()


@pytest.mark.parametrize("other", ["--seed 2", "--seed 1 --level other.toml", "--seed 1 --size 1"])
def test_another_tournament_moves_the_old_results_aside(drillyard, here, other):
    drillyard(f"{LINE} --seed 1 --out cup")
    before = contents("cup")
    Path("other.toml").write_text(RING.replace("400", "420"))
    result = drillyard(f"{LINE} {other} --out cup")
    assert str(Path("cup/earlier-1")) in result.err
    assert (contents("cup/earlier-1"), len(here)) == (before, 12)
    assert_no_stale_replays()


def test_an_entry_that_is_handed_in_again_leaves_no_stale_replays(drillyard, here):
    drillyard(f"{LINE} --out cup")
    hand_in("b", "brutes", "Rifles")
    drillyard(f"{LINE} --out cup")
    assert (len(here), len(contents("cup/earlier-1/replays"))) == (10, 4)
    assert_no_stale_replays()


def test_a_teachers_own_files_are_kept(drillyard, here):
    Path("cup/replays").mkdir(parents=True)
    for name in ("standings.csv", "report.html", "results.jsonl", "replays/best.replay"):
        Path("cup", name).write_text(f"My {name}")
    mine = contents("cup")
    Path("cup/notes.txt").write_text("Mine too")
    drillyard(f"{LINE} --out cup")
    assert (contents("cup/earlier-1"), Path("cup/notes.txt").read_text()) == (mine, "Mine too")
    Path("cup/standings.csv").write_text("Marks")
    drillyard(f"{LINE} --out cup")
    assert contents("cup/earlier-2") == {Path("standings.csv"): b"Marks"}


def test_two_tournaments_cannot_share_a_folder(drillyard, here):
    with open_results(Path("cup")):
        result = drillyard(f"{LINE} --out cup")
    assert (result.status, "another tournament is running" in result.err, here) == (2, True, [])


def test_a_data_folder_that_cannot_be_written_stops_nothing(drillyard, here, home):
    home.write_text("In the way")
    result = drillyard(LINE)
    assert (len(result.json["games"]), "cannot be resumed" in result.err) == (6, True)


def test_an_entry_that_cannot_be_read_or_fielded_is_left_out(drillyard, here, monkeypatch):
    expected, side = drillyard(f"{LINE} --seed 1").json, Team.side

    def refusing(team, count, **where):
        if error := {"Giant": ValueError("too many links"), "Odd": KeyError(7)}.get(team.name):
            raise error
        return side(team, count, **where)

    monkeypatch.setattr(Team, "side", refusing)
    hand_in("giant", "brutes", "Giant")
    hand_in("odd", "brutes", "Odd")
    Path("broken.json").write_text("{")
    found = drillyard(f"{LINE} broken.json --seed 1").json
    assert (found["games"], found["standings"]) == (expected["games"], expected["standings"])
    causes = [reason.split(": ", 1)[1] for reason in found["rejected"]]
    assert causes == ["the file is cut short", "too many links", "cannot be used: KeyError(7)"]


def _killing_its_worker(game):
    if any(side.name == "Poison" for side in game.sides):
        os._exit(1)
    return games.play_game(game)


@pytest.mark.slow
def test_an_entry_that_kills_its_worker_is_left_out(drillyard, monkeypatch, request):
    hand_in("poison", "brutes", "Poison")
    monkeypatch.setattr(tournament, "play_game", _killing_its_worker)
    found = drillyard(f"{LINE} --seed 1 --jobs 1 --out cup").json
    assert [reason.split(": ")[1] for reason in found["rejected"]] == [
        "its game killed the process that ran it"
    ]
    assert str(Path("class/poison.json")) in Page(Path("cup/report.html")).texts
    Path("class/poison.json").unlink()
    request.getfixturevalue("here")
    assert found["standings"] == drillyard(f"{LINE} --seed 1").json["standings"]


@pytest.mark.parametrize(
    ("opponents", "teams", "played"),
    [({"Poison", "Rifles"}, 3, 6), ({"Rookies", "Rifles"}, 3, 6), ({"Rifles"}, 4, 10)],
    ids=["with itself", "with two others", "with one other"],
)
def test_an_entry_whose_games_raise_is_left_out_if_it_is_to_blame(
    drillyard, here, monkeypatch, opponents, teams, played
):
    def raising(game):
        if any({side.name for side in game.sides} == {"Poison", name} for name in opponents):
            raise ZeroDivisionError
        return games.play_game(game)

    hand_in("a", "brutes", "Poison")
    monkeypatch.setattr(tournament, "play_game", raising)
    found = drillyard(f"{LINE} --seed 1 --out cup").json
    assert (len(found["standings"]), len(found["games"])) == (teams, played)
    assert found["rejected"]
    assert all("a.json" in each and "ZeroDivisionError" in each for each in found["rejected"])
    assert_no_stale_replays()


def test_a_game_that_fails_once_is_played_again(drillyard, here, monkeypatch):
    mishaps = [MemoryError()]

    def unlucky(game):
        if mishaps:
            raise mishaps.pop()
        return games.play_game(game)

    monkeypatch.setattr(tournament, "play_game", unlucky)
    found = drillyard(LINE).json
    assert (len(found["games"]), found["rejected"]) == (6, [])


def test_a_game_that_is_too_large_for_a_replay_still_counts(drillyard, here, monkeypatch):
    monkeypatch.setattr("game.storage.documents.MAX_BYTES", 10)
    assert len(drillyard(f"{LINE} --out cup").json["games"]) == 6
    assert {row["replay"] for row in rows("cup/games.csv")} == {""}
