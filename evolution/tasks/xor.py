"""Exclusive or: the smallest task that cannot be done without a hidden neuron."""

from collections.abc import Sequence

import numpy as np

from evolution.brains import Brains
from evolution.genome import Activation, Genome
from evolution.kernels import Flags, Floats

SENSES, ACTIONS = ("a", "b"), ("xor",)
CASES = {(0.0, 0.0): 0.0, (0.0, 1.0): 1.0, (1.0, 0.0): 1.0, (1.0, 1.0): 0.0}


def founder(rng: np.random.Generator) -> Genome:
    """Return a random starting network, which has no hidden neuron."""
    return Genome.dense(SENSES, ACTIONS, rng, Activation.STEEP)


def errors(genomes: Sequence[Genome]) -> Floats:
    """Return each genome's absolute error, from 0 to 1, in each case, with shape (genomes, 4)."""
    brains, outputs = Brains(genomes, SENSES, ACTIONS), []
    for case in CASES:
        brains.networks.values[:] = 0.0  # or a network could answer from the order of the cases
        outputs.append((brains.think(np.tile(case, (len(genomes), 1)))[:, 0] + 1) / 2)
    return np.abs(np.transpose(outputs) - list(CASES.values()))


def solved(errors: Floats) -> Flags:
    """Return whether each row of `errors` has all four cases right: every error is below 0.5."""
    return np.asarray((errors < 0.5).all(axis=1))
