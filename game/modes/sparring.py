"""A person against a team, round after round. It is under `tactics` on any map."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from game.control.brains import Soldier
from game.control.person import ArenaPerson
from game.modes.battle import Battle, Group
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import BattleMap


class Opponents(Protocol):
    """Whoever supplies the other side."""

    def line_up(self) -> Sequence[Soldier]:
        """The soldiers for the next round."""

    def review(self, battle: Battle) -> None:
        """Look at a round that those have just finished."""


class Sparring:
    """The opponents are a battle's first side, and the `person` leads any allies on the second."""

    def __init__(
        self,
        level: BattleMap,
        opponents: Opponents,
        allies: Sequence[Soldier],
        rng: np.random.Generator,
        kit: str = RIFLE,
    ) -> None:
        self.level, self.person = level.changed(rules=TACTICS), ArenaPerson()
        self.kit = kit
        """The person's, from the next round on."""
        self.won = self.lost = 0
        self.opponents, self._allies, self._rng = opponents, allies, rng
        self.next_round()

    def next_round(self) -> None:
        """Line everyone up again."""
        allies = [Group.of(self._allies)] if self._allies else []
        ours = [Group.player(self.person, self.kit), *allies]
        self.battle = Battle(self.level, [Group.of(self.opponents.line_up())], ours, self._rng)

    def tick(self) -> None:
        """Advance the round by one tick, unless it is over."""
        if self.battle.over:
            return
        self.battle.tick()
        if self.battle.over:
            winner = self.battle.result().winner
            self.won, self.lost = self.won + (winner == 1), self.lost + (winner == 0)
            self.opponents.review(self.battle)
