"""Many trials of Fight or Flight at once, each on its own field of one pymunk space."""

import numpy as np

from evolution.kernels import Flags, Floats, Table, fuse, table
from game.worlds.geometry import UnitOrder
from game.worlds.melee import engine, senses
from game.worlds.melee.state import NPCS, RULES, MeleeUnit, Trial
from game.worlds.physics.bodies import OpenDiscs
from game.worlds.physics.native import RayQuery
from game.worlds.physics.rays import RayCaster
from game.worlds.world import EventLog, Observation, World


class MeleeWorld(World):
    """A world of separate fields, each of which holds one trial at a time.

    `units` has the shape (fields, NPCS + 1), with each field's bot last. A field is idle until
    `begin` or `refill` starts a trial on it.
    """

    def __init__(self, fields: int) -> None:
        self.tick = 0
        self.ended = 0
        """How many trials ended in the last step."""
        self.events = EventLog(64 * fields)
        self.trials: Table = table(Trial, fields)
        self.units = table(MeleeUnit, (fields, NPCS + 1))
        self.units["x"] = 100.0 * np.arange(NPCS + 1)  # keeps an idle field's bodies apart
        self.senses_used: Flags = np.ones((1, len(senses.CHANNELS)), np.bool_)
        """Which senses each team reads, as (teams, channels). Unread costly senses are skipped."""
        self._senses: Floats = np.zeros((fields, len(senses.CHANNELS), NPCS))
        self._flat_senses = self._senses.reshape(-1)
        # NPCs are solid to each other. The bot is not: touching it is a hit, not a collision.
        self._discs = OpenDiscs(fields, [*[RULES.radius] * NPCS, None], engine.FIELD_SPACING)
        self._move = fuse(self._discs.stepping(self.units.reshape(-1)))
        self._caster = RayCaster.of_discs(senses.DISCS)
        self._queries = table(RayQuery, fields * senses.MOST_QUERIES)
        self._cells = np.zeros(len(self._queries), np.int64)
        self._clear = np.ones(len(self._queries))

    def blank_orders(self) -> Table:
        return table(UnitOrder, self.units.shape)

    def observe(self) -> Observation:
        """Return the units and the NPCs' senses, which have the shape (fields, channels, NPCS)."""
        trials, units, out = self.trials, self.units, self._senses
        rays = senses.sense(trials, units, self.senses_used, out, self._queries, self._cells)
        self._caster.cast(self._queries[:rays], self._clear)
        senses.feel_rays(self._clear[:rays], self._cells, self._flat_senses)
        return Observation(units, out)

    def step(self, orders: Table) -> None:
        self.tick += 1
        engine.act(self.trials, self.units, orders)
        self._move()
        self.ended = engine.settle(self.trials, self.units, *self.events.arrays)

    def begin(self, field: int, trial: Trial) -> None:
        """Start a trial on a field."""
        self.trials[field] = trial
        engine.begin(self.trials, self.units, *self.events.arrays, field)

    def refill(self, queue: Table, taken: int) -> int:
        """Write finished trials back to `queue`, and start the next trials on the free fields.

        `taken` is the number of queued trials that have been started. Return its new value.
        """
        return engine.refill(self.trials, self.units, *self.events.arrays, queue, taken)

    def stop(self, field: int) -> None:
        """Abandon a field's trial."""
        self.trials["live"][field] = False
        self.units["drive_x"][field] = self.units["drive_y"][field] = 0.0

    def trial(self, field: int) -> Trial:
        """Return a copy of the present state of a field's trial."""
        return Trial._make(self.trials[field].item())
