"""The base class of drills, in which a squad plays a level, is scored and breeds.

A slot is a soldier's place in the squad. A life is one soldier's play from a spawn to the next, and
the rewards, which the player sets with sliders, score each life.
"""

from abc import ABC, abstractmethod
from typing import Any

from game.control.brains import ArenaBrains, BrainActivity
from game.control.controller import Simulation
from game.control.melee_brains import MeleeBrains
from game.control.person import Person
from game.training.curriculum import CurriculumRun
from game.training.drills.rehearsal import Rehearsals
from game.training.line_ups import LineUpContest, best_soldiers
from game.training.squad import Squad
from game.training.team import ProvenLineUp, Team
from game.worlds.levels import Level, ScrimmageLevel
from game.worlds.measures import REWARDS, Life, Needs


class Drill(ABC):
    """Runs a squad on a level. Everything here can be changed between any two ticks."""

    simulation: Simulation[Any]
    brains: ArenaBrains | MeleeBrains  # the controller of the squad's units on screen

    def __init__(self, squad: Squad, level: Level, evolving: bool) -> None:
        self.squad = squad
        self.level = level
        self.evolving = evolving
        self.rewarded = False
        """Whether any reward that applies on this level has a weight."""
        self.person: Person[Any] | None = None
        """The player's controller while they play the enemy, and otherwise None."""
        self.player_kills = self.player_deaths = 0
        self.last_lives: list[Life | None] = [None] * len(squad)
        """The last life that was finished in each slot."""
        self.rehearsals = Rehearsals(squad, self.as_played)
        self.contest = LineUpContest(squad, self.as_played, self.challenger)

    def tick(self) -> None:
        """Play one tick, score the lives that end, and breed."""
        self._advance(1)

    def tick_for(self, ticks: int) -> None:
        """Play a number of ticks, as that many calls of `tick` would, but sooner."""
        while ticks > 0:
            due = [self._ticks_to_next_life()]
            if self.learning:
                due.append(self.rehearsals.ticks_left(self.level))
                due += [self.contest.ticks_left] * isinstance(self.level, ScrimmageLevel)
            ticks -= self._advance(1 if self.squad.arrivals else max(min(ticks, *due), 1))

    def play(self, ticks: int = 1) -> int:
        """Sense, think, act and measure for at most `ticks` ticks, and return how many it was."""
        self.simulation.tick()
        return 1

    @property
    def features(self) -> Needs:
        """The features that the level has at present, such as a flag or an enemy."""
        return self.level.features

    @property
    def sliders(self) -> list[str]:
        """The names of the rewards that have something to measure on this level."""
        features = self.features
        return [name for name, reward in REWARDS.items() if reward.needs in features]

    @property
    def rewards(self) -> dict[str, float]:
        """The weight of each reward that applies on this level and is not 0."""
        features, weights = self.features, self.level.rewards.items()
        return {name: w for name, w in weights if w and REWARDS[name].needs in features}

    @property
    def learning(self) -> bool:
        """Whether rtNEAT is breeding. Without a reward that applies, it has nothing to rank by."""
        return self.evolving and self.rewarded

    @property
    def waiting(self) -> bool:
        """Whether the next `tick` would have to wait for a worker."""
        return self.learning and (self.rehearsals.waiting or self.contest.waiting)

    @property
    def run(self) -> CurriculumRun | None:
        """The generational run that trains the squad, or None if rtNEAT trains it."""
        return None

    def edit(self, level: Level) -> None:
        """Continue the drill on an edited `level`, which must be of the same scenario."""
        self.level = level
        self._follow_level()
        self._apply_rewards()

    def set_evolving(self, evolving: bool) -> None:
        """Switch evolution on or off."""
        self.evolving = evolving
        self._wire_brains()

    def set_playing(self, playing: bool) -> None:
        """Let the player control the enemy, or hand the enemy back to its script."""
        if playing:
            self.player_kills = self.player_deaths = 0
        self._seat_player(playing)

    def field_arrivals(self) -> None:
        """Put the squad's new genomes into the world, in place of the ones that they replace."""
        while self.squad.arrivals:
            self._start_newcomer(self.squad.arrivals.pop())

    def ready_for_milestone(self, after_ticks: int = 0) -> bool:
        """Return whether there is a best soldier to keep, or will be in `after_ticks` ticks."""
        return self.rewarded and (self.squad.judged > 0 or after_ticks >= self.level.life_ticks)

    def best(self) -> int | None:
        """Return the slot of the best soldier, or None if nobody has a score yet."""
        return self.squad.best() if self.rewarded else None

    def worst(self) -> int | None:
        """Return the slot of the soldier who will be replaced next, or None if nobody will be."""
        return self.squad.worst() if self.learning else None

    def newborn(self) -> list[bool]:
        """Return, for each slot, whether its soldier has yet to be scored."""
        return [not trials for trials in self.squad.scorecard.trials.tolist()]

    def latest_lives(self) -> list[Life]:
        """Return the last finished life of each slot that has had one."""
        return [life for life in self.last_lives if life is not None]

    def challenger(self, size: int) -> ProvenLineUp:
        """Return the squad's present best line-up, for a battle with `size` soldiers a side."""
        return best_soldiers(self.squad, size)

    def team(self) -> Team:
        """Return the squad and its level as a team that can be saved."""
        return self.squad.team(self.level)

    def as_tested(self) -> Level:
        """Return the level on which the squad takes its exams."""
        return self.level

    @abstractmethod
    def as_played(self) -> Level:
        """Return the level to store with a milestone that is set now."""

    @abstractmethod
    def activity(self, slot: int) -> BrainActivity:
        """Return the present state of the network in `slot`, for display."""

    def _advance(self, most: int) -> int:
        """Play at most this many ticks, do what is due after the last, and return how many."""
        ticks = self.play(most)
        self._end_lives()
        if self.learning:
            self.squad.ticks += ticks
            if isinstance(self.level, ScrimmageLevel):
                self.squad.battle_ticks += ticks
                self.contest.tick(ticks)
            self._breed(self.rehearsals.tick(self.level, ticks))
        self.field_arrivals()
        return ticks

    def _ticks_to_next_life(self) -> int:
        """Return how many ticks can pass before a life may end or a birth may be due."""
        return 1

    def _apply_rewards(self) -> None:
        self.squad.set_rewards(rewards := self.rewards)
        self.rewarded = bool(rewards)

    @abstractmethod
    def _follow_level(self) -> None:
        """Update the world and its controllers to match `level`."""

    @abstractmethod
    def _wire_brains(self) -> None:
        """Give the squad's brains any senses that they should learn, and put them in the world."""

    @abstractmethod
    def _seat_player(self, playing: bool) -> None:
        """Set or clear `person`, and give it control of the enemy if it is set."""

    @abstractmethod
    def _end_lives(self) -> None:
        """Score the lives that are over, and start the next ones."""

    @abstractmethod
    def _breed(self, rehearsal_ticks: int) -> None:
        """Replace the soldiers that are due. Rehearsing a newborn takes `rehearsal_ticks`."""

    @abstractmethod
    def _start_newcomer(self, slot: int) -> None:
        """Put a slot's new brain into the world, and start its first life."""
