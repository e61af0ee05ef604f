"""The arrays that hold a batch of networks, and the kernels that write a genome into them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.genome import HIDDEN
from evolution.kernels import Floats, Ints, Table, kernel

ABSENT = -1  # in place of an index: there is no such node
NEVER = 2**62  # in place of a pass number: the neuron never wakes


class Header(NamedTuple):
    """The size and state of one network.

    A pass is one update of every neuron. Under `Activation.OPENNERO`, a neuron stays at 0 until a
    signal reaches it and it "wakes". With other activations, every neuron is awake from the start.
    """

    inputs: int  # the number of senses, plus 1 for the bias
    neurons: int
    modes: int
    mode: int  # the index of the mode that acted last
    sigmoid: bool
    recurrent: bool  # whether any delayed link reads a neuron
    passes: int  # the number of passes since the memory was cleared
    all_awake: int  # the pass by which every neuron is awake
    outputs_awake: int  # the pass by which every output is awake; 0 if repeats would not matter


class Networks(NamedTuple):
    """A batch of networks as arrays, with one row for each slot. Kernels pass it to `forward`.

    Neurons are stored in update order, and links are grouped by the neuron that they feed.
    """

    headers: Table  # (slots,): a `Header` for each network
    link_ends: Ints  # (slots, neurons): where each neuron's incoming links stop
    # (slots, links): the column of `values` that each link reads. Unsigned indices are faster.
    sources: NDArray[np.uint32]
    weights: Floats  # (slots, links)
    # (slots, modes, actions + 1): the column of `values` for each action, then for the preference.
    outputs: Ints
    wakings: Ints  # (slots, neurons): the pass in which each neuron wakes; only for OpenNERO
    values: Floats  # (slots, columns): senses, bias, neurons, then the neurons a tick ago


@kernel
def _position(ids: Ints, wanted: int) -> int:
    for i in range(len(ids)):
        if ids[i] == wanted:
            return i
    return ABSENT


@kernel(allocates=True)
def _ranks(order: Ints) -> Ints:
    """Return the position of each index in `order`, which is the inverse permutation."""
    ranks = np.empty(len(order), np.int64)
    for rank, index in enumerate(order):
        ranks[index] = rank
    return ranks


@kernel
def _rank_of(wanted: int, neurons: Table, ranks: Ints) -> int:
    """Return the position in the update order of the neuron with id `wanted`, or `ABSENT`.

    `neurons` is sorted by id, so a binary search finds it.
    """
    low, high = 0, len(neurons)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if neurons[middle].id < wanted else (low, middle)
    return ranks[low] if low < len(neurons) and neurons[low].id == wanted else ABSENT


@kernel(allocates=True)
def time_wakings(networks: Networks, slot: int, neurons: Table, links: Table, order: Ints) -> None:
    """Work out the pass in which each neuron of an OpenNERO network wakes, and store it in `slot`.

    A neuron wakes when its turn comes in the update `order` and it has an enabled link from an
    input or from a neuron that is awake.
    """
    header, wakings = networks.headers[slot], networks.wakings[slot]
    wakings[: len(neurons)], ranks = NEVER, _ranks(order)
    connections = [
        (_rank_of(link.source, neurons, ranks), _rank_of(link.target, neurons, ranks))
        for link in links
        if link.enabled
    ]
    changed = True
    while changed:
        changed = False
        for source, target in connections:
            # A source that comes earlier in the order wakes its target within the same pass.
            waking = 1 if source == ABSENT else wakings[source] + (source >= target)
            if waking < wakings[target]:
                wakings[target], changed = waking, True
    for rank in range(len(neurons)):
        header.all_awake = max(header.all_awake, wakings[rank])
        if neurons[order[rank]].action != HIDDEN:
            header.outputs_awake = max(header.outputs_awake, wakings[rank])
    # Repeating a pass changes nothing unless some output has a link from a neuron that wakes.
    for source, target in connections:
        to_output = neurons[order[target]].action != HIDDEN
        if to_output and source != ABSENT and wakings[source] < NEVER:
            return
    header.outputs_awake = 0


@kernel(allocates=True)
def wire(
    slot: int,
    neurons: Table,
    links: Table,
    order: Ints,
    sigmoid: bool,
    gain: float,
    input_ids: Ints,
    action_ids: Ints,
    *arrays: Any,
) -> bool:
    """Write a genome's genes into `slot`, and clear its memory. Return False if they do not fit.

    `order` lists the indices of `neurons` in update order, and `gain` multiplies every weight.
    `input_ids` has the ids of the batch's senses and then of the bias. `action_ids` has the ids of
    its actions and then of the preference. `arrays` are the fields of `Networks`, which numba
    takes much faster one by one than as a tuple.
    """
    networks = Networks(*arrays)
    count, first = len(neurons), len(input_ids)
    if count > networks.link_ends.shape[1] or len(links) > networks.weights.shape[1]:
        return False
    header = networks.headers[slot]
    header.neurons, header.mode, header.sigmoid, header.recurrent = count, 0, sigmoid, False
    header.inputs, header.passes, header.all_awake, header.outputs_awake = first, 0, 0, 0
    networks.values[slot] = 0.0

    ranks, link_ends = _ranks(order), networks.link_ends[slot]
    columns, targets = np.empty(len(links), np.int64), np.empty(len(links), np.int64)
    link_ends[:] = 0
    for number, link in enumerate(links):
        column, target = _position(input_ids, link.source), _rank_of(link.target, neurons, ranks)
        source = _rank_of(link.source, neurons, ranks)
        if column == ABSENT and source != ABSENT:
            column = first + source + (count if link.delayed else 0)
        if not link.enabled or column == ABSENT:  # ABSENT: a sense that this batch lacks
            target = ABSENT
        columns[number], targets[number] = column, target
        if target != ABSENT:
            link_ends[target] += 1
            header.recurrent |= link.delayed and column >= first
    written = 0
    for rank in range(count):  # turn each neuron's link count into the index of its first link
        link_ends[rank], written = written, written + link_ends[rank]
    for number in range(len(links)):
        target = targets[number]
        if target != ABSENT:
            networks.sources[slot, link_ends[target]] = columns[number]
            networks.weights[slot, link_ends[target]] = gain * links[number].weight
            link_ends[target] += 1

    networks.outputs[slot] = ABSENT
    header.modes, label = 0, -1
    while True:  # visit the mode numbers in rising order; deleted modes leave gaps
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
