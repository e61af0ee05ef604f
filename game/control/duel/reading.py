"""Reading a foe's habit: senses that say what each move would gain if the foe keeps to it.

They are all 0 until the foe's last few moves have been guessed right, so mixing moves up blinds
them. The foe's moves are seen a delay late, like everything else.
"""

from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel, table
from game.control.duel.bots import PLAN, BotMemory, play_out
from game.worlds.duel.engine import command, simulate
from game.worlds.duel.moves import COMMANDS, FIRST_ON_GROUND, NOTHING, Action
from game.worlds.duel.state import DuelState, allowed, copy, moment_at, ready
from game.worlds.duel.world import PAST, DuelHistory

SENSES = tuple(f"gain.{action.name.lower()}" for action in COMMANDS)
"""In the order of the `instincts.ACTIONS`."""

_KEPT = 48  # of the foe's moves
_CONTEXT = 6  # the most of them that a match takes into account
_FORGETTING = 0.2  # the weight of the latest guess in the trust
_TRUSTED = 0.6
_IDLE = 90  # frames without a move, after which doing nothing is the habit
_FULL_GAIN = 10.0


class ReadingProgress(NamedTuple):
    """How far the reading of a foe has got."""

    noted: int  # moves
    since: int  # frames since the latest, in which the foe could have moved
    period: int  # how many moves ago it was last in this place in its habit
    trust: float


class OpponentMemory(NamedTuple):
    """One side's memory of its foe."""

    seen: Ints  # a ring of moves
    notes: Table  # (1,)


def new_reader() -> OpponentMemory:
    """One that has seen nothing."""
    return OpponentMemory(np.full(_KEPT, NOTHING, np.int64), table(ReadingProgress, 1))


@kernel
def watch(late: DuelState, side: int, moves: Table, reader: OpponentMemory) -> None:
    """Call it every frame. A walk or a guard that is held counts again each time it runs out."""
    foe, notes = late.fighters[1 - side], reader.notes[0]
    move = moves[foe.action]
    notes.since += move.control
    held = move.control and foe.action == _back(reader, 1) and notes.since < move.frames - 1
    if foe.age == 1 and foe.action >= FIRST_ON_GROUND and not held:
        _note(foe.action, reader)


@kernel(inline=False)
def _note(action: int, reader: OpponentMemory) -> None:
    notes = reader.notes[0]
    notes.trust += _FORGETTING * ((action == _expected(reader, 0)) - notes.trust)
    reader.seen[notes.noted % _KEPT] = action
    notes.noted, notes.since, notes.period, longest = notes.noted + 1, 0, 1, 0
    for period in range(1, min(notes.noted, _KEPT - _CONTEXT)):
        alike = 0
        while alike < _CONTEXT and _back(reader, 1 + alike) == _back(reader, 1 + alike + period):
            alike += 1
        if alike > longest:
            notes.period, longest = period, alike


@kernel
def _back(reader: OpponentMemory, moves_ago: int) -> int:
    return int(reader.seen[(reader.notes[0].noted - moves_ago) % _KEPT])


@kernel
def _expected(reader: OpponentMemory, ahead: int) -> int:
    """The foe's next move, or one so many after that."""
    notes = reader.notes[0]
    if notes.noted == 0 or notes.since > _IDLE:
        return NOTHING
    return _back(reader, notes.period - ahead % notes.period)


@kernel(inline=False)
def sense(
    history: DuelHistory,
    side: int,
    frame: int,
    moves: Table,
    reader: OpponentMemory,
    memory: BotMemory,
    view: DuelState,
    out: Floats,
) -> None:
    """Write the `SENSES`. If the foe has a habit, `view` becomes a forecast that allows for it."""
    out[:] = 0.0
    if reader.notes[0].trust < _TRUSTED and reader.notes[0].since <= _IDLE:
        return
    copy(moment_at(history.moments, (frame + 1) % PAST), view)
    me, foe, made = view.fighters[side], view.fighters[1 - side], 0
    foe.pending = NOTHING
    for past in range(frame + 1 - PAST, frame):
        if history.commands[past % PAST, side] != NOTHING:
            command(me, history.commands[past % PAST, side], moves)
        if ready(foe, moves):
            action, made = _expected(reader, made), made + 1
            if action != NOTHING and allowed(foe, action, moves):
                command(foe, action, moves)
        simulate(view, moves, history.no_plans, 1)
    for step in range(PLAN):
        memory.plans[1 - side, step] = _expected(reader, made + step)
        memory.plans[side, step] = Action.GUARD.value
    for index in range(len(out)):
        if allowed(me, FIRST_ON_GROUND + index, moves):
            memory.plans[side, 0] = FIRST_ON_GROUND + index
            out[index] = play_out(view, side, moves, memory) / _FULL_GAIN
