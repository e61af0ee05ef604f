"""NEAT's mutations. Each returns a new genome, or the same one if it finds nothing to change."""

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
    """How often and how hard genomes mutate."""

    add_neuron: float = bounded(0.03, 0, 1)
    add_link: float = bounded(0.05, 0, 1)
    remove_link: float = bounded(0.0, 0, 1)
    change_weights: float = bounded(0.9, 0, 1)
    delayed_share: float = bounded(0.15, 0, 1)  # of new links
    lopsided_share: float = bounded(0.05, 0, 1)  # of new links, which may break a `Symmetry`
    new_weight: float = bounded(1.0, 0, 100)  # a new link's lies within ± this
    weight_share: float = bounded(0.4, 0, 1)  # of the links, when weights change
    weight_step: float = bounded(0.3, 0, 100)  # standard deviation
    redraw_share: float = bounded(0.05, 0, 1)  # of changed weights, which start again from 0
    weight_limit: float = bounded(5.0, 0.1, 1_000)

    def __post_init__(self) -> None:
        check_bounds(self)


def mutate(
    genome: Genome,
    rng: np.random.Generator,
    settings: MutationSettings,
    symmetry: Symmetry | None = None,
) -> Genome:
    """The first of these that comes up: add a neuron, add a link, remove one, change weights."""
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
    """Nudge some of the weights by Gaussian steps."""
    count = len(genome.links)
    dice, steps = rng.random(count), rng.normal(0.0, settings.weight_step, count)
    limits = settings.weight_share, settings.redraw_share, settings.weight_limit
    links = _nudged(genome.links, dice, steps, *map(float, limits))
    return Genome(genome.senses, genome.actions, genome.neurons, links, genome.activation)


@kernel(allocates=True)
def _nudged(
    links: Table, dice: Floats, steps: Floats, share: float, redraw_share: float, limit: float
) -> Table:
    nudged = links.copy()
    for i, link in enumerate(nudged):
        if dice[i] < share:
            start = 0.0 if dice[i] < share * redraw_share else link.weight
            # An imported weight may be far past the limit, and clamping would wreck its network.
            reach = max(limit, abs(link.weight))
            link.weight = min(max(start + steps[i], -reach), reach)
    return nudged


def add_link(
    genome: Genome,
    rng: np.random.Generator,
    settings: MutationSettings,
    symmetry: Symmetry | None = None,
) -> Genome:
    """Join two nodes that have no such link yet, and as a rule in keeping with any `symmetry`."""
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
    """Drop the weaker of two links drawn at random, and whatever then leads nowhere."""
    if not len(links := genome.links):
        return genome
    drawn = (int(die * len(links)) for die in rng.random(2).tolist())
    weaker = min(drawn, key=lambda n: (links["enabled"][n], abs(links["weight"][n])))
    return _trimmed(genome, np.delete(np.arange(len(links)), weaker))


def remove_senses(genome: Genome, senses: Collection[str]) -> Genome:
    """`genome` with no link from any of `senses`, and none for mutation to add."""
    kept = tuple(sense for sense in genome.senses if sense not in senses)
    if kept == genome.senses:
        return genome
    gone = set(map(sense_id, senses))
    links = [link for link in genome.link_genes() if link.source not in gone]
    return replace(genome, senses=kept).with_genes(genome.neuron_genes(), links)


def add_neuron(genome: Genome, rng: np.random.Generator) -> Genome:
    """Split a link in two with a new neuron: weight 1 into it, and the old weight out of it."""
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
    """Drop disabled links, then the weakest, down to `most_links`; and what leads nowhere."""
    if len(links := genome.links) <= most_links:
        return genome
    strongest = np.lexsort((-np.abs(links["weight"]), ~links["enabled"]))[:most_links]
    return _trimmed(genome, np.sort(strongest))


def _trimmed(genome: Genome, places: Ints) -> Genome:
    """`genome` with only the links at these places, less the hidden neurons that nothing hears."""
    neurons, links = genome.neurons, genome.links.take(places)
    hidden = set(neurons["id"][neurons["action"] == HIDDEN].tolist())
    while idle := hidden.difference(links["source"][links["source"] != links["target"]].tolist()):
        hidden -= idle
        neurons = neurons.compress([each not in idle for each in neurons["id"].tolist()])
        links = links.compress([each not in idle for each in links["target"].tolist()])
    return replace(genome, neurons=neurons, links=links)
