"""Fight or Flight: teams of four copies of a network, against the bot, a stand-in or a person."""

import math
from collections.abc import Sequence
from enum import Enum

import numpy as np

from evolution import Genome
from evolution.kernels import Table
from game.control.controller import Controller, Simulation
from game.control.melee_brains import MeleeBrains
from game.control.person import MeleePerson
from game.control.scripts import MeleeBot
from game.control.stand_in import MeleeStandIn, PlayerModel
from game.worlds.levels import MeleeLevel
from game.worlds.measures import Life
from game.worlds.melee.state import BOT, NPCS, RULES, Task, Trial
from game.worlds.melee.world import MeleeWorld
from game.worlds.world import TICKS_PER_SECOND

# The last NPC gives up after this many ticks with no hit by anyone.
_PATIENCE = 4 * TICKS_PER_SECOND


class Melee(Simulation[MeleeWorld]):
    """A simulation of Fight or Flight on several fields, each of which holds one trial at a time.

    `brains` controls the NPCs of every field. `bot` controls their opponents, and defaults to the
    paper's scripted bot.
    """

    def __init__(
        self, genomes: Sequence[Genome], fields: int, bot: Controller[MeleeWorld] | None = None
    ) -> None:
        self.brains, everywhere = MeleeBrains(genomes, fields), slice(0, fields)
        seating = dict.fromkeys([self.brains, bot or MeleeBot()], everywhere)
        super().__init__(MeleeWorld(fields), seating)

    def bot_on(self, field: int) -> Controller[MeleeWorld]:
        """Return the controller of the bot on a field."""
        return next(c for c in reversed(self.controllers) if c.units.start <= field < c.units.stop)

    def begin(self, field: int, trial: Trial) -> None:
        """Start a trial on a field."""
        scripted = isinstance(self.bot_on(field), MeleeBot)
        self.world.begin(field, trial._replace(resting=not scripted))

    def play_all(self, queue: Table) -> None:
        """Play every `Trial` in `queue`, and overwrite each with its final state."""
        queue["resting"] = not isinstance(self.bot_on(0), MeleeBot)
        taken, left = self.world.refill(queue, 0), len(queue)
        while left:
            self.tick()
            if self.world.ended:
                taken, left = self.world.refill(queue, taken), left - self.world.ended


def bot_of(level: MeleeLevel) -> Controller[MeleeWorld]:
    """Return the bot's controller: the level's model of a player, or else the usual script."""
    return MeleeStandIn(PlayerModel.of(level.stand_in)) if level.stand_in else MeleeBot()


def life_of(trials: Sequence[Trial]) -> Life:
    """Combine one trial of each task into a `Life`, the totals that the rewards score.

    The life always counts as lasting the full time limit, so ending a trial early earns nothing.
    """

    def mean(field: str, per: int = 1) -> float:
        return sum(getattr(trial, field) for trial in trials) / (per * len(trials))

    fights = [trial for trial in trials if trial.task == Task.FIGHT]
    return Life(
        ticks=RULES.time_limit,
        standing=fights[0].standing // NPCS if fights else RULES.time_limit,
        moved=mean("moved", NPCS),
        spread=mean("spread", NPCS),
        near_enemy=mean("near_bot", NPCS),
        enclosed=mean("enclosed"),
        # The mean is geometric, as otherwise the squad would go only for Flight's easy damage.
        hits=round(math.prod(trial.touches + 1 for trial in trials) ** (1 / len(trials)) - 1),
        wounds=fights[0].blows if fights else 0,
        reached_enemy=any(trial.reached_bot for trial in trials),
    )


class MeleeOutcome(Enum):
    """How a match ended for the player."""

    WON = "won"
    LOST = "lost"
    OUT_OF_TIME = "out of time"


class PlayerMelee(Melee):
    """One trial in which a person takes the bot's place against four copies of a genome.

    The player wins Fight by downing all four NPCs, and Flight by getting clear of their bounding
    box. Everyone has the same speed, so a last NPC that only backs away could never be caught. It
    is taken to have given up (`routed`), and the player wins.
    """

    def __init__(self, genome: Genome, task: Task, rng: np.random.Generator) -> None:
        self.task, self.person, self.routed = task, MeleePerson(), False
        super().__init__([genome], 1, self.person)
        self.begin(0, Trial(0, task, 1.0, int(rng.integers(2**31)), one_life=True))

    def tick(self) -> None:
        super().tick()
        if self.downed == NPCS - 1 and (trial := self.trial).live:
            self.routed = trial.tick - self.world.units["hurt_at"].max() > _PATIENCE
            if self.routed:
                self.world.stop(0)

    @property
    def trial(self) -> Trial:
        """The present state of the trial."""
        return self.world.trial(0)

    @property
    def health(self) -> int:
        """The health that the player has left."""
        return int(self.world.units["health"][0, BOT])

    @property
    def downed(self) -> int:
        """How many NPCs have fallen."""
        return int(np.count_nonzero(self.world.units["health"][0, :NPCS] <= 0))

    @property
    def seconds_left(self) -> int:
        """The whole seconds until the time limit."""
        return (RULES.time_limit - self.trial.tick) // TICKS_PER_SECOND

    @property
    def outcome(self) -> MeleeOutcome | None:
        """How the match ended; None while it is being played."""
        if self.trial.live:
            return None
        if self.health <= 0:
            return MeleeOutcome.LOST
        won = self.trial.escaped or self.downed == NPCS or self.routed
        return MeleeOutcome.WON if won else MeleeOutcome.OUT_OF_TIME

    @property
    def score(self) -> int:
        """The damage that the player dealt, plus, for a win, the health and the seconds left."""
        bonus = self.health + self.seconds_left if self.outcome == MeleeOutcome.WON else 0
        return RULES.damage * self.trial.blows + bonus
