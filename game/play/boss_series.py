"""The series of battles by which a boss is beaten, so that one lucky battle is not enough."""

import zlib

from game.modes.match import BattleResult
from game.modes.spec import MatchSpec
from game.training.team import same_soldiers

WINS, BATTLES = 4, 5
"""A series needs so many wins in so many battles. A squad that wins 30% passes 3% of the time."""


class BossSeries:
    """One try at a boss, by the army of the battle `spec`.

    Every try has the same seeds, so trying again with nothing changed gives the same answer.
    """

    def __init__(self, spec: MatchSpec) -> None:
        self._spec, self._begun = spec.with_seed(zlib.crc32(spec.names[1].encode())), 0
        self.results: list[BattleResult] = []

    @property
    def wins(self) -> list[BattleResult]:
        """The results of the battles that the player has won."""
        return [each for each in self.results if each.winner == 0]

    @property
    def won(self) -> bool:
        """Whether the boss is beaten."""
        return len(self.wins) >= WINS

    @property
    def over(self) -> bool:
        """Whether the series is won, or can no longer be."""
        return self.won or len(self.results) - len(self.wins) > BATTLES - WINS

    @property
    def standing(self) -> str:
        """A sentence on how the series stands."""
        if self.won:
            return "You have won the series."
        if self.over:
            return "The series is lost. Change something before you try again."
        lost = len(self.results) - len(self.wins)
        return f"You have won {len(self.wins)} and lost {lost}. You need {WINS} wins."

    def goes_on_with(self, spec: MatchSpec) -> bool:
        """Return whether a battle continues this series. Leaving a battle unfinished ends it."""
        old, new = self._spec.sides[0], spec.sides[0]
        same = same_soldiers(old.soldiers, new.soldiers)
        return same and not self.over and self._begun == len(self.results)

    def next_battle(self, spec: MatchSpec) -> MatchSpec:
        """Return `spec` as the series' next battle. Add its result to `results` when it ends."""
        self._begun += 1
        return spec.with_seed(self._spec.seed + self._begun)
