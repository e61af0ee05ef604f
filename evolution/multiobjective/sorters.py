"""Sorters, which rank points by several objectives. Any sorter can break the ties of another.

Throughout, `points` has shape (points, objectives), and lower objectives are better.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evolution.kernels import Floats, kernel
from evolution.multiobjective import r2
from evolution.penalties import check_scores, tamed

# Tied points are spread over this share of the gap to the next merit on each side, so that two
# groups of tied points never overlap.
_TIE_SPREAD = 0.25
_REFERENCE = 1.1  # the hypervolume's reference point on each axis, for objectives from 0 to 1


@dataclass(frozen=True)
class Sorter:
    """Gives each of a set of points a merit from 0 (worst) to 1 (best). `SORTERS` has seven.

    Call a sorter with an array of shape (points, objectives), in which lower is better. It returns
    the merits with shape (points,). If all points are tied, each gets 0.5. Raises `ValueError` if a
    point has a NaN or minus infinity, or if `measure` does not give a number for each point.

    - `measure`: a function from that array to one value for each point. The values may be on any
      scale on which higher is better. Those that dwarf the rest count only by their order.
    - `tie_break`: an optional sorter for the points that `measure` gives equal values.
    """

    measure: Callable[[Floats], Floats]
    tie_break: "Sorter | None" = None

    def then(self, tie_break: "Sorter") -> Self:
        """Return a copy of this sorter that uses `tie_break` for any points that are still tied."""
        last = self.tie_break.then(tie_break) if self.tie_break else tie_break
        return replace(self, tie_break=last)

    def __call__(self, points: Floats) -> Floats:
        points = np.ascontiguousarray(points, np.float64)
        check_scores(points, worst=np.inf)
        values = np.asarray(self.measure(points), np.float64)
        if values.shape != (len(points),) or np.isnan(values).any():
            raise ValueError(f"a measure must give a number for each of the {len(points)} points")
        merit = _scaled(tamed(values))
        if self.tie_break is None:
            return merit
        order = merit.argsort(kind="stable")
        levels, starts, sizes = np.unique(merit[order], return_index=True, return_counts=True)
        if len(levels) == 1:
            return self.tie_break(points)
        spread = _TIE_SPREAD * np.diff(levels, prepend=levels[0], append=levels[-1])
        for level in np.flatnonzero(sizes > 1).tolist():
            tied = order[starts[level] :][: sizes[level]]
            below, above = spread[level], spread[level + 1]
            merit[tied] += self.tie_break(points[tied]) * (below + above) - below
        return _scaled(merit)


@kernel(allocates=True)
def _scaled(values: Floats) -> Floats:
    """Rescale `values` to run from 0 to 1. If they are all equal, each becomes 0.5."""
    low, high = values.min(), values.max()
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)


def _negated_ranks(points: Floats) -> Floats:
    """Return a value for each point that is equal within a Pareto front, and higher if better."""
    import moocore  # at the top of the file, this would add 50 ms to every start-up

    if points.shape[1] == 1:
        return -np.unique(points[:, 0], return_inverse=True)[1].astype(float)
    return -np.asarray(moocore.pareto_rank(tamed(points)), float)


def crowding_distances(points: Floats) -> Floats:
    """Return the gap between each point's two neighbours, summed over the objectives.

    Each gap is a share of that objective's range. An extreme point counts 1, not infinity.
    """
    distances = np.full(len(points), float(len(points) < 3))
    for values in tamed(points).T if len(points) >= 3 else ():
        order = values.argsort(kind="stable")
        if span := values[order[-1]] - values[order[0]]:
            distances[order[1:-1]] += (values[order[2:]] - values[order[:-2]]) / span
            distances[order[[0, -1]]] += 1.0
    return distances


@kernel(allocates=True)
def _strengths(points: Floats) -> Floats:
    """Return 1 / (1 + SPEA2's raw fitness) for each point.

    A point's strength is the number of points that it dominates. Its raw fitness is the total
    strength of the points that dominate it.
    """
    count = len(points)
    dominates, strength = np.zeros((count, count), np.bool_), np.zeros(count)
    for i in range(count):
        for j in range(count):
            better = worse = False
            for axis in range(points.shape[1]):
                better |= points[i, axis] < points[j, axis]
                worse |= points[i, axis] > points[j, axis]
            dominates[i, j] = better and not worse
            strength[i] += dominates[i, j]
    raw_fitness = np.zeros(count)
    for i in range(count):
        for j in range(count):
            raw_fitness[j] += strength[i] * dominates[i, j]
    return 1.0 / (1.0 + raw_fitness)


def _hypervolume_contributions(points: Floats) -> Floats:
    """Return the volume that only each point dominates, with objectives scaled from 0 to 1."""
    import moocore

    points = tamed(points)
    if points.shape[1] == 1:
        return -points[:, 0]
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
    return np.asarray(moocore.hv_contributions(scaled, ref=_REFERENCE))


def hypervolume(points: Floats) -> float:
    """Return the share of the box from the origin to 1.1 on every axis that `points` dominate.

    `points` has shape (points, objectives). The objectives are minimised, and should be scaled to
    run from 0 to 1. A higher result is better.
    """
    import moocore

    return float(moocore.hypervolume(points, ref=_REFERENCE) / _REFERENCE ** points.shape[1])


def non_dominated(points: Floats) -> list[int]:
    """Return the indices of the points on the Pareto front. Of equal points, the first is kept."""
    fronts = _negated_ranks(points)
    best = np.flatnonzero(fronts == fronts.max())
    firsts: list[int] = np.sort(
        best[np.unique(points[best], axis=0, return_index=True)[1]]
    ).tolist()
    return firsts


def _quality_times_diversity(points: Floats) -> Floats:
    if points.shape[1] == 1:  # there is no trade-off to keep a spread of
        return RANKING(points)
    return RANKING.then(R2)(points) * CROWDING(points)


RANKING = Sorter(_negated_ranks)
CROWDING = Sorter(crowding_distances)
STRENGTH = Sorter(_strengths)
HYPERVOLUME = Sorter(_hypervolume_contributions)
R2 = Sorter(r2.rescaled_contributions)
ITERATIVE_R2 = Sorter(r2.r2_layers)
QD = Sorter(_quality_times_diversity)

SORTERS = {
    "ranking": RANKING,
    "crowding": CROWDING,
    "strength": STRENGTH,
    "hypervolume": HYPERVOLUME,
    "r2": R2,
    "iterative-r2": ITERATIVE_R2,
    "qd": QD,
}
"""The built-in sorters, by name. Each prefers the points that:

- `ranking`: lie on an earlier Pareto front.
- `crowding`: are furthest from their neighbours.
- `strength`: are least dominated, by SPEA2's raw fitness.
- `hypervolume`: add most to the hypervolume.
- `r2`: add most to the R2 indicator.
- `iterative-r2`: add most to R2, with those that add nothing ranked again among themselves.
- `qd`: have the highest quality (`ranking`, then `r2`) times diversity (`crowding`). With one
  objective, it is `ranking`.
"""
