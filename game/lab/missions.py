"""The campaign, played by script: does each stored solution win, and the obvious thing fail?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, plot_pairs
from game.modes.openings import opening_plan
from game.modes.plans import Plan
from game.play.campaign import MissionSession
from game.storage import campaign
from game.training.drills.starting import rightly_judged
from game.training.lessons import lesson_for
from game.training.missions import Mission, SolutionStep, Star, revised
from game.training.team import Team, mix
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_REMATCHES = 3  # for the obvious slider. A solution has one battle
_COLUMNS = {
    "goal": "Solution: goal",
    "par": "Solution: par",
    "twist": "Twist's solution",
    "obvious": "Obvious slider: any star",
}


def play(
    mission: Mission,
    steps: Sequence[SolutionStep],
    rng: np.random.Generator,
    until: Star = Star.GOAL,
    battles: int = 1,
) -> MissionSession:
    """Follow the steps as `train` does, and then fight any battle, or series, so many times."""
    session, army = train(mission, steps, rng, until)
    commands = [each.command for each in steps[-1].orders]
    for _ in range(battles if mission.opponent else 0):
        while True:
            recorder = session.engage(army, rng)
            while not (match := recorder.match).over:
                recorder.tick([each for each in commands if each.tick == match.world.tick])
            if not session.series or session.series.over:
                break
    return session


def train(
    mission: Mission,
    steps: Sequence[SolutionStep],
    rng: np.random.Generator,
    until: Star = Star.GOAL,
) -> tuple[MissionSession, Team]:
    """Follow the steps with a new squad, through a session as the window does.

    Training stops early once the star `until` is earned. Return the last session, and the army
    that the steps would take to a battle.
    """
    session, squads = MissionSession(mission, None, rng), list[Team]()
    session.credit([Star.GOAL] * (until == Star.TWIST))
    drills = {level.name.lower(): level for level in mission.also}
    for step in steps:
        if step.recruit:
            squads.append(session.drill.team())
            session = MissionSession(mission, None, rng)
        if step.kit:
            session.set_kit(step.kit)
        level = drills[step.drill] if step.drill else mission.drill
        session.switch_to(revised(level, step.change), as_left=False)
        for group in step.without:
            session.set_sensing(group, False)
        for name, weight in step.rewards.items():
            session.set_reward(name, weight)
        if step.opening and isinstance(mission.level, BattleMap):
            soldiers = session.drill.team().line_up(mission.spec.side)
            split = Plan.by_groups(soldiers)
            session.set_plan(opening_plan(step.opening, mission.level, split, soldiers))
        if step.judge:
            session.set_judge(step.judge)
        if step.review and (review := session.review()) and review.complete().helpful:
            session.study(lesson_for(review.helpful[0].what_if, 0))
        session.train_on()
        for _ in range(step.seconds * TICKS_PER_SECOND):
            if mission.opponent:  # no exam earns its stars, so the session's are not needed
                session.drill.tick()
                session.drill = rightly_judged(session.drill)
            else:
                session.tick()
            if until in session.attempt.stars:
                return session, session.drill.team()
        if step.milestone:
            session.set_milestone()
    army = session.drill.team()
    if counts := steps[-1].army:
        army = mix("Army", list(zip([*squads, army], counts, strict=True)))
    return session, army


def obvious_way(mission: Mission) -> list[SolutionStep]:
    """Push one slider, and wait out three times the par."""
    return [SolutionStep(rewards={mission.spec.obvious: 1.0}, seconds=3 * mission.spec.par)]


@dataclass(frozen=True)
class CampaignStudy(Experiment):
    """A run has recruits for the goal, for the obvious way, and perhaps for the twist."""

    name = "campaign"
    keys: tuple[str, ...]
    twists: bool = False

    @property
    def conditions(self) -> Sequence[str]:
        return self.keys

    def options_of(self, condition: str) -> object:
        return self.twists

    def run(self, condition: str, seed: int) -> Run:
        mission, rngs = campaign.mission_named(condition), np.random.default_rng(seed).spawn(3)
        goal, twist = mission.spec.goal.solution, mission.spec.twist.solution * self.twists
        solved = play(mission, goal, rngs[0])
        twisted = twist and play(mission, twist, rngs[1], Star.TWIST)
        obvious = play(mission, obvious_way(mission), rngs[2], battles=_REMATCHES)
        return {
            "goal": Star.GOAL in solved.attempt.stars,
            "par": Star.PAR in solved.attempt.stars,
            "twist": Star.TWIST in twisted.attempt.stars if twisted else None,
            "obvious": bool(obvious.attempt.stars),
            "last_marks": [_last_mark(each) for each in (solved, twisted, obvious) if each],
        }

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        missions: dict[str, Any] = {}
        table = [["Seeds, of so many", *_COLUMNS.values()]]
        for key, group in runs.items():
            columns = {name: group.column(name) for name in _COLUMNS}
            missions[key] = {name: None if None in c else sum(c) for name, c in columns.items()}
            cells = ("" if n is None else f"{n} of {len(group)}" for n in missions[key].values())
            table.append([campaign.mission_named(key).level.name, *cells])
        puzzles = sum(not each["obvious"] for each in missions.values())
        note = f"In {puzzles} of {len(runs)} missions, the obvious slider never earned a star."
        return Findings({"missions": missions, "puzzles": puzzles}, table, [note])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        shares = {
            _COLUMNS[key]: [g.mean(key) for g in runs.values()] for key in ("goal", "obvious")
        }
        plot_pairs(figure, runs, shares, "of seeds")


def _last_mark(session: MissionSession) -> str:
    marks = "; ".join(mark.text for mark in session.attempt.marks.values())
    return f"{marks}, after {session.squad.ticks // TICKS_PER_SECOND} s"
