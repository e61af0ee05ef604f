"""Who fights a duel, and the controller that decides for bots and networks."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from evolution import Brains, Genome
from evolution.brains import decide, forward
from evolution.kernels import Floats, Ints, Row, Table, kernel, table
from evolution.networks import Networks
from game.control.controller import Controller
from game.control.duel import annbot, bots, habits, instincts, mcts, reading
from game.control.duel.bots import BotMemory, new_memory
from game.control.duel.habits import LONGEST_LOOP, DuelHabit, HabitState
from game.control.duel.reading import OpponentMemory, new_reader
from game.worlds.duel.engine import command, simulate
from game.worlds.duel.moves import NOTHING, Action
from game.worlds.duel.state import DELAY, DuelState, copy, moment_at, new_moment, ready
from game.worlds.duel.world import PAST, DuelHistory, DuelWorld, advance, remember
from game.worlds.world import Observation

SENSES = annbot.SENSES + annbot.FORECAST_SENSES + instincts.SENSES + reading.SENSES
ACTIONS = annbot.ACTIONS + instincts.ACTIONS
_FORECAST, _INSTINCTS, _GAINS = (
    SENSES.index(senses[0]) for senses in (annbot.FORECAST_SENSES, instincts.SENSES, reading.SENSES)
)
_PAPER_ACTIONS, _SENSES = len(annbot.ACTIONS), len(SENSES)
_LONG_GUARD = 22  # frames, for the ranged search
_NO_BRAIN = Genome.from_genes([], [], [], [])


class ContenderKind(IntEnum):
    """How a contender chooses its actions."""

    PERSON, RANDOM, SCRIPT, MCTS, RANGED_MCTS, PREDICTOR, LOOKAHEAD = range(7)
    SENTRY, TURTLE = range(7, 9)  # sparring partners, for training
    ANNBOT, INSTINCT, READER = range(9, 12)  # networks
    HABIT = 12


class Contender(NamedTuple):
    """A person, a bot or a network."""

    name: str
    style: ContenderKind
    iterations: int = mcts.ITERATIONS
    genome: Genome = _NO_BRAIN
    delay: int = DELAY  # less only for a sparring partner in training
    habit: DuelHabit = DuelHabit()

    @classmethod
    def of(cls, genome: Genome, name: str = "") -> "Contender":
        """A network, with the controls that its outputs are for."""
        if not set(genome.actions).isdisjoint(annbot.ACTIONS):
            return cls(name, ContenderKind.ANNBOT, genome=genome)
        reads = not set(genome.senses).isdisjoint(reading.SENSES)
        return cls(name, ContenderKind.READER if reads else ContenderKind.INSTINCT, genome=genome)

    @classmethod
    def with_habit(cls, habit: DuelHabit, name: str = "") -> "Contender":
        """Someone who does nothing but that."""
        return cls(name, ContenderKind.HABIT, habit=habit)


class ContenderState(NamedTuple):
    """A contender as the kernel reads it."""

    style: int
    iterations: int
    delay: int
    resting: int  # frames until it decides again
    habit: HabitState


class _Minds(NamedTuple):
    """All that the kernels need to decide for both sides."""

    states: Table
    loops: Ints  # (2, LONGEST_LOOP): the moves of each side's habit
    memories: tuple[BotMemory, BotMemory]
    readers: tuple[OpponentMemory, OpponentMemory]
    networks: Networks
    outputs: Floats
    forecast: DuelState


class DuelAI(Controller[DuelWorld]):
    """Commands both sides, except a person's. Bots keep their memories from round to round."""

    def __init__(self, sides: tuple[Contender, Contender], seed: int) -> None:
        states, loops = table(ContenderState, 2), np.zeros((2, LONGEST_LOOP), np.int64)
        for number, side in enumerate(sides):
            moves, *timing = side.habit
            habit, loops[number, : len(moves)] = HabitState(len(moves), *timing), moves
            states[number] = side.style, side.iterations, side.delay, 0, habit
        first, second = map(
            new_memory, np.random.default_rng(seed).integers(2**62, size=2).tolist()
        )
        networks = Brains([side.genome for side in sides], SENSES, ACTIONS, quiet=True).networks
        forecast = new_moment()
        outputs, readers = np.zeros(len(ACTIONS)), (new_reader(), new_reader())
        self._minds = _Minds(states, loops, (first, second), readers, networks, outputs, forecast)

    def decide(self, seen: Observation) -> None:
        given = self.orders.view(np.int64)
        _command(seen.senses, self.world.moves.table, self._minds, given, self.world.tick)

    def reset(self, unit: int) -> None:
        self._minds.states["resting"][unit] = 0

    def play(self, stop: int, health: int) -> None:
        """Play up to frame `stop`, or until someone has lost `health`, without leaving the kernel.

        It is the same fight as ticking gives, a hundred times as fast, and with no events.
        """
        world, given = self.world, self.orders.view(np.int64)
        state = world.history, world.moves.table, self._minds, given
        world.tick = _play(*state, world.tick, stop, health)


