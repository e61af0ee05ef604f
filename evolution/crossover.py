"""NEAT's crossover, which lines genes up by id."""

import numpy as np

from evolution.genome import MAX_LINKS, MAX_NEURONS, Genome
from evolution.kernels import Floats, Table, kernel

_STAYS_DISABLED = 0.75  # the chance that a link which one parent has disabled is passed on so


def crossover(
    fitter: Genome,
    other: Genome,
    rng: np.random.Generator,
    tie: bool = False,
    averaging_share: float = 0.4,
) -> Genome:
    """A child with the structure of `fitter`, and weights from both where the two share a link.

    With `tie`, neither counts as fitter, and the child gets the structure of both.
    `averaging_share` of crossovers average the weights; the rest take each from one parent.
    """
    if fitter.activation != other.activation:
        raise ValueError(
            f"a {fitter.activation} genome cannot mate with a {other.activation} genome"
        )
    frame = _union(fitter, other) if tie else fitter
    dice = rng.random((len(frame.links), 2))
    links = _crossed(frame.links, other.links, dice, rng.random() < averaging_share)
    return Genome(frame.senses, frame.actions, frame.neurons, links, frame.activation)


def _union(first: Genome, second: Genome) -> Genome:
    """The genes of both, with `first`'s where they share one. Just `first` if that is too many."""
    neurons = _merged(first.neurons, second.neurons)
    links = _merged(first.links, second.links)
    if len(neurons) > MAX_NEURONS or len(links) > MAX_LINKS:
        return first
    senses = tuple(dict.fromkeys(first.senses + second.senses))
    actions = tuple(dict.fromkeys(first.actions + second.actions))
    return Genome(senses, actions, neurons, links, first.activation)


def _merged(first: Table, second: Table) -> Table:
    genes = np.concatenate([first, second], dtype=first.dtype)
    return genes.take(np.unique(genes["id"], return_index=True)[1])


@kernel(allocates=True)
def _crossed(own: Table, other: Table, dice: Floats, average: bool) -> Table:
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
        elif dice[i, 0] < 0.5:
            link.weight = match.weight
        if link.enabled != match.enabled:
            link.enabled = dice[i, 1] >= _STAYS_DISABLED
    return links
