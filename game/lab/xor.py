"""Exclusive or, the first test of NEAT, run with both our NEAT and neat-python."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from evolution import Neat
from evolution.tasks import xor
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, plot_solved

_POPULATION = 150


@dataclass(frozen=True)
class XorStudy(Experiment):
    """Compares how many evaluations the two libraries need to solve exclusive or.

    Both minimise the squared error, and stop at the first network that gets all four cases right.
    """

    name = "xor"
    conditions = ("drillyard", "neat-python")
    runs = 100
    evaluations: int = 45_000

    def warm_up(self) -> None:
        XorStudy(2 * _POPULATION).run("drillyard", 0)

    def run(self, condition: str, seed: int) -> Run:
        start = time.thread_time()
        solved = (self._run_drillyard if condition == "drillyard" else self._run_neat_python)(seed)
        spent = solved.index(True) + 1 if any(solved[: self.evaluations]) else None
        # The time is in a list to keep it out of the CSV, which must be the same on every machine.
        return {"success": bool(spent), "evaluations": spent, "time": [time.thread_time() - start]}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table, figures = [["", "Solved", "Mean evaluations", "Median seconds"]], {}
        for name, group in runs.items():
            figures[name] = row = {"runs": len(group), **group.effort()}
            solved, mean = f"{row['successes']} of {len(group)}", row["mean_evaluations"] or 0
            table.append([name, solved, f"{mean:,.0f}", f"{np.median(group.column('time')):.2f}"])
        table.append(["NEAT in 2002", "100 of 100", "4,755", ""])
        return Findings({**figures["drillyard"], "neat_python": figures["neat-python"]}, table)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        plot_solved(figure.add_subplot(), runs)

    def _run_drillyard(self, seed: int) -> list[bool]:
        """Run our NEAT, and return whether each evaluated network solved the task, in order."""
        rng = np.random.default_rng(seed)
        solved: list[bool] = []
        neat = Neat([xor.founder(rng) for _ in range(_POPULATION)], rng)
        while len(solved) < self.evaluations and not any(solved):
            errors = xor.errors(neat.ask())
            solved += xor.solved(errors).tolist()
            neat.tell((errors**2).sum(axis=1))
        return solved

    def _run_neat_python(self, seed: int) -> list[bool]:
        """Run neat-python, and return whether each evaluated network solved the task, in order."""
        import neat  # needs the `lab` extra

        from game.lab import peer

        solved: list[bool] = []

        def judge(genomes: list[tuple[int, Any]], config: Any) -> None:
            for _, genome in genomes:
                if genome.fitness is None:  # as in our NEAT, a survivor is not evaluated again
                    network = neat.nn.FeedForwardNetwork.create(genome, config)
                    errors = [abs(network.activate(c)[0] - truth) for c, truth in xor.CASES.items()]
                    genome.fitness = 4 - sum(error**2 for error in errors)
                    solved.append(max(errors) < 0.5)

        with peer.seeded(seed):
            population = neat.Population(peer.config(pop_size=_POPULATION))
            while len(solved) < self.evaluations and not any(solved):
                population.run(judge, 1)
        return solved
