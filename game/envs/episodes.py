"""Episodes for each kind of level, in which an outside agent controls the first side."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evolution import Genome
from evolution.kernels import Flags, Floats, Table
from game.control.brains import Soldier
from game.control.controller import Controller, Simulation
from game.control.melee_brains import MELEE_ACTIONS
from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.melee import Melee, bot_of, life_of
from game.modes.spec import MatchSpec, Side, draw_seed
from game.training.drills.field import DrillField
from game.training.drills.scrimmage import field_kind
from game.training.evaluation import bot_speed
from game.training.team import Rivals
from game.worlds.arena.groups import Grouping
from game.worlds.arena.sense_groups import senses_in
from game.worlds.arena.senses import senses_offered
from game.worlds.arena.shuffling import shuffled
from game.worlds.geometry import ACTIONS, as_matrix
from game.worlds.levels import ArenaLevel, BattleMap, Level, MeleeLevel
from game.worlds.measures import Life, Needs
from game.worlds.melee.senses import CHANNELS
from game.worlds.melee.state import NPCS, RULES, Trial
from game.worlds.world import Observation

_NO_BRAIN = Genome.from_genes([], [], [], [])


class EpisodeSpec(NamedTuple):
    """An episode's level, the number and kit of the agent's soldiers, and the enemy teams."""

    level: Level
    size: int
    kit: str
    rivals: Rivals  # enemy soldiers by team name; a battle map has exactly one team
    commander: Commander = Commander.AUTO  # the opponent's, on a battle map


class AgentController(Controller[Any]):
    """A controller whose orders are the agent's actions.

    The environment writes those to `wanted`, whose shape is (soldiers, actions).
    """

    def __init__(self, size: int, actions: Sequence[str]) -> None:
        self.wanted: Floats = np.zeros((size, len(actions)))
        self._columns = [ACTIONS.index(action) for action in actions]

    def decide(self, seen: Observation) -> None:
        orders = as_matrix(self.orders.reshape(-1))
        orders[: len(self.wanted), self._columns] = self.wanted


class SquadEpisode(ABC):
    """One episode, which is one life for each of the agent's soldiers.

    Subclasses take the names of the senses to observe, or None for all that the level offers.
    """

    simulation: Simulation[Any]
    features: Needs
    senses: tuple[str, ...]
    actions: tuple[str, ...]
    agent_controller: AgentController

    @abstractmethod
    def observe(self) -> Floats:
        """Return what the agent's soldiers sense, with shape (soldiers, senses)."""

    @abstractmethod
    def lives(self) -> list[Life]:
        """Return each soldier's running totals, such as shots and hits, since it spawned."""

    @property
    @abstractmethod
    def soldiers(self) -> Table:
        """The rows of the world's unit table that hold the agent's soldiers."""

    @property
    @abstractmethod
    def everybody(self) -> Table:
        """The rows of all the units in the episode, with the agent's soldiers first."""

    @property
    @abstractmethod
    def time_used(self) -> float:
        """The share of the time limit that has passed."""

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether the episode has been decided, or has run out of time."""

    @property
    def out_of_time(self) -> bool:
        """Whether the episode has reached its time limit."""
        return self.time_used >= 1

    @property
    def fallen(self) -> Flags:
        """Whether each soldier is down for good, with shape (soldiers,).

        In a battle for territory nobody is, since fallen soldiers respawn.
        """
        come_back = isinstance(self.simulation, Match) and self.simulation.territory is not None
        return np.asarray((self.soldiers["health"] <= 0) & (not come_back))


class ArenaEpisode(SquadEpisode):
    """An episode in an arena: either a drill or a battle."""

    simulation: DrillField | Match

    def __init__(
        self, spec: EpisodeSpec, senses: Sequence[str] | None, rng: np.random.Generator
    ) -> None:
        level, soldiers = spec.level, [Soldier(_NO_BRAIN, spec.kit)] * spec.size
        assert isinstance(level, ArenaLevel)
        if isinstance(level, BattleMap):
            [foes] = spec.rivals.values()
            sides = (
                Side("Agents", tuple(soldiers)),
                Side("Opponents", foes, commander=spec.commander),
            )
            self.simulation = Match(MatchSpec(level, sides, draw_seed(rng)))
        else:
            layout = shuffled(level, rng) if level.shuffle else level
            all_as_one = Grouping(spec.size, own_enemies=True)
            field = field_kind(level)(layout, soldiers, spec.rivals, rng, all_as_one)
            field.enlist([_NO_BRAIN] * spec.size)
            self.simulation = field
        world = self._world = self.simulation.world
        self.features, offered = world.features, senses_offered(world.features, mirrored=True)
        gone = senses_in(level.without, offered)
        self.senses = tuple(senses or (name for name in offered if name not in gone))
        self.actions = ("thrust", "turn", "fire", *["strafe"] * world.rules.tactical)
        self.agent_controller = AgentController(spec.size, self.actions)
        self.agent_controller.senses = self.senses
        self.simulation.take_over(self.agent_controller, slice(0, spec.size))
        read = world.perception.channels
        self._sensed = [number for number, name in enumerate(self.senses) if name in read]
        self._columns = [read.index(self.senses[number]) for number in self._sensed]

    def observe(self) -> Floats:
        seen = np.zeros((size := self._world.split, len(self.senses)))
        seen[:, self._sensed] = self._world.observe().senses[:size, self._columns]
        return seen

    def lives(self) -> list[Life]:
        lives = list(map(self._world.life, range(self._world.split)))
        if isinstance(battle := self.simulation, Match) and battle.over:
            return [life._replace(won=battle.result().winner == 0) for life in lives]
        return lives

    @property
    def soldiers(self) -> Table:
        return self._world.units[: self._world.split]

    @property
    def over(self) -> bool:
        return self.simulation.over

    @property
    def everybody(self) -> Table:
        return self._world.units

    @property
    def time_used(self) -> float:
        return self._world.tick / self._world.level.life_ticks


class MeleeEpisode(SquadEpisode):
    """An episode of Fight or Flight: one trial of one of the level's tasks, drawn at random.

    The four soldiers share one set of running totals, and so one reward.
    """

    simulation: Melee

    def __init__(
        self, spec: EpisodeSpec, senses: Sequence[str] | None, rng: np.random.Generator
    ) -> None:
        level = spec.level
        assert isinstance(level, MeleeLevel)
        self.features, self.actions = level.features, MELEE_ACTIONS
        self.senses = (*(senses or CHANNELS),)
        self.simulation = Melee([_NO_BRAIN], 1, bot_of(level))
        self.agent_controller = AgentController(NPCS, MELEE_ACTIONS)
        task, world = level.tasks[rng.integers(len(level.tasks))], self.simulation.world
        self.simulation.begin(0, Trial(0, task, bot_speed(level), int(rng.integers(2**31))))
        self.simulation.take_over(self.agent_controller, slice(0, 1))
        self._world, self._rows = world, [CHANNELS.index(name) for name in self.senses]
        world.senses_used = np.ones_like(world.senses_used)

    def observe(self) -> Floats:
        return np.asarray(self._world.observe().senses[0, self._rows].T)

    def lives(self) -> list[Life]:
        return [life_of([self._world.trial(0)])] * NPCS

    @property
    def soldiers(self) -> Table:
        return np.asarray(self._world.units[0, :NPCS])

    @property
    def over(self) -> bool:
        return not self._world.trial(0).live

    @property
    def everybody(self) -> Table:
        return np.asarray(self._world.units[0])

    @property
    def time_used(self) -> float:
        return self._world.tick / RULES.time_limit
