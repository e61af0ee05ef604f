"""An evolution strategy for one network's weights, for scores too noisy to pick a winner by."""

from dataclasses import replace

import numpy as np

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.symmetry import Symmetry

_KEPT = 1 / 3  # of the children
_LOPSIDED_STEP = 0.2  # of a step, for the links that break the symmetry. Few of them help


class AveragingSearch:
    """`ask` for children of the `centre`, and `tell` their scores. Higher is better.

    The centre moves to a weighted mean of the best children, in which their luck cancels out.
    Children come in pairs that differ from it in opposite ways, by about `step` in each weight.
    """

    def __init__(
        self, centre: Genome, rng: np.random.Generator, pairs: int, step: float, symmetry: Symmetry
    ) -> None:
        self.centre, self._rng, self._pairs = centre, rng, pairs
        self._steps = step * np.where(symmetry.kept_by(centre), 1.0, _LOPSIDED_STEP)

    def ask(self) -> list[Genome]:
        """This generation's children."""
        nudges = self._rng.normal(0.0, self._steps, (self._pairs, len(self._steps)))
        self._nudges = np.vstack([nudges, -nudges])
        return [self._nudged(nudge) for nudge in self._nudges]

    def tell(self, scores: Floats) -> None:
        """Move the centre. Equal scores pull equally, so if all are equal it stays where it is."""
        place = (scores[:, None] < scores).sum(axis=1)
        pull = np.maximum(np.log(_KEPT * len(scores) + 0.5) - np.log(place + 1), 0.0)
        self.centre = self._nudged(pull @ self._nudges / pull.sum())

    def _nudged(self, nudge: Floats) -> Genome:
        links = self.centre.links.copy()
        links["weight"] += nudge
        return replace(self.centre, links=links)
