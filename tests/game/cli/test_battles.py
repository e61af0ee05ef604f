import shutil
from pathlib import Path

import pytest

from game.storage.library import built_in_teams
from game.storage.replays import load_replay
from game.storage.teams import load_team
from tests.game.cli.test_training import rows
from tests.game.storage.test_opennero import PLAIN


def test_a_battle_gives_one_result_for_one_seed_and_a_replay_of_it(drillyard):
    line = "battle chargers elite-rifles --size 8 --seed 2 --json"
    result = drillyard(line).json
    assert result == drillyard(f"{line} --replay r").json
    assert (result["winner"], result["survivors"][0]) == (1, 0)
    assert load_replay(Path("r")).result.ticks == result["ticks"]


def test_a_class_tournament_rejects_what_it_cannot_read_and_plays_the_rest(drillyard):
    Path("class").mkdir()
    shutil.copy(built_in_teams()["rifles"], "class/b.json")
    Path("class/a.docx").write_bytes(b"PK\x03\x04\0\0")
    Path("class/=old.txt").write_text(PLAIN)
    Path("class/.DS_Store").touch()
    line = "tournament chargers class --size 4 --seed 0 --json"
    result = drillyard(f"{line} --jobs 2 --out out").json
    assert [game["teams"] for game in result["games"]] == [
        [0, 1],
        [0, 3],
        [1, 0],
        [1, 3],
        [3, 0],
        [3, 1],
    ]
    assert result["games"] == drillyard(f"{line} --jobs 1").json["games"]
    assert [reason.split(":")[0] for reason in result["rejected"]] == [str(Path("class/a.docx"))]
    standings = rows("out/standings.csv")
    assert (standings[0]["name"], standings[0]["lost"]) == ("Rifles", "0")
    assert "'=old" in [row["name"] for row in standings]
    assert int(standings[0]["rating"]) > 1500 > int(standings[-1]["rating"])
    assert all(load_replay(Path("out/replays", row["replay"])) for row in rows("out/games.csv"))


def test_import_names_what_it_skips(drillyard):
    Path("old").write_text(PLAIN + "genomestart 2\n")
    result = drillyard("import old --out new --json")
    assert (result.json["genomes"], "skipped genome 2" in result.err) == (1, True)
    assert drillyard("train nero-2011 --from new --seconds 1 --out new").status == 0


def test_a_level_finds_its_enemy_team_beside_it(drillyard):
    Path("maps").mkdir()
    Path("maps/level.toml").write_text(
        '[[spawn]]\nat = [9, 9]\n[[enemy]]\nkind = "Team"\nteam = "old"\nat = [99, 9]'
    )
    line = "train maps/level.toml --seconds 1 --out t"
    assert "enemy 1, team: old: no such file" in drillyard(line).err
    Path("maps/old").write_text(PLAIN)
    assert (drillyard(line).status, list(load_team(Path("t")).rivals)) == (0, ["old"])


def test_train_judges_sides_when_asked_and_battles_field_the_proven_line_up(drillyard):
    small = "--set group=2 --set population=8 --seconds 150 --seed 1 --json"
    result = drillyard(f"train parade --from rookies --judge side {small} --out t").json
    team = load_team(Path("t"))
    assert (result["judge"], team.judge, team.battle_ticks > 0) == ("side", "side", True)
    assert result["births"] > 0 and 0 <= result["line_up_wins"] <= 1
    assert team.fighters == team.proven.soldiers
    assert "proven line-up" in drillyard("train flag --from t --seconds 0 --out u").out
    drillyard("train flag --from t --seconds 0 --drop-line-up --out v")
    assert (bool(load_team(Path("u")).proven), load_team(Path("v")).proven) == (True, None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("battle chargers marksmen --level flag", "not a battle map"),
        ("battle chargers marksman", "did you mean 'marksmen'"),
        ("tournament chargers", "needs two teams"),
        ("tournament chargers marksmen ghost", "ghost: no such file"),
        ("import ghost --out t", "ghost: cannot be read"),
        ("train parade --judge sides --out t", "did you mean 'side'"),
        ("train parade --judge side --set population=1 --out t", "only one soldier"),
    ],
)
def test_bad_input_is_refused(drillyard, tmp_path, line, message):
    status, _, err = drillyard(line)
    assert (status, message in err, list(tmp_path.iterdir())) == (2, True, [])
