"""Senses that say what each move would gain if the foe keeps to its habit, a loop of moves.

The senses are all 0 until the foe's last few moves have been guessed right, so a foe who mixes its
moves up switches them off. The foe's moves are seen `DELAY` frames late, like everything else.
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
"""One sense for each move, in the order of `instincts.ACTIONS`."""

_KEPT = 48  # how many of the foe's moves are remembered
_CONTEXT = 6  # the most moves that are compared when looking for a repeat
_FORGETTING = 0.2  # the weight of the latest guess in the running average `trust`
_TRUSTED = 0.6  # the `trust` from which the foe is taken to have a habit
_IDLE = 90  # frames without a move, after which the foe is expected to keep doing nothing
_FULL_GAIN = 10.0  # the net damage that gives a sense the value 1


class ReadingProgress(NamedTuple):
    """What has been learned so far about the foe's habit."""

    noted: int  # moves recorded so far
    since: int  # frames since the latest move, counting only those in which the foe could act
    period: int  # the estimated length of the foe's loop, in moves
    trust: float  # a running average of how often the foe's next move was guessed right


class OpponentMemory(NamedTuple):
    """One side's memory of its foe."""

    seen: Ints  # a ring buffer of the foe's moves
    notes: Table  # a single `ReadingProgress` row


def new_opponent_memory() -> OpponentMemory:
    """Return the memory of a side that has seen none of its foe's moves."""
    return OpponentMemory(np.full(_KEPT, NOTHING, np.int64), table(ReadingProgress, 1))


@kernel
def watch(delayed: DuelState, side: int, moves: Table, reader: OpponentMemory) -> None:
    """Record the foe's move if one has just begun in the `delayed` state. Call this every frame.

    A walk or a guard that is held counts as a new move each time that it runs out.
    """
    foe, notes = delayed.fighters[1 - side], reader.notes[0]
    move = moves[foe.action]
    notes.since += move.control
    held = move.control and foe.action == _past_move(reader, 1) and notes.since < move.frames - 1
    if foe.age == 1 and foe.action >= FIRST_ON_GROUND and not held:
        _note(foe.action, reader)


@kernel(inline=False)
def _note(action: int, reader: OpponentMemory) -> None:
    """Record a move, update the trust, and find the period that best fits the latest moves."""
    notes = reader.notes[0]
    notes.trust += _FORGETTING * ((action == _expected(reader, 0)) - notes.trust)
    reader.seen[notes.noted % _KEPT] = action
    notes.noted, notes.since, notes.period, longest = notes.noted + 1, 0, 1, 0
    for period in range(1, min(notes.noted, _KEPT - _CONTEXT)):
        alike = 0
        while alike < _CONTEXT and _past_move(reader, 1 + alike) == _past_move(
            reader, 1 + alike + period
        ):
            alike += 1
        if alike > longest:
            notes.period, longest = period, alike


@kernel
def _past_move(reader: OpponentMemory, moves_ago: int) -> int:
    """Return one of the foe's recorded moves. A `moves_ago` of 1 is the latest."""
    return int(reader.seen[(reader.notes[0].noted - moves_ago) % _KEPT])


@kernel
def _expected(reader: OpponentMemory, ahead: int) -> int:
    """Predict the foe's move `ahead` moves after its next one. Return NOTHING for an idle foe."""
    notes = reader.notes[0]
    if notes.noted == 0 or notes.since > _IDLE:
        return NOTHING
    return _past_move(reader, notes.period - ahead % notes.period)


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
    """Write the `SENSES` into `out`: each move's simulated net damage against the foe's habit.

    If the foe has a habit, `view` is also overwritten with a forecast of the present in which the
    foe has kept to it. Otherwise the senses are 0, and `view` is left alone.
    """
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
