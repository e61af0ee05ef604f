"""Ways to put points in order of merit, any of which can break the ties of any other."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evolution.kernels import Floats, kernel
from evolution.multiobjective import r2

_TIE_ROOM = 0.25  # of the gap to the next value on each side, so tied groups never overlap
_REFERENCE = 1.1  # of the hypervolume, where objectives run from 0 to 1


@dataclass(frozen=True)
class Sorter:
    """Call it with (points, objectives) for each point's merit, from 0 (worst) to 1 (best).

    `measure` may be on any scale on which higher is better.
    """

    measure: Callable[[Floats], Floats]
    tie_break: "Sorter | None" = None

    def then(self, tie_break: "Sorter") -> Self:
        """This sorter, with `tie_break` to order the points that it cannot."""
        last = self.tie_break.then(tie_break) if self.tie_break else tie_break
        return replace(self, tie_break=last)

    def __call__(self, points: Floats) -> Floats:
        points = np.ascontiguousarray(points, np.float64)
        merit = _scaled(np.asarray(self.measure(points), np.float64))
        if self.tie_break is None:
            return merit
        order = merit.argsort(kind="stable")
        levels, starts, sizes = np.unique(merit[order], return_index=True, return_counts=True)
        if len(levels) == 1:
            return self.tie_break(points)
        room = _TIE_ROOM * np.diff(levels, prepend=levels[0], append=levels[-1])
        for level in np.flatnonzero(sizes > 1).tolist():
            tied = order[starts[level] :][: sizes[level]]
            below, above = room[level], room[level + 1]
            merit[tied] += self.tie_break(points[tied]) * (below + above) - below
        return _scaled(merit)


@kernel(allocates=True)
def _scaled(values: Floats) -> Floats:
    """From 0 to 1; all a half if they are all the same."""
    low, high = values.min(), values.max()
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)


def _fronts(points: Floats) -> Floats:
    import moocore  # here, since it adds a twentieth of a second to every start

    return -np.asarray(moocore.pareto_rank(points) if points.shape[1] > 1 else points[:, 0], float)


def crowding_distances(points: Floats) -> Floats:
    """The room round each point, summed over the objectives. An extreme has 1, not infinity."""
    room = np.full(len(points), float(len(points) < 3))
    for values in points.T if len(points) >= 3 else ():
        order = values.argsort(kind="stable")
        if span := values[order[-1]] - values[order[0]]:
            room[order[1:-1]] += (values[order[2:]] - values[order[:-2]]) / span
            room[order[[0, -1]]] += 1.0
    return room


@kernel(allocates=True)
def _strengths(points: Floats) -> Floats:
    """SPEA2's raw fitness, inverted: a point suffers for the strength of all that dominate it."""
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
    burden = np.zeros(count)
    for i in range(count):
        for j in range(count):
            burden[j] += strength[i] * dominates[i, j]
    return 1.0 / (1.0 + burden)


def _volumes(points: Floats) -> Floats:
    import moocore

    if points.shape[1] == 1:
        return -points[:, 0]
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
    return np.asarray(moocore.hv_contributions(scaled, ref=_REFERENCE))


def hypervolume(points: Floats) -> float:
    """The share that `points` dominate of the box from the origin to 1.1 on every axis."""
    import moocore

    return float(moocore.hypervolume(points, ref=_REFERENCE) / _REFERENCE ** points.shape[1])


def non_dominated(points: Floats) -> list[int]:
    """The rows that no other beats in every respect; of several that are equal, one."""
    fronts = _fronts(points)
    best = np.flatnonzero(fronts == fronts.max())
    firsts: list[int] = np.sort(
        best[np.unique(points[best], axis=0, return_index=True)[1]]
    ).tolist()
    return firsts


def _quality_times_diversity(points: Floats) -> Floats:
    return RANKING.then(R2)(points) * CROWDING(points)


RANKING = Sorter(_fronts)
CROWDING = Sorter(crowding_distances)
STRENGTH = Sorter(_strengths)
HYPERVOLUME = Sorter(_volumes)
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
