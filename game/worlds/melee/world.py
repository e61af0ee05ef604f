"""Many bouts at once, each on its own field of one pymunk space."""

from collections.abc import Callable

import numpy as np

from evolution import Brains
from evolution.kernels import Floats, Ints, Table, table
from game.control.habits import room_to_steer
from game.worlds.arena.units import Order
from game.worlds.melee import engine, senses
from game.worlds.melee.state import NPCS, RULES, MeleeUnit, Trial
from game.worlds.physics.bodies import OpenDiscs
from game.worlds.physics.native import Query
from game.worlds.physics.rays import RayCaster

ACTIONS = ("thrust", "turn")


class MeleeWorld:
    """`brains` must be wired to `senses.CHANNELS` and `ACTIONS`.

    A tick is `think`, then anyone else who commands a fighter writes its `orders`, then `step`.
    """

    def __init__(self, fields: int, brains: Brains, habits: Floats | None = None) -> None:
        self.brains = brains
        self.habits, self._room = habits, room_to_steer(fields)
        """Of the bouts' stand-ins."""
        self.trials: Table = table(Trial, fields)
        self.fighters: Table = table(MeleeUnit, (fields, NPCS + 1))
        self.orders: Table = table(Order, (fields, NPCS + 1))
        self.memory: Floats = np.zeros((fields, 0, NPCS))
        self.usage: Ints = np.zeros((len(brains), 0), np.int64)
        """(brains, modes): the NPC-ticks for which each mode has acted."""
        self._controls = self.orders.view(np.float64).reshape(fields, NPCS + 1, -1)
        self._everyone = self.fighters.reshape(-1)
        self._known = list(brains.genomes)
        self._reads = np.array([brains.reads(slot) for slot in range(len(brains))])
        # NPCs are solid to each other. The bot is not: touching it is a hit, not a collision.
        self._bodies = OpenDiscs(fields, [*[RULES.radius] * NPCS, None], engine.FIELD_SPACING)
        self.fighters["x"] = 100.0 * np.arange(NPCS + 1)  # apart, while a field is unused
        self._caster = RayCaster.of_discs(senses.DISCS)
        self._queries = table(Query, fields * senses.MOST_QUERIES)
        self._cells = np.zeros(len(self._queries), np.int64)
        self._clear = np.ones(len(self._queries))
        self._fit_brains()

    def begin(self, field: int, trial: Trial) -> None:
        """Start a bout, with whatever network its slot of `brains` holds now."""
        if self._known[trial.brain] is not (genome := self.brains.genomes[trial.brain]):
            self._known[trial.brain], self._reads[trial.brain] = (
                genome,
                self.brains.reads(trial.brain),
            )
        if self.brains.networks is not self._networks:
            self._fit_brains()
        self.trials[field] = trial
        engine.begin(self.trials, self.fighters, self.memory, field)

    def stop(self, field: int) -> None:
        """Abandon a field's bout."""
        self.trials["live"][field] = False
        self.fighters["drive_x"][field] = self.fighters["drive_y"][field] = 0.0

    def trial(self, field: int) -> Trial:
        """How a field's bout stands."""
        return Trial._make(self.trials[field].item())

    def think(self) -> None:
        """Let every NPC sense, and write its orders."""
        trials, fighters, memory = self.trials, self.fighters, self.memory
        rays = senses.sense(trials, fighters, self._reads, memory, self._queries, self._cells)
        self._caster.cast(self._queries[:rays], self._clear)
        senses.feel_rays(self._clear[:rays], self._cells, self._flat_memory)
        engine.think(trials, fighters, memory, self._controls, self.usage, *self._networks)

    def step(self) -> int:
        """Carry out the orders, and return how many bouts have just ended."""
        if self.habits is not None:
            engine.impersonate(self.trials, self.fighters, self.orders, self.habits, self._room)
        engine.act(self.trials, self.fighters, self.orders)
        self._bodies.step(self._everyone)
        return engine.settle(self.trials, self.fighters, self.memory)

    def run(self, queue: Table, script: Callable[["MeleeWorld"], object] = think) -> None:
        """Play every `Trial` in `queue`, writing each back when it ends.

        A field is refilled as soon as it is free. `script` gives the NPCs' orders.
        """
        state = self.trials, self.fighters, self.memory, queue
        taken, left = engine.refill(*state, 0), len(queue)
        while left:
            script(self)
            if ended := self.step():
                taken, left = engine.refill(*state, taken), left - ended

    def _fit_brains(self) -> None:
        """Make room for networks that have grown. A row's layout does not depend on its width."""
        self._networks = networks = self.brains.networks
        self.memory = _widened(self.memory, networks.values.shape[1])
        self.usage = _widened(self.usage, networks.outputs.shape[1])
        self._flat_memory = self.memory.reshape(-1)


def _widened(array: Table, width: int) -> Table:
    extra = max(0, width - array.shape[1])
    return np.pad(array, [(0, 0), (0, extra)] + [(0, 0)] * (array.ndim - 2))
