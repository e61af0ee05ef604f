"""Several skills in a row: how many of the squad still have each at the end?"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.lab.experiment import Experiment, Figure, Findings, Run
from game.storage.levels import built_in_level
from game.training.drills.starting import drill_recruits, start_drill
from game.training.evaluation import evaluate
from game.training.progress import goal_share
from game.training.team import Team, TrainingSettings
from game.worlds.levels import Level
from game.worlds.world import TICKS_PER_SECOND

_COURSE = {"flag": 1, "enemy": 1, "wall": 2, "range": 4}  # the harder drills get more rounds
_TEST_LIVES = 4
_MOMENTS = {"untrained": "Untrained", "after_two": "After two", "after_four": "After four"}


@dataclass(frozen=True)
class RehearsalStudy(Experiment):
    """Each drill ends with a milestone. A test is the level's goal, newborns included."""

    name = "rehearsal"
    seconds: int = 240

    def conditions(self) -> Sequence[str]:
        return ["rehearsal", "milestones-only"]

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        levels = list(map(built_in_level, _COURSE))

        def share(team: Team, level: Level) -> float | None:
            lives = [life for _ in range(_TEST_LIVES) for life in evaluate(team, level, testing)]
            return goal_share(level, lives)

        # Recruits for each level, as a squad without its senses would fail for want of them.
        recruits = [drill_recruits("", level, TrainingSettings(), training) for level in levels]
        tests = [[share(drill.team(), drill.level) for drill in recruits]]
        squad = recruits[0].squad
        for level, rounds in zip(levels, _COURSE.values(), strict=True):
            drill = start_drill(squad, level, rehearsing=condition == "rehearsal")
            for _ in range(rounds * self.seconds * TICKS_PER_SECOND):
                drill.tick()
            squad.set_milestone(level)
            tests.append([share(drill.team(), each) for each in levels])
        return {
            f"{moment}_{skill}": share
            for moment, test in zip(_MOMENTS, tests[::2], strict=True)
            for skill, share in zip(_COURSE, test, strict=True)
        } | {"tests": tests}

    def summarise(self, runs: dict[str, list[Run]]) -> Findings:
        table, figures = [["Median share that passes", "", *_COURSE]], {}
        for condition, group in runs.items():
            figures[condition] = medians = {
                moment: {
                    skill: statistics.median(run[f"{moment}_{skill}"] for run in group)
                    for skill in _COURSE
                }
                for moment in _MOMENTS
            }
            for moment, title in _MOMENTS.items():
                table.append([condition, title, *(f"{v:.1%}" for v in medians[moment].values())])
        return Findings(figures, table)

    def plot(self, runs: dict[str, list[Run]], figure: Figure) -> None:
        for column, (condition, group) in enumerate(runs.items(), 1):
            axes = figure.add_subplot(1, len(runs), column)
            medians = 100 * np.median([run["tests"] for run in group], axis=0)
            for skill, line, marker in zip(_COURSE, medians.T, "os^D", strict=True):
                axes.plot(["nothing", *_COURSE], line, marker=marker, label=skill)
            axes.set(
                title=condition, xlabel="After training on", ylabel="% that pass", ylim=(0, 102)
            )
            axes.legend(title="Tested on")
