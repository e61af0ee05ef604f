"""Plan files, and the plans that teams keep, as the commands use them."""

import pytest

from game.control.orders import OrderKind
from game.modes.plans import FireTeamPlan, Plan
from game.storage.levels import load_level
from game.storage.plans import load_plan, save_plan
from game.storage.replays import load_replay
from game.storage.teams import load_team, save_team
from tests.helpers import own

TYPED = """
[[fire_team]]
soldiers = 6                       # taken from the line-up, in order
order = "advance"
route = [[460, 190], [600, 190]]

[[fire_team]]
soldiers = 4
order = "hold"
route = [[300, 500]]
"""
PLAN = Plan(
    (
        FireTeamPlan(soldiers=6, order=OrderKind.ADVANCE, route=((460, 190), (600, 190))),
        FireTeamPlan(soldiers=4, order=OrderKind.HOLD, route=((300, 500),)),
    )
)


@pytest.fixture
def plan(tmp_path):
    (path := tmp_path / "plan.toml").write_text(TYPED)
    return path


@pytest.fixture
def run(drillyard):
    def succeed(*words):
        result = drillyard("", *words)
        assert result.status == 0, result.err

    return succeed


@pytest.fixture
def refused(drillyard):
    def message(*words):
        result = drillyard("", *words)
        assert result.status == 2
        return " ".join(result.err.split())

    return message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_reads_the_same_however_it_was_saved(plan, encoding):
    untidy = TYPED.replace("fire_team", "Fire-Team").replace('"hold"', '"Hold"')
    plan.write_bytes(untidy.replace("\n", "\r\n").encode(encoding))
    assert load_plan(plan) == PLAN


def test_a_saved_plan_is_what_a_player_would_type(plan):
    save_plan(PLAN, plan)
    assert load_plan(plan) == PLAN and "route = [[460, 190], [600, 190]]" in plan.read_text()


def test_each_side_of_a_battle_follows_its_plan(run, plan, tmp_path):
    replay = tmp_path / "b.replay"
    run("battle", "rifles", "bats", "--plan", plan, "--rival-plan", plan, "--replay", replay)
    routes = {each.addressee: each.order.route for each in load_replay(replay).commands}
    assert (routes[0, 1], routes[1, 1], len(routes)) == (((300, 500),), ((800, 140),), 4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"hold"', '"hodl"', "fire team 2: order: unknown value 'hodl'; did you mean 'hold'?"),
        ("soldiers = 4", "soldiers = 7", "fire team 2: it needs 7 soldiers, but only 6 of"),
        ("soldiers = 4", "soldiers = 0", "fire team 2: soldiers must be from 1"),
        ("soldiers = 4", "", "fire team 2: missing the key 'soldiers'"),
        ("soldiers = 4", 'soldiers = 4\ngroup = "Bats"', "fire team 2: unknown group 'Bats'"),
        ("[300, 500]", "[300, 700]", "fire team 2: [300, 700] is outside the 1100 by 640 map"),
        ("[300, 500]", "[300, nan]", "fire team 2: [300, nan] is not a place"),
        ("[300, 500]", "[300]", "fire team 2: route 1: expected a list of length 2"),
        ("[300, 500]", "", "fire team 2: the order 'hold' needs a route"),
        ("[300, 500]", "[1, 1], " * 17, "fire team 2: route: longer than the limit of 16"),
        ("route = [[300", "root = [[300", "fire team 2: unknown key 'root'"),
        (TYPED, TYPED * 2, "fire team 4: a side has at most three fire teams"),
        (TYPED, "format = 1", "a plan needs a [[fire_team]] table"),
        (TYPED, "format = 2" + TYPED, "format 2 is from a newer Drillyard"),
    ],
)
def test_a_bad_plan_gets_a_message_that_names_the_fire_team(refused, plan, old, new, message):
    plan.write_text(TYPED.replace(old, new))
    assert f"{plan}: {message}" in refused("battle", "rifles", "bats", "--plan", plan)


def test_a_team_keeps_its_plan_for_one_map_and_uses_it_there(run, plan, tmp_path):
    team, replay = tmp_path / "team.json", tmp_path / "b.replay"
    run("train", "depot", "--from", "rifles", "--plan", plan, "--seconds", 0, "--out", team)
    assert load_team(team).plans == {"Depot": PLAN}
    for level, size, orders in (("depot", 12, 2), ("depot", 3, 2), ("parade", 12, 0)):
        run("battle", team, "bats", "--level", level, "--size", size, "--replay", replay)
        assert len(load_replay(replay).commands) == orders


def test_a_tournament_uses_the_plans_and_plays_again_when_one_changes(run, tmp_path):
    path, out, team = tmp_path / "team.json", tmp_path / "out", own("stormers", name="Mine")
    for plan, orders in ((None, 0), (PLAN, 2)):
        save_team(team.with_plan(load_level("parade"), plan), path)
        run("tournament", path, "rookies", "--out", out, "--seed", 1, "--jobs", 1)
        assert [len(load_replay(each).commands) for each in out.glob("replays/*")] == [orders] * 2


def test_a_battle_can_have_commanders(run, refused, tmp_path):
    replay = tmp_path / "b.replay"
    run("battle", "rookies", "rookies", "--rival-commander", "Captain", "--replay", replay)
    assert {each.side for each in load_replay(replay).commands} == {1}
    assert "unknown commander 'player'" in refused(
        "battle", "bats", "bats", "--commander", "player"
    )
