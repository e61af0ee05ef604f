"""A team's rating: how it did against the built-in teams at one point of its career."""

import math
import statistics
from typing import Annotated

import msgspec

from game.limits import MAX_ENTRIES, Word, at_most
from game.records import FileRecord

PAR = 1_000
"""The rating of a team that wins half of its battles against the built-in teams."""

_ELO_SCALE = 400  # a team that is rated this much higher has ten times the odds of a win
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Rating(FileRecord, frozen=True):
    """The share of `battles` that a team won `against` each built-in team, by name."""

    against: Annotated[dict[Word, _Share], msgspec.Meta(min_length=1), at_most(MAX_ENTRIES)]
    battles: Annotated[int, msgspec.Meta(ge=1, le=10**9)]  # in all
    ticks: Annotated[int, msgspec.Meta(ge=0, le=10**18)]  # the team's training at the time
    date: Annotated[int, msgspec.Meta(ge=0, le=2**35)]  # in seconds since 1970

    @property
    def share(self) -> float:
        """The share of all the battles that the team won."""
        return statistics.fmean(self.against.values())

    @property
    def points(self) -> int:
        """The rating, on the Elo scale."""
        return self._points_for(self.share)

    @property
    def interval(self) -> tuple[int, int]:
        """The 95% confidence interval of the rating. Lopsided match-ups add little doubt to it."""
        each = self.battles / len(self.against)
        shares = [(won * each + 0.5) / (each + 1) for won in self.against.values()]
        doubt = 1.96 * math.sqrt(statistics.fmean(p * (1 - p) for p in shares) / self.battles)
        return self._points_for(self.share - doubt), self._points_for(self.share + doubt)

    @property
    def beaten(self) -> list[str]:
        """The teams against which it won most battles, the hardest won first."""
        return sorted(
            (n for n, won in self.against.items() if won > 0.5), key=self.against.__getitem__
        )

    @property
    def worst(self) -> str:
        """The team against which it did worst."""
        return min(self.against, key=self.against.__getitem__)

    @property
    def next_up(self) -> str | None:
        """The team that it came nearest to beating, or None if it beat them all."""
        left = (name for name, won in self.against.items() if won <= 0.5)
        return max(left, key=self.against.__getitem__, default=None)

    def _points_for(self, share: float) -> int:
        wins = min(max(share, 0.0), 1.0) * self.battles + 0.5  # half a win keeps the odds finite
        return round(PAR + _ELO_SCALE * math.log10(wins / (self.battles + 1 - wins)))
