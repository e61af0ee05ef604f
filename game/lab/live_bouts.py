"""How long rtNEAT, with a level's own sliders, takes to meet the damage goal of Fight or Flight."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.lab.experiment import Experiment, Figure, Findings, Run
from game.modes.trials import objectives_of, run_trials
from game.storage.levels import built_in_level
from game.training.drills.melee import MeleeDrill
from game.training.drills.starting import drill_recruits
from game.training.team import TrainingSettings
from game.worlds.levels import MeleeLevel
from game.worlds.world import TICKS_PER_SECOND

_BOT_SPEED = 0.4
_FLAG_SECONDS = 120
_TEST_EVERY = 250_000  # steps
_TEST_TRIALS = 4  # for each genome
_PATIENCE = 40_000_000


@dataclass(frozen=True)
class LiveMeleeStudy(Experiment):
    """The test is the mean of the whole squad, newborns included, on fresh trials."""

    name = "live-bouts"

    def conditions(self) -> Sequence[str]:
        return [f"{task}-{start}" for task in ("fight", "flight") for start in ("fresh", "flag")]

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        task, start = condition.split("-")
        level = built_in_level(task).changed(bot_speed=_BOT_SPEED)
        assert isinstance(level, MeleeLevel)
        first = drill_recruits(
            "", level if start == "fresh" else built_in_level("flag"), TrainingSettings(), training
        )
        for _ in range(0 if start == "fresh" else _FLAG_SECONDS * TICKS_PER_SECOND):
            first.tick()
        drill, goal = MeleeDrill(first.squad, level), objectives_of(level.tasks)[0].goal

        def damage() -> float:
            verdict = run_trials(
                drill.squad.genomes, level.tasks, _TEST_TRIALS, _BOT_SPEED, testing
            )
            return float(verdict.scores[:, 0].mean())

        curve = [damage()]
        while curve[-1] < goal and drill.steps < _PATIENCE:
            while drill.steps < len(curve) * _TEST_EVERY:
                drill.tick()
            curve.append(damage())
        steps = (len(curve) - 1) * _TEST_EVERY if curve[-1] >= goal else None
        return {
            "steps_to_goal": steps,
            "damage_before": curve[0],
            "damage": curve[-1],
            "curve": curve,
        }

    def summarise(self, runs: dict[str, list[Run]]) -> Findings:
        table = [["Task and start", "Damage before", "Median steps to the goal", "Slowest"]]
        figures = {}
        for condition, group in runs.items():
            steps = [math.inf if (n := run["steps_to_goal"]) is None else n for run in group]
            before = statistics.median(run["damage_before"] for run in group)
            median = statistics.median(steps)
            figures[condition] = {"steps_to_goal": median if median < math.inf else None}
            times = (
                f"{n / 1e6:g} million" if n < math.inf else "never" for n in (median, max(steps))
            )
            table.append([condition, f"{before:.0f}", *times])
        return Findings(figures, table)

    def plot(self, runs: dict[str, list[Run]], figure: Figure) -> None:
        for column, (condition, group) in enumerate(runs.items(), 1):
            axes = figure.add_subplot(1, len(runs), column)
            for run in group:
                axes.plot(
                    _TEST_EVERY / 1e6 * np.arange(len(run["curve"])), run["curve"], marker="."
                )
            axes.set(title=condition, xlabel="Million steps", ylabel="Damage a trial")
