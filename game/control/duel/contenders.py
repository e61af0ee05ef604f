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
from game.control.duel.reading import OpponentMemory, new_opponent_memory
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
_LONG_GUARD = 22  # frames for which the ranged tree search keeps guarding once it has chosen to
_NO_BRAIN = Genome.from_genes([], [], [], [])  # the genome of a contender that is not a network


class ContenderKind(IntEnum):
    """How a contender chooses its actions."""

    PERSON, RANDOM, SCRIPT, MCTS, RANGED_MCTS, PREDICTOR, LOOKAHEAD = range(7)
    # Sparring partners for training. A sentry guards until it has a sure hit; a turtle only guards.
    SENTRY, TURTLE = range(7, 9)
    # Networks, with the controls in `annbot`, in `instincts`, or in `instincts` and `reading`.
    ANNBOT, INSTINCT, READER = range(9, 12)
    HABIT = 12  # repeats a fixed loop of moves


class Contender(NamedTuple):
    """Whoever plays one side of a duel: a person, a bot or a network."""

    name: str
    style: ContenderKind
    iterations: int = mcts.ITERATIONS  # of a tree search, for each decision
    genome: Genome = _NO_BRAIN
    delay: int = DELAY  # frames by which it sees the game late; less only for a sparring partner
    habit: DuelHabit = DuelHabit()

    @classmethod
    def of(cls, genome: Genome, name: str = "") -> "Contender":
        """Return a contender for a network, whose actions and senses decide its controls."""
        if not set(genome.actions).isdisjoint(annbot.ACTIONS):
            return cls(name, ContenderKind.ANNBOT, genome=genome)
        reads = not set(genome.senses).isdisjoint(reading.SENSES)
        return cls(name, ContenderKind.READER if reads else ContenderKind.INSTINCT, genome=genome)

    @classmethod
    def with_habit(cls, habit: DuelHabit, name: str = "") -> "Contender":
        """Return a contender that does nothing but repeat `habit`."""
        return cls(name, ContenderKind.HABIT, habit=habit)


class ContenderState(NamedTuple):
    """A contender's settings and counters, as the table row that the kernels read."""

    style: int
    iterations: int
    delay: int
    resting: int  # frames for which the contender keeps guarding before it decides again
    habit: HabitState


class _AIState(NamedTuple):
    """Everything that the kernels need in order to decide for both sides."""

    states: Table  # a `ContenderState` row for each side
    loops: Ints  # shape (2, LONGEST_LOOP): the moves of each side's habit
    memories: tuple[BotMemory, BotMemory]
    readers: tuple[OpponentMemory, OpponentMemory]
    networks: Networks
    outputs: Floats  # a scratch array for a network's outputs
    forecast: DuelState  # a scratch state for a side's forecast of the present


class DuelAI(Controller[DuelWorld]):
    """The controller of every side that is not a person. Bots keep their memory between rounds."""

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
        outputs, readers = np.zeros(len(ACTIONS)), (new_opponent_memory(), new_opponent_memory())
        self._ai_state = _AIState(
            states, loops, (first, second), readers, networks, outputs, forecast
        )

    def decide(self, seen: Observation) -> None:
        commands = self.orders.view(np.int64)
        _command(seen.senses, self.world.moves.table, self._ai_state, commands, self.world.tick)

    def reset(self, unit: int) -> None:
        self._ai_state.states["resting"][unit] = 0

    def play(self, stop: int, health: int) -> None:
        """Play up to frame `stop`, or until a fighter has taken `health` damage, in one kernel.

        This gives the same fight as ticking does, a hundred times as fast, but logs no events.
        """
        world, commands = self.world, self.orders.view(np.int64)
        state = world.history, world.moves.table, self._ai_state, commands
        world.tick = _play(*state, world.tick, stop, health)


@kernel(inline=False)
def _play(
    history: DuelHistory,
    moves: Table,
    ai: _AIState,
    commands: Ints,
    start: int,
    stop: int,
    health: int,
) -> int:
    """Play the frames for `DuelAI.play`, and return the frame at which play stopped."""
    fighters = history.moments.fighters[PAST]
    for frame in range(start, stop):
        if max(fighters[0].hurt, fighters[1].hurt) >= health:
            return frame
        remember(history, frame)
        _command(history, moves, ai, commands, frame)
        advance(history, moves, commands, frame)
    return stop


@kernel
def _command(history: DuelHistory, moves: Table, ai: _AIState, commands: Ints, frame: int) -> None:
    """Write each side's command for this frame, or NOTHING, into `commands`."""
    now, states = moment_at(history.moments, PAST), ai.states
    for side in range(2):
        state = states[side]
        commands[side], state.resting = NOTHING, state.resting - 1
        if state.style == ContenderKind.PREDICTOR.value:
            oldest = moment_at(history.moments, (frame + 1) % PAST)
            bots.note_attack(oldest, side, moves, ai.memories[side])
        elif state.style == ContenderKind.READER.value:
            oldest = moment_at(history.moments, (frame + 1) % PAST)
            reading.watch(oldest, side, moves, ai.readers[side])
        if state.style == ContenderKind.HABIT.value:
            commands[side] = habits.press(now, side, state.habit, ai.loops[side], moves, frame)
        elif state.style != ContenderKind.PERSON.value and ready(now.fighters[side], moves):
            commands[side] = _choose(history, moves, ai, side, frame)


@kernel(inline=False)
def _choose(history: DuelHistory, moves: Table, ai: _AIState, side: int, frame: int) -> int:
    """Return the next action of one side's bot or network.

    The true present is read only to see which actions that side can take. This kernel is not
    inlined, because unpacking a bot's memory would then slow the frames that do not need it.
    """
    now, state, memory = moment_at(history.moments, PAST), ai.states[side], ai.memories[side]
    if state.resting > 0:
        return Action.GUARD.value
    if state.style == ContenderKind.RANDOM.value:  # it ignores the foe, so it needs no forecast
        return bots.at_random(now, side, moves, memory)
    view, networks, outputs = ai.forecast, ai.networks, ai.outputs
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
    delayed = moment_at(history.moments, (frame - state.delay) % PAST)
    if state.style == ContenderKind.READER.value and frame >= PAST:
        reader, gains = ai.readers[side], values[_GAINS:_SENSES]
        reading.sense(history, side, frame, moves, reader, memory, view, gains)
    annbot.sense(delayed, side, moves, values)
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
    """Write one side's forecast of the present into `view`.

    The forecast starts from the delayed state that this side can see, and replays the side's own
    commands since then. It assumes that the foe gave no commands.
    """
    copy(moment_at(history.moments, (frame - state.delay) % PAST), view)
    view.fighters[1 - side].pending = NOTHING  # a command that the foe is entering cannot be seen
    for past in range(max(frame - state.delay, 0), frame):
        if history.commands[past % PAST, side] != NOTHING:
            command(view.fighters[side], history.commands[past % PAST, side], moves)
        simulate(view, moves, history.no_plans, 1)
