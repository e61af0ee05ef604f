"""What the bots share: their dice, their room to think in, and trying a plan out."""

from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel, table
from game.duel.engine import simulate
from game.duel.moves import END, NOTHING
from game.duel.state import World, copy, new_worlds

HORIZON = 60  # frames that a plan is tried for
PLAN = 5  # actions
MOST_SIGHTINGS = 1_000


class Sighting(NamedTuple):
    """An attack that the foe began, and where the foe was then."""

    situation: int  # who was in the air
    ahead: int
    above: int
    action: int


class Mind(NamedTuple):
    """One bot's memory."""

    dice: Ints  # (1,): the state of its random numbers
    temper: int  # from 0 to 4, for the whole fight
    trial: World
    plans: Ints  # (2, PLAN + 1)
    options: Ints  # (2, actions): its own, and its foe's
    visits: Floats  # (actions, actions + 1): the last column is the first move's own
    scores: Floats
    sightings: Table
    sighted: Ints  # (1,)


def new_mind(seed: int) -> Mind:
    """A mind that has seen nothing."""
    return Mind(
        np.array([seed], np.int64),
        seed % 5,
        World(*(array[0] for array in new_worlds(1))),
        np.full((2, PLAN + 1), NOTHING, np.int64),
        np.zeros((2, END), np.int64),
        np.zeros((END, END + 1)),
        np.zeros((END, END + 1)),
        table(Sighting, MOST_SIGHTINGS),
        np.zeros(1, np.int64),
    )


@kernel
def roll(mind: Mind, sides: int) -> int:
    """A number below `sides`, from the top bits of Knuth's linear congruential generator."""
    mind.dice[0] = mind.dice[0] * 6364136223846793005 + 1442695040888963407
    return int((((mind.dice[0] >> 32) & 0xFFFFFFFF) * sides) >> 32)


@kernel
def play_out(world: World, side: int, moves: Table, mind: Mind) -> int:
    """The damage that `side` deals less what it takes, if both follow the mind's plans."""
    copy(world, mind.trial)
    simulate(mind.trial, moves, mind.plans, HORIZON)
    dealt = mind.trial.fighters[1 - side].hurt - world.fighters[1 - side].hurt
    return int(dealt - mind.trial.fighters[side].hurt + world.fighters[side].hurt)


@kernel
def exchange(world: World, side: int, mine: int, theirs: int, moves: Table, mind: Mind) -> int:
    """`play_out` with one action each, or NOTHING."""
    mind.plans[side, 0], mind.plans[1 - side, 0] = mine, theirs
    mind.plans[0, 1] = mind.plans[1, 1] = NOTHING
    return play_out(world, side, moves, mind)
