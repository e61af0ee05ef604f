"""The species of the generational algorithms, which are drawn up afresh in each generation."""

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
    """One species. Its `members` are places in the population, best first."""

    leader: Genome
    members: list[int] = field(default_factory=list)
    age: int = 0
    stalled: int = 0  # generations without progress
    record: float = math.inf


def distances(genomes: Sequence[Genome], weight_distance: float = 0.4) -> Floats:
    """(genomes, genomes): the paper's distance between each pair, from 0 to 1."""
    packed = np.frombuffer(b"".join(genome.links.tobytes() for genome in genomes), row_dtype(Link))
    starts = np.cumsum([0, *(len(genome.links) for genome in genomes)])
    return _distances(packed, starts, float(weight_distance))


def speciate(
    genomes: Sequence[Genome],
    earlier: Sequence[Niche],
    weight_distance: float,
    share: float,
    counted: bool,
) -> list[Niche]:
    """Each of the `genomes`, best first, joins the first niche whose leader is near, or founds one.

    Near is within `share` of the range of distances; or if `counted`, whatever gives about one
    niche for every 2 / `share` genomes. The niches come in the order of their best members.
    """
    apart = distances([*(niche.leader for niche in earlier), *genomes], weight_distance)
    pairs = apart[len(earlier) :, len(earlier) :][np.triu_indices(len(genomes), 1)]
    threshold = 0.5 if counted else pairs.min() + share * np.ptp(pairs)
    wanted = max(2, int(share * len(genomes) / 2))
    for _ in range(_MOST_TRIES):
        leaders = _leaders(apart, len(earlier), threshold).tolist()
        surplus = len(set(leaders)) - wanted
        if not counted or abs(surplus) <= 1:
            break
        threshold *= 1.1 if surplus > 0 else 0.9
    niches: dict[int, Niche] = {}
    for member, leader in enumerate(leaders):
        if leader not in niches:
            niches[leader] = niche = Niche(genomes[member])
            if leader < len(earlier):
                old = earlier[leader]
                niche.age, niche.stalled, niche.record = old.age + 1, old.stalled + 1, old.record
        niches[leader].members.append(member)
    return list(niches.values())


@kernel(allocates=True)
def _distances(links: Table, starts: Ints, scale: float) -> Floats:
    count = len(starts) - 1
    apart = np.zeros((count, count))
    for i in range(count):
        first = links[starts[i] : starts[i + 1]]
        for j in range(i):
            second = links[starts[j] : starts[j + 1]]
            unmatched, matches, difference = compare(first, second)
            build = unmatched / max(len(first), len(second), 1)
            weights = min(1.0, scale * difference / max(matches, 1))
            apart[i, j] = apart[j, i] = min(1.0, 0.5 * (build + weights))
    return apart


@kernel(allocates=True)
def _leaders(apart: Floats, earlier: int, threshold: float) -> Ints:
    """The row of the leader that each genome follows. The `earlier` rows are old leaders."""
    leaders, count = np.arange(len(apart)), earlier
    followed = np.empty(len(apart) - earlier, np.int64)
    for row in range(earlier, len(apart)):
        for leader in leaders[:count]:
            if apart[row, leader] <= threshold:
                followed[row - earlier] = leader
                break
        else:
            followed[row - earlier] = leaders[count] = row
            count += 1
    return followed
