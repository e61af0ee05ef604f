"""A round of the duel, with the recent past that bots and networks are shown."""

from typing import NamedTuple

import numpy as np

from evolution.kernels import Ints, Table, kernel, row_dtype
from game.worlds.duel.engine import COMBO_GAP, command, simulate
from game.worlds.duel.moves import NOTHING, Action, MoveSet
from game.worlds.duel.state import DELAY, WIDTH, DuelState, Fighter, copy, moment_at, new_moments
from game.worlds.world import Event, EventKind, EventLog, Observation, World

PAST = DELAY + 1
"""The number of past moments in the history's ring buffer. The present is stored after them."""


class FighterOrder(NamedTuple):
    """A fighter's order for one frame."""

    action: int  # or NOTHING


class DuelHistory(NamedTuple):
    """A ring buffer of the last `PAST` frames. Frame `n` is at index `n % PAST`."""

    moments: DuelState  # the state at the start of each frame, and at index `PAST` the present
    commands: Ints  # shape (PAST, 2): each side's command in each frame, or NOTHING
    no_plans: Ints  # empty plans, to pass to `simulate` when neither side is following a plan


class DuelWorld(World):
    """The world of two fighters. A tick is one frame, and `line_up` resets the tick count."""

    def __init__(self, moves: MoveSet) -> None:
        self.moves = moves
        self.events = EventLog(64)
        idle = (np.full((rows, 2), NOTHING, np.int64) for rows in (PAST, 2))
        self.history = DuelHistory(new_moments(PAST + 1), *idle)
        self.units, self.shots = (array[PAST] for array in self.history.moments)
        self.line_up(0)

    def line_up(self, closer: int) -> None:
        """Start a round, with each fighter `closer` pixels nearer the middle than usual."""
        self.tick, self.history.commands[:] = 0, NOTHING
        blank = Fighter._make([0] * len(Fighter._fields))
        blank = blank._replace(action=Action.STAND, pending=NOTHING, since_contact=COMBO_GAP + 1)
        for side, facing in enumerate((1, -1)):
            x = WIDTH // 2 - facing * (WIDTH // 4 - closer)
            self.history.moments.fighters[:, side] = blank._replace(x=x, facing=facing)

    def fighters(self) -> list[Fighter]:
        """Return a copy of both fighters' present state."""
        return list(map(Fighter._make, self.units.tolist()))

    def blank_orders(self) -> Table:
        return np.full(2, NOTHING, row_dtype(FighterOrder))

    def observe(self) -> Observation:
        """Record the present in the history, and return the whole `DuelHistory` as the senses.

        To play fair, a bot or a network looks at its foe only in the oldest frame.
        """
        remember(self.history, self.tick)
        return Observation(self.units, self.history)

    def step(self, orders: Table) -> None:
        """Play one frame and log its events.

        Events are logged here and not in the engine, because the bots' searches also run the
        engine.
        """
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
    """Copy the present into the ring buffer, as the state at the start of `frame`."""
    copy(moment_at(history.moments, PAST), moment_at(history.moments, frame % PAST))


@kernel
def advance(history: DuelHistory, moves: Table, commands: Ints, frame: int) -> None:
    """Record and play `frame`.

    `commands` has shape (2,), and holds each side's command or NOTHING.
    """
    now = moment_at(history.moments, PAST)
    for side in range(2):
        history.commands[frame % PAST, side] = commands[side]
        if commands[side] != NOTHING:
            command(now.fighters[side], commands[side], moves)
    simulate(now, moves, history.no_plans, 1)
