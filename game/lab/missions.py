"""The campaign, played by script: does each stored solution win, and the obvious thing fail?"""

import itertools
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run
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
WAYS = {
    "goal": "The goal's solution wins, within par",
    "twist": "The twist's solution wins",
    "obvious": "The obvious slider earns a star",
}
"""The ways in which the study plays a mission, each with what it counts."""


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

    def with_recruits() -> MissionSession:
        session = MissionSession(mission, None, rng)
        session.credit([Star.GOAL] * (until == Star.TWIST))
        return session

    session, squads = with_recruits(), list[Team]()
    drills = {level.name.lower(): level for level in mission.also}
    for step in steps:
        if step.recruit:
            squads.append(session.drill.team())
            session = with_recruits()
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
        for _ in range(step.seconds):
            if mission.opponent:  # no exam earns its stars, so the session's are not needed
                session.drill.tick_for(TICKS_PER_SECOND)
                session.drill = rightly_judged(session.drill)
                continue
            for _ in range(TICKS_PER_SECOND):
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


def _steps_of(mission: Mission, way: str) -> Sequence[SolutionStep]:
    goal, twist = mission.spec.goal.solution, mission.spec.twist.solution
    return {"goal": goal, "twist": twist, "obvious": obvious_way(mission)}[way]


@dataclass(frozen=True)
class CampaignStudy(Experiment):
    """A run takes recruits through one mission, in one of the `WAYS`."""

    name = "campaign"
    keys: tuple[str, ...]
    ways: tuple[str, ...]

    @property
    def conditions(self) -> Sequence[str]:
        pairs = itertools.product(map(campaign.mission_named, self.keys), self.ways)
        return [f"{mission.key} {way}" for mission, way in pairs if _steps_of(mission, way)]

    def options_of(self, condition: str) -> object:
        return None

    def run(self, condition: str, seed: int) -> Run:
        key, way = condition.split()
        mission, started = campaign.mission_named(key), time.process_time()
        rng = np.random.default_rng(seed).spawn(len(WAYS))[list(WAYS).index(way)]
        until = Star.TWIST if way == "twist" else Star.GOAL
        battles = _REMATCHES if way == "obvious" else 1
        session = play(mission, _steps_of(mission, way), rng, until, battles)
        counted = Star.PAR if way == "goal" else until
        return {
            "star": counted in session.attempt.stars,
            "seconds": time.process_time() - started,
            "last_mark": _last_mark(session),
        }

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        missions: dict[str, Any] = {key: {} for key in self.keys}
        table = [["Mission", *(WAYS[way] for way in self.ways), "Seconds that the goal takes"]]
        for key, figures in missions.items():
            played = {way: runs[name] for way in self.ways if (name := f"{key} {way}") in runs}
            figures |= {way: sum(group.column("star")) for way, group in played.items()}
            cells = [f"{figures[w]} of {len(played[w])}" if w in played else "" for w in self.ways]
            if "goal" in played:
                figures["seconds"] = round(statistics.median(played["goal"].column("seconds")))
            name = campaign.mission_named(key).level.name
            table.append([name, *cells, str(figures.get("seconds", ""))])
        puzzles = sum(each.get("obvious") == 0 for each in missions.values())
        notes = ["The seconds are the median processor time, with all the work on one core."]
        if "obvious" in self.ways:
            notes += [f"In {puzzles} of {len(missions)}, the obvious slider never earned a star."]
        return Findings({"missions": missions, "puzzles": puzzles}, table, notes)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        axes = figure.subplots()
        axes.barh(list(runs), [100 * group.mean("star") for group in runs.values()])
        axes.set(xlabel="% of seeds that earned the star")


def _last_mark(session: MissionSession) -> str:
    marks = "; ".join(mark.text for mark in session.attempt.marks.values())
    return f"{marks}, after {session.squad.ticks // TICKS_PER_SECOND} s"
