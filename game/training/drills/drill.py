"""What every scenario that trains a squad live has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evolution import Brains, Genome
from evolution.kernels import Ints
from game.control.person import Intent
from game.training.progress import Reading
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.measures import REWARDS, Life, Needs


class BrainActivity(NamedTuple):
    """A brain at one moment."""

    genome: Genome
    senses: tuple[str, ...]  # those that the scenario supplies
    values: dict[int, float]  # by node id
    mode: int


class Drill(ABC):
    """Runs a squad on a level. Everything here can be changed between any two ticks."""

    brains: Brains

    def __init__(self, squad: Squad, level: Level, evolving: bool) -> None:
        self.squad = squad
        self.level = level
        self.evolving = evolving
        self.rewarded = False
        """Whether any slider that applies here is set."""
        self.intent: Intent | None = None
        """What the player is doing, while they have the enemy's seat."""
        self.player_kills = self.player_deaths = 0
        self.last_lives: list[Life | None] = [None] * len(squad)
        """The last life that was finished in each slot."""
        self.newcomers: Ints = np.zeros(len(squad), np.int64)
        """How many times each slot has changed hands."""
        self.rehearse: Callable[[], int] = lambda: 0
        """Runs a tick's worth of rehearsals, and says how many ticks a life in them takes."""

    def tick(self) -> None:
        """Advance by one tick."""
        self.play()
        self._end_lives()
        if self.learning:
            self.squad.ticks += 1
            self._breed(self.rehearse())
        self.field_arrivals()

    @abstractmethod
    def play(self) -> None:
        """The part of a tick that happens in the arena: sense, think, act and measure."""

    @property
    @abstractmethod
    def features(self) -> Needs:
        """What the level offers now."""

    @abstractmethod
    def edit(self, level: Level) -> None:
        """Carry on in a changed level of the same scenario."""

    @abstractmethod
    def set_evolving(self, evolving: bool) -> None:
        """Switch evolution on or off."""

    @abstractmethod
    def readings(self) -> list[Reading]:
        """How the squad is doing."""

    @abstractmethod
    def activity(self, slot: int) -> BrainActivity:
        """What a soldier is thinking."""

    @property
    def rewards(self) -> dict[str, float]:
        """The sliders that are set and have something to measure here."""
        sliders = self.level.rewards.items()
        return {name: w for name, w in sliders if w and REWARDS[name].needs in self.features}

    @property
    def learning(self) -> bool:
        """Whether rtNEAT is breeding. With no reward that applies, it would be blind."""
        return self.evolving and self.rewarded

    def field_arrivals(self) -> None:
        """Start the squad's newcomers, in place of those they replace."""
        while self.squad.arrivals:
            slot = self.squad.arrivals.pop()
            self.brains.install(slot, self.squad.genomes[slot])
            self.newcomers[slot] += 1
            self._respawn(slot)

    def take_seat(self) -> None:
        """Let the player be the enemy."""
        self.intent = Intent()
        self.player_kills = self.player_deaths = 0

    def leave_seat(self) -> None:
        """Hand the enemy back to its script."""
        self.intent = None

    def as_played(self) -> Level:
        """The level to remember for a milestone."""
        return self.level

    def latest_lives(self) -> list[Life]:
        """The last finished life of each slot that has had one."""
        return [life for life in self.last_lives if life is not None]

    def team(self) -> Team:
        """The squad and its level, to save."""
        return self.squad.team(self.level)

    def _apply_rewards(self) -> None:
        self.squad.set_rewards(self.rewards)
        self.rewarded = bool(self.rewards)

    @abstractmethod
    def _end_lives(self) -> None:
        """Score the lives that are over, and start the next ones."""

    @abstractmethod
    def _breed(self, rehearsal_ticks: int) -> None:
        """Replace as many soldiers as are due, given how long it takes to rehearse a newborn."""

    @abstractmethod
    def _respawn(self, slot: int) -> None:
        """Start a slot on a new life."""
