"""Plays missions through their session, which is all that a player can reach."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest

from game.errors import InputError
from game.lab.missions import obvious_way, play, train
from game.play.campaign import MissionSession, lock_on, next_mission
from game.storage import campaign, library
from game.storage.campaign import mission_named
from game.storage.teams import load_team
from game.training.faults import REMEDIES
from game.training.missions import SolutionStep, Star
from game.training.team import mix
from tests.helpers import has_orders, own, python, shipped

ALL = set(Star)
KEYS_IN_SAVED_PROGRESS = (
    "lesson flag wall maze marksmanship turrets two-skills fight flight army marksmen old-guard"
)


def ticking(session, seconds):
    for _ in range(30 * seconds):
        session.tick()
    return session


def test_the_missions_are_in_chapters_that_each_end_with_a_boss():
    missions = campaign.missions()
    assert len({mission.key for mission in missions}) == len(missions) >= 15
    assert {mission.key for mission in missions} >= set(KEYS_IN_SAVED_PROGRESS.split())
    last_of_each = {mission.chapter: mission for mission in missions}
    assert [mission for mission in missions if mission.spec.boss] == list(last_of_each.values())
    for mission in missions:
        assert mission.spec.hints.keys() <= REMEDIES.keys()
        steps, seconds = mission.spec.goal.solution, 0
        for step in steps:
            given_up = step.recruit and not steps[-1].army  # such a squad's training does not count
            seconds = step.seconds + (0 if given_up else seconds)
            assert seconds <= mission.spec.par


def test_two_stars_a_mission_open_them_all_in_turn_and_one_does_not():
    def played_with(each):
        stars = {}
        while mission := next_mission(stars):
            stars[mission.key] = each
        return list(stars)

    assert played_with({Star.GOAL, Star.PAR}) == [mission.key for mission in campaign.missions()]
    assert played_with({Star.GOAL})[-1] == "turrets"


def test_a_boss_shuts_the_next_chapter_but_not_on_a_player_who_is_already_past_it():
    rich = dict.fromkeys(["lesson", "flag", "marksmanship", "turrets"], ALL)
    assert lock_on(mission_named("wall"), rich) == "Beat “The rookies” to open it."
    assert lock_on(mission_named("wall"), {"snipers": {Star.GOAL}}) is None


def test_a_puzzle_is_won_by_its_solution_and_not_by_the_obvious_slider(rng):
    mission = mission_named("marksmanship")
    assert play(mission, obvious_way(mission), rng).attempt.stars == set()
    assert play(mission, mission.spec.goal.solution, rng).attempt.stars == {Star.GOAL, Star.PAR}


def test_veterans_bring_their_training_time_with_them(rng):
    mission = mission_named("lesson")
    team = play(mission, mission.spec.goal.solution, rng).drill.team()
    session = MissionSession(mission, replace(team, ticks=mission.par_ticks + 1), rng)
    session.set_reward("approach_enemy", 1.0)
    assert ticking(session, 60).attempt.stars == {Star.GOAL}


def test_a_built_in_team_earns_nothing_even_once_trained_saved_or_mixed(rng):
    mission, own = mission_named("snipers"), MissionSession(mission_named("flag"), None, rng)
    _, path = library.add(replace(shipped("challenger-2011"), name="Mine", ticks=9))
    for team in (load_team(path), mix("Army", [(own.drill.team(), 49), (shipped("rifles"), 1)])):
        with pytest.raises(InputError, match="built-in or imported"):
            MissionSession(mission, team, rng)
        with pytest.raises(InputError, match="built-in or imported"):
            MissionSession(mission, None, rng).engage(team, rng)


def test_a_battle_mission_stops_training_at_par(rng):
    mission = mission_named("rookies")
    recruits = MissionSession(mission, None, rng).drill.team()
    session = MissionSession(mission, replace(recruits, ticks=mission.par_ticks - 30), rng)
    session.set_reward("hit_target", 1.0)
    assert ticking(session, 3).squad.ticks == mission.par_ticks
    session = MissionSession(mission, session.drill.team(), rng, resumed=True)
    assert ticking(session, 1).squad.ticks == mission.par_ticks
    session.set_evolving(True)
    assert ticking(session, 1).squad.ticks == mission.par_ticks + 30


def test_soldiers_for_whom_there_is_no_kit_stay_behind():
    mission, rifles, bats = mission_named("army"), shipped("rifles"), shipped("bats")
    assert len(mission.equipped(rifles).genomes) == 6
    kits = [each.kit for each in mission.equipped(mix("", [(rifles, 8), (bats, 4)])).soldiers]
    assert sorted(kits) == ["bat"] * 4 + ["rifle"] * 6


@pytest.mark.parametrize(
    ("key", "reward", "seconds", "seen", "remedy"),
    [
        ("flag", "move", 0, "Nothing is rewarded", "Drag a slider"),
        ("flag", "approach_flag", 60, "hold their fire", "Fire rapidly"),
        ("marksmanship", "hit_target", 45, "Hardly anyone earns", "Approach the enemy"),
        ("wall", "approach_flag", 40, "ends after 4 s", "Lifetime"),
        ("decoy", "approach_flag", 200, "turns towards the enemy", "Senses"),
    ],
)
def test_the_first_hint_is_what_this_squad_is_doing_wrong(rng, key, reward, seconds, seen, remedy):
    step = SolutionStep(rewards={reward: 1.0} if seconds else {}, seconds=seconds)
    hint = play(mission_named(key), [step], rng).hint()
    assert (seen in hint.faults[0], remedy in hint.remedies[0]) == (True, True), hint


def test_a_solution_cannot_do_what_a_player_cannot():
    with pytest.raises(ValueError, match="a player cannot change size"):
        SolutionStep(change={"size": [99, 99]})


def play_every_mission_briefly():
    """Each step of both solutions for a second, and then a test or a battle. Prints the marks."""
    for mission in campaign.missions():
        for bar in (mission.spec.goal, mission.spec.twist):
            steps = [msgspec.structs.replace(step, seconds=1) for step in bar.solution]
            session = play(mission, steps or [SolutionStep()], np.random.default_rng(0))
        while not (mission.opponent or session.attempt.marks):
            session.scores.work(100)
        print(mission.key, Star.GOAL in session.attempt.marks)


def test_the_whole_campaign_is_played_with_no_interface_loaded():
    code = "import sys, tests.game.play.test_campaign as t; t.play_every_mission_briefly()\n"
    done = python(
        "-c", code + "print([m for m in sys.modules if m.startswith(('game.ui', 'pygame'))])"
    )
    *rows, loaded = (line.split() for line in done.stdout.splitlines())
    assert (loaded, done.stderr) == (["[]"], "")
    assert rows == [[mission.key, "True"] for mission in campaign.missions()]


def solves(mission, seed):
    """Return whether recruits who follow the stored solution win within par, in one try."""
    session = play(mission, mission.spec.goal.solution, np.random.default_rng(seed))
    mark, seconds = session.attempt.marks.get(Star.GOAL), session.squad.ticks // 30
    print(f"{mission.key}, seed {seed}: {mark.text if mark else 'no test'} after {seconds} s")
    return Star.PAR in session.attempt.stars


@pytest.mark.slow
@pytest.mark.acceptance
@pytest.mark.parametrize("key", [mission.key for mission in campaign.missions()])
def test_each_solution_wins_within_par_with_at_least_three_squads_in_six(key):
    """Six squads are tried at most, and the test stops as soon as its verdict is certain."""
    mission, verdicts = mission_named(key), []
    while verdicts.count(True) < 3 and verdicts.count(False) < 4:
        verdicts.append(solves(mission, seed=100 + len(verdicts)))
    assert verdicts.count(True) == 3


def test_a_squad_takes_its_plan_into_a_missions_battle(rng):
    mission = mission_named("snipers")
    session, army = train(mission, [SolutionStep(opening="pincer")], rng)
    assert has_orders(session.engage(army, rng).match.spec.sides[0].plan)


def test_a_boss_takes_four_wins_and_leaving_a_battle_starts_the_series_again(rng):
    session = MissionSession(mission_named("old-guard"), None, rng)
    army = own("elite-rifles")
    for _ in range(3):
        assert session.engage(army, rng).finish().result.winner == 0
    session.engage(army, rng)
    for _ in range(4):
        assert not session.attempt.stars
        session.engage(army, rng).finish()
    assert Star.GOAL in session.attempt.stars and session.series.won


def test_a_lost_series_ends_the_same_way_when_nothing_has_changed(rng):
    session = MissionSession(mission_named("old-guard"), None, rng)
    results = [session.engage(own("rookies"), rng).finish().result for _ in range(4)]
    assert results[:2] == results[2:] and results[0] != results[1]
    assert session.series.over and not session.attempt.stars


def test_the_stars_of_a_retired_mission_still_open_others():
    stars = {mission.key: {Star.GOAL} for mission in campaign.missions()[:13]}
    stars["lesson"] = stars["flag"] = ALL
    assert lock_on(mission_named("snipers"), stars) == "Earn 4 more stars to open it."
    assert lock_on(mission_named("snipers"), stars | {"hold": ALL, "challenger": ALL}) is None


def test_an_issued_squad_wins_only_its_own_mission_and_keeps_its_plan(rng):
    mission = mission_named("campers")
    session = play(mission, mission.spec.goal.solution, rng)
    assert {Star.GOAL, Star.PAR} <= session.attempt.stars and not session.squad.ticks
    session.keep()
    kept = campaign.load_squad(mission)
    assert MissionSession(mission, kept, rng, resumed=True).squad.plans == session.squad.plans
    with pytest.raises(InputError, match="built-in or imported"):
        MissionSession(mission_named("old-guard"), kept, rng)
    with pytest.raises(InputError, match="no other squad"):
        MissionSession(mission, own("elite-rifles"), rng)


def test_seven_points_needs_an_order_in_mid_battle(rng):
    mission = mission_named("seven-points")
    [step] = mission.spec.goal.solution
    planned = msgspec.structs.replace(step, orders=tuple(o for o in step.orders if not o.second))
    assert not play(mission, [planned], rng, battles=3).attempt.stars
    assert Star.GOAL in play(mission, [step], rng).attempt.stars
