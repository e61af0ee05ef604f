"""How fast a squad learns the flag and enemy drills, and whether the skill travels."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from game.lab.experiment import (
    Experiment,
    Figure,
    Findings,
    Run,
    Runs,
    panels,
    run_for,
    share_passing,
)
from game.storage.levels import built_in_arena
from game.training.drills.starting import drill_recruits
from game.training.team import TrainingSettings
from game.worlds.levels import ArenaLevel

_TEST_EVERY = 5  # game seconds
_LEARNED = 0.9
_NEW_PLACES = 20
_MARGIN = 40  # from the outer wall
_APART = 100  # from the spawn and from the place trained on


@dataclass(frozen=True)
class Learning(Experiment):
    """Train random brains, and test the whole squad, newborns included, as it goes."""

    name = "learning"
    conditions = ("flag", "enemy")
    seconds: int

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        level = built_in_arena(condition)
        elsewhere = [_moved(level, testing) for _ in range(_NEW_PLACES)]
        drill = drill_recruits("", level, TrainingSettings(), training)
        untrained = drill.team()
        curve = [share_passing(untrained, [level], testing)]
        for _ in range(self.seconds // _TEST_EVERY):
            run_for(drill, _TEST_EVERY)
            curve.append(share_passing(drill.team(), [level], testing))
        learned = (i * _TEST_EVERY for i, value in enumerate(curve) if value >= _LEARNED)
        return {
            "seconds_to_90": next(learned, None),
            "trained": curve[-1],
            "trained_elsewhere": share_passing(drill.team(), elsewhere, testing),
            "untrained_elsewhere": share_passing(untrained, elsewhere, testing),
            "curve": curve,
        }

    def summarise(self, runs: dict[str, Runs]) -> Findings:
        shares = ["trained", "trained_elsewhere", "untrained_elsewhere"]
        end = f"After {self.seconds} s"
        table = [["Median", "Time to 90%", end, "At new places", "Untrained, at new places"]]
        figures = {}
        for condition, group in runs.items():
            figures[condition] = {key: group.median(key) for key in ("seconds_to_90", *shares)}
            time, *medians = figures[condition].values()
            when = "not reached" if time is None else f"{time:g} s"
            table.append([condition, when, *(f"{value:.1%}" for value in medians)])
        table.append(["the paper", "trained for 240 s", "94% in one run", "", ""])
        return Findings(figures, table)

    def plot(self, runs: dict[str, Runs], figure: Figure) -> None:
        for axes, (condition, group) in panels(figure, runs.items()):
            curves = 100 * np.array(group.column("curve"))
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
