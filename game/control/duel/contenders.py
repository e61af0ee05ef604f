"""A round in progress: the world, what each side can see of it, and who decides for each."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from evolution import Brains, Genome
from evolution.brains import Networks, decide, forward
from evolution.kernels import Floats, Ints, Table, kernel, table
from game.control.duel import annbot, bots, instincts, mcts
from game.control.duel.thinking import BotMemory, new_memory
from game.worlds.duel.engine import COMBO_GAP, command, simulate
from game.worlds.duel.moves import NOTHING, Action, MoveSet
from game.worlds.duel.state import (
    DELAY,
    WIDTH,
    Fighter,
    Moment,
    copy,
    moment_at,
    new_moments,
    ready,
)

SENSES = annbot.SENSES + instincts.SENSES
ACTIONS = annbot.ACTIONS + instincts.ACTIONS
_PAPER_SENSES, _PAPER_ACTIONS, _SENSES = len(annbot.SENSES), len(annbot.ACTIONS), len(SENSES)
_PAST = DELAY + 1  # moments that are kept, in a ring; then come the present and the forecast
_NOW, _FORECAST = _PAST, _PAST + 1
_LONG_GUARD = 22  # frames, for the ranged search
_NO_BRAIN = Genome.from_genes([], [], [], [])


class Style(IntEnum):
    """Who decides."""

    PERSON, RANDOM, SCRIPT, MCTS, RANGED_MCTS, PREDICTOR, LOOKAHEAD = range(7)
    SENTRY, TURTLE = range(7, 9)  # sparring partners, for training
    ANNBOT, INSTINCT = range(9, 11)


class Contender(NamedTuple):
    """A person, a bot or a network."""

    name: str
    style: Style
    iterations: int = mcts.ITERATIONS
    genome: Genome = _NO_BRAIN
    delay: int = DELAY  # less only for a sparring partner in training

    @classmethod
    def of(cls, genome: Genome, name: str = "") -> "Contender":
        """A network, with the controls that its outputs are for."""
        paper = any(action in genome.actions for action in annbot.ACTIONS)
        return cls(name, Style.ANNBOT if paper else Style.INSTINCT, genome=genome)


class ContenderState(NamedTuple):
    """A contender as the kernel reads it."""

    style: int
    iterations: int
    delay: int
    order: int  # a person's command for the next frame, or NOTHING
    resting: int  # frames until it decides again


class Ring:
    """Two contenders. They keep their memories from one round to the next."""

    def __init__(self, moves: MoveSet, sides: tuple[Contender, Contender], seed: int) -> None:
        self.moves = moves
        self.frame = 0
        self.seats = table(ContenderState, 2)
        self.seats[:] = [(side.style, side.iterations, side.delay, NOTHING, 0) for side in sides]
        self._worlds = new_moments(_FORECAST + 1)
        self.moment = Moment(self._worlds.fighters[_NOW], self._worlds.shots[_NOW])
        self._orders = np.full((_PAST, 2), NOTHING, np.int64)
        seeds = np.random.default_rng(seed).integers(2**62, size=2).tolist()
        self._memories = new_memory(seeds[0]), new_memory(seeds[1])
        self._networks = Brains([side.genome for side in sides], SENSES, ACTIONS).networks
        self._outputs = np.zeros(len(ACTIONS))
        self.line_up(0)

    def line_up(self, closer: int) -> None:
        """Start a round, with both standing that much nearer the middle."""
        self.frame, self._orders[:], self.seats["resting"] = 0, NOTHING, 0
        blank = Fighter._make([0] * len(Fighter._fields))
        blank = blank._replace(action=Action.STAND, pending=NOTHING, since_contact=COMBO_GAP + 1)
        for side, facing in enumerate((1, -1)):
            x = WIDTH // 2 - facing * (WIDTH // 4 - closer)
            self._worlds.fighters[:, side] = blank._replace(x=x, facing=facing)

    def run(self, frames: int, health: int = 2**31) -> None:
        """Play so many frames, or until someone has lost `health`."""
        arrays = self.seats, self._orders, self._memories, self._networks, self._outputs
        stop = self.frame + frames
        self.frame = _run(self._worlds, self.moves.table, *arrays, self.frame, stop, health)


@kernel(inline=False)
def _run(
    moments: Moment,
    moves: Table,
    seats: Table,
    orders: Ints,
    memories: tuple[BotMemory, BotMemory],
    networks: Networks,
    outputs: Floats,
    start: int,
    stop: int,
    health: int,
) -> int:
    now = moment_at(moments, _NOW)
    for frame in range(start, stop):
        if max(now.fighters[0].hurt, now.fighters[1].hurt) >= health:
            return frame
        copy(now, moment_at(moments, frame % _PAST))
        given = orders[frame % _PAST]
        for side in range(2):
            seat = seats[side]
            given[side], seat.order = seat.order, NOTHING
            seat.resting -= 1
            if seat.style == Style.PREDICTOR.value:
                bots.note_attack(
                    moment_at(moments, (frame + 1) % _PAST), side, moves, memories[side]
                )
            if seat.style != Style.PERSON.value and ready(now.fighters[side], moves):
                memory = memories[side]  # a large copy, so it is not made in every frame
                if seat.resting > 0:
                    given[side] = Action.GUARD.value
                elif seat.style == Style.RANDOM.value:  # it does not look, so it needs no forecast
                    given[side] = bots.at_random(now, side, moves, memory)
                else:
                    view = _view(moments, side, frame, seats, moves, orders, memory)
                    given[side] = _decide(view, now, side, seats, moves, memory, networks, outputs)
        for side in range(2):
            if given[side] != NOTHING:
                command(now.fighters[side], given[side], moves)
        _idle(now, moves, memories[0])
    return stop


@kernel
def _idle(moment: Moment, moves: Table, memory: BotMemory) -> None:
    """One frame with no new commands."""
    memory.plans[0, 0] = memory.plans[1, 0] = NOTHING
    simulate(moment, moves, memory.plans, 1)


@kernel(inline=False)
def _view(
    moments: Moment,
    side: int,
    frame: int,
    seats: Table,
    moves: Table,
    orders: Ints,
    memory: BotMemory,
) -> Moment:
    """What was so `DELAY` frames ago, run forward with this side's own commands and no others."""
    view, seat = moment_at(moments, _FORECAST), seats[side]
    copy(moment_at(moments, (frame - seat.delay) % _PAST), view)
    view.fighters[1 - side].pending = NOTHING  # keys that are being pressed cannot be seen
    for past in range(max(frame - seat.delay, 0), frame if seat.style != Style.ANNBOT.value else 0):
        if orders[past % _PAST, side] != NOTHING:
            command(view.fighters[side], orders[past % _PAST, side], moves)
        _idle(view, moves, memory)
    return view


