"""A study of training several skills in a row, to see how much of the squad keeps each one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from game.lab.experiment import (
    ConditionRuns,
    Experiment,
    Figure,
    Findings,
    Run,
    panels,
    run_for,
    share_passing,
)
from game.storage.levels import built_in_level
from game.training.drills.drill import Drill
from game.training.drills.starting import drill_recruits, start_drill
from game.training.learners import MIRRORED
from game.worlds.levels import Level

_COURSE = ("flag", "enemy", "wall", "range", "maze")
_TEST_LIVES = 4
# The moments that the report shows, each with the number of drills finished by then.
_MOMENTS = {"untrained": 0, "after_two": 2, "after_four": 4, "after_five": 5}


@dataclass(frozen=True)
class RehearsalStudy(Experiment):
    """Compares milestones alone with milestones whose drills are also rehearsed in the background.

    Each drill ends with a milestone. The whole squad, newborns included, is then tested against the
    goal of every level.
    """

    name = "rehearsal"
    conditions = ("rehearsal", "milestones-only")
    seconds: int

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        levels = list(map(built_in_level, _COURSE))

        def share(drill: Drill, level: Level) -> float:
            return share_passing(drill.team(), [level] * _TEST_LIVES, testing)

        # Each level's untrained score comes from a new squad of its own, because one squad would
        # lack the senses that the other levels need.
        recruits = [drill_recruits("", level, MIRRORED, training) for level in levels]
        tests = [[share(drill, drill.level) for drill in recruits]]
        squad = recruits[0].squad
        for level in levels:
            drill = start_drill(squad, level, rehearsing=condition == "rehearsal")
            run_for(drill, self.seconds)
            squad.set_milestone(level)
            tests.append([share(drill, each) for each in levels])
        return {
            f"{moment}_{skill}": share
            for moment, done in _MOMENTS.items()
            for skill, share in zip(_COURSE, tests[done], strict=True)
        } | {"tests": tests}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [["Median share that passes", "", *_COURSE]]
        figures: dict[str, Any] = {condition: {} for condition in runs}
        for condition, group in runs.items():
            for moment in _MOMENTS:
                medians = {skill: group.median(f"{moment}_{skill}") for skill in _COURSE}
                figures[condition][moment] = medians
                title = moment.replace("_", " ").capitalize()
                table.append([condition, title, *(f"{share:.1%}" for share in medians.values())])
        return Findings(figures, table)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        for axes, (condition, group) in panels(figure, runs.items()):
            medians = 100 * np.median(group.column("tests"), axis=0)
            for skill, line, marker in zip(_COURSE, medians.T, "os^Dv", strict=True):
                axes.plot(["nothing", *_COURSE], line, marker=marker, label=skill)
            axes.set(
                title=condition, xlabel="After training on", ylabel="% that pass", ylim=(0, 102)
            )
            axes.legend(title="Tested on")
