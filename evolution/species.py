"""Speciation: similar genomes compete among themselves, which protects new structures."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evolution.bounds import bounded, check_bounds
from evolution.genome import Activation, Genome, Link
from evolution.kernels import Ints, Table, kernel, table

_ACTIVATION_CODES = {
    pair: code for code, pair in enumerate(itertools.product(Activation, [None, *Activation]))
}


@dataclass(frozen=True, kw_only=True)
class SpeciesSettings:
    """How `RtNeat` divides its population into species.

    A genome joins the first species whose first member is at a `distance` below a threshold. The
    threshold moves during the run, to steer the number of species.

    - `target_species`: the number of species to steer towards.
    - `weight_distance`: how much a mean weight difference of 1 adds to the distance. A link that
      only one of the two genomes has adds 1.
    - `first_threshold`: the threshold at the start.
    - `threshold_step`: how far the threshold moves at each adjustment.
    - `lowest_threshold`: the floor for those adjustments.

    Raises `ValueError` if a setting is out of its range.
    """

    target_species: int = bounded(4, 1, 100)
    weight_distance: float = bounded(0.4, 0, 100)
    first_threshold: float = bounded(4.0, 0, 100_000)
    threshold_step: float = bounded(0.1, 0, 100)
    lowest_threshold: float = bounded(0.3, 0, 100)

    def __post_init__(self) -> None:
        check_bounds(self)


class SpeciesMember(NamedTuple):
    """What speciation stores about one genome, besides its links."""

    link_count: int
    activation: int  # a value of `_ACTIVATION_CODES`


def distance(first: Genome, second: Genome, weight_distance: float = 0.4) -> float:
    """Return NEAT's compatibility distance between two genomes.

    The distance is the number of links that only one genome has, plus `weight_distance` times the
    mean absolute weight difference of the links that both have. Ids are hashes, so excess and
    disjoint genes count alike. Genomes with different activation functions are infinitely far
    apart.
    """
    if first.activations != second.activations:
        return np.inf
    return _distance(first.links, second.links, float(weight_distance))


class Species:
    """The division of a population of fixed size into species.

    `labels` holds the species number of each slot (index in the population), counted from 0. The
    numbers change when species come and go. `len()` gives the number of species.
    """

    def __init__(self, genomes: Sequence[Genome], settings: SpeciesSettings) -> None:
        self.settings = settings
        self.threshold = settings.first_threshold
        self.labels: Ints = np.zeros(len(genomes), np.int64)
        self._members = table(SpeciesMember, len(genomes))
        self._links = table(Link, (len(genomes), 0))
        for slot, genome in enumerate(genomes):
            self._store(slot, genome)
        self.regroup()

    def __len__(self) -> int:
        return len(set(self.labels.tolist()))

    def place(self, slot: int, genome: Genome) -> None:
        """Put `genome` in `slot`, and in the first species that is close enough, or a new one."""
        self._store(slot, genome)
        self._assign(slot, slot + 1)

    def adapt(self) -> None:
        """Move the threshold one step towards the target number of species, and regroup."""
        settings = self.settings
        surplus = len(self) - settings.target_species
        moved = self.threshold + settings.threshold_step * ((surplus > 0) - (surplus < 0))
        self.threshold = max(settings.lowest_threshold, moved)
        self.regroup()

    def regroup(self) -> None:
        """Assign every slot to a species again, using the current threshold."""
        self._assign(0, len(self.labels))

    def _assign(self, start: int, stop: int) -> None:
        threshold, scale = float(self.threshold), float(self.settings.weight_distance)
        _assign(self.labels, self._members, self._links, start, stop, threshold, scale)

    def _store(self, slot: int, genome: Genome) -> None:
        """Copy the genome's links into the table that the kernels read, widening it if needed."""
        count, capacity = len(genome.links), self._links.shape[1]
        if count > capacity:
            wider = table(Link, (len(self.labels), 2 * count))
            wider[:, :capacity] = self._links
            self._links = wider
        self._members[slot] = count, _ACTIVATION_CODES[genome.activations]
        _copy(genome.links, self._links[slot])


@kernel
def _copy(links: Table, row: Table) -> None:
    """Copy `links` into `row`. numpy copies records field by field, and takes ten times as long."""
    for i in range(len(links)):
        row[i] = links[i]


@kernel
def _distance(first: Table, second: Table, scale: float) -> float:
    unmatched, matches, difference = compare(first, second)
    return unmatched + scale * difference / max(matches, 1)


@kernel
def compare(first: Table, second: Table) -> tuple[int, int, float]:
    """Compare two tables of links that are sorted by id.

    Return the number of links that only one table has, the number that both have, and the sum of
    the absolute weight differences of the shared links.
    """
    i = j = matches = 0
    difference = 0.0
    while i < len(first) and j < len(second):
        if first[i].id == second[j].id:
            difference += abs(first[i].weight - second[j].weight)
            matches += 1
            i += 1
            j += 1
        elif first[i].id < second[j].id:
            i += 1
        else:
            j += 1
    return len(first) + len(second) - 2 * matches, matches, difference


@kernel(allocates=True)
def _assign(
    labels: Ints,
    members: Table,
    links: Table,
    start: int,
    stop: int,
    threshold: float,
    scale: float,
) -> None:
    """Update the species `labels` of the slots in `range(start, stop)`, then renumber all species.

    A slot joins the first species whose leader (first member) is closer than `threshold`, or else
    starts a new species.
    """
    size = len(labels)
    # A single slot holds a new genome, which must not lead the species of the one it replaced.
    newcomer = start if stop - start == 1 else -1
    first_of_label = np.full(size, -1)
    for slot in range(size - 1, -1, -1):
        if slot != newcomer:
            first_of_label[labels[slot]] = slot
    leaders = np.empty(2 * size, np.int64)
    count = 0
    for leader in first_of_label:
        if leader >= 0:
            leaders[count] = leader
            count += 1

    leader_of = np.empty(size, np.int64)
    for slot in range(size):
        leader_of[slot] = first_of_label[labels[slot]]
    for slot in range(start, stop):
        own = links[slot, : members[slot].link_count]
        for leader in leaders[:count]:
            theirs = links[leader, : members[leader].link_count]
            alike = members[leader].activation == members[slot].activation
            if leader == slot or (alike and _distance(own, theirs, scale) < threshold):
                leader_of[slot] = leader
                break
        else:
            leader_of[slot] = leaders[count] = slot
            count += 1

    # Number the species that still have members, oldest first.
    label_of_leader = np.full(size, -1)
    for leader in leader_of:
        label_of_leader[leader] = 0
    label = 0
    for leader in leaders[:count]:
        if label_of_leader[leader] == 0:
            label_of_leader[leader] = label
            label += 1
    for slot in range(size):
        labels[slot] = label_of_leader[leader_of[slot]]