@kernel(inline=False)
def _decide(
    view: Moment,
    now: Moment,
    side: int,
    seats: Table,
    moves: Table,
    memory: BotMemory,
    networks: Networks,
    outputs: Floats,
) -> int:
    """`now` is only for what this side is able to do, which it knows without delay."""
    seat = seats[side]
    if seat.style == Style.TURTLE.value:
        return bots.some_guard(memory)
    if seat.style == Style.SCRIPT.value:
        return bots.by_script(view, side, moves)
    if seat.style == Style.PREDICTOR.value:
        return bots.predict(view, side, moves, memory)
    if seat.style in (Style.LOOKAHEAD.value, Style.SENTRY.value):
        return bots.look_ahead(view, side, moves, memory, seat.style == Style.SENTRY.value)
    if seat.style in (Style.MCTS.value, Style.RANGED_MCTS.value):
        ranged = seat.style == Style.RANGED_MCTS.value
        action = mcts.search(view, side, moves, memory, seat.iterations, ranged)
        seat.resting = _LONG_GUARD * (ranged and action == Action.GUARD.value)
        return action
    values = networks.values[side]
    annbot.sense(view, side, moves, values[:_PAPER_SENSES])
    instincts.sense(view, side, moves, values[_PAPER_SENSES:_SENSES])
    forward(networks, side, values)
    decide(networks, side, values, outputs)
    if seat.style == Style.ANNBOT.value:
        return annbot.choose(now.fighters[side], outputs, moves)
    return instincts.choose(now.fighters[side], outputs[_PAPER_ACTIONS:], moves)
