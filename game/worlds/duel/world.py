"""A round of the duel, with the recent past that bots and networks are shown."""

from typing import NamedTuple

import numpy as np

from evolution.kernels import Ints, Table, kernel, row_dtype
from game.worlds.duel.engine import COMBO_GAP, command, simulate
from game.worlds.duel.moves import NOTHING, Action, MoveSet
from game.worlds.duel.state import DELAY, WIDTH, DuelState, Fighter, copy, moment_at, new_moments
from game.worlds.world import Event, EventKind, EventLog, Observation, World

PAST = DELAY + 1
"""The moments that are kept, in a ring. The present comes after them."""


class FighterOrder(NamedTuple):
    """A fighter's order for one frame."""

    action: int  # or NOTHING


class DuelHistory(NamedTuple):
    """The last `PAST` frames. Frame `n` is at index `n % PAST`."""

    moments: DuelState  # as each frame began; and at index `PAST`, the present
    commands: Ints  # (PAST, 2)
    no_plans: Ints  # for `simulate`, when nobody is following one


class DuelWorld(World):
    """Two fighters. A tick is a frame, and `line_up` starts the count again."""

    def __init__(self, moves: MoveSet) -> None:
        self.moves = moves
        self.events = EventLog(64)
        idle = (np.full((rows, 2), NOTHING, np.int64) for rows in (PAST, 2))
        self.history = DuelHistory(new_moments(PAST + 1), *idle)
        self.units, self.shots = (array[PAST] for array in self.history.moments)
        self.line_up(0)

    def line_up(self, closer: int) -> None:
        """Start a round, with both standing that much nearer the middle."""
        self.tick, self.history.commands[:] = 0, NOTHING
        blank = Fighter._make([0] * len(Fighter._fields))
        blank = blank._replace(action=Action.STAND, pending=NOTHING, since_contact=COMBO_GAP + 1)
        for side, facing in enumerate((1, -1)):
            x = WIDTH // 2 - facing * (WIDTH // 4 - closer)
            self.history.moments.fighters[:, side] = blank._replace(x=x, facing=facing)

    def fighters(self) -> list[Fighter]:
        """A copy of both fighters as they stand."""
        return list(map(Fighter._make, self.units.tolist()))

    def blank_orders(self) -> Table:
        return np.full(2, NOTHING, row_dtype(FighterOrder))

    def observe(self) -> Observation:
        """The senses are the `DuelHistory`, of which a fair opponent reads the oldest frame."""
        remember(self.history, self.tick)
        return Observation(self.units, self.history)

    def step(self, orders: Table) -> None:
        """Play one frame. Searches run the same engine, so it is here that events are logged."""
        hurt = self.units["hurt"].tolist()
        advance(self.history, self.moves.table, orders.view(np.int64), self.tick)
        self.tick += 1
        fighters = self.fighters()
        for side, (me, foe) in enumerate(zip(fighters, fighters[::-1], strict=True)):
            move, kinds = self.moves.entries[Action(me.action)], []
            if any(move.shot) and me.age == move.startup:
                kinds.append(EventKind.SHOT)
            if foe.since_contact == 1:
                kinds.append(EventKind.BLOCK if me.action == Action.BLOCK else EventKind.HIT)
                kinds += [EventKind.FALL] * (me.action in (Action.TOPPLE, Action.THROWN))
            for kind in kinds:
                event = Event(kind, self.tick, side, 1 - side, me.x, me.y, foe.x, foe.y)
                self.events.add(event._replace(damage=me.hurt - hurt[side]))


@kernel
def remember(history: DuelHistory, frame: int) -> None:
    """Put the present in the ring, as the start of `frame`."""
    copy(moment_at(history.moments, PAST), moment_at(history.moments, frame % PAST))


@kernel
def advance(history: DuelHistory, moves: Table, given: Ints, frame: int) -> None:
    """Play `frame`, in which each side is `given` a command or NOTHING."""
    now = moment_at(history.moments, PAST)
    for side in range(2):
        history.commands[frame % PAST, side] = given[side]
        if given[side] != NOTHING:
            command(now.fighters[side], given[side], moves)
    simulate(now, moves, history.no_plans, 1)
