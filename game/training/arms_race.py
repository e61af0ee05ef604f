"""The rules of Arms race: train, fight, and meet a rival that has trained against that army."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from game.modes.commands import Commander
from game.modes.plans import Plan
from game.training.armies import Army
from game.training.deals import DEALS, NO_DEAL, Deal
from game.training.rival_styles import FIRST_RIVAL, LATER_RIVALS, RivalStyle
from game.training.team import Team
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.world import TICKS_PER_SECOND

LIVES = 3
ALLOWANCE = 900 * TICKS_PER_SECOND
"""The ticks of training that the player is given before each battle. Unspent ticks carry over."""
# After the first round the rivals are veterans, who gain a soldier every so many rounds, so that
# every run ends.
_ROUNDS_PER_SOLDIER = 2
_OFFERS = 3


class Draw(IntEnum):
    """The things in a round that are left to chance."""

    BATTLE, ANSWER, DEALS = range(3)


@dataclass(frozen=True, kw_only=True)
class ArmsRace:
    """The state of a run of Arms race between two battles."""

    seed: int
    day: str = ""  # the date, such as "2027-01-31", if this is that day's run
    maps: tuple[str, ...]  # the names of built-in maps, which are played in turn
    player: Army
    rival: Army
    won: int = 0
    lost: int = 0
    best: int = 0  # the most rounds that any run has won
    budget: int = ALLOWANCE  # the ticks of training that the player has left
    to_answer: Team | None = None  # the player's winning army, until the rival has trained on it
    answered_plan: Plan | None = None  # the opening that it won with, on the map of that battle
    results: tuple[bool, ...] = ()  # whether each battle so far was won
    deal_due: bool = False  # whether the player has yet to choose among the `offers`
    side: int = TACTICAL_SIDE  # the soldiers that the player fields
    handicap: int = 0  # the soldiers that deals have given the rival
    lessons: int = 0  # the most that the rival may have in this round; 0 means as many as usual
    last_map: str = ""  # where the `answered_plan` was played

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
        return TACTICAL_SIDE + max(self.won - 1, 0) // _ROUNDS_PER_SOLDIER + self.handicap

    @property
    def style(self) -> RivalStyle:
        """This round's rival. After the first, they take turns in an order that the seed gives."""
        order = np.random.default_rng(self.seed).permutation(len(LATER_RIVALS))
        return LATER_RIVALS[order[(self.won - 1) % len(order)]] if self.won else FIRST_RIVAL

    @property
    def rival_name(self) -> str:
        """The name of this round's rival army.

        No two rounds share one, so that a milestone goes on meeting the army that it was set on.
        """
        lap = (self.won - 1) // len(LATER_RIVALS) + 1
        return self.style.name + f" {lap}" * (lap > 1)

    @property
    def rival_commander(self) -> Commander:
        """Who commands the rival. A general with no plan would slow every forecast."""
        planless = self.style.commander == Commander.GENERAL and not self.rival.plan
        return Commander.CAPTAIN if planless else self.style.commander

    @property
    def offers(self) -> list[Deal]:
        """The deals that the player can choose from after the latest win."""
        order = np.random.default_rng([self.seed, self.won, Draw.DEALS]).permutation(len(DEALS))
        usable = [DEALS[number] for number in order if DEALS[number].lives <= self.lost]
        return [*usable[:_OFFERS], NO_DEAL]

    @property
    def boast(self) -> str:
        """A line about the run, for the player to paste to a friend."""
        which = f"the run of {self.day}" if self.day else f"seed {self.seed}"
        results = " ".join("W" if won else "L" for won in self.results)
        rounds = f"{self.won} round{'s' * (self.won != 1)}"
        return f"Drillyard's Arms race, {which}: I won {rounds}. {results}".strip()

    def rng_for(self, purpose: Draw) -> np.random.Generator:
        """Return a random generator for one `purpose` in this round.

        Its seed changes only when a battle is won or lost, so restarting the game changes nothing.
        """
        return np.random.default_rng([self.seed, self.won, len(self.results), purpose])

    def trained(self, kit: str, squad: Team) -> Self:
        """Return the state after the player's squad for `kit` has been trained into `squad`.

        The extra training is taken from the budget. A squad that has trained and has no place in
        the army becomes the army, since the player has trained it in order to field it.
        """
        spent = squad.ticks - (self.player.squads[kit].ticks if kit in self.player.squads else 0)
        player = self.player.with_squad(kit, squad)
        if spent and kit not in player.counts:
            player = player.fielding({kit: self.side})
        return replace(self, player=player, budget=max(self.budget - spent, 0))

    def fought(self, won: bool, opening: Plan | None = None) -> Self:
        """Return the state after this round's battle. A tie counts as a loss.

        `opening` has the first orders that the player gave, whether planned or not.
        """
        race = replace(self, budget=self.budget + ALLOWANCE, results=(*self.results, won))
        if not won:
            return replace(race, lost=self.lost + 1)
        return replace(
            race,
            won=self.won + 1,
            best=max(self.best, self.won + 1),
            player=replace(self.player, plan=None),
            rival=replace(self.rival, plan=None),
            to_answer=self.player.army,
            answered_plan=opening,
            last_map=self.map_name,
            deal_due=True,
        )

    def dealt(self, deal: Deal) -> Self:
        """Return the state after the player has chosen one of the `offers`."""
        player, skipped = self.player, deal.maps % len(self.maps)
        counts = player.counts | {player.mainstay: player.counts[player.mainstay] + deal.soldiers}
        return replace(
            self,
            deal_due=False,
            budget=max(self.budget + 60 * TICKS_PER_SECOND * deal.minutes, 0),
            side=self.side + deal.soldiers,
            player=player.fielding(counts),
            handicap=self.handicap + deal.rival_soldiers,
            lost=self.lost - deal.lives,
            maps=self.maps[skipped:] + self.maps[:skipped],
            lessons=deal.lessons,
        )

    def answered(self, rival: Army) -> Self:
        """Return the state after the rival has trained, and chosen its new army and its plan."""
        rival = replace(rival, name=self.rival_name)
        return replace(self, rival=rival, to_answer=None, answered_plan=None, last_map="")
