"""The player's opponents in sparring: a team that can evolve between rounds."""

from dataclasses import replace

import numpy as np

from game.modes.match import Match
from game.modes.spec import Side
from game.training.squad import Squad
from game.training.team import Team

_REWARDS = {"hit_target": 1.0, "stay_alive": 0.3, "approach_enemy": 0.2}
_FEWEST_BRAINS = 6


class SparringPartners:
    """Supplies `count` soldiers from a team for each round of sparring.

    While `evolving`, the worst are replaced after each round by children of the best.
    """

    def __init__(self, team: Team, count: int, rng: np.random.Generator, evolving: bool) -> None:
        settings = replace(team.settings, population=max(2 * count, _FEWEST_BRAINS))
        self.squad = Squad(replace(team.as_line_up(), settings=settings), rng)
        self.squad.set_rewards(_REWARDS)
        self.evolving, self._count, self._births = evolving, count, team.births

    @property
    def evolved(self) -> Team | None:
        """The team as it has evolved, or None if no soldier has been born during sparring."""
        team = self.squad.team(None)
        return replace(team, name=f"{team.name}, sparred") if team.births > self._births else None

    def line_up(self) -> Side:
        """Return the side for the next round: the unscored soldiers first, and then the best."""
        squad = self.squad
        untried_first = sorted(squad.ranking(), key=lambda slot: squad.scorecard.trials[slot] > 0)
        self._slots = untried_first[: self._count]
        names = tuple(squad.roster[slot].name for slot in self._slots)
        return Side(squad.name, tuple(squad.soldiers[slot] for slot in self._slots), names)

    def review(self, match: Match) -> None:
        """Score the soldiers who fought in `match`, and breed. Do nothing unless `evolving`."""
        if self.evolving:
            for index, slot in enumerate(self._slots):
                # Every round counts as full length, or dying after one hit would score best.
                self.squad.record({slot: match.world.life(index)._replace(ticks=match.time_limit)})
            self.squad.keep_young()
            self.squad.arrivals.clear()
