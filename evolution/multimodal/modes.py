"""Mutations that add and remove output modes, and the merge that keeps networks small.

A mode is one full set of output neurons, plus a preference neuron. In each tick, the mode whose
preference neuron has the highest value acts. MM stands for mode mutation.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolution.genome import HIDDEN, MAX_LINKS, MAX_NEURONS, PREFERENCE, Genome, Link, Neuron
from evolution.innovation import BIAS, action_id, hidden_id, sense_id

_SWITCH_WEIGHT = 100.0  # large enough to outweigh all other links into a preference neuron


def add_mode_from_previous(genome: Genome) -> Genome:
    """Add a mode whose outputs are each fed, with weight 1, by that output of the newest mode.

    This is MM(P), the mutation of Schrum and Miikkulainen (2009).
    """
    genome = _with_preferences(genome)
    pairs = _new_mode_outputs(genome, genome.modes[-1], deeper=1.0)
    return _with_new_mode(genome, pairs, [Link.between(old.id, new.id, 1.0) for old, new in pairs])


def add_random_mode(genome: Genome, rng: np.random.Generator) -> Genome:
    """Add a mode whose outputs each get one random link. This is MM(R)."""
    genome = _with_preferences(genome)
    pairs = _new_mode_outputs(genome, genome.modes[0])
    return _with_new_mode(genome, pairs, [_random_link(genome, new, rng) for _, new in pairs])


def duplicate_mode(genome: Genome, rng: np.random.Generator) -> Genome:
    """Add a copy of a random mode, with a new random link to its preference. This is MM(D)."""
    genome = _with_preferences(genome)
    pairs = _new_mode_outputs(genome, genome.modes[rng.integers(len(genome.modes))])
    links = []
    for old, new in pairs:
        if new.action == action_id(PREFERENCE):
            links.append(_random_link(genome, new, rng))
        else:
            incoming = (link for link in genome.link_genes() if link.target == old.id)
            links += [_rerouted(link, link.source, new.id, link.delayed) for link in incoming]
    return _with_new_mode(genome, pairs, links)


def delete_mode(genome: Genome, usage: Sequence[int]) -> Genome:
    """Remove the mode that acted least, unless it is the only mode.

    `usage` counts how often each mode acted, in the order of `genome.modes`.
    """
    modes = genome.modes
    if len(modes) < 2:
        return genome
    least_used = modes[int(np.argmin(usage[: len(modes)]))]
    neurons = genome.neuron_genes()
    gone = {
        neuron.id for neuron in neurons if neuron.action != HIDDEN and neuron.mode == least_used
    }
    return genome.with_genes(
        (neuron for neuron in neurons if neuron.id not in gone),
        (link for link in genome.link_genes() if not {link.source, link.target} & gone),
    )


def merge_neurons(genome: Genome, rng: np.random.Generator) -> Genome:
    """Merge a random hidden neuron into a hidden neuron that feeds it.

    The neuron that remains takes over the other's links, except where it has such a link already.
    """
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
    """Return a network that acts as `when_on` while `sense` is 1, and as `when_off` while it is 0.

    The two genomes must have the same activation function.
    """
    first, second = (
        _with_preferences(when_on),
        _renumbered_after(_with_preferences(when_off), when_on),
    )
    neurons = first.neuron_genes() + second.neuron_genes()
    links = {link.id: link for link in first.link_genes() + second.link_genes()}
    for part, bias, slope in (
        (first, -_SWITCH_WEIGHT, _SWITCH_WEIGHT),
        (second, 0.0, -_SWITCH_WEIGHT),
    ):
        for preference in (action_id(PREFERENCE, mode) for mode in part.modes):
            for link in (
                Link.between(BIAS, preference, bias),
                Link.between(sense_id(sense), preference, slope),
            ):
                old = links.get(link.id)
                weight = link.weight + (old.weight if old and old.enabled else 0.0)
                links[link.id] = link._replace(weight=weight)
    actions = tuple(dict.fromkeys(first.actions + second.actions))
    joined = replace(first, actions=actions).aware_of((*second.senses, sense))
    return joined.with_genes(neurons, links.values())


def _renumbered_after(genome: Genome, other: Genome) -> Genome:
    """Return `genome` with new neuron ids, so that it can share a network with `other`.

    Its modes are numbered after those of `other`, and its hidden neurons get ids of their own.
    """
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


def _with_preferences(genome: Genome) -> Genome:
    """Return `genome` with a preference neuron in each mode. A new preference has no links."""
    if PREFERENCE in genome.actions:
        return genome
    preferences = [Neuron.output(PREFERENCE, mode) for mode in genome.modes or [0]]
    extended = genome.with_genes(genome.neuron_genes() + preferences, genome.link_genes())
    return replace(extended, actions=(*genome.actions, PREFERENCE))


def _new_mode_outputs(
    genome: Genome, template: int, deeper: float = 0.0
) -> list[tuple[Neuron, Neuron]]:
    """Pair each output of the mode `template` with a matching output for a new mode."""
    names, mode = {action_id(action): action for action in genome.actions}, genome.modes[-1] + 1
    return [
        (old, Neuron.output(names[old.action], mode, old.depth + deeper))
        for old in genome.neuron_genes()
        if old.action != HIDDEN and old.mode == template
    ]


def _with_new_mode(genome: Genome, pairs: list[tuple[Neuron, Neuron]], links: list[Link]) -> Genome:
    """Add the new outputs in `pairs` and their `links`, unless the genome would grow too large."""
    neurons, links = genome.neuron_genes() + [new for _, new in pairs], genome.link_genes() + links
    fits = len(neurons) <= MAX_NEURONS and len(links) <= MAX_LINKS
    return genome.with_genes(neurons, links) if fits else genome


def _random_link(genome: Genome, target: Neuron, rng: np.random.Generator) -> Link:
    """Return a link to `target` from a random input or shallower neuron."""
    earlier = [neuron.id for neuron in genome.neuron_genes() if neuron.depth < target.depth]
    sources = [*map(sense_id, genome.senses), BIAS, *earlier]
    return Link.between(sources[rng.integers(len(sources))], target.id, rng.uniform(-1.0, 1.0))


def _rerouted(link: Link, source: int, target: int, delayed: bool) -> Link:
    return Link.between(source, target, link.weight, delayed, link.enabled)
