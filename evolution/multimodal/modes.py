"""Mutations that add and remove output modes, and the merge that keeps networks small."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolution.genome import HIDDEN, MAX_LINKS, MAX_NEURONS, PREFERENCE, Genome, Link, Neuron
from evolution.innovation import BIAS, action_id, hidden_id, sense_id

_VETO = 100.0  # a weight that outdoes all the others into a bid


def add_mode_from_previous(genome: Genome) -> Genome:
    """MM(P), the paper's: each new output is fed by the newest mode's, with weight 1."""
    genome = _bidding(genome)
    pairs = _next_outputs(genome, genome.modes[-1], deeper=1.0)
    return _extended(genome, pairs, [Link.between(old.id, new.id, 1.0) for old, new in pairs])


def add_random_mode(genome: Genome, rng: np.random.Generator) -> Genome:
    """MM(R): each new output gets one random link."""
    genome = _bidding(genome)
    pairs = _next_outputs(genome, genome.modes[0])
    return _extended(genome, pairs, [_random_link(genome, new, rng) for _, new in pairs])


def duplicate_mode(genome: Genome, rng: np.random.Generator) -> Genome:
    """MM(D): the new mode acts just like an old one, but makes its own bid."""
    genome = _bidding(genome)
    pairs = _next_outputs(genome, genome.modes[rng.integers(len(genome.modes))])
    links = []
    for old, new in pairs:
        if new.action == action_id(PREFERENCE):
            links.append(_random_link(genome, new, rng))
        else:
            incoming = (link for link in genome.link_genes() if link.target == old.id)
            links += [_rerouted(link, link.source, new.id, link.delayed) for link in incoming]
    return _extended(genome, pairs, links)


def delete_mode(genome: Genome, usage: Sequence[int]) -> Genome:
    """Remove the mode that acted least, unless it is the only one. `usage` has a count for each."""
    modes = genome.modes
    if len(modes) < 2:
        return genome
    idlest = modes[int(np.argmin(usage[: len(modes)]))]
    neurons = genome.neuron_genes()
    gone = {neuron.id for neuron in neurons if neuron.action != HIDDEN and neuron.mode == idlest}
    return genome.with_genes(
        (neuron for neuron in neurons if neuron.id not in gone),
        (link for link in genome.link_genes() if not {link.source, link.target} & gone),
    )


def merge_neurons(genome: Genome, rng: np.random.Generator) -> Genome:
    """Fold a hidden neuron into one that feeds it, which takes over the links it lacks."""
    neurons, links = genome.neuron_genes(), genome.link_genes()
    hidden = {neuron.id for neuron in neurons if neuron.action == HIDDEN}
    joins = [
        k for k in links if k.enabled and k.source != k.target and {k.source, k.target} <= hidden
    ]
    if not joins:
        return genome
    join = joins[rng.integers(len(joins))]
    keeper, gone = join.source, join.target
    depths = {neuron.id: neuron.depth for neuron in neurons}
    kept = {link.id: link for link in links if gone not in (link.source, link.target)}
    joined = {(link.source, link.target) for link in kept.values() if link.enabled}
    for link in links:
        if link is join or not link.enabled or gone not in (link.source, link.target):
            continue
        source, target = (keeper if end == gone else end for end in (link.source, link.target))
        if (source, target) not in joined:
            backwards = source in depths and depths[source] >= depths[target]
            moved = _rerouted(link, source, target, link.delayed or backwards)
            kept[moved.id] = moved
    return genome.with_genes((neuron for neuron in neurons if neuron.id != gone), kept.values())


def join_by_sense(when_on: Genome, when_off: Genome, sense: str) -> Genome:
    """One network that acts as the first while `sense` reads 1, and as the second while it is 0.

    They must have the same activation.
    """
    first, second = _bidding(when_on), _after(_bidding(when_off), when_on)
    neurons = first.neuron_genes() + second.neuron_genes()
    links = {link.id: link for link in first.link_genes() + second.link_genes()}
    for part, bias, slope in ((first, -_VETO, _VETO), (second, 0.0, -_VETO)):
        for bid in (action_id(PREFERENCE, mode) for mode in part.modes):
            for link in (Link.between(BIAS, bid, bias), Link.between(sense_id(sense), bid, slope)):
                old = links.get(link.id)
                weight = link.weight + (old.weight if old and old.enabled else 0.0)
                links[link.id] = link._replace(weight=weight)
    actions = tuple(dict.fromkeys(first.actions + second.actions))
    joined = replace(first, actions=actions).aware_of((*second.senses, sense))
    return joined.with_genes(neurons, links.values())


def _after(genome: Genome, other: Genome) -> Genome:
    """The same network, with modes that follow the other's, and none of its hidden neurons."""
    names, shift = {action_id(action): action for action in genome.actions}, other.modes[-1] + 1
    moved = {
        old.id: old._replace(id=hidden_id(old.id, shift))
        if old.action == HIDDEN
        else Neuron.output(names[old.action], old.mode + shift, old.depth)
        for old in genome.neuron_genes()
    }
    ids = {old: new.id for old, new in moved.items()}
    links = (
        _rerouted(link, ids.get(link.source, link.source), ids[link.target], link.delayed)
        for link in genome.link_genes()
    )
    return genome.with_genes(moved.values(), links)


def _bidding(genome: Genome) -> Genome:
    """The genome with a preference neuron in each mode. With no links, a new one bids 0."""
    if PREFERENCE in genome.actions:
        return genome
    bids = [Neuron.output(PREFERENCE, mode) for mode in genome.modes or [0]]
    bidding = genome.with_genes(genome.neuron_genes() + bids, genome.link_genes())
    return replace(bidding, actions=(*genome.actions, PREFERENCE))


def _next_outputs(genome: Genome, model: int, deeper: float = 0.0) -> list[tuple[Neuron, Neuron]]:
    """Each output of the mode `model`, paired with its like in a new mode."""
    names, mode = {action_id(action): action for action in genome.actions}, genome.modes[-1] + 1
    return [
        (old, Neuron.output(names[old.action], mode, old.depth + deeper))
        for old in genome.neuron_genes()
        if old.action != HIDDEN and old.mode == model
    ]


def _extended(genome: Genome, pairs: list[tuple[Neuron, Neuron]], links: list[Link]) -> Genome:
    neurons, links = genome.neuron_genes() + [new for _, new in pairs], genome.link_genes() + links
    fits = len(neurons) <= MAX_NEURONS and len(links) <= MAX_LINKS
    return genome.with_genes(neurons, links) if fits else genome


def _random_link(genome: Genome, target: Neuron, rng: np.random.Generator) -> Link:
    earlier = [neuron.id for neuron in genome.neuron_genes() if neuron.depth < target.depth]
    sources = [*map(sense_id, genome.senses), BIAS, *earlier]
    return Link.between(sources[rng.integers(len(sources))], target.id, rng.uniform(-1.0, 1.0))


def _rerouted(link: Link, source: int, target: int, delayed: bool) -> Link:
    return Link.between(source, target, link.weight, delayed, link.enabled)
