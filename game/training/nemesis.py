"""A squad that learns how one person plays, and that person's run against it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evolution import Genome
from game.control import imitation
from game.control.imitation import Footage, ImitationAccuracy
from game.control.stand_in import PlayerModel
from game.modes.upgrades import HITS, UpgradeEffects, on_offer
from game.modes.waves import WAVE_KINDS, Wave
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.melee.state import NPCS

WAVES_KEPT = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Nemesis:
    """All that one weapon's nemesis remembers, and the player's present run against it."""

    weapon: str
    genomes: tuple[Genome, ...]  # once it has trained, one brain serves all four
    footage: tuple[Footage, ...] = ()  # of the latest waves
    waves: int = 0  # fought, in all
    generations: int = 0
    owed: int = 0  # generations of training, before the next wave
    expected: float | None = None  # hits lately landed on the stand-in, once it has trained
    survived: int = 0  # waves, in the present run
    health: int = HITS  # the player's, in that run
    upgrades: tuple[str, ...] = ()  # one for each of those waves, once it is picked
    best: int = 0  # the most in any run
    gentle: bool = False  # it aims to land just as many hits as the player heals
    seed: int = 0

    @classmethod
    def born(cls, weapon: str, team: Team, seed: int) -> Self:
        """A nemesis that has never met the player."""
        return cls(weapon=weapon, genomes=team.genomes[:NPCS], seed=seed)

    @cached_property
    def habits(self) -> PlayerModel | None:
        """The stand-in, once there is footage."""
        return imitation.fit(self.footage) if self.footage else None

    @property
    def gear(self) -> UpgradeEffects:
        """The player's, and so their stand-in's."""
        return UpgradeEffects.of(self.upgrades)

    @property
    def offer(self) -> list[str]:
        """The upgrades that the player may pick one of now, if any."""
        rng = np.random.default_rng([self.seed, self.waves, len(self.upgrades)])
        offer = on_offer(self.weapon, self.upgrades, self.health < self.gear.health, rng)
        return offer if len(self.upgrades) < self.survived else []

    def upgraded(self, name: str) -> Self:
        """The run once the player has picked that."""
        later = replace(self, upgrades=(*self.upgrades, name))
        missing = 0 if name == "repairs" else self.gear.health - self.health
        return replace(later, health=later.gear.health - missing)

    def wave(self, rng: np.random.Generator, stand_in: bool = False) -> Wave:
        """The next wave, for the player or for the stand-in."""
        habits, health = (self.habits, None) if stand_in else (None, self.health)
        return WAVE_KINDS[self.weapon](self.genomes, rng, habits, self.gear, health)

    def after(self, wave: Wave) -> Self:
        """The nemesis once it has seen the player fight `wave`. A lost wave ends their run."""
        left = wave.health - wave.hits
        survived = self.survived + 1 if left > 0 else 0
        return replace(
            self,
            footage=(*self.footage, wave.footage)[-WAVES_KEPT:],
            waves=self.waves + 1,
            owed=wave.generations,
            survived=survived,
            health=min(left + self.gear.healing, self.gear.health) if left > 0 else HITS,
            upgrades=self.upgrades if left > 0 else (),
            best=max(self.best, survived),
        )

    def likeness(self) -> ImitationAccuracy:
        """How well it predicts the last third of the latest wave, when fitted without that."""
        *earlier, latest = self.footage
        seen = max(2 * len(latest) // 3, 1)
        return imitation.likeness(imitation.fit([*earlier, latest[:seen]]), latest, seen)

    def team(self, name: str) -> Team:
        """The squad as an ordinary team."""
        return Team(name=name, genomes=self.genomes, kit=WAVE_KINDS[self.weapon].kit, borrowed=True)

    def placed_in(self, level: Level) -> Level:
        """A level whose stand-ins, or whose bot in Fight or Flight, have these habits."""
        assert self.habits is not None
        return level.changed(stand_in=self.habits.numbers())
