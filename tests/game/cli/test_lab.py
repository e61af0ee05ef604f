import csv
import importlib.util
from pathlib import Path

import numpy as np
import pytest

from game.cli.console import show
from game.lab import benchmarks
from game.lab.baseline import NeatPythonDrill
from game.storage.levels import built_in_level

STUDY = "lab poles --algorithm nneat --population 50 --until-solved --runs 2 --json"


def test_a_study_of_this_code_resumes_and_its_results_do_not_depend_on_jobs(drillyard, monkeypatch):
    assert drillyard(f"{STUDY} --jobs 1 --out one").json["runs"] == 2
    kept, lost = sorted(Path("one/runs").iterdir())
    Path("two/runs").mkdir(parents=True)
    Path("two/runs", kept.name).write_bytes(kept.read_bytes())
    Path("two/runs", lost.name).write_text('{"cut sh')
    stamp = Path("two/runs", kept.name).stat().st_mtime_ns
    assert "Resuming: 1 of 2" in drillyard(f"{STUDY} --jobs 2 --out two").err
    assert Path("two/runs", kept.name).stat().st_mtime_ns == stamp
    for name in ("runs.csv", "summary.md"):
        assert Path("one", name).read_bytes() == Path("two", name).read_bytes()
    assert "Evaluations" in Path("two/plot.svg").read_text(encoding="utf-8")

    monkeypatch.setattr("game.lab.study.fingerprint", lambda: "changed")
    assert "Resuming" not in drillyard(f"{STUDY} --jobs 1 --out one").err
    assert len(list(Path("one/runs").iterdir())) == 4


@pytest.mark.parametrize(("command", "extra"), [("bench", "dev"), ("lab learning", "lab")])
def test_a_missing_extra_is_named(drillyard, monkeypatch, command, extra):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    result = drillyard(command)
    assert (result.status, f'pip install ".[{extra}]"' in result.err) == (2, True)


def test_the_baseline_breeds_as_often_as_the_drill():
    drill = benchmarks.yardstick_drill(0)
    baseline = NeatPythonDrill(drill.level, 0)
    for _ in range(drill.arena.tick):
        baseline.tick()
    assert baseline.births == drill.squad.population.births > 0


@pytest.mark.slow
def test_bench_reports_a_ratio_from_one_run(drillyard):
    figures = drillyard("bench --json").json
    ratio = figures["drill_ticks_per_second"] / figures["baseline_ticks_per_second"]
    assert figures["drill_speedup"] == pytest.approx(ratio)


def test_the_milestone_study_compares_each_setting_with_none(drillyard):
    result = drillyard("lab milestones --seconds 30 --pool 5 --chance 0.5 --runs 2 --json").json
    assert list(result["conditions"]) == ["none", "m5p0.5", "rehearsal"]
    assert 0 < result["conditions"]["m5p0.5"]["flag_distance_p"] < 1
    assert result["conditions"]["none"]["flag_distance_p"] is None


@pytest.mark.slow
@pytest.mark.acceptance
def test_rehearsal_keeps_five_skills_that_recruits_lack(drillyard):
    """Ten squads rehearse, and ten control squads have the same milestones but do not."""
    medians = drillyard("lab rehearsal --out o --json").json["rehearsal"]
    with Path("o/runs.csv").open(newline="", encoding="utf-8-sig") as file:
        runs = list(csv.DictReader(file))
    skills = list(medians["after_five"])  # in the order in which they were learned
    learned = {"after_two": skills[:2], "after_four": skills[:4], "after_five": skills}

    def worst_share(run):
        """Return the lowest share that the squad ever had on a skill that it had learned."""
        return min(float(run[f"{when}_{skill}"]) for when in learned for skill in learned[when])

    rehearsed, control = (
        [worst_share(run) for run in runs if run["condition"] == condition]
        for condition in ("rehearsal", "milestones-only")
    )
    print(f"median shares {medians}\nworst shares {rehearsed}\nwithout rehearsal {control}")
    for skill in skills:
        recruits, veterans = medians["untrained"][skill], medians["after_five"][skill]
        assert recruits < built_in_level(skill).goal.share <= veterans, skill
        assert recruits < veterans / 2, skill  # Most of those who pass owe it to their training.
    assert min(medians["after_two"][skill] for skill in ("flag", "enemy")) >= 0.9
    assert min(medians["after_five"].values()) >= 0.85
    # This is a Mann-Whitney test. Equal methods would win 81 of the 100 pairings with p < 0.01.
    assert np.greater.outer(rehearsed, control).sum() >= 81


def test_poles_reports_successes_and_writes_the_papers_tables(drillyard):
    line = "lab poles --algorithm nneat --algorithm neat-ps --population 50 --until-solved"
    result = drillyard(f"{line} --evaluations 2500 --runs 3 --out o --json").json
    assert (result["runs"], result["conditions"]["nneat-50"]["successes"]) == (6, 3)
    assert 50 < result["mean_evaluations"] < 2500
    assert "Friedman's p" in Path("o/summary.md").read_text(encoding="utf-8")


def test_xor_runs_the_peer_too(drillyard):
    result = drillyard("lab xor --runs 1 --json").json
    assert (result["successes"], result["neat_python"]["runs"]) == (1, 1)


def test_the_campaign_study_counts_seeds(drillyard):
    result = drillyard("lab campaign --mission lesson --runs 1 --json").json
    assert result["missions"]["lesson"].pop("seconds") >= 0
    assert result["missions"] == {"lesson": {"goal": 1, "obvious": 1}}
    assert result["puzzles"] == 0


def test_seconds_alone_trains_on_the_flag_and_enemy_drills(drillyard):
    result = drillyard("lab learning --seconds 5 --runs 1 --jobs 1 --json").json
    assert all(result[drill]["trained_elsewhere"] > 0 for drill in ("flag", "enemy"))
    assert result["runs"] == 2


def test_a_table_too_wide_for_the_terminal_loses_no_digit(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    shares = [f"{share}.5%" for share in range(100, 110)]
    show(False, {}, table=[["Time to 90%"] * 10, shares])
    assert shares in [line.split() for line in capsys.readouterr().out.splitlines()]
