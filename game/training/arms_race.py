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
"""The ticks of training that the player is given before each battle. Unspent ticks carry over."""
EVEN_ROUNDS = 4
"""The rounds with equal sides. The rival then gains a soldier each round, so every run ends."""


@dataclass(frozen=True, kw_only=True)
class ArmsRace:
    """The state of a run of Arms race between two battles."""

    seed: int
    maps: tuple[str, ...]  # the names of built-in maps, which are played in turn
    player: Army
    rival: Army
    won: int = 0
    lost: int = 0
    best: int = 0  # the most rounds that any run has won
    budget: int = ALLOWANCE  # the ticks of training that the player has left
    to_answer: Team | None = None  # the player's winning army, until the rival has trained on it
    changes: tuple[str, ...] = ()  # sentences on what the rival changed when it last trained

    @property
    def over(self) -> bool:
        """Whether the player has no lives left."""
        return self.lost >= LIVES

    @property
    def map_name(self) -> str:
        """The name of this round's map. A lost round is fought again on the same map."""
        return self.maps[self.won % len(self.maps)]

    @property
    def rival_side(self) -> int:
        """The number of soldiers that the rival has in this round."""
        return TACTICAL_SIDE + max(self.won + 1 - EVEN_ROUNDS, 0)

    def rng_for(self, purpose: int) -> np.random.Generator:
        """Return a random generator for one `purpose` in this round.

        Its seed changes only when a battle is won or lost, so restarting the game changes nothing.
        """
        return np.random.default_rng([self.seed, self.won, self.lost, purpose])

    def trained(self, kit: str, squad: Team) -> Self:
        """Return the state after the player's squad for `kit` has been trained into `squad`.

        The extra training is taken from the budget. A squad that has trained and has no place in
        the army becomes the army, since the player has trained it in order to field it.
        """
        spent = squad.ticks - (self.player.squads[kit].ticks if kit in self.player.squads else 0)
        player = self.player.with_squad(kit, squad)
        if spent and kit not in player.counts:
            player = player.fielding({kit: TACTICAL_SIDE})
        return replace(self, player=player, budget=max(self.budget - spent, 0))

    def fought(self, won: bool) -> Self:
        """Return the state after this round's battle. A tie counts as a loss."""
        race = replace(self, budget=self.budget + ALLOWANCE)
        if not won:
            return replace(race, lost=self.lost + 1)
        score = self.won + 1
        return replace(race, won=score, best=max(self.best, score), to_answer=self.player.army)

    def answered(self, answer: RivalUpdate) -> Self:
        """Return the state after the rival has trained and chosen its new army."""
        rival = replace(answer.force, name=rival_name(self.won))
        return replace(self, rival=rival, changes=answer.changes, to_answer=None)


def rival_name(won: int) -> str:
    """Return the name of the rival's army after the player has `won` this many rounds.

    Each round has its own name, so that a milestone goes on meeting the army that it was set on.
    """
    return f"Rival {won + 1}"
