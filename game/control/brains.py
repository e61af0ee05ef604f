"""How brains are put in an arena's bodies."""

import itertools
from collections.abc import Sequence

from evolution import Genome

NO_BRAIN = Genome.from_genes([], ["fire"], [], [])
"""Holds the place of a unit that a script or a person commands."""


def fires_by_itself(genome: Genome) -> bool:
    """A brain with no trigger fires whenever it is on target."""
    return "fire" not in genome.actions


def fill_slots(count: int, genomes: Sequence[Genome]) -> list[Genome]:
    """That many genomes from the top, starting again if they run out."""
    return list(itertools.islice(itertools.cycle(genomes), count))
