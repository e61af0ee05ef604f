"""The experiment of Künzel and Meyer-Nieberg (2020): double pole balancing on three objectives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from evolution import SORTERS, Evolver, MNeat, Neat, NeatMods, NeatPs, NNeat, hypervolume
from evolution.multiobjective.niches import distances
from evolution.multiobjective.sorters import crowding_distances
from evolution.tasks import poles
from game.lab import significance
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run

ALGORITHMS: dict[str, Callable[..., Evolver]] = {
    "nneat-r2": partial(NNeat, sorter=SORTERS["r2"]),
    "nneat-iterative-r2": partial(NNeat, sorter=SORTERS["iterative-r2"]),
    "nneat": NNeat,
    "neat-ps": NeatPs,
    "neat-mods": NeatMods,
    "mneat": MNeat,
    "neat": Neat,
}
POPULATIONS = (50, 200, 500)
# The nNEAT paper's success rate and mean evaluations at each population. It ran nNEAT twice.
PAPER = {
    "nneat-r2": ("98%, 1,914", "98%, 5,051", "52%, 9,317"),
    "nneat-iterative-r2": ("100%, 2,013", "100%, 2,344", "100%, 3,864"),
    "nneat": ("100%, 1,214 and 1,961", "100%, 2,424 and 3,027", "100%, 4,410 and 6,064"),
    "neat-ps": ("14%, 7,770", "12%, 6,038", "36%, 7,568"),
    "neat-mods": ("74%, 6,850", "60%, 5,607", "66%, 4,015"),
    "mneat": ("26%, 4,192", "50%, 5,572", "50%, 7,730"),
}
_COMPARED = {
    "Tables 3 to 5: the sorters": ("nneat-r2", "nneat-iterative-r2", "nneat"),
    "Tables 6 to 8: the algorithms": ("nneat", "neat-ps", "neat-mods", "mneat", "neat"),
}
_MEASURES = {"evaluations": "{:,.0f}", "f1": "{:.3f}", "f2": "{:.3f}", "f3": "{:.3f}"}
_CURVES = ("Hypervolume", "Genotype diversity", "Behaviour diversity")
_SAMPLES = 15
_MOST_COMPARED = 500  # the most genomes used to measure diversity; an archive may hold thousands


@dataclass(frozen=True)
class PoleStudy(Experiment):
    """Compares algorithms at double pole balancing, at each population size.

    A run uses all its `evaluations` even after it solves the task, unless `until_solved` is set.
    """

    name = "poles"
    runs = 50
    algorithms: tuple[str, ...]
    populations: tuple[int, ...]
    evaluations: int = 15_000
    velocities: bool = True
    until_solved: bool = False
    memory: int = 0

    def warm_up(self) -> None:
        for algorithm in self.algorithms:
            PoleStudy((), (), 12).run(f"{algorithm}-4", 0)

    @property
    def conditions(self) -> Sequence[str]:
        return [f"{name}-{size}" for size in self.populations for name in self.algorithms]

    def options_of(self, condition: str) -> object:
        return self.evaluations, self.velocities, self.until_solved, self.memory

    def run(self, condition: str, seed: int) -> Run:
        algorithm, _, size = condition.rpartition("-")
        rng = np.random.default_rng(seed)
        founders = [poles.founder(rng, self.velocities, self.memory) for _ in range(int(size))]
        evolver, solved_at = ALGORITHMS[algorithm](founders, rng), None
        curves: list[list[float]] = []
        while evolver.evaluations < self.evaluations and not (solved_at and self.until_solved):
            objectives = poles.balance(evolver.ask())
            solved = poles.solved(objectives)[: self.evaluations - evolver.evaluations]
            if solved_at is None and solved.any():
                solved_at = evolver.evaluations + int(solved.argmax()) + 1
            evolver.tell(objectives)
            if (due := evolver.evaluations * _SAMPLES // self.evaluations + 1 - len(curves)) > 0:
                curves += [_curve_values(evolver)] * due
        # Rank by balancing time first: a network that does nothing is nearly perfect at the other
        # two objectives.
        best = min(evolver.results()[1].tolist(), key=lambda row: (row[0], sum(row)))
        return {
            "success": solved_at is not None,
            "evaluations": solved_at,
            **dict(zip(("f1", "f2", "f3"), best, strict=True)),
            "hypervolume": hypervolume(evolver.results()[1]),
            "curves": (curves + [_curve_values(evolver)] * _SAMPLES)[: _SAMPLES + 1],
        }

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [["Algorithm", "Population", "Solved", "Evaluations", "Hypervolume", "The paper"]]
        for size in self.populations:
            for name in self.algorithms:
                group = runs[f"{name}-{size}"]
                theirs = dict(zip(POPULATIONS, PAPER.get(name, ()), strict=False)).get(size, "")
                solved = f"{len(group.successes())} of {len(group)}"
                volume = f"{group.mean('hypervolume'):.3f}"
                cells = [
                    solved,
                    _mean_and_deviation(group, "evaluations"),
                    volume,
                    theirs * self.velocities,
                ]
                table.append([name, str(size), *cells])
        figures = ConditionRuns(run for group in runs.values() for run in group).effort()
        figures["conditions"] = {name: group.effort() for name, group in runs.items()}
        tests = [
            (title, self._significance_table(runs, names)) for title, names in _COMPARED.items()
        ]
        return Findings(figures, table, more_tables=[each for each in tests if each[1][1:]])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        figure.set_figheight(2.5 * len(_CURVES))
        grid = figure.subplots(len(_CURVES), len(self.populations), squeeze=False, sharey="row")
        spent = np.linspace(0, self.evaluations, _SAMPLES + 1)
        for column, size in enumerate(self.populations):
            for name, marker in zip(self.algorithms, "osD^v<>", strict=False):
                means = np.mean(runs[f"{name}-{size}"].column("curves"), axis=0)
                for axes, curve in zip(grid[:, column], means.T, strict=True):
                    axes.plot(spent, curve, marker=marker, markersize=3, label=name)
            grid[0, column].set_title(f"Population {size}")
            grid[-1, column].set_xlabel("Evaluations")
        for axes, title in zip(grid[:, 0], _CURVES, strict=True):
            axes.set_ylabel(title)
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)

    def _significance_table(
        self, runs: dict[str, ConditionRuns], names: Sequence[str]
    ) -> list[list[str]]:
        """Return a table of each algorithm's measures, marking the significant differences."""
        names = [name for name in names if name in self.algorithms]
        table = [["Population", "Algorithm", "Solved", *_MEASURES]]
        for size in self.populations if len(names) > 1 else ():
            groups = [runs[f"{name}-{size}"] for name in names]
            tests = {
                key: significance.compare(
                    np.array([group.column(key) for group in groups], float).T
                )
                for key in _MEASURES
            }
            for index, group in enumerate(groups):
                cells = [
                    _mean_and_deviation(group, key)
                    + "".join(f" ≠ {names[other]}" for other in test.differing_from(index))
                    for key, test in tests.items()
                ]
                solved = f"{len(group.successes()) / len(group):.0%}"
                table.append([str(size), names[index], solved, *cells])
            table.append(["", "Friedman's p", "", *(f"{test.p:.2g}" for test in tests.values())])
        return table


def _curve_values(evolver: Evolver) -> list[float]:
    """Return the present value of each of the `_CURVES`."""
    genomes, objectives = evolver.results()
    apart = distances(genomes[:: -(-len(genomes) // _MOST_COMPARED)])
    genotypes = apart.sum() / max(apart.size - len(apart), 1)
    behaviours = crowding_distances(objectives).mean() / objectives.shape[1]
    return [hypervolume(objectives), float(genotypes), float(behaviours)]


def _mean_and_deviation(group: ConditionRuns, key: str) -> str:
    values, form = [run[key] for run in group if run[key] is not None], _MEASURES[key]
    return f"{form} ± {form}".format(np.mean(values), np.std(values)) if values else ""
