"""Plays the stored solutions through the workshop, which is all that a player can reach."""

import numpy as np
import pytest

from game.play.session import TrainingSession
from game.storage import campaign, library
from game.storage.levels import built_in_level
from game.storage.teams import load_team
from game.training.army import mix
from game.training.missions import Attempt


def play(mission, team, steps, rng, patience=5):
    """The attempt and the squad. Like a player, it trains on until it has a star, or gives up."""
    session = TrainingSession.enlisted(team, mission.drill, rng, mission.rivals)
    attempt = Attempt(mission, lambda: session.drill.team())
    for step in steps:
        if step.army:
            parts = [(load_team(library.saved_as(name)), n) for name, n in step.army.items()]
            session.refill("", mix("Army", parts).genomes)
        while step.forget and session.squad.milestones:
            session.remove_milestone(0)
        level = built_in_level(step.drill) if step.drill else mission.drill
        walls = tuple(wall for n, wall in enumerate(level.wall, 1) if n not in step.erase)
        session.switch_to(level.changed(wall=walls), as_left=False)
        for name, weight in step.rewards.items():
            session.set_reward(name, weight)
        for _ in range(patience if step is steps[-1] else 1):
            for _ in range(round(30 * step.seconds)):
                session.tick()
                attempt.tick()
            if mission.opponent:
                attempt.record(mission.verdict(mission.battle(session.drill.team(), rng).finish()))
            if attempt.stars:
                break
        if step.milestone:
            session.set_milestone()
    return attempt, session.drill.team()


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
    assert play(mission, None, idling(mission), rng)[0].stars == 0
    assert play(mission, None, mission.spec.solution, rng)[0].stars > 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_one_squad_wins_every_mission_by_the_solutions_and_none_by_doing_nothing(seed):
    """The idler has the solver's squad as it arrived, or for a battle, as it left the drills.

    A squad that was trained to win one battle does sometimes win the next with no more training.
    """
    (rng, idle_rng), team, drilled, wrong = np.random.default_rng(seed).spawn(2), None, None, []
    for mission in campaign.missions():
        idle, _ = play(mission, drilled, idling(mission), idle_rng)
        solved, team = play(mission, team, mission.spec.solution, rng)
        drilled = drilled if mission.opponent else team
        campaign.award(mission, max(solved.stars, 1), team)
        print(f"{mission.key}: {idle.stars} idle, {solved.stars} solved ({solved.latest.text})")
        wrong += [(mission.key, idle.stars, solved.stars)] * (idle.stars > 0 or solved.stars == 0)
    assert wrong == []
