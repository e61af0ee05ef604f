"""What every drill has in common: a squad lives, is judged and breeds in a world."""

from abc import ABC, abstractmethod
from typing import Any

from game.control.brains import ArenaBrains, BrainActivity
from game.control.controller import Simulation
from game.control.melee_brains import MeleeBrains
from game.control.person import Person
from game.training.curriculum import CurriculumRun
from game.training.drills.rehearsal import Rehearsals
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.measures import REWARDS, Life, Needs


class Drill(ABC):
    """Runs a squad on a level. Everything here can be changed between any two ticks."""

    simulation: Simulation[Any]
    brains: ArenaBrains | MeleeBrains  # the squad's controller; unit or team `n` is slot `n`

    def __init__(self, squad: Squad, level: Level, evolving: bool) -> None:
        self.squad = squad
        self.level = level
        self.evolving = evolving
        self.rewarded = False
        """Whether any slider that applies here is set."""
        self.person: Person[Any] | None = None
        """The player's controller, while they have the enemy's seat."""
        self.player_kills = self.player_deaths = 0
        self.last_lives: list[Life | None] = [None] * len(squad)
        """The last life that was finished in each slot."""
        self.rehearsals = Rehearsals(squad, self.as_played)

    def tick(self) -> None:
        """Play one tick, score the lives that end, and breed."""
        self.play()
        self._end_lives()
        if self.learning:
            self.squad.ticks += 1
            self._breed(self.rehearsals.tick(self.level))
        self.field_arrivals()

    def tick_for(self, ticks: int) -> None:
        """Play a number of ticks."""
        for _ in range(ticks):
            self.tick()

    def play(self) -> None:
        """The part of a tick that happens in the world: sense, think, act and measure."""
        self.simulation.tick()

    @property
    def features(self) -> Needs:
        """What the level offers now."""
        return self.level.features

    @property
    def sliders(self) -> list[str]:
        """The rewards that have something to measure here."""
        features = self.features
        return [name for name, reward in REWARDS.items() if reward.needs in features]

    @property
    def rewards(self) -> dict[str, float]:
        """The weight of each of those that is set."""
        sliders = self.sliders
        return {name: w for name, w in self.level.rewards.items() if w and name in sliders}

    @property
    def learning(self) -> bool:
        """Whether rtNEAT is breeding. With no reward that applies, it would be blind."""
        return self.evolving and self.rewarded

    @property
    def run(self) -> CurriculumRun | None:
        """The generational run that is on show, if rtNEAT is not the trainer."""
        return None

    def edit(self, level: Level) -> None:
        """Carry on in a changed level of the same scenario."""
        self.level = level
        self._follow_level()
        self._apply_rewards()

    def set_evolving(self, evolving: bool) -> None:
        """Switch evolution on or off."""
        self.evolving = evolving
        self._wire_brains()

    def set_playing(self, playing: bool) -> None:
        """Give the player the enemy's seat, or hand it back to its script."""
        if playing:
            self.player_kills = self.player_deaths = 0
        self._seat_player(playing)

    def field_arrivals(self) -> None:
        """Start the squad's newcomers, in place of those they replace."""
        while self.squad.arrivals:
            slot = self.squad.arrivals.pop()
            self.brains.install(slot, self.squad.genomes[slot])
            self._start_newcomer(slot)

    def ready_for_milestone(self, after_ticks: int = 0) -> bool:
        """Whether there is, or will be after so many ticks, a best soldier to keep."""
        return self.rewarded and (self.squad.judged > 0 or after_ticks >= self.level.life_ticks)

    def best(self) -> int | None:
        """The slot of the best soldier, once anything tells them apart."""
        return self.squad.best() if self.rewarded else None

    def worst(self) -> int | None:
        """The slot of the soldier who will be replaced next, if anyone will."""
        return self.squad.worst() if self.learning else None

    def newborn(self) -> list[bool]:
        """For each slot, whether its soldier has yet to be judged."""
        return [not trials for trials in self.squad.scorecard.trials.tolist()]

    def latest_lives(self) -> list[Life]:
        """The last finished life of each slot that has had one."""
        return [life for life in self.last_lives if life is not None]

    def team(self) -> Team:
        """The squad and its level, to save."""
        return self.squad.team(self.level)

    def as_tested(self) -> Level:
        """The level on which the squad's score is found."""
        return self.level

    @abstractmethod
    def as_played(self) -> Level:
        """The level to remember for a milestone."""

    @abstractmethod
    def activity(self, slot: int) -> BrainActivity:
        """What a soldier's network is doing."""

    def _apply_rewards(self) -> None:
        self.squad.set_rewards(rewards := self.rewards)
        self.rewarded = bool(rewards)

    @abstractmethod
    def _follow_level(self) -> None:
        """Bring the world and its controllers into line with `level`."""

    @abstractmethod
    def _wire_brains(self) -> None:
        """Give the squad any senses that it should learn, and put it in the world."""

    @abstractmethod
    def _seat_player(self, playing: bool) -> None:
        """Set or clear `person`."""

    @abstractmethod
    def _end_lives(self) -> None:
        """Score the lives that are over, and start the next ones."""

    @abstractmethod
    def _breed(self, rehearsal_ticks: int) -> None:
        """Replace as many soldiers as are due, given how long it takes to rehearse a newborn."""

    @abstractmethod
    def _start_newcomer(self, slot: int) -> None:
        """Start the first life of a slot's new brain."""
