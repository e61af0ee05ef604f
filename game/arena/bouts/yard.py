"""Many bouts at once, each on its own field of one pymunk space."""

from collections.abc import Callable

import numpy as np

from evolution import Brains
from evolution.kernels import Floats, Ints, Table, table
from game.arena.bouts import engine, senses
from game.arena.bouts.state import NPCS, RULES, Bout, Fighter
from game.arena.habits import room_to_steer
from game.arena.physics.bodies import OpenBodies
from game.arena.physics.native import Query
from game.arena.physics.rays import RayCaster
from game.arena.units import Order

ACTIONS = ("thrust", "turn")


class Yard:
    """`brains` must be wired to `senses.CHANNELS` and `ACTIONS`.

    A tick is `think`, then anyone else who commands a fighter writes its `orders`, then `step`.
    """

    def __init__(self, fields: int, brains: Brains, habits: Floats | None = None) -> None:
        self.brains = brains
        self.habits, self._room = habits, room_to_steer(fields)
        """Of the bouts' stand-ins."""
        self.bouts: Table = table(Bout, fields)
        self.fighters: Table = table(Fighter, (fields, NPCS + 1))
        self.orders: Table = table(Order, (fields, NPCS + 1))
        self.memory: Floats = np.zeros((fields, 0, NPCS))
        self.usage: Ints = np.zeros((len(brains), 0), np.int64)
        """(brains, modes): the NPC-ticks for which each mode has acted."""
        self._controls = self.orders.view(np.float64).reshape(fields, NPCS + 1, -1)
        self._everyone = self.fighters.reshape(-1)
        self._known = list(brains.genomes)
        self._reads = np.array([brains.reads(slot) for slot in range(len(brains))])
        # NPCs are solid to each other. The bot is not: touching it is a hit, not a collision.
        self._bodies = OpenBodies(fields, [*[RULES.radius] * NPCS, None], engine.FIELD_SPACING)
        self.fighters["x"] = 100.0 * np.arange(NPCS + 1)  # apart, while a field is unused
        self._caster = RayCaster.of_discs(senses.DISCS)
        self._queries = table(Query, fields * senses.MOST_QUERIES)
        self._cells = np.zeros(len(self._queries), np.int64)
        self._clear = np.ones(len(self._queries))
        self._fit_brains()

    def begin(self, field: int, bout: Bout) -> None:
        """Start a bout, with whatever network its slot of `brains` holds now."""
        if self._known[bout.brain] is not (genome := self.brains.genomes[bout.brain]):
            self._known[bout.brain], self._reads[bout.brain] = genome, self.brains.reads(bout.brain)
        if self.brains.networks is not self._networks:
            self._fit_brains()
        self.bouts[field] = bout
        engine.begin(self.bouts, self.fighters, self.memory, field)

    def stop(self, field: int) -> None:
        """Abandon a field's bout."""
        self.bouts["live"][field] = False
        self.fighters["drive_x"][field] = self.fighters["drive_y"][field] = 0.0

    def bout(self, field: int) -> Bout:
        """How a field's bout stands."""
        return Bout._make(self.bouts[field].item())

    def think(self) -> None:
        """Let every NPC sense, and write its orders."""
        bouts, fighters, memory = self.bouts, self.fighters, self.memory
        rays = senses.sense(bouts, fighters, self._reads, memory, self._queries, self._cells)
        self._caster.cast(self._queries[:rays], self._clear)
        senses.feel_rays(self._clear[:rays], self._cells, self._flat_memory)
        engine.think(bouts, fighters, memory, self._controls, self.usage, *self._networks)

    def step(self) -> int:
        """Carry out the orders, and return how many bouts have just ended."""
        if self.habits is not None:
            engine.impersonate(self.bouts, self.fighters, self.orders, self.habits, self._room)
        engine.act(self.bouts, self.fighters, self.orders)
        self._bodies.step(self._everyone)
        return engine.settle(self.bouts, self.fighters, self.memory)

    def run(self, queue: Table, script: Callable[["Yard"], object] = think) -> None:
        """Play every `Bout` in `queue`, writing each back when it ends.

        A field is refilled as soon as it is free. `script` gives the NPCs' orders.
        """
        state = self.bouts, self.fighters, self.memory, queue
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
