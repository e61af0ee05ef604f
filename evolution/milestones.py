"""Milestoning (D'Silva et al., 2005): ancestors that keep a skill alive by breeding on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evolution.bounds import check_range
from evolution.genome import Genome
from evolution.selection import roulette


@dataclass(frozen=True, eq=False)
class Milestone:
    """A pool of genomes with the fitness they had when they were set aside."""

    pool: tuple[Genome, ...]
    fitness: tuple[float, ...]
    chance: float  # that a birth takes one parent from the pool

    def __post_init__(self) -> None:
        if not self.pool or len(self.pool) != len(self.fitness):
            raise ValueError("a milestone needs at least one genome, and one fitness for each")
        check_range("chance", self.chance, 0, 1)
        for fitness in self.fitness:
            check_range("fitness", fitness, 0, 10**15)


def draw_ancestor(milestones: Sequence[Milestone], rng: np.random.Generator) -> Genome | None:
    """A parent from one of the pools, or None for an ordinary birth.

    Each milestone has its own chance to claim the birth, so adding one never makes it certain.
    """
    if not milestones or rng.random() < math.prod(1.0 - each.chance for each in milestones):
        return None
    milestone = milestones[roulette(np.array([each.chance for each in milestones]), rng)]
    return milestone.pool[roulette(np.array(milestone.fitness), rng)]
