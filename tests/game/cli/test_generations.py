import json
from pathlib import Path

import pytest

from game.storage.teams import load_team
from tests.game.cli.test_training import rows

SMALL = "--set population=4 --set trials=1 --name T --json"


@pytest.mark.parametrize("trainer", ["mode-mutation", "mm-r", "best"])
def test_n_then_m_generations_equal_n_plus_m(drillyard, short_contest, trainer):
    rates = "--set delete_mode=0.3 --set mode_at_random=0.5"
    start = f"train fight-or-flight --trainer {trainer} --seed 3 {rates} {SMALL}"
    whole = drillyard(f"{start} --generations 5 --out whole").json
    first = drillyard(f"{start} --generations 2 --out part").json
    rest = drillyard("train fight-or-flight --from part --generations 3 --out part --json").json
    assert (whole["births"], whole["ticks"]) == (20, first["ticks"] + rest["ticks"])
    files = [json.loads(Path(name).read_bytes()) for name in ("whole", "part")]
    assert files[0]["trainer"]["run"] == files[1]["trainer"]["run"]
    assert files[0]["genomes"] == files[1]["genomes"]


def test_a_team_passes_between_trainers_and_levels(drillyard):
    drillyard("train flag --out t --seconds 11 --set population=4")
    drillyard(
        f"train flight --from t --trainer 1mode --generations 2 --milestone --log l --out t {SMALL}"
    )
    assert [row["generation"] for row in rows("l")] == ["1", "2"]
    assert drillyard("train fight --from t --seconds 40 --out t --json").json["births"] > 0
    team = load_team(Path("t"))
    assert (team.run, team.past_run.generation, len(team.milestones)) == (None, 2, 1)
    assert "flag.ahead" in team.genomes[0].senses


def test_evaluate_reports_the_first_genomes_objectives(drillyard):
    result = drillyard("evaluate wolves flight --seed 0 --trace t.csv --json").json
    assert (result["reached_flag"], result["goals_met"]) == (None, True)
    assert list(result["objectives"]) == ["flight_dealt"]
    assert len({row["soldier"] for row in rows("t.csv")}) == 200


@pytest.mark.slow
def test_the_lab_counts_successes_and_champions(drillyard):
    result = drillyard(
        "lab fight-or-flight --method best --runs 1 --generations 1 --jobs 1 --out o --json"
    ).json
    assert (result["runs"], result["successes"], result["champions"]) == (1, 0, 0)
    assert rows("o/runs.csv")[0]["generations_at_0"] == "1"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train flag --trainer best --out t", "only for fight"),
        ("train fight --trainer bset --out t", "did you mean 'best'"),
        ("train fight --generations 3 --out t", "rtNEAT has none"),
        ("train fight --trainer best --seconds 3 --out t", "takes --generations"),
        ("train fight --set bot_speed=2 --out t", "bot_speed must be from 0 to 1"),
        ("train fight --trainer best --set bot_speed=nan --out t", "bot_speed must be from 0 to 1"),
        ("lab fight-or-flight --method 2mode", "did you mean '1mode'"),
    ],
)
def test_options_that_do_not_fit_are_refused(drillyard, tmp_path, line, message):
    status, _, err = drillyard(line)
    assert (status, message in err, list(tmp_path.iterdir())) == (2, True, [])
