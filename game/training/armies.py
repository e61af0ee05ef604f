"""One side of an arms race: a squad for each kit, and the army that is picked from them."""

from dataclasses import dataclass, replace
from typing import Self

from game.training.team import Team, mix


@dataclass(frozen=True)
class Army:
    """Its `squads`, and the `counts` of them that it fields, are by kit."""

    name: str
    squads: dict[str, Team]
    counts: dict[str, int]

    @property
    def army(self) -> Team:
        """The best so many of each squad."""
        return mix(self.name, [(self.squads[kit], n) for kit, n in self.counts.items() if n])

    @property
    def mainstay(self) -> str:
        """The kit that it fields most of."""
        return max(self.counts, key=self.counts.__getitem__)

    def with_squad(self, kit: str, squad: Team) -> Self:
        """This force with another squad for one kit."""
        return replace(self, squads=self.squads | {kit: squad})

    def fielding(self, counts: dict[str, int]) -> Self:
        """This force with another army."""
        return replace(self, counts={kit: count for kit, count in counts.items() if count})
