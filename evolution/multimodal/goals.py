"""Goals: levels that the population's average should reach, one for each objective."""

from dataclasses import dataclass, replace
from typing import Self

from evolution.kernels import Floats

_RECENCY = 0.15  # how far an average moves towards each new value


@dataclass(frozen=True)
class Goals:
    """A recency-weighted average for each objective, on a scale from its floor (0) to its goal (1).

    Averages start at the floor, so one lucky generation meets nothing.
    """

    averages: tuple[float, ...]

    @classmethod
    def unmet(cls, objectives: int) -> Self:
        """Goals for so many `objectives`, with every average at its floor."""
        return cls((0.0,) * objectives)

    @property
    def met(self) -> list[bool]:
        """Which goals the averages have reached."""
        return [average >= 1.0 for average in self.averages]

    def after(self, means: Floats) -> Self:
        """The goals once one more generation's `means` are counted."""
        pairs = zip(self.averages, means.tolist(), strict=True)
        return replace(self, averages=tuple(old + _RECENCY * (new - old) for old, new in pairs))
