"""The rules of Arms race: train, fight, and meet a rival that has trained against that army."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from game.training.armies import Army
from game.training.team import Team
from game.training.trainers.rival import RivalUpdate
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.world import TICKS_PER_SECOND

LIVES = 3
ALLOWANCE = 900 * TICKS_PER_SECOND
"""The training that the player is given before each battle. What is not spent is kept."""
EVEN_ROUNDS = 4
"""After so many, the rival has one more soldier each round, so that every run ends."""


@dataclass(frozen=True, kw_only=True)
class ArmsRace:
    """A run between two battles."""

    seed: int
    maps: tuple[str, ...]  # built-in ones, taken in turn
    player: Army
    rival: Army
    won: int = 0
    lost: int = 0
    best: int = 0  # the most rounds that any run has won
    budget: int = ALLOWANCE  # ticks
    to_answer: Team | None = None  # the army that has just won, until the rival has trained
    changes: tuple[str, ...] = ()  # that it then made

    @property
    def over(self) -> bool:
        """Whether the player has no lives left."""
        return self.lost >= LIVES

    @property
    def map_name(self) -> str:
        """This round's. A lost round is fought again."""
        return self.maps[self.won % len(self.maps)]

    @property
    def rival_side(self) -> int:
        """How many the rival fields in this round."""
        return TACTICAL_SIDE + max(self.won + 1 - EVEN_ROUNDS, 0)

    def luck(self, purpose: int) -> np.random.Generator:
        """The same for as long as the run stands here, so that starting again changes nothing."""
        return np.random.default_rng([self.seed, self.won, self.lost, purpose])

    def trained(self, kit: str, squad: Team) -> Self:
        """With a squad that has trained on, at the budget's expense. The first one is fielded."""
        spent = squad.ticks - (self.player.squads[kit].ticks if kit in self.player.squads else 0)
        player = self.player.with_squad(kit, squad)
        player = player if player.counts else player.fielding({kit: TACTICAL_SIDE})
        return replace(self, player=player, budget=max(self.budget - spent, 0))

    def fought(self, won: bool) -> Self:
        """After this round's battle. A tie is a loss."""
        race = replace(self, budget=self.budget + ALLOWANCE)
        if not won:
            return replace(race, lost=self.lost + 1)
        score = self.won + 1
        return replace(race, won=score, best=max(self.best, score), to_answer=self.player.army)

    def answered(self, answer: RivalUpdate) -> Self:
        """With the rival's new army."""
        rival = replace(answer.force, name=rival_name(self.won))
        return replace(self, rival=rival, changes=answer.changes, to_answer=None)


def rival_name(won: int) -> str:
    """Each round's army has its own, so that a milestone goes on meeting the one it was set on."""
    return f"Rival {won + 1}"
