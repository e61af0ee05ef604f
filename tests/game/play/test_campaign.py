"""Plays missions through their session, which is all that a player can reach."""

import numpy as np
import pytest

from game.play.campaign import MissionSession
from game.storage import campaign, library
from game.storage.levels import built_in_level
from game.storage.teams import load_team
from game.training.missions import SolutionStep
from game.training.team import mix
from tests.helpers import python


def play(mission, team, steps, rng, patience=5):
    """The session at the end. Like a player, it trains on until it has a star, or gives up."""
    session = MissionSession(mission, team, rng)
    for step in steps:
        if step.army:
            parts = [(load_team(library.saved_as(name)), n) for name, n in step.army.items()]
            session.enlist(mix("Army", parts))
        while step.forget and session.squad.milestones:
            session.remove_milestone(0)
        level = built_in_level(step.drill) if step.drill else mission.drill
        if step.erase:
            walls = tuple(wall for n, wall in enumerate(level.wall, 1) if n not in step.erase)
            level = level.changed(wall=walls)
        session.switch_to(level, as_left=False)
        for name, weight in step.rewards.items():
            session.set_reward(name, weight)
        for _ in range(patience if step is steps[-1] else 1):
            for _ in range(round(30 * step.seconds)):
                session.tick()
            if mission.opponent:
                recorder = session.start_battle(rng)
                while not recorder.battle.over:
                    recorder.tick()
            if session.attempt.stars:
                break
        if step.milestone:
            assert session.set_milestone()
    return session


def idling(mission):
    [step, *_] = mission.spec.solution
    return [type(step)(seconds=0 if mission.opponent else 30)]


def test_there_are_twelve_missions_or_more_each_complete():
    missions = campaign.missions()
    assert len({mission.key for mission in missions}) == len(missions) >= 12
    for mission in missions:
        assert mission.spec.hints and mission.spec.solution
        assert list(mission.spec.stars) == sorted(set(mission.spec.stars))
        assert len({mission.goal(stars) for stars in (1, 2, 3)}) == 3
        assert not mission.drill.rewards


def test_the_first_mission_is_won_by_its_solution_and_not_by_waiting(rng):
    mission = campaign.missions()[0]
    assert play(mission, None, idling(mission), rng).attempt.stars == 0
    assert play(mission, None, mission.spec.solution, rng).attempt.stars > 0


def play_every_mission_briefly():
    """One saved squad tries each mission's last step for two lives. Prints what it is told."""
    rng = np.random.default_rng(0)
    for mission in campaign.missions():
        seconds = 2 * mission.drill.life_ticks / 30 + 1
        step = SolutionStep(rewards=mission.spec.solution[-1].rewards, seconds=seconds)
        session = play(mission, campaign.load_squad(), [step], rng, patience=1)
        session.keep()
        print(mission.key, session.attempt.latest is not None, session.squad.population.births)


def test_the_whole_campaign_is_played_with_no_interface_loaded():
    code = "import sys, tests.game.play.test_campaign as t; t.play_every_mission_briefly()\n"
    done = python(
        "-c", code + "print([m for m in sys.modules if m.startswith(('game.ui', 'pygame'))])"
    )
    *rows, loaded = (line.split() for line in done.stdout.splitlines())
    assert (loaded, done.stderr) == (["[]"], "")
    assert [row[:2] for row in rows] == [[mission.key, "True"] for mission in campaign.missions()]
    births = [int(row[2]) for row in rows]
    assert births == sorted(set(births))  # it is one squad, which learns in every mission


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_one_squad_wins_every_mission_by_the_solutions_and_none_by_doing_nothing(seed):
    """The idler has the solver's squad as it arrived, or for a battle, as it left the drills.

    A squad that was trained to win one battle does sometimes win the next with no more training.
    """
    (rng, idle_rng), team, drilled, wrong = np.random.default_rng(seed).spawn(2), None, None, []
    for mission in campaign.missions():
        idle = play(mission, drilled, idling(mission), idle_rng).attempt
        session = play(mission, team, mission.spec.solution, rng)
        session.award()
        solved, team = session.attempt, session.drill.team()
        drilled = drilled if mission.opponent else team
        print(f"{mission.key}: {idle.stars} idle, {solved.stars} solved ({solved.latest.text})")
        wrong += [(mission.key, idle.stars, solved.stars)] * (idle.stars > 0 or solved.stars == 0)
    assert wrong == []
