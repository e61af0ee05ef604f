"""A person's single trial against four copies of a team's first brain."""

from enum import Enum

import numpy as np

from evolution import Genome
from game.control.person import MeleePerson
from game.modes.melee import Melee
from game.worlds.melee.state import BOT, NPCS, RULES, Task, Trial
from game.worlds.world import TICKS_PER_SECOND


class Outcome(Enum):
    """How a match ended for the player."""

    WON = "won"
    LOST = "lost"
    OUT_OF_TIME = "out of time"


class MeleeMatch(Melee):
    """Fight is won by downing all four, and Flight by getting clear of their box."""

    def __init__(self, genome: Genome, task: Task, rng: np.random.Generator) -> None:
        self.task, self.person = task, MeleePerson()
        super().__init__([genome], 1, self.person)
        self.begin(0, Trial(0, task, 1.0, int(rng.integers(2**31)), one_life=True))

    @property
    def trial(self) -> Trial:
        """How the trial stands."""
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
        return (RULES.time_limit - self.trial.tick) // TICKS_PER_SECOND

    @property
    def outcome(self) -> Outcome | None:
        """How the match ended; None while it is being played."""
        if self.trial.live:
            return None
        if self.health <= 0:
            return Outcome.LOST
        return Outcome.WON if self.trial.escaped or self.downed == NPCS else Outcome.OUT_OF_TIME

    @property
    def score(self) -> int:
        """The damage dealt, and for a win also the health and the seconds left."""
        bonus = self.health + self.seconds_left if self.outcome == Outcome.WON else 0
        return RULES.damage * self.trial.blows + bonus
