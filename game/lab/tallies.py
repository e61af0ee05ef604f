"""Tallies: the observations that some studies collect for each named figure, and their tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from game.lab.experiment import Run

Tallies = dict[str, list[float]]
"""The observations for each figure, by name. A yes or no is 1 or 0, so its mean is a share."""

UNITS = ", s", ", units"
"""A figure whose name ends with one of these is not a share."""


def cell(key: str, value: float) -> str:
    """Return a figure's value as text for a table."""
    return f"{value:.1f}" if key.endswith(UNITS) else f"{value:.0%}"


def pooled(runs: Sequence[Run]) -> Tallies:
    """Join the observations of several runs, figure by figure."""
    tallies: Tallies = defaultdict(list)
    for key, values in (item for run in runs for item in run.items()):
        if isinstance(values, list):
            tallies[key] += values
    return dict(tallies)


def map_by_map(
    runs: Mapping[str, Sequence[Run]], maps: Sequence[str]
) -> tuple[dict[str, dict[str, float]], list[list[str]]]:
    """Return the figures for each of the `maps` and for "all", and a table of them."""
    groups = {name: runs[name] for name in maps} | {"all": [r for name in maps for r in runs[name]]}
    figures = {name: _figures(pooled(group)) for name, group in groups.items()}
    table = [["", *figures]]
    for key in figures["all"]:
        table.append(
            [key, *(cell(key, row[key]) if key in row else "" for row in figures.values())]
        )
    return figures, table


def _figures(tallies: Tallies) -> dict[str, float]:
    """Return the mean of each figure, or the maximum if its name has "most" or "longest" in it."""
    worst = ("most", "longest")
    return {
        key: max(values) if any(word in key for word in worst) else float(np.mean(values))
        for key, values in tallies.items()
    }
