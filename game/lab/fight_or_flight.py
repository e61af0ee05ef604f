"""The experiment of Schrum and Miikkulainen (2009): which methods beat the bot at every speed?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, panels
from game.modes.trials import BOT_SPEEDS, FRESH_TRIALS, OBJECTIVES, attainment, run_trials
from game.training.curriculum import METHODS, CurriculumRun
from game.worlds.melee.state import Task

_PAPER = {"1mode": "2 of 10", "mode-mutation": "4 of 10"}
_STAGES = [f"generations_at_{100 * speed:.0f}" for speed in BOT_SPEEDS]


@dataclass(frozen=True)
class FightOrFlightStudy(Experiment):
    """Trains with each method until it wins at every bot speed, or runs out of `generations`.

    The run's best all-round network is then tested on new trials against the bot at full speed.
    """

    name = "fight-or-flight"
    methods: tuple[str, ...]
    generations: int

    @property
    def conditions(self) -> Sequence[str]:
        return self.methods

    def options_of(self, condition: str) -> object:
        return METHODS[condition], self.generations

    def run(self, condition: str, seed: int) -> Run:
        run = CurriculumRun.start(condition, METHODS[condition], list(Task), seed)
        while not run.won and run.generation < self.generations:
            run = run.next_generation()
        champion = run.contest()[0][0]
        verdict = run_trials(
            [champion], run.tasks, FRESH_TRIALS, 1.0, np.random.default_rng([seed, 0, 2])
        )
        [scores] = verdict.scores
        return {
            "success": run.won,
            "champion": bool(attainment(scores, run.tasks).min() >= 1),
            "generations": run.generation,
            **dict(zip(_STAGES, run.spent, strict=True)),
            **{objective.name: score for objective, score in zip(OBJECTIVES, scores, strict=True)},
            "modes": len(champion.modes),
            "modes_used": int(np.count_nonzero(verdict.usage[0] > 0.01 * verdict.usage.sum())),
            "links": len(champion.links),
            "steps": run.steps,
        }

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [
            ["Method", "Won the ladder", "The paper", "All-round champion", "Median generation won"]
        ]
        methods = {}
        for method, group in runs.items():
            won = group.successes()
            champions = sum(group.column("champion"))
            methods[method] = {"runs": len(group), "successes": len(won), "champions": champions}
            median = f"{won.median('generations'):g}" if won else ""
            counts = [f"{count} of {len(group)}" for count in (len(won), champions)]
            table.append([method, counts[0], _PAPER.get(method, ""), counts[1], median])
        totals = {
            key: sum(each[key] for each in methods.values()) for key in ("successes", "champions")
        }
        return Findings({**totals, "methods": methods}, table)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        shades = ("#c6dbef", "#6baed6", "#2171b5", "#08306b")
        for axes, (method, group) in panels(figure, runs.items()):
            seeds, stacked = [str(run["seed"]) for run in group], np.zeros(len(group))
            for stage, speed, shade in zip(_STAGES, BOT_SPEEDS, shades, strict=True):
                spent = group.column(stage)
                bars = axes.bar(seeds, spent, bottom=stacked, color=shade, label=f"{speed:.0%}")
                stacked += spent
            axes.bar_label(bars, ["won" if run["success"] else "" for run in group], fontsize=7)
            axes.set(title=method, xlabel="Seed", ylim=(0, 1.05 * self.generations))
            if method == self.methods[0]:
                axes.set_ylabel("Generations at each speed")
                figure.legend(title="Bot's speed", loc="outside right upper")
