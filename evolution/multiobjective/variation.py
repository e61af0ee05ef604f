"""How the paper's algorithms make a child. It is bolder than rtNEAT's, and never clamps."""

from dataclasses import dataclass

import numpy as np

from evolution.bounds import bounded, check_bounds
from evolution.genome import MAX_LINKS, Genome, Link
from evolution.innovation import BIAS, sense_id
from evolution.kernels import Floats, Table, kernel
from evolution.mutation import add_neuron

_LINK_TRIES = 20


@dataclass(frozen=True, kw_only=True)
class NeatSettings:
    """The paper's table 2. Each algorithm reads those that concern it."""

    weight_range: float = bounded(2.5, 0, 1_000)  # of a step, and of a new link's weight
    weight_share: float = bounded(0.2, 0, 1)  # the chance of each link to change
    add_neuron: float = bounded(0.03, 0, 1)
    add_link: float = bounded(0.05, 0, 1)
    loop_share: float = bounded(0.2, 0, 1)  # of new links: from a neuron to itself
    crossover: float = bounded(0.5, 0, 1)
    mutation: float = bounded(0.5, 0, 1)
    enable_share: float = bounded(0.1, 0, 1)  # of the links that one parent has disabled
    choose_share: float = bounded(0.6, 0, 1)  # of shared links: one parent's weight, not the mean
    selection_pressure: float = bounded(2.0, 1, 2)
    replacement_rate: float = bounded(0.3, 0, 1)  # nNEAT's children, as a share of the population
    interspecies_share: float = bounded(0.001, 0, 1)
    survival_share: float = bounded(0.2, 0, 1)  # of a species: those who may be parents
    speciation: float = bounded(0.25, 0, 1)
    weight_distance: float = bounded(0.4, 0, 100)
    stagnation: int = bounded(15, 1, 100_000)  # generations
    age_bonus: float = bounded(0.1, 0, 1)
    young_age: int = bounded(10, 0, 100_000)
    old_age: int = bounded(50, 0, 100_000)

    def __post_init__(self) -> None:
        check_bounds(self)


def child_of(
    better: Genome, other: Genome, rng: np.random.Generator, settings: NeatSettings
) -> Genome:
    """A cross of the two, a mutant of the `better`, or both; never a plain copy."""
    crossing, mutating, coin = rng.random(3).tolist()
    crossed, mutated = crossing < settings.crossover, mutating < settings.mutation
    if not (crossed or mutated):
        crossed = coin < 0.5
    child, novel = better, False
    if crossed and other.activation == better.activation:
        links, dice = better.links.copy(), rng.random((len(better.links), 3))
        shares = float(settings.choose_share), float(settings.enable_share)
        novel = _mate(links, other.links, dice, *shares)
        child = Genome(child.senses, child.actions, child.neurons, links, child.activation)
    return _mutated(child, rng, settings) if mutated or not novel else child


def _mutated(genome: Genome, rng: np.random.Generator, settings: NeatSettings) -> Genome:
    child = genome
    if rng.random() < settings.add_link:
        child = _with_new_link(child, rng, settings)
    if rng.random() < settings.add_neuron:
        child = add_neuron(child, rng)
    links, dice = child.links.copy(), rng.random((len(child.links), 2))
    _shake(links, dice, float(settings.weight_share), float(settings.weight_range), child is genome)
    return Genome(child.senses, child.actions, child.neurons, links, child.activation)


def _with_new_link(genome: Genome, rng: np.random.Generator, settings: NeatSettings) -> Genome:
    """Any node may be the source. A genome that started without the bias never gains it."""
    neurons, links = genome.neuron_genes(), genome.link_genes()
    inputs = [*map(sense_id, genome.senses), *{BIAS} & {link.source for link in links}]
    depths = dict.fromkeys(inputs, -np.inf) | {neuron.id: neuron.depth for neuron in neurons}
    taken, looped = {link.id for link in links}, rng.random() < settings.loop_share
    for _ in range(_LINK_TRIES if neurons and len(links) < MAX_LINKS else 0):
        target = neurons[rng.integers(len(neurons))]
        source = target.id if looped else list(depths)[rng.integers(len(depths))]
        weight = rng.uniform(-settings.weight_range, settings.weight_range)
        link = Link.between(source, target.id, weight, delayed=depths[source] >= target.depth)
        if link.id not in taken and looped == (source == target.id):
            return genome.with_genes(neurons, [*links, link])
    return genome


@kernel
def _mate(links: Table, other: Table, dice: Floats, choosing: float, enabling: float) -> bool:
    """Mix the other parent into `links`. False if that changed nothing."""
    j, changed = 0, False
    for i, link in enumerate(links):
        while j < len(other) and other[j].id < link.id:
            j += 1
        if j < len(other) and other[j].id == link.id:
            weight, enabled = link.weight, link.enabled
            if dice[i, 0] >= choosing:
                link.weight = (weight + other[j].weight) / 2
            elif dice[i, 1] < 0.5:
                link.weight = other[j].weight
            link.enabled |= other[j].enabled and dice[i, 2] < enabling
            changed |= link.weight != weight or link.enabled != enabled
    return changed


@kernel
def _shake(links: Table, dice: Floats, share: float, reach: float, at_least_one: bool) -> None:
    if at_least_one and len(links) > 0:
        dice[dice[:, 0].argmin(), 0] = -1.0
    for i, link in enumerate(links):
        if dice[i, 0] < share:
            link.weight += reach * (2.0 * dice[i, 1] - 1.0)
