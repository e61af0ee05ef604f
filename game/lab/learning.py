"""How fast a squad learns the flag and enemy drills, and whether the skill travels."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from game.lab.experiment import Experiment, Figure, Findings, Run
from game.storage.levels import built_in_arena
from game.training.drills.starting import drill_recruits
from game.training.evaluation import evaluate
from game.training.progress import goal_share
from game.training.team import Team, TrainingSettings
from game.worlds.levels import ArenaLevel
from game.worlds.world import TICKS_PER_SECOND

_TEST_EVERY = 5  # game seconds
_LEARNED = 0.9
_NEW_PLACES = 20
_MARGIN = 40  # from the outer wall
_APART = 100  # from the spawn and from the place trained on


@dataclass(frozen=True)
class Learning(Experiment):
    """Train random brains, and test the whole squad, newborns included, as it goes."""

    name = "learning"
    seconds: int = 120

    def conditions(self) -> Sequence[str]:
        return ["flag", "enemy"]

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        level = built_in_arena(condition)
        elsewhere = [_moved(level, testing) for _ in range(_NEW_PLACES)]
        drill = drill_recruits("", level, TrainingSettings(), training)

        def share(team: Team, levels: list[ArenaLevel]) -> float:
            lives = [life for each in levels for life in evaluate(team, each, testing)]
            return goal_share(level, lives) or 0.0

        untrained = drill.team()
        curve = [share(untrained, [level])]
        for _ in range(self.seconds // _TEST_EVERY):
            for _ in range(_TEST_EVERY * TICKS_PER_SECOND):
                drill.tick()
            curve.append(share(drill.team(), [level]))
        learned = (i * _TEST_EVERY for i, value in enumerate(curve) if value >= _LEARNED)
        return {
            "seconds_to_90": next(learned, None),
            "trained": curve[-1],
            "trained_elsewhere": share(drill.team(), elsewhere),
            "untrained_elsewhere": share(untrained, elsewhere),
            "curve": curve,
        }

    def summarise(self, runs: dict[str, list[Run]]) -> Findings:
        shares = ["trained", "trained_elsewhere", "untrained_elsewhere"]
        end = f"After {self.seconds} s"
        table = [["Median", "Time to 90%", end, "At new places", "Untrained, at new places"]]
        figures = {}
        for condition, group in runs.items():
            times = [math.inf if (t := run["seconds_to_90"]) is None else t for run in group]
            time = statistics.median(times)
            medians = {key: statistics.median(run[key] for run in group) for key in shares}
            figures[condition] = {"seconds_to_90": time if time < math.inf else None, **medians}
            when = f"{time:g} s" if time < math.inf else "not reached"
            table.append([condition, when, *(f"{value:.1%}" for value in medians.values())])
        table.append(["the paper", "trained for 240 s", "94% in one run", "", ""])
        return Findings(figures, table)

    def plot(self, runs: dict[str, list[Run]], figure: Figure) -> None:
        for column, (condition, group) in enumerate(runs.items(), 1):
            axes = figure.add_subplot(1, len(runs), column)
            curves = 100 * np.array([run["curve"] for run in group])
            seconds = _TEST_EVERY * np.arange(curves.shape[1])
            axes.plot(seconds, curves.T, color="0.8")
            axes.plot(seconds, np.median(curves, axis=0), linewidth=2.5)
            axes.set(xlabel="Game seconds", ylabel=f"% that reach the {condition}", ylim=(0, 100))


def _moved(level: ArenaLevel, rng: np.random.Generator) -> ArenaLevel:
    """`level` with its one target somewhere new."""
    [target] = level.flag + level.enemy
    while True:
        x, y = (rng.uniform(_MARGIN, side - _MARGIN) for side in level.size)
        if min(math.dist((x, y), post.at) for post in (target, level.spawn[0])) >= _APART:
            return level.swap(target, replace(target, at=(x, y)))
