"""Milestoning (D'Silva et al., 2005): saved genomes keep breeding, to preserve an old skill."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evolution.bounds import check_range
from evolution.genome import Genome
from evolution.selection import roulette


@dataclass(frozen=True, eq=False)
class Milestone:
    """A pool of saved genomes that are parents to some of `RtNeat`'s later children.

    - `pool`: the saved genomes.
    - `fitness`: the fitness of each when it was saved. Parents are drawn in proportion to it.
    - `chance`: the chance that a child has one parent from the pool.

    Raises `ValueError` if the pool is empty, if `fitness` has another length or a value outside 0
    to 1e15, or if `chance` is not from 0 to 1.
    """

    pool: tuple[Genome, ...]
    fitness: tuple[float, ...]
    chance: float

    def __post_init__(self) -> None:
        if not self.pool or len(self.pool) != len(self.fitness):
            raise ValueError("a milestone needs at least one genome, and one fitness for each")
        check_range("chance", self.chance, 0, 1)
        for fitness in self.fitness:
            check_range("fitness", fitness, 0, 10**15)


def draw_ancestor(milestones: Sequence[Milestone], rng: np.random.Generator) -> Genome | None:
    """Draw a parent from one of the milestones' pools, or return None for an ordinary birth.

    The milestones' chances are independent and do not add up, so having many milestones does not
    make it certain that one is used.
    """
    if not milestones or rng.random() < math.prod(1.0 - each.chance for each in milestones):
        return None
    milestone = milestones[roulette(np.array([each.chance for each in milestones]), rng)]
    return milestone.pool[roulette(np.array(milestone.fitness), rng)]
