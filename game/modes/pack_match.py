"""Fight or Flight for a person: a round of one task, and a match of rounds against one pack."""

from enum import Enum

import numpy as np

from evolution import Genome
from game.control.person import MeleePerson
from game.modes.melee import Melee
from game.modes.trials import person_downed, person_won
from game.worlds.melee.state import BOT, NPCS, RULES, Task, Trial
from game.worlds.melee.terms import person_terms, person_trial

WINS, ROUNDS = 3, 4
"""A match needs so many wins in so many rounds, and so a win at each task."""


class RoundOutcome(Enum):
    """How a round ended for the player."""

    WON = "won"
    LOST = "lost"
    OUT_OF_TIME = "out of time"


class PackRound(Melee):
    """One trial in which a person takes the bot's place against four copies of a genome.

    The player wins Fight by downing all four NPCs, and Flight by getting clear of the box round
    them.
    """

    def __init__(self, genome: Genome, task: Task, rng: np.random.Generator) -> None:
        self.task, self.terms, self.person = task, person_terms(task), MeleePerson()
        super().__init__([genome], 1, self.person)
        self.begin(0, person_trial(task, int(rng.integers(2**31))))

    @property
    def trial(self) -> Trial:
        """The present state of the trial."""
        return self.world.trial(0)

    @property
    def health(self) -> int:
        """The health that the player has left."""
        return int(self.world.units["health"][0, BOT])

    @property
    def downed(self) -> int:
        """How many NPCs have fallen."""
        return int(np.count_nonzero(self.world.units["health"][0, :NPCS] <= 0))

    @property
    def seconds_left(self) -> int:
        """The whole seconds until the time limit."""
        return (RULES.time_limit - self.trial.tick) // self.terms.rate

    @property
    def outcome(self) -> RoundOutcome | None:
        """How the round ended; None while it is being played."""
        if self.trial.live:
            return None
        if person_won(self.world.trials)[0]:
            return RoundOutcome.WON
        return (
            RoundOutcome.LOST if person_downed(self.world.trials)[0] else RoundOutcome.OUT_OF_TIME
        )

    @property
    def score(self) -> int:
        """The damage that the player dealt, plus, for a win, the health and the seconds left."""
        bonus = self.health + self.seconds_left if self.outcome == RoundOutcome.WON else 0
        return RULES.damage * self.trial.blows + bonus


class PackMatch:
    """Rounds of Fight and of Flight in turn. The last of the `rounds` is the present one."""

    def __init__(self, genome: Genome, rng: np.random.Generator) -> None:
        self._genome, self._rng = genome, rng
        self.rounds = [PackRound(genome, Task.FIGHT, rng)]

    @property
    def next_task(self) -> Task:
        """The task of the round after the present one."""
        return Task(len(self.rounds) % len(Task))

    @property
    def wins(self) -> int:
        """The rounds that the player has won."""
        return sum(each.outcome == RoundOutcome.WON for each in self.rounds)

    @property
    def won(self) -> bool:
        """Whether the player has won the match."""
        return self.wins >= WINS

    @property
    def over(self) -> bool:
        """Whether the match is won, or can no longer be."""
        played = sum(each.outcome is not None for each in self.rounds)
        return self.won or played - self.wins > ROUNDS - WINS

    @property
    def score(self) -> int:
        """The total of the best `WINS` rounds, so that needing one more round earns nothing."""
        return sum(sorted(each.score for each in self.rounds)[-WINS:])

    def go_on(self) -> None:
        """Start the next round."""
        self.rounds.append(PackRound(self._genome, self.next_task, self._rng))
