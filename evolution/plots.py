"""Plots of a run. Each draws on `axes` or on a new figure, and returns the matplotlib axes."""

from typing import Any

import numpy as np

from evolution.runs import EvolutionRun


def plot_progress(run: EvolutionRun, objective: int = 1, axes: Any = None) -> Any:
    """Plot one objective, counted from 1, against the evaluations: the best and the median.

    On a noisy task, a band shows the best genome's margin.
    """
    axes, count = _axes_for(run, axes), run.evolver.objectives.shape[1]
    if not 1 <= objective <= count:
        raise ValueError(f"the run's objectives are numbered from 1 to {count}, not {objective}")
    ending = f"_{objective}" * (count > 1)
    spent, best, margin, median = (
        np.array([row[name] for row in run.history])
        for name in ("evaluations", f"best{ending}", f"margin{ending}", f"median{ending}")
    )
    axes.plot(spent, best, label="Best")
    axes.plot(spent, median, "--", label="Median")
    known = np.isfinite(margin)
    axes.fill_between(spent[known], (best - margin)[known], (best + margin)[known], alpha=0.2)
    axes.set(xlabel="Evaluations", ylabel=f"Objective {objective} (lower is better)")
    axes.legend()
    return axes


def plot_front(run: EvolutionRun, objectives: tuple[int, int] = (1, 2), axes: Any = None) -> Any:
    """Plot the population and its Pareto front by two of the objectives, counted from 1."""
    axes, population = _axes_for(run, axes), run.evolver.objectives
    if not all(1 <= each <= population.shape[1] for each in objectives):
        raise ValueError(f"a front needs two of the run's {population.shape[1]} objectives")
    columns, front = np.subtract(objectives, 1), np.array([row for _, row in run.evolver.front()])
    axes.scatter(*population[:, columns].T, c="0.75", label="Population")
    axes.scatter(*front[:, columns].T, marker="D", label="Pareto front")
    axes.set(xlabel=f"Objective {objectives[0]}", ylabel=f"Objective {objectives[1]}")
    axes.legend()
    return axes


def plot_species(run: EvolutionRun, axes: Any = None) -> Any:
    """Plot each species' size in each generation, as a stack. `NNeat` has just one."""
    axes, species = _axes_for(run, axes), sorted({each for row in run.species for each in row})
    sizes = [[row.get(each, 0) for row in run.species] for each in species]
    axes.stackplot([row["generation"] for row in run.history], sizes)
    axes.set(xlabel="Generation", ylabel="Genomes in each species")
    return axes


def _axes_for(run: EvolutionRun, axes: Any) -> Any:
    if not run.history:
        raise ValueError("the run has no generations to plot")
    if axes is not None:
        return axes
    try:
        from matplotlib import pyplot
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("plots need an extra: pip install '.[plots]'") from error
    return pyplot.subplots()[1]
