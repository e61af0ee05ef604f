"""An evolution strategy for one network's weights, for scores too noisy to pick a winner by."""

from dataclasses import replace

import numpy as np

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.penalties import check_scores
from evolution.symmetry import Symmetry

_KEPT = 1 / 3  # the share of the children, best first, that move the centre
# Links that break the symmetry seldom help, so they take only this share of a full step.
_LOPSIDED_STEP = 0.2


class AveragingSearch:
    """Optimises the weights of one genome, the `centre`, and leaves its structure alone.

    Call `ask` for children of the centre, then `tell` with their scores. The centre moves to a
    weighted mean of the best children, in which the noise of their scores cancels out. The children
    come in `pairs` that differ from the centre in opposite directions, by about `step` in each
    weight.
    """

    def __init__(
        self, centre: Genome, rng: np.random.Generator, pairs: int, step: float, symmetry: Symmetry
    ) -> None:
        self.centre, self._rng, self._pairs = centre, rng, pairs
        self._steps = step * np.where(symmetry.kept_by(centre), 1.0, _LOPSIDED_STEP)

    def ask(self) -> list[Genome]:
        """Return a new generation of `2 * pairs` children."""
        offsets = self._rng.normal(0.0, self._steps, (self._pairs, len(self._steps)))
        self._offsets = np.vstack([offsets, -offsets])
        return [self._centre_plus(offset) for offset in self._offsets]

    def tell(self, scores: Floats) -> None:
        """Move the centre, given a score for each child from the latest `ask`. Higher is better.

        Children with equal scores count equally, so if all are equal the centre does not move.
        """
        check_scores(scores, worst=-np.inf)
        rank = (scores[:, None] < scores).sum(axis=1)
        influence = np.maximum(np.log(_KEPT * len(scores) + 0.5) - np.log(rank + 1), 0.0)
        self.centre = self._centre_plus(influence @ self._offsets / influence.sum())

    def _centre_plus(self, offset: Floats) -> Genome:
        links = self.centre.links.copy()
        links["weight"] += offset
        return replace(self.centre, links=links)
