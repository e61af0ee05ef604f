"""NEAT's mutations. Each returns a new genome, or the given genome if it cannot be applied."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from evolution.bounds import bounded, check_bounds
from evolution.genome import HIDDEN, MAX_LINKS, MAX_NEURONS, Genome, Link, Neuron
from evolution.innovation import BIAS, hidden_id, sense_id
from evolution.kernels import Floats, Ints, Table, kernel
from evolution.symmetry import Symmetry

_LINK_TRIES = 20


@dataclass(frozen=True, kw_only=True)
class MutationSettings:
    """How often each kind of mutation happens, and how large it is.

    - `add_neuron`, `add_link`, `remove_link`, `change_weights`: the chance of each mutation.
      `mutate` tries them in this order, and applies only the first that is drawn.
    - `delayed_share`: the share of new links that read their source's value from one tick ago.
    - `lopsided_share`: the share of new links that are allowed to break a `Symmetry`.
    - `new_weight`: a new link's weight is uniform within ± this value.
    - `weight_share`: the share of the links that change when weights mutate.
    - `weight_step`: the standard deviation of the Gaussian step that is added to a weight.
    - `redraw_share`: the share of changed weights that are reset to 0 before the step.
    - `weight_limit`: changed weights are clamped to ± this value. A weight that is already past the
      limit only stops growing.

    Raises `ValueError` if a setting is out of its range.
    """

    add_neuron: float = bounded(0.03, 0, 1)
    add_link: float = bounded(0.05, 0, 1)
    remove_link: float = bounded(0.0, 0, 1)
    change_weights: float = bounded(0.9, 0, 1)
    delayed_share: float = bounded(0.15, 0, 1)
    lopsided_share: float = bounded(0.05, 0, 1)
    new_weight: float = bounded(1.0, 0, 100)
    weight_share: float = bounded(0.4, 0, 1)
    weight_step: float = bounded(0.3, 0, 100)
    redraw_share: float = bounded(0.05, 0, 1)
    weight_limit: float = bounded(5.0, 0.1, 1_000)

    def __post_init__(self) -> None:
        check_bounds(self)


def mutate(
    genome: Genome,
    rng: np.random.Generator,
    settings: MutationSettings,
    symmetry: Symmetry | None = None,
) -> Genome:
    """Return `genome` with at most one random mutation. `genome` itself is not changed.

    The mutations are tried in this order, each with its chance in `settings`, and the first that is
    drawn is applied: add a neuron, add a link, remove a link, change weights. If none is drawn, or
    the drawn mutation is not possible, the result is `genome` itself. With a `symmetry`, new links
    respect it, apart from `settings.lopsided_share` of them.
    """
    if rng.random() < settings.add_neuron:
        return add_neuron(genome, rng)
    if rng.random() < settings.add_link:
        return add_link(genome, rng, settings, symmetry)
    if rng.random() < settings.remove_link:
        return remove_link(genome, rng)
    if rng.random() < settings.change_weights:
        return change_weights(genome, rng, settings)
    return genome


def change_weights(genome: Genome, rng: np.random.Generator, settings: MutationSettings) -> Genome:
    """Add a Gaussian step to a random share of the weights."""
    count = len(genome.links)
    draws, steps = rng.random(count), rng.normal(0.0, settings.weight_step, count)
    limits = settings.weight_share, settings.redraw_share, settings.weight_limit
    links = _perturbed_links(genome.links, draws, steps, *map(float, limits))
    return genome.with_links(links)


@kernel(allocates=True)
def _perturbed_links(
    links: Table, draws: Floats, steps: Floats, share: float, redraw_share: float, limit: float
) -> Table:
    """Return a copy of `links`, with `steps` added where the uniform `draws` are below `share`."""
    perturbed = links.copy()
    for i, link in enumerate(perturbed):
        if draws[i] < share:
            start = 0.0 if draws[i] < share * redraw_share else link.weight
            # An imported weight may be far past the limit, and clamping would wreck its network.
            bound = max(limit, abs(link.weight))
            link.weight = min(max(start + steps[i], -bound), bound)
    return perturbed


def add_link(
    genome: Genome,
    rng: np.random.Generator,
    settings: MutationSettings,
    symmetry: Symmetry | None = None,
) -> Genome:
    """Add a random link that the genome lacks, or give up after `_LINK_TRIES` tries.

    The link respects `symmetry`, except with the chance `settings.lopsided_share`.
    """
    neurons, links = genome.neuron_genes(), genome.link_genes()
    if not neurons or len(links) >= MAX_LINKS:
        return genome
    taken = {link.id for link in links}
    inputs = [*map(sense_id, genome.senses), BIAS]
    delayed = rng.random() < settings.delayed_share
    signs = symmetry.signs(genome) if symmetry and rng.random() >= settings.lopsided_share else {}
    for _ in range(_LINK_TRIES):
        target = neurons[rng.integers(len(neurons))]
        if delayed:
            sources = [neuron.id for neuron in neurons]
        else:
            sources = inputs + [neuron.id for neuron in neurons if neuron.depth < target.depth]
        source = sources[rng.integers(len(sources))]
        weight = settings.new_weight * rng.uniform(-1.0, 1.0)
        link = Link.between(source, target.id, weight, delayed)
        if link.id not in taken and signs.get(source, 0) * signs.get(target.id, 0) >= 0:
            return genome.with_genes(neurons, [*links, link])
    return genome


def remove_link(genome: Genome, rng: np.random.Generator) -> Genome:
    """Remove the weaker of two random links, and any hidden neurons that then feed nothing."""
    if not len(links := genome.links):
        return genome
    drawn = (int(draw * len(links)) for draw in rng.random(2).tolist())
    weaker = min(drawn, key=lambda n: (links["enabled"][n], abs(links["weight"][n])))
    return _trimmed(genome, np.delete(np.arange(len(links)), weaker))


def remove_senses(genome: Genome, senses: Collection[str]) -> Genome:
    """Remove `senses` and their links, so that mutation cannot link them again."""
    kept = tuple(sense for sense in genome.senses if sense not in senses)
    if kept == genome.senses:
        return genome
    gone = set(map(sense_id, senses))
    links = [link for link in genome.link_genes() if link.source not in gone]
    return replace(genome, senses=kept).with_genes(genome.neuron_genes(), links)


def add_neuron(genome: Genome, rng: np.random.Generator) -> Genome:
    """Split a random enabled link with a new hidden neuron.

    The old link is disabled. The link into the neuron has weight 1, and the link out of it has the
    old weight.
    """
    neurons, links = genome.neuron_genes(), genome.link_genes()
    enabled = [i for i, link in enumerate(links) if link.enabled]
    if not enabled or len(neurons) >= MAX_NEURONS or len(links) + 2 > MAX_LINKS:
        return genome
    chosen = enabled[rng.integers(len(enabled))]
    split = links[chosen]
    depths = {neuron.id: neuron.depth for neuron in neurons}
    ids = (hidden_id(split.id, repeat) for repeat in itertools.count())
    start = 0.0 if split.delayed else depths.get(split.source, 0.0)
    new = Neuron(next(i for i in ids if i not in depths), (start + depths[split.target]) / 2)
    links[chosen] = split._replace(enabled=False)
    links.append(Link.between(split.source, new.id, 1.0, split.delayed))
    links.append(Link.between(new.id, split.target, split.weight))
    return genome.with_genes([*neurons, new], links)


def prune(genome: Genome, most_links: int) -> Genome:
    """Cut the genome down to at most `most_links` links.

    Disabled links go first, then the weakest. Hidden neurons that then feed nothing go too.
    """
    if len(links := genome.links) <= most_links:
        return genome
    strongest = np.lexsort((-np.abs(links["weight"]), ~links["enabled"]))[:most_links]
    return _trimmed(genome, np.sort(strongest))


def _trimmed(genome: Genome, indices: Ints) -> Genome:
    """Keep only the links at `indices`, then drop the hidden neurons that feed no other neuron."""
    neurons, links = genome.neurons, genome.links.take(indices)
    hidden = set(neurons["id"][neurons["action"] == HIDDEN].tolist())
    while dead_ends := hidden.difference(
        links["source"][links["source"] != links["target"]].tolist()
    ):
        hidden -= dead_ends
        neurons = neurons.compress([each not in dead_ends for each in neurons["id"].tolist()])
        links = links.compress([each not in dead_ends for each in links["target"].tolist()])
    return replace(genome, neurons=neurons, links=links)
