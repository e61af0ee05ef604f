"""A batch of networks as arrays, and how a genome is wired into them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.genome import HIDDEN
from evolution.kernels import Floats, Ints, Table, kernel

ABSENT = -1
NEVER = 2**62


class Header(NamedTuple):
    """The size and state of one network."""

    inputs: int  # the senses and the bias
    neurons: int
    modes: int
    mode: int  # which acted last, counted from 0
    sigmoid: bool
    recurrent: bool
    passes: int  # since its memory was cleared
    all_awake: int  # the pass by which every neuron is awake, and every output
    outputs_awake: int


class Networks(NamedTuple):
    """A batch of networks as arrays, one row a slot. Kernels pass it to `forward`."""

    headers: Table  # (slots,)
    link_ends: Ints  # (slots, neurons): where each neuron's incoming links stop
    sources: NDArray[np.uint32]  # (slots, links): columns of `values`; unsigned indexes faster
    weights: Floats  # (slots, links)
    outputs: Ints  # (slots, modes, actions + 1): columns of `values`; the last is the preference
    wakings: Ints  # (slots, neurons): the pass in which each wakes; 0 but for OpenNERO's
    values: Floats  # (slots, columns): senses, bias, neurons, then the neurons a tick ago


@kernel
def _position(ids: Ints, wanted: int) -> int:
    for i in range(len(ids)):
        if ids[i] == wanted:
            return i
    return ABSENT


@kernel(allocates=True)
def _ranks(order: Ints) -> Ints:
    ranks = np.empty(len(order), np.int64)
    for rank, index in enumerate(order):
        ranks[index] = rank
    return ranks


@kernel
def _rank_of(wanted: int, neurons: Table, ranks: Ints) -> int:
    """A neuron's place in the order of updating, by bisection, as genes are sorted by id."""
    low, high = 0, len(neurons)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if neurons[middle].id < wanted else (low, middle)
    return ranks[low] if low < len(neurons) and neurons[low].id == wanted else ABSENT


@kernel(allocates=True)
def time_wakings(networks: Networks, slot: int, neurons: Table, links: Table, order: Ints) -> None:
    """A neuron wakes in the first pass that finds, in order, a link to it from anything awake."""
    header, wakings = networks.headers[slot], networks.wakings[slot]
    wakings[: len(neurons)], ranks = NEVER, _ranks(order)
    ends = [
        (_rank_of(link.source, neurons, ranks), _rank_of(link.target, neurons, ranks))
        for link in links
        if link.enabled
    ]
    changed = True
    while changed:
        changed = False
        for source, target in ends:
            # A source that comes earlier in the order passes its waking on within the same pass.
            waking = 1 if source == ABSENT else wakings[source] + (source >= target)
            if waking < wakings[target]:
                wakings[target], changed = waking, True
    for rank in range(len(neurons)):
        header.all_awake = max(header.all_awake, wakings[rank])
        if neurons[order[rank]].action != HIDDEN:
            header.outputs_awake = max(header.outputs_awake, wakings[rank])
    # Repeats change nothing unless some output hears from a neuron that wakes.
    for source, target in ends:
        to_output = neurons[order[target]].action != HIDDEN
        if to_output and source != ABSENT and wakings[source] < NEVER:
            return
    header.outputs_awake = 0


@kernel(allocates=True)
def wire(
    networks: Networks,
    slot: int,
    neurons: Table,
    links: Table,
    order: Ints,
    sigmoid: bool,
    gain: float,
    input_ids: Ints,
    action_ids: Ints,
) -> bool:
    """Write a genome into a slot, its neurons in `order`. False if the slot is too small."""
    count, first = len(neurons), len(input_ids)
    if count > networks.link_ends.shape[1] or len(links) > networks.weights.shape[1]:
        return False
    header = networks.headers[slot]
    header.neurons, header.mode, header.sigmoid, header.recurrent = count, 0, sigmoid, False
    header.inputs, header.passes, header.all_awake, header.outputs_awake = first, 0, 0, 0
    networks.values[slot] = 0.0

    ranks, ends = _ranks(order), networks.link_ends[slot]
    columns, targets = np.empty(len(links), np.int64), np.empty(len(links), np.int64)
    ends[:] = 0
    for number, link in enumerate(links):
        column, target = _position(input_ids, link.source), _rank_of(link.target, neurons, ranks)
        source = _rank_of(link.source, neurons, ranks)
        if column == ABSENT and source != ABSENT:
            column = first + source + (count if link.delayed else 0)
        if not link.enabled or column == ABSENT:  # a sense that this batch lacks
            target = ABSENT
        columns[number], targets[number] = column, target
        if target != ABSENT:
            ends[target] += 1
            header.recurrent |= link.delayed and column >= first
    written = 0
    for rank in range(count):  # from how many links each neuron has, to where they start
        ends[rank], written = written, written + ends[rank]
    for number in range(len(links)):
        target = targets[number]
        if target != ABSENT:
            networks.sources[slot, ends[target]] = columns[number]
            networks.weights[slot, ends[target]] = gain * links[number].weight
            ends[target] += 1

    networks.outputs[slot] = ABSENT
    header.modes, label = 0, -1
    while True:  # through the mode labels in rising order; deleted modes leave gaps
        following = -1
        for neuron in neurons:
            later = neuron.action != HIDDEN and neuron.mode > label
            if later and (following < 0 or neuron.mode < following):
                following = neuron.mode
        if following < 0:
            return True
        if header.modes == networks.outputs.shape[1]:
            return False
        label = following
        for rank in range(count):
            neuron = neurons[order[rank]]
            action = _position(action_ids, neuron.action)
            if neuron.mode == label and action != ABSENT:
                networks.outputs[slot, header.modes, action] = first + rank
        header.modes += 1
