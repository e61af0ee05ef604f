"""NEAT's crossover, and a blend of many parents. Both line genes up by id."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolution.genome import MAX_LINKS, MAX_NEURONS, Genome
from evolution.kernels import Floats, Table, kernel

_STAYS_DISABLED = 0.75  # the chance that a link disabled in one parent is disabled in the child


def crossover(
    fitter: Genome,
    other: Genome,
    rng: np.random.Generator,
    tie: bool = False,
    averaging_share: float = 0.4,
) -> Genome:
    """Return a child with the structure of `fitter` and weights from both parents.

    With `tie`, neither parent counts as fitter, and the child gets the neurons, links, senses and
    actions of both, unless that would take it past the size limits of a genome.

    Only the links that both parents have are mixed. With the chance `averaging_share`, all of those
    get the mean of the two weights. Otherwise each takes its weight from a random parent.

    Raises `ValueError` if the parents have different activation functions.
    """
    if fitter.activations != other.activations:
        first, second = ("/".join(filter(None, each.activations)) for each in (fitter, other))
        raise ValueError(f"a {first} genome cannot mate with a {second} genome")
    structure = _union(fitter, other) if tie else fitter
    draws = rng.random((len(structure.links), 2))
    links = _crossed(structure.links, other.links, draws, rng.random() < averaging_share)
    return structure.with_links(links)


def blend(parents: Sequence[Genome]) -> Genome:
    """Return a genome with the first parent's structure, and the mean of all the parents' weights.

    Each mean is over the parents that have that link enabled. Where scores are mostly luck, the
    parents' errors cancel out, so the blend of several good genomes tends to beat them all.
    """
    first, *others = parents
    links, counts = first.links.copy(), np.ones(len(first.links))
    for other in others:
        _add_weights(links, counts, other.links)
    links["weight"] /= counts
    return replace(first, links=links)


@kernel
def _add_weights(links: Table, counts: Floats, other: Table) -> None:
    """Add the weight of each enabled link of `other` to its match in `links`, and count it."""
    j = 0
    for i, link in enumerate(links):
        while j < len(other) and other[j].id < link.id:
            j += 1
        if j < len(other) and other[j].id == link.id and other[j].enabled:
            link.weight += other[j].weight
            counts[i] += 1


def _union(first: Genome, second: Genome) -> Genome:
    """Return a genome with the genes of both parents, or `first` if that would be too large.

    A gene that both have is taken from `first`.
    """
    neurons = _merged(first.neurons, second.neurons)
    links = _merged(first.links, second.links)
    if len(neurons) > MAX_NEURONS or len(links) > MAX_LINKS:
        return first
    senses = tuple(dict.fromkeys(first.senses + second.senses))
    actions = tuple(dict.fromkeys(first.actions + second.actions))
    return Genome(senses, actions, neurons, links, *first.activations)


def _merged(first: Table, second: Table) -> Table:
    """Return the genes of both tables, sorted by id. A shared id is taken from `first`."""
    genes = np.concatenate([first, second], dtype=first.dtype)
    return genes.take(np.unique(genes["id"], return_index=True)[1])


@kernel(allocates=True)
def _crossed(own: Table, other: Table, draws: Floats, average: bool) -> Table:
    """Return a copy of `own` in which each link that `other` also has is mixed with its match.

    `draws` holds uniform random numbers, with shape (len(own), 2).
    """
    links = own.copy()
    j = 0
    for i, link in enumerate(links):
        while j < len(other) and other[j].id < link.id:
            j += 1
        if j == len(other) or other[j].id != link.id:
            continue
        match = other[j]
        if average:
            link.weight = (link.weight + match.weight) / 2
        elif draws[i, 0] < 0.5:
            link.weight = match.weight
        if link.enabled != match.enabled:
            link.enabled = draws[i, 1] >= _STAYS_DISABLED
    return links
