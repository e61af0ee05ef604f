"""One side of an arms race: a squad for each kit, and the army that is picked from them."""

from dataclasses import dataclass, replace
from typing import Self

from game.modes.plans import Plan
from game.modes.spec import Side
from game.training.team import Team, mix
from game.worlds.levels import BattleMap


@dataclass(frozen=True)
class Army:
    """One side's squads, and how many soldiers of each go to battle. Both are keyed by kit."""

    name: str
    squads: dict[str, Team]
    counts: dict[str, int]
    plan: Plan | None = None  # for the next battle

    @property
    def army(self) -> Team:
        """The team that goes to battle, made of the best soldiers of each squad."""
        return mix(self.name, [(self.squads[kit], n) for kit, n in self.counts.items() if n])

    @property
    def size(self) -> int:
        """The number of soldiers that go to battle."""
        return sum(self.counts.values())

    def side(self, level: BattleMap) -> Side:
        """Return the army's entry in a battle on a map, with its plan."""
        return self.army.side(self.size).under(self.plan, level)

    @property
    def mainstay(self) -> str:
        """The kit that the most soldiers carry into battle."""
        return max(self.counts, key=self.counts.__getitem__)

    def with_squad(self, kit: str, squad: Team) -> Self:
        """Return a copy in which `squad` is the squad for `kit`."""
        return replace(self, squads=self.squads | {kit: squad})

    def fielding(self, counts: dict[str, int]) -> Self:
        """Return a copy that sends `counts` soldiers of each kit to battle."""
        return replace(self, counts={kit: count for kit, count in counts.items() if count})
