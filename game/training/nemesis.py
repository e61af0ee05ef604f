"""The state of Nemesis: a squad that learns how one person plays, and their run against it.

Between waves the squad trains against a stand-in, which is a model fitted to the person's play.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evolution import Genome
from game.control import imitation
from game.control.imitation import Footage, ImitationAccuracy
from game.control.stand_in import PlayerModel
from game.modes.upgrades import STARTING_HEALTH, UpgradeEffects, on_offer
from game.modes.waves import WAVE_KINDS, Wave
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.melee.state import NPCS

WAVES_KEPT = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Nemesis:
    """Everything that one weapon's nemesis remembers, and the player's present run against it."""

    weapon: str
    genomes: tuple[Genome, ...]  # after any training there is one genome, which all four use
    footage: tuple[Footage, ...] = ()  # recordings of the player in the latest waves
    waves: int = 0  # waves fought, over all runs
    generations: int = 0
    owed: int = 0  # generations still to train before the next wave
    expected: float | None = None  # recent mean hits on the stand-in in a wave; None if untrained
    survived: int = 0  # waves that the player has survived in the present run
    health: int = STARTING_HEALTH  # hits that the player can still take in the present run
    upgrades: tuple[str, ...] = ()  # the player's picks, one for each wave survived
    best: int = 0  # the most waves survived in any run
    gentle: bool = False  # it trains to land only as many hits as the player heals
    seed: int = 0

    @classmethod
    def born(cls, weapon: str, team: Team, seed: int) -> Self:
        """Return a nemesis that has never met the player, made from the first genomes of `team`."""
        return cls(weapon=weapon, genomes=team.genomes[:NPCS], seed=seed)

    @cached_property
    def habits(self) -> PlayerModel | None:
        """The model of the player that is fitted to the footage; None if there is no footage."""
        return imitation.fit(self.footage) if self.footage else None

    @property
    def gear(self) -> UpgradeEffects:
        """The effects of the player's upgrades, which their stand-in also gets."""
        return UpgradeEffects.of(self.upgrades)

    @property
    def offer(self) -> list[str]:
        """The upgrades from which the player may pick now; empty if no pick is due."""
        rng = np.random.default_rng([self.seed, self.waves, len(self.upgrades)])
        offer = on_offer(self.weapon, self.upgrades, self.health < self.gear.health, rng)
        return offer if len(self.upgrades) < self.survived else []

    def upgraded(self, name: str) -> Self:
        """Return the state after the player has picked the upgrade `name`."""
        later = replace(self, upgrades=(*self.upgrades, name))
        missing = 0 if name == "repairs" else self.gear.health - self.health
        return replace(later, health=later.gear.health - missing)

    def wave(self, rng: np.random.Generator, stand_in: bool = False) -> Wave:
        """Return the next wave, to be fought by the player or, with `stand_in`, by their model."""
        habits, health = (self.habits, None) if stand_in else (None, self.health)
        return WAVE_KINDS[self.weapon](self.genomes, rng, habits, self.gear, health)

    def after(self, wave: Wave) -> Self:
        """Return this nemesis as it is after the player has fought `wave`.

        If the player fell, the count of waves survived in a row goes back to 0.
        """
        left = wave.health - wave.hits
        survived = self.survived + 1 if left > 0 else 0
        return replace(
            self,
            footage=(*self.footage, wave.footage)[-WAVES_KEPT:],
            waves=self.waves + 1,
            owed=wave.generations,
            survived=survived,
            health=min(left + self.gear.healing, self.gear.health) if left > 0 else STARTING_HEALTH,
            upgrades=self.upgrades if left > 0 else (),
            best=max(self.best, survived),
        )

    def prediction_accuracy(self) -> ImitationAccuracy:
        """Fit a stand-in without the latest wave's last third, and score it on that third."""
        *earlier, latest = self.footage
        seen = max(2 * len(latest) // 3, 1)
        return imitation.prediction_accuracy(imitation.fit([*earlier, latest[:seen]]), latest, seen)

    def team(self, name: str) -> Team:
        """Return the squad as an ordinary team."""
        return Team(name=name, genomes=self.genomes, borrowed=True)

    def placed_in(self, level: Level) -> Level:
        """Return a copy of `level` whose stand-ins, or whose bot, imitate the player."""
        assert self.habits is not None
        return level.changed(stand_in=self.habits.numbers())
