"""A person's single bout against four copies of a team's first brain."""

from enum import Enum

import numpy as np

from evolution import Brains
from game.control.person import Intent, bat_orders_for
from game.training.team import Team
from game.worlds.arena.rules import TICKS_PER_SECOND
from game.worlds.melee.senses import CHANNELS
from game.worlds.melee.state import BOT, NPCS, RULES, Task, Trial
from game.worlds.melee.world import ACTIONS, MeleeWorld


class Outcome(Enum):
    """How a match ended for the player."""

    WON = "won"
    LOST = "lost"
    OUT_OF_TIME = "out of time"


class MeleeMatch:
    """Fight is won by downing all four, and Flight by getting clear of their box."""

    def __init__(self, team: Team, task: Task, rng: np.random.Generator) -> None:
        self.task = task
        self.melee = MeleeWorld(1, Brains(team.genomes[:1], CHANNELS, ACTIONS))
        self.melee.begin(
            0, Trial(0, task, 1.0, int(rng.integers(2**31)), human=True, one_life=True)
        )

    def tick(self, intent: Intent) -> None:
        """Advance by one tick. Nothing moves once the match is over."""
        self.melee.think()
        self.melee.orders[0, BOT] = bat_orders_for(self.melee.fighters[0], intent)
        self.melee.step()

    @property
    def trial(self) -> Trial:
        """How the bout stands."""
        return self.melee.trial(0)

    @property
    def health(self) -> int:
        """The player's."""
        return int(self.melee.fighters["health"][0, BOT])

    @property
    def downed(self) -> int:
        """How many NPCs have fallen."""
        return int(np.count_nonzero(self.melee.fighters["health"][0, :NPCS] <= 0))

    @property
    def seconds_left(self) -> int:
        """Until the time limit."""
        return (RULES.time_limit - self.trial.tick) // TICKS_PER_SECOND

    @property
    def outcome(self) -> Outcome | None:
        """None while it is being played."""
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
