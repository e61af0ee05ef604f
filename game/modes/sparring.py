"""A person against a team, round after round."""

from dataclasses import replace

import numpy as np

from game.control.brains import fill_slots
from game.control.person import Intent
from game.modes.battle import Battle
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.levels import Level

_REWARDS = {"hit_target": 1.0, "stay_alive": 0.3, "approach_enemy": 0.2}
_FEWEST_BRAINS = 6


class Sparring:
    """The opponents are a battle's first side, and the player leads the second.

    If they are `evolving`, the team's best are the parents, and each round fields the children of
    those who have done best against the player.
    """

    def __init__(
        self,
        level: Level,
        opponents: Team,
        count: int,
        rng: np.random.Generator,
        allies: Team | None = None,
        ally_count: int = 0,
        evolving: bool = False,
    ) -> None:
        settings = replace(opponents.settings, population=max(2 * count, _FEWEST_BRAINS))
        self.squad = Squad(replace(opponents, settings=settings, climbing=False), rng)
        self.squad.set_rewards(_REWARDS)
        self.evolving = evolving
        self.won = self.lost = 0
        self.level, self._count = level, count
        self._allies = fill_slots(ally_count, allies.genomes) if allies else []
        self.next_round()

    def next_round(self) -> None:
        """Line everyone up again."""
        squad = self.squad
        untried_first = sorted(squad.ranking(), key=lambda slot: squad.scorecard.trials[slot] > 0)
        self._slots = untried_first[: self._count]
        genomes = [squad.genomes[slot] for slot in self._slots]
        self.battle = Battle(self.level, genomes, self._allies, squad.rng, player=True)

    def tick(self, intent: Intent) -> None:
        """Advance the round by one tick, unless it is over."""
        if self.battle.over:
            return
        self.battle.tick(intent)
        if self.battle.over:
            winner = self.battle.result().winner
            self.won, self.lost = self.won + (winner == 1), self.lost + (winner == 0)
            if self.evolving:
                self._learn()

    def _learn(self) -> None:
        for index, slot in enumerate(self._slots):
            # Every round counts as full length, or dying at once after one hit would score best.
            life = self.battle.arena.life(index)._replace(ticks=self.level.life_ticks)
            self.squad.record(slot, life)
        self.squad.keep_young()
        self.squad.arrivals.clear()
