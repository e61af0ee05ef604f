"""What the bots share: their dice, their room to think in, and trying a plan out."""

from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel, table
from game.worlds.duel.engine import simulate
from game.worlds.duel.moves import END, NOTHING
from game.worlds.duel.state import Moment, copy, new_moments

HORIZON = 60  # frames that a plan is tried for
PLAN = 5  # actions
MOST_SIGHTINGS = 1_000


class Sighting(NamedTuple):
    """An attack that the foe began, and where the foe was then."""

    situation: int  # who was in the air
    ahead: int
    above: int
    action: int


class BotMemory(NamedTuple):
    """One bot's memory."""

    dice: Ints  # (1,): the state of its random numbers
    temper: int  # from 0 to 4, for the whole fight
    trial: Moment
    plans: Ints  # (2, PLAN + 1)
    options: Ints  # (2, actions): its own, and its foe's
    visits: Floats  # (actions, actions + 1): the last column is the first move's own
    scores: Floats
    sightings: Table
    sighted: Ints  # (1,)


def new_memory(seed: int) -> BotMemory:
    """The memory of a bot that has seen nothing."""
    return BotMemory(
        np.array([seed], np.int64),
        seed % 5,
        Moment(*(array[0] for array in new_moments(1))),
        np.full((2, PLAN + 1), NOTHING, np.int64),
        np.zeros((2, END), np.int64),
        np.zeros((END, END + 1)),
        np.zeros((END, END + 1)),
        table(Sighting, MOST_SIGHTINGS),
        np.zeros(1, np.int64),
    )


@kernel
def roll(memory: BotMemory, sides: int) -> int:
    """A number below `sides`, from the top bits of Knuth's linear congruential generator."""
    memory.dice[0] = memory.dice[0] * 6364136223846793005 + 1442695040888963407
    return int((((memory.dice[0] >> 32) & 0xFFFFFFFF) * sides) >> 32)


@kernel
def play_out(moment: Moment, side: int, moves: Table, memory: BotMemory) -> int:
    """The damage that `side` deals less what it takes, if both follow the memory's plans."""
    copy(moment, memory.trial)
    simulate(memory.trial, moves, memory.plans, HORIZON)
    dealt = memory.trial.fighters[1 - side].hurt - moment.fighters[1 - side].hurt
    return int(dealt - memory.trial.fighters[side].hurt + moment.fighters[side].hurt)


@kernel
def exchange(
    moment: Moment, side: int, mine: int, theirs: int, moves: Table, memory: BotMemory
) -> int:
    """`play_out` with one action each, or NOTHING."""
    memory.plans[side, 0], memory.plans[1 - side, 0] = mine, theirs
    memory.plans[0, 1] = memory.plans[1, 1] = NOTHING
    return play_out(moment, side, moves, memory)
