"""Sparring: a person fights a team, round after round."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from game.control.brains import Soldier
from game.control.person import ArenaPerson
from game.modes.commands import Command, Commander
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side, draw_seed
from game.worlds.arena.kits import RIFLE
from game.worlds.levels import BattleMap


class Opponents(Protocol):
    """The source of the side that the person fights in each round."""

    def line_up(self) -> Side:
        """Return the side that fights the next round."""

    def review(self, match: Match) -> None:
        """Look at a round that has just finished."""


class Sparring:
    """A series of battles between the `opponents` and a person, with a count of wins and losses.

    The opponents are each battle's first side. The person and any `allies` are the second.
    """

    def __init__(
        self,
        level: BattleMap,
        opponents: Opponents,
        allies: Sequence[Soldier],
        rng: np.random.Generator,
        kit: str = RIFLE,
        ally_names: Sequence[str] = (),
    ) -> None:
        self.level, self.person = level, ArenaPerson()
        self.kit = kit
        """The person's kit. A change takes effect in the next round."""
        self.won = self.lost = 0
        self.opponents, self._rng = opponents, rng
        self._allies = tuple(allies), tuple(ally_names)
        self.next_round()

    def next_round(self) -> None:
        """Start a new battle against the side that the opponents line up."""
        sides = (
            self.opponents.line_up(),
            Side("You", *self._allies, player_kit=self.kit, commander=Commander.PLAYER),
        )
        self.match = Match(MatchSpec(self.level, sides, draw_seed(self._rng)), self.person)

    def tick(self, commands: Sequence[Command] = ()) -> None:
        """Carry out the person's commands to their allies and play a tick, unless it is over."""
        if self.match.over:
            return
        self.match.tick(commands)
        if self.match.over:
            winner = self.match.result().winner
            self.won, self.lost = self.won + (winner == 1), self.lost + (winner == 0)
            self.opponents.review(self.match)
