"""The species of the generational algorithms, which are formed again in each generation."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evolution.genome import Genome, Link
from evolution.kernels import Floats, Ints, Table, kernel, row_dtype
from evolution.species import compare

_MOST_TRIES = 100


@dataclass(eq=False)
class Niche:
    """One species. `members` are indices into the population, best first."""

    leader: Genome  # the best member, which the next generation's genomes are compared with
    members: list[int] = field(default_factory=list)
    age: int = 0  # in generations
    stalled: int = 0  # generations without progress
    record: float = math.inf  # the lowest sum of objectives so far; only `Neat` tracks it
    number: int = 0  # unlike that of any species of its own or the previous generation


def distances(genomes: Sequence[Genome], weight_distance: float = 0.4) -> Floats:
    """Return the distance, from 0 to 1, between each pair of genomes, as (genomes, genomes).

    This is the distance of Künzel and Meyer-Nieberg (2020): the mean of the share of unmatched
    links and the scaled mean weight difference.
    """
    packed = np.frombuffer(b"".join(genome.links.tobytes() for genome in genomes), row_dtype(Link))
    starts = np.cumsum([0, *(len(genome.links) for genome in genomes)])
    return _distances(packed, starts, float(weight_distance))


def speciate(
    genomes: Sequence[Genome],
    earlier: Sequence[Niche],
    weight_distance: float,
    share: float,
    aim_at_count: bool,
) -> list[Niche]:
    """Divide `genomes`, given best first, into species, in the order of their best members.

    Each genome joins the first species whose leader is within a threshold, or starts a new one. The
    leaders of the `earlier` species are tried first. The threshold lies at `share` of the range of
    distances. With `aim_at_count`, it is tuned instead to give about one species for every 2 /
    `share` genomes.
    """
    distance_matrix = distances([*(niche.leader for niche in earlier), *genomes], weight_distance)
    pairs = distance_matrix[len(earlier) :, len(earlier) :][np.triu_indices(len(genomes), 1)]
    threshold = 0.5 if aim_at_count else pairs.min() + share * np.ptp(pairs)
    wanted = max(2, int(share * len(genomes) / 2))
    for _ in range(_MOST_TRIES):
        leaders = _leaders(distance_matrix, len(earlier), threshold).tolist()
        surplus = len(set(leaders)) - wanted
        if not aim_at_count or abs(surplus) <= 1:
            break
        threshold *= 1.1 if surplus > 0 else 0.9
    niches: dict[int, Niche] = {}
    numbers = itertools.count(max((niche.number + 1 for niche in earlier), default=0))
    for member, leader in enumerate(leaders):
        if leader not in niches:
            niches[leader] = niche = Niche(genomes[member])
            if leader < len(earlier):
                old = earlier[leader]
                niche.age, niche.stalled, niche.record = old.age + 1, old.stalled + 1, old.record
            niche.number = earlier[leader].number if leader < len(earlier) else next(numbers)
        niches[leader].members.append(member)
    return list(niches.values())


@kernel(allocates=True)
def _distances(links: Table, starts: Ints, scale: float) -> Floats:
    """Return the matrix for `distances`. Genome i has the `links[starts[i] : starts[i + 1]]`."""
    count = len(starts) - 1
    distance_matrix = np.zeros((count, count))
    for i in range(count):
        first = links[starts[i] : starts[i + 1]]
        for j in range(i):
            second = links[starts[j] : starts[j + 1]]
            unmatched, matches, difference = compare(first, second)
            structure = unmatched / max(len(first), len(second), 1)
            weights = min(1.0, scale * difference / max(matches, 1))
            distance_matrix[i, j] = distance_matrix[j, i] = min(1.0, 0.5 * (structure + weights))
    return distance_matrix


@kernel(allocates=True)
def _leaders(distance_matrix: Floats, earlier: int, threshold: float) -> Ints:
    """Return, for each genome, the row in `distance_matrix` of the leader of its species.

    The first `earlier` rows are the previous generation's leaders, and the rest are the genomes.
    """
    leaders, count = np.arange(len(distance_matrix)), earlier
    followed = np.empty(len(distance_matrix) - earlier, np.int64)
    for row in range(earlier, len(distance_matrix)):
        for leader in leaders[:count]:
            if distance_matrix[row, leader] <= threshold:
                followed[row - earlier] = leader
                break
        else:
            followed[row - earlier] = leaders[count] = row
            count += 1
    return followed