@kernel(inline=False)
def _play(
    history: DuelHistory,
    moves: Table,
    minds: _Minds,
    given: Ints,
    start: int,
    stop: int,
    health: int,
) -> int:
    fighters = history.moments.fighters[PAST]
    for frame in range(start, stop):
        if max(fighters[0].hurt, fighters[1].hurt) >= health:
            return frame
        remember(history, frame)
        _command(history, moves, minds, given, frame)
        advance(history, moves, given, frame)
    return stop


@kernel
def _command(history: DuelHistory, moves: Table, minds: _Minds, given: Ints, frame: int) -> None:
    now, states = moment_at(history.moments, PAST), minds.states
    for side in range(2):
        state = states[side]
        given[side], state.resting = NOTHING, state.resting - 1
        if state.style == ContenderKind.PREDICTOR.value:
            oldest = moment_at(history.moments, (frame + 1) % PAST)
            bots.note_attack(oldest, side, moves, minds.memories[side])
        elif state.style == ContenderKind.READER.value:
            oldest = moment_at(history.moments, (frame + 1) % PAST)
            reading.watch(oldest, side, moves, minds.readers[side])
        if state.style == ContenderKind.HABIT.value:
            given[side] = habits.press(now, side, state.habit, minds.loops[side], moves, frame)
        elif state.style != ContenderKind.PERSON.value and ready(now.fighters[side], moves):
            given[side] = _choose(history, moves, minds, side, frame)


@kernel(inline=False)
def _choose(history: DuelHistory, moves: Table, minds: _Minds, side: int, frame: int) -> int:
    """One side's next action. It reads the present only for what that side is able to do.

    It is not inlined, as copying out a bot's memory would slow the frames that need none.
    """
    now, state, memory = moment_at(history.moments, PAST), minds.states[side], minds.memories[side]
    if state.resting > 0:
        return Action.GUARD.value
    if state.style == ContenderKind.RANDOM.value:  # it does not look, so it needs no forecast
        return bots.at_random(now, side, moves, memory)
    view, networks, outputs = minds.forecast, minds.networks, minds.outputs
    _forecast(history, side, frame, state, moves, view)
    if state.style == ContenderKind.TURTLE.value:
        return bots.some_guard(memory)
    if state.style == ContenderKind.SCRIPT.value:
        return bots.by_script(view, side, moves)
    if state.style == ContenderKind.PREDICTOR.value:
        return bots.predict(view, side, moves, memory)
    if state.style in (ContenderKind.LOOKAHEAD.value, ContenderKind.SENTRY.value):
        return bots.look_ahead(view, side, moves, memory, state.style == ContenderKind.SENTRY.value)
    if state.style in (ContenderKind.MCTS.value, ContenderKind.RANGED_MCTS.value):
        ranged = state.style == ContenderKind.RANGED_MCTS.value
        action = mcts.search(view, side, moves, memory, state.iterations, ranged)
        state.resting = _LONG_GUARD * (ranged and action == Action.GUARD.value)
        return action
    values = networks.values[side]
    late = moment_at(history.moments, (frame - state.delay) % PAST)
    if state.style == ContenderKind.READER.value and frame >= PAST:
        reader, gains = minds.readers[side], values[_GAINS:_SENSES]
        reading.sense(history, side, frame, moves, reader, memory, view, gains)
    annbot.sense(late, side, moves, values)
    annbot.sense(view, side, moves, values[_FORECAST:])
    instincts.sense(view, side, moves, values[_INSTINCTS:_GAINS])
    forward(networks, side, values)
    decide(networks, side, values, outputs)
    if state.style == ContenderKind.ANNBOT.value:
        return annbot.choose(now.fighters[side], outputs, moves)
    return instincts.choose(now.fighters[side], outputs[_PAPER_ACTIONS:], moves)


@kernel(inline=False)
def _forecast(
    history: DuelHistory, side: int, frame: int, state: Row, moves: Table, view: DuelState
) -> None:
    """Make `view` what was so a delay ago, run forward with this side's commands and no others."""
    copy(moment_at(history.moments, (frame - state.delay) % PAST), view)
    view.fighters[1 - side].pending = NOTHING  # keys that are being pressed cannot be seen
    for past in range(max(frame - state.delay, 0), frame):
        if history.commands[past % PAST, side] != NOTHING:
            command(view.fighters[side], history.commands[past % PAST, side], moves)
        simulate(view, moves, history.no_plans, 1)
