from pathlib import Path

import pytest

from game.storage.replays import load_replay
from game.storage.teams import load_team


@pytest.mark.parametrize(
    ("options", "kit", "rules"),
    [
        ("", "rifle", "tactics"),
        ("--kit Long_Gun", "long-gun", "tactics"),
        ("--rules drill", "rifle", "drill"),
        ("--learner paper", "rifle", "drill"),
        ("--learner paper --kit bat", "bat", "tactics"),
        ("--learner paper --rules tactics", "rifle", "tactics"),
    ],
)
def test_a_new_squad_plays_by_tactics_unless_it_is_raised_in_the_papers_set_up(
    drillyard, options, kit, rules
):
    assert drillyard(f"train flag --seconds 0 --set population=4 --out t {options}").status == 0
    team = load_team(Path("t"))
    assert (team.kit, team.rules) == (kit, rules)


def test_a_squad_leaves_the_papers_rules_only_if_asked(drillyard):
    assert drillyard("train flag --learner paper --seconds 0 --out papers").status == 0
    line = "train flag --from papers --seconds 0 --set population=4 --out"
    assert drillyard(f"{line} old").status == drillyard(f"{line} new --rules tactics").status == 0
    assert (load_team(Path("old")).rules, load_team(Path("new")).rules) == ("drill", "tactics")


def test_a_scrimmage_keeps_the_teams_that_it_was_against(drillyard):
    line = "train depot --against brutes --against chargers --seconds 2 --set group=3"
    assert drillyard(f"{line} --out t --json").json["skills"]["win"] is not None
    team = load_team(Path("t"))
    assert (team.level.against, team.level.side) == (("Brutes", "Chargers"), 3)
    assert team.rivals["Brutes"][0].kit == "bat"


@pytest.mark.parametrize(
    ("teams", "level", "side"),
    [
        ("challenger-2011 cubs", "Parade ground", 12),
        ("bats rifles --level nero-2011", "NERO 2011", 50),
    ],
)
def test_the_usual_size_follows_the_map_and_not_the_teams(drillyard, teams, level, side):
    assert drillyard(f"battle {teams} --replay r").status == 0
    recording = load_replay(Path("r"))
    assert (recording.level.name, recording.split) == (level, side)


def test_an_army_mixes_kits_and_its_groups_start_where_they_are_told(drillyard):
    assert drillyard("army bats=4 rifles=8 --out a --json").json["genomes"] == 12
    assert drillyard("battle a rookies --start BATS=Left --replay r").status == 0
    recording = load_replay(Path("r"))
    kits, ys = recording.kits[:12], recording.frames[0][1, :12]
    bats, rifles = ([y for k, y in zip(kits, ys, strict=True) if k == x] for x in ("bat", "rifle"))
    assert len(bats) == 4 and max(bats) < min(rifles)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train flag --out t --kit spoon", "unknown kit 'spoon'"),
        ("train flag --out t --rules chess", "unknown rules 'chess'"),
        ("train flag --out t --rules drill --kit bat", "only the tactics rules have kits"),
        ("train nero-2011 --out t --kit bat", "only the tactics rules have kits"),
        ("train flag --out t --rules live-fire", "unknown rules 'live-fire'"),
        ("train flag --out t --against bats", "are for a battle map"),
        ("train parade --out t --against nobody", "nobody"),
        ("train flag --out t --judge side", "for a battle map"),
        ("train parade --out t --set group=2.5", "whole number"),
        ("train parade --out t --set group=0", "group must be from 1"),
        ("train parade --out t --rules drill", "a battle map names its own rules"),
        ("train duel --out t --kit bat", "takes no --kit"),
        ("battle bats rifles --start bats=roof", "unknown place 'roof'"),
        ("battle bats rifles --start cats=left", "unknown group 'cats'"),
        ("army bats --out t", "expected TEAM=COUNT"),
        ("army bats=2000 rifles=1 --out t", "2,001"),
    ],
)
def test_a_bad_choice_is_named_and_nothing_is_written(drillyard, line, message):
    result = drillyard(line)
    assert (result.status, message in result.err, Path("t").exists()) == (2, True, False), (
        result.err
    )
