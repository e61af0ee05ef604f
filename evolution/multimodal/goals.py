"""Goals: levels that the population's average should reach, one for each objective."""

from dataclasses import dataclass, replace
from typing import Self

from evolution.kernels import Floats

_RECENCY = 0.15  # how far an average moves towards each new value


@dataclass(frozen=True)
class Goals:
    """The progress of a population towards a goal for each objective.

    `averages` holds a recency-weighted average of the population's mean score in each objective.
    Scores are scaled so that 0 is the objective's floor and 1 is its goal. The averages start at 0,
    so that one lucky generation does not meet a goal.
    """

    averages: tuple[float, ...]

    @classmethod
    def unmet(cls, objectives: int) -> Self:
        """Return the starting state for this number of `objectives`, with every average at 0."""
        return cls((0.0,) * objectives)

    @property
    def met(self) -> list[bool]:
        """For each objective, whether its average has reached the goal of 1."""
        return [average >= 1.0 for average in self.averages]

    def after(self, means: Floats) -> Self:
        """Return new goals, with each average moved 15% of the way to one generation's mean score.

        `means` has shape (objectives,). Raises `ValueError` if it has another length.
        """
        pairs = zip(self.averages, means.tolist(), strict=True)
        return replace(self, averages=tuple(old + _RECENCY * (new - old) for old, new in pairs))
