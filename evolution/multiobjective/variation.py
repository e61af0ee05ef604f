"""Crossover and mutation for the generational algorithms.

These operators make larger changes than rtNEAT's, and never clamp a weight.
"""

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
    """The settings of every `Evolver`. The defaults are table 2 of Künzel and Meyer-Nieberg (2020).

    These apply to all the algorithms:

    - `crossover`, `mutation`: the chance that a child is crossed, and that it is mutated. Every
      child gets at least one of the two.
    - `add_neuron`, `add_link`: the chance that a mutation adds a neuron, and that it adds a link.
    - `loop_share`: the share of new links that run from a neuron to itself.
    - `feed_forward`: whether delayed links are ruled out, so that no network remembers anything.
    - `weight_share`: the chance that a mutation changes each weight.
    - `weight_range`: a change to a weight, and a new link's weight, are uniform within ± this.
    - `choose_share`: the chance that a link which both parents have takes one parent's weight, and
      not the mean.
    - `enable_share`: the chance that crossover enables a link that only the better parent has
      disabled.
    - `selection_pressure`: how many times as often the best parent is drawn as the middle one.

    This applies only to `NNeat`:

    - `replacement_rate`: the children in each generation, as a share of the population.

    These apply only to the algorithms with species:

    - `interspecies_share`: the chance that a second parent is drawn from the whole population.
      `NeatMods` ignores it.
    - `survival_share`: the share of each species, best first, that may be parents.
    - `speciation`: `Neat` and `NeatMods` aim at one species for every 2 / `speciation` genomes.
      `NeatPs` and `MNeat` set the species threshold at this share of the range of distances.
    - `weight_distance`: how much weight differences count in the distance between genomes.
    - `stagnation`: in `Neat` and `MNeat`, a species that makes no progress for this many
      generations has no children, unless it is the best.
    - `age_bonus`, `young_age`, `old_age`: when `MNeat` shares out children, objectives count as
      better by the share `age_bonus` in a species younger than `young_age` generations, and as
      worse by that share in a species older than `old_age`.

    Raises `ValueError` if a setting is out of its range.
    """

    weight_range: float = bounded(2.5, 0, 1_000)
    weight_share: float = bounded(0.2, 0, 1)
    add_neuron: float = bounded(0.03, 0, 1)
    add_link: float = bounded(0.05, 0, 1)
    loop_share: float = bounded(0.2, 0, 1)
    crossover: float = bounded(0.5, 0, 1)
    mutation: float = bounded(0.5, 0, 1)
    enable_share: float = bounded(0.1, 0, 1)
    choose_share: float = bounded(0.6, 0, 1)
    selection_pressure: float = bounded(2.0, 1, 2)
    replacement_rate: float = bounded(0.3, 0, 1)
    interspecies_share: float = bounded(0.001, 0, 1)
    survival_share: float = bounded(0.2, 0, 1)
    speciation: float = bounded(0.25, 0, 1)
    weight_distance: float = bounded(0.4, 0, 100)
    stagnation: int = bounded(15, 1, 100_000)
    age_bonus: float = bounded(0.1, 0, 1)
    young_age: int = bounded(10, 0, 100_000)
    old_age: int = bounded(50, 0, 100_000)
    feed_forward: bool = False

    def __post_init__(self) -> None:
        check_bounds(self)


def child_of(
    better: Genome, other: Genome, rng: np.random.Generator, settings: NeatSettings
) -> Genome:
    """Return a child with the structure of `better`, made by crossover, mutation or both.

    If crossover changes nothing, the child is mutated, so that it is not a plain copy.
    """
    crossing, mutating, tie_break = rng.random(3).tolist()
    crossed, mutated = crossing < settings.crossover, mutating < settings.mutation
    if not (crossed or mutated):
        crossed = tie_break < 0.5
    child, novel = better, False
    if crossed and other.activations == better.activations:
        links, draws = better.links.copy(), rng.random((len(better.links), 3))
        shares = float(settings.choose_share), float(settings.enable_share)
        novel = _mate(links, other.links, draws, *shares)
        child = child.with_links(links)
    return _mutated(child, rng, settings) if mutated or not novel else child


def _mutated(genome: Genome, rng: np.random.Generator, settings: NeatSettings) -> Genome:
    child = genome
    if rng.random() < settings.add_link:
        child = _with_new_link(child, rng, settings)
    if rng.random() < settings.add_neuron:
        child = add_neuron(child, rng)
    links, draws = child.links.copy(), rng.random((len(child.links), 2))
    _perturb_weights(
        links, draws, float(settings.weight_share), float(settings.weight_range), child is genome
    )
    return child.with_links(links)


def _with_new_link(genome: Genome, rng: np.random.Generator, settings: NeatSettings) -> Genome:
    """Add a random link from any node, delayed unless its source is shallower than its target.

    A genome that has no link from the bias never gains one.
    """
    neurons, links = genome.neuron_genes(), genome.link_genes()
    inputs = [*map(sense_id, genome.senses), *{BIAS} & {link.source for link in links}]
    depths = dict.fromkeys(inputs, -np.inf) | {neuron.id: neuron.depth for neuron in neurons}
    taken, looped = {link.id for link in links}, rng.random() < settings.loop_share
    looped &= not settings.feed_forward
    for _ in range(_LINK_TRIES if neurons and len(links) < MAX_LINKS else 0):
        target = neurons[rng.integers(len(neurons))]
        source = target.id if looped else list(depths)[rng.integers(len(depths))]
        weight = rng.uniform(-settings.weight_range, settings.weight_range)
        link = Link.between(source, target.id, weight, delayed=depths[source] >= target.depth)
        allowed = not (link.delayed and settings.feed_forward)
        if allowed and link.id not in taken and looped == (source == target.id):
            return genome.with_genes(neurons, [*links, link])
    return genome


@kernel
def _mate(
    links: Table, other: Table, draws: Floats, choose_share: float, enable_share: float
) -> bool:
    """Mix the other parent's links into `links`, in place, and return whether anything changed.

    `draws` holds uniform random numbers, with shape (links, 3).
    """
    j, changed = 0, False
    for i, link in enumerate(links):
        while j < len(other) and other[j].id < link.id:
            j += 1
        if j < len(other) and other[j].id == link.id:
            weight, enabled = link.weight, link.enabled
            if draws[i, 0] >= choose_share:
                link.weight = (weight + other[j].weight) / 2
            elif draws[i, 1] < 0.5:
                link.weight = other[j].weight
            if not (enabled and other[j].enabled):
                link.enabled = draws[i, 2] < enable_share
            changed |= link.weight != weight or link.enabled != enabled
    return changed


@kernel
def _perturb_weights(
    links: Table, draws: Floats, share: float, weight_range: float, at_least_one: bool
) -> None:
    """Add a uniform step to about `share` of the weights, in place.

    `draws` holds uniform random numbers, with shape (links, 2).
    """
    if at_least_one and len(links) > 0:
        draws[draws[:, 0].argmin(), 0] = -1.0
    for i, link in enumerate(links):
        if draws[i, 0] < share:
            link.weight += weight_range * (2.0 * draws[i, 1] - 1.0)
