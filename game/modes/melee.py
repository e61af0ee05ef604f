"""Fight or Flight: teams of four copies of a network, against the bot, a stand-in or a person."""

import math
from collections.abc import Sequence

from evolution import Genome
from evolution.kernels import Table
from game.control.controller import Controller, Simulation
from game.control.melee_brains import MeleeBrains
from game.control.scripts import MeleeBot
from game.control.stand_in import MeleeStandIn, PlayerModel
from game.worlds.levels import MeleeLevel
from game.worlds.measures import Life
from game.worlds.melee.state import NPCS, RULES, Task, Trial
from game.worlds.melee.world import MeleeWorld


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
