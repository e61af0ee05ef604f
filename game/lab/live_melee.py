"""Measures how long rtNEAT takes to meet Fight or Flight's damage goal, with a level's rewards."""

from dataclasses import dataclass

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, panels, run_for
from game.modes.trials import objectives_of, run_trials
from game.storage.levels import built_in_level
from game.training.drills.melee import MeleeDrill
from game.training.drills.starting import drill_recruits
from game.training.learners import MIRRORED
from game.worlds.levels import MeleeLevel

_BOT_SPEED = 0.4
_FLAG_SECONDS = 120
_TEST_EVERY = 250_000  # steps, which are ticks summed over all the finished trials
_TEST_TRIALS = 4  # trials for each genome in a test
_MOST_STEPS = 40_000_000


@dataclass(frozen=True)
class LiveMeleeStudy(Experiment):
    """Trains until the whole squad, newborns included, averages the goal on new trials.

    A `fresh` squad starts untrained, and a `flag` squad first trains on the flag level.
    """

    name = "live-bouts"
    conditions = ("fight-fresh", "fight-flag", "flight-fresh", "flight-flag")

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        task, start = condition.split("-")
        level = built_in_level(task).changed(bot_speed=_BOT_SPEED)
        assert isinstance(level, MeleeLevel)
        first = drill_recruits(
            "", level if start == "fresh" else built_in_level("flag"), MIRRORED, training
        )
        run_for(first, 0 if start == "fresh" else _FLAG_SECONDS)
        drill, goal = MeleeDrill(first.squad, level), objectives_of(level.tasks)[0].goal

        def damage() -> float:
            verdict = run_trials(
                drill.squad.genomes, level.tasks, _TEST_TRIALS, _BOT_SPEED, testing
            )
            return float(verdict.scores[:, 0].mean())

        curve = [damage()]
        while curve[-1] < goal and drill.steps < _MOST_STEPS:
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

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [["Task and start", "Damage before", "Median steps to the goal", "Slowest"]]
        figures = {}
        for condition, group in runs.items():
            median, steps = group.median("steps_to_goal"), group.column("steps_to_goal")
            slowest = None if None in steps else max(steps)
            figures[condition] = {"steps_to_goal": median}
            times = ("never" if n is None else f"{n / 1e6:g} million" for n in (median, slowest))
            table.append([condition, f"{group.median('damage_before'):.0f}", *times])
        return Findings(figures, table)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        for axes, (condition, group) in panels(figure, runs.items()):
            for curve in group.column("curve"):
                axes.plot(_TEST_EVERY / 1e6 * np.arange(len(curve)), curve, marker=".")
            axes.set(title=condition, xlabel="Million steps", ylabel="Damage a trial")
