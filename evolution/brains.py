"""Runs genomes as compiled networks, a whole population in one call."""

import math
import warnings
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evolution.activations import CODES, STEEPNESS, Activation, is_sigmoid, update_each
from evolution.arguments import check_distinct, listed
from evolution.genome import HIDDEN, PREFERENCE, Genome
from evolution.innovation import BIAS, action_id, sense_id
from evolution.kernels import Flags, Floats, Ints, kernel, quads, table
from evolution.networks import ABSENT, NEVER, Header, Networks, time_wakings, wire

_MOST_PASSES = 19  # the most updates of an `Activation.OPENNERO` network in one tick


class Brains:
    """A batch of runnable networks, one for each of `genomes`. A slot is an index into the batch.

    `senses` names the columns that `think` takes, and `actions` names the columns that it returns.
    They are matched to each genome by name. A genome's sense that is not in `senses` reads 0, and
    an action that a genome lacks comes out as 0. A name that no genome knows is probably a typing
    mistake, so it gives a warning unless `quiet` is set.

    Each network remembers its neurons' values from one call of `think` to the next, for its delayed
    links to read. Raises `TypeError` if `genomes` is one genome and not a sequence, and
    `ValueError` if a name is listed twice and `quiet` is not set.
    """

    def __init__(
        self,
        genomes: Sequence[Genome],
        senses: Sequence[str],
        actions: Sequence[str],
        *,
        quiet: bool = False,
    ) -> None:
        if isinstance(genomes, Genome):
            raise TypeError("Brains takes a list of genomes: put one in brackets")
        self.senses = listed(senses)
        self.actions = listed(actions)
        if len(genomes) and not quiet:
            check_distinct("sense", self.senses)
            check_distinct("action", self.actions)
            _warn_of_unknown_names("sense", senses, {name for g in genomes for name in g.senses})
            _warn_of_unknown_names("action", actions, {name for g in genomes for name in g.actions})
        self.genomes = list(genomes)
        self._input_ids = np.array([*map(sense_id, senses), BIAS], np.int64)
        self._action_ids = np.array([*map(action_id, actions), action_id(PREFERENCE)], np.int64)
        neurons = max((len(genome.neurons) for genome in genomes), default=0)
        links = max((len(genome.links) for genome in genomes), default=0)
        # For each slot whose genome is not `runs_fast`, the code of each neuron's activation.
        self._codes: dict[int, Ints] = {}
        self._code_table: Ints | None = None
        self.networks = self._allocate(neurons, links, modes=1)
        for slot, genome in enumerate(genomes):
            self.install(slot, genome)

    def __len__(self) -> int:
        return len(self.genomes)

    def think(self, senses: ArrayLike, out: Floats | None = None) -> Floats:
        """Run every network for one tick, and return the actions, which are usually from -1 to 1.

        `senses` has shape (slots, senses), and the result has shape (slots, actions). A batch of
        one network also takes shape (senses,), and then returns shape (actions,).

        If `out` is given, the actions are written to it and it is returned. It may have extra rows
        and columns, which are left alone. Raises `ValueError` if `senses` has the wrong shape or
        `out` is too small or does not hold floats.
        """
        slots, actions = len(self.genomes), len(self.actions)
        senses = np.asarray(senses, np.float64)
        if slots == 1 and senses.ndim == 1:
            return np.asarray(self.think(senses[None], None if out is None else out[None])[0])
        if out is None:
            out = np.empty((slots, actions))
        if senses.shape != (slots, len(self.senses)):
            raise ValueError(
                f"senses must have shape {slots, len(self.senses)}, not {senses.shape}"
            )
        if len(out) < slots or out.shape[1] < actions:
            raise ValueError(f"out must have at least the shape {slots, actions}, not {out.shape}")
        if out.dtype.kind != "f":
            raise ValueError(f"out must hold floats, not {out.dtype}")
        if self._codes:
            _think_with_codes(senses, out, self._all_codes(), *self.networks)
        else:
            _think_all(senses, out, *self.networks)
        return out

    def install(self, slot: int, genome: Genome) -> None:
        """Put `genome` in `slot`, with an empty memory. The other networks keep their memory."""
        self.genomes[slot] = genome
        order = genome.neurons["depth"].argsort(kind="stable")
        self._codes.pop(slot % len(self), None)
        self._code_table = None
        if genome.runs_fast:
            sigmoid = genome.activation != Activation.TANH
            gain = STEEPNESS if genome.activation == Activation.STEEP else 1.0
        else:
            hidden, output = (
                CODES[genome.activation],
                CODES[genome.output_activation or genome.activation],
            )
            sigmoid, gain = bool(is_sigmoid(output)), 1.0
            self._codes[slot % len(self)] = np.where(
                genome.neurons["action"][order] == HIDDEN, hidden, output
            )
        genes, channels = (genome.neurons, genome.links, order), (self._input_ids, self._action_ids)
        if not wire(slot % len(self), *genes, sigmoid, gain, *channels, *self.networks):
            self._grow()
            self.reset(slot)
        elif genome.activation == Activation.OPENNERO:
            time_wakings(self.networks, slot % len(self), genome.neurons, genome.links, order)

    def reset(self, slot: int) -> None:
        """Clear the memory of the network in `slot`, as for the start of an episode."""
        self.networks.values[slot] = 0.0
        self.networks.headers["passes"][slot] = 0

    def mode(self, slot: int) -> int:
        """Return which mode (set of outputs) of `slot` acted last, as an index into its `modes`."""
        return int(self.networks.headers["mode"][slot])

    def reads(self, slot: int) -> Flags:
        """Return whether `slot` has an enabled link from each sense, with shape (senses,)."""
        neurons = self.networks.headers["neurons"][slot]
        links = self.networks.link_ends[slot, neurons - 1] if neurons else 0
        used = np.zeros(self.networks.values.shape[1], np.bool_)
        used[self.networks.sources[slot, :links]] = True
        return used[: len(self.senses)]

    def cost(self, slot: int) -> int:
        """Return the number of links that the network in `slot` evaluates in a typical tick.

        That is its number of enabled links, unless it is an OpenNERO network that has to repeat its
        update in every tick because no signal ever reaches one of its outputs.
        """
        repeats = _MOST_PASSES if self.networks.headers["outputs_awake"][slot] == NEVER else 1
        return repeats * int(self.genomes[slot].links["enabled"].sum())

    def activity(self, slot: int, values: Floats | None = None) -> dict[int, float]:
        """Return the latest value of each input and neuron of the network in `slot`, by node id.

        The values are read from the slot's own memory, or from `values` if it is given. `values`
        must be laid out like a row of `networks.values`.
        """
        values = self.networks.values[slot] if values is None else values
        neurons = self.genomes[slot].neurons
        ordered = neurons["id"][neurons["depth"].argsort(kind="stable")]
        ids = [*self._input_ids.tolist(), *ordered.tolist()]
        return dict(zip(ids, values.tolist(), strict=False))

    def _all_codes(self) -> Ints:
        """Return `_codes` with shape (slots, neurons). A slot that has none is all `ABSENT`."""
        if self._code_table is None:
            self._code_table = np.full((len(self), self.networks.link_ends.shape[1] + 1), ABSENT)
            for slot, codes in self._codes.items():
                self._code_table[slot, : len(codes)] = codes
        return self._code_table

    def _allocate(self, neurons: int, links: int, modes: int) -> Networks:
        """Return empty arrays in which every slot can hold a network of this size."""
        slots = len(self.genomes)
        return Networks(
            table(Header, slots),
            np.zeros((slots, neurons), np.int64),
            np.zeros((slots, links), np.uint32),
            np.zeros((slots, links)),
            np.full((slots, max(modes, 1), len(self._action_ids)), ABSENT, np.int64),
            np.zeros((slots, neurons), np.int64),
            np.zeros((slots, len(self._input_ids) + 2 * neurons)),
        )

    def _grow(self) -> None:
        """Enlarge the arrays past the largest genome, and rebuild every network with its memory."""
        old = self.networks
        self.networks = self._allocate(
            neurons=max(len(genome.neurons) for genome in self.genomes) * 3 // 2,
            links=max(len(genome.links) for genome in self.genomes) * 3 // 2,
            modes=max(len(genome.modes) for genome in self.genomes),
        )
        for slot, genome in enumerate(self.genomes):
            self.install(slot, genome)
            kept = len(self._input_ids) + min(old.headers["neurons"][slot], len(genome.neurons))
            self.networks.values[slot, :kept] = old.values[slot, :kept]
        self.networks.headers["passes"] = old.headers["passes"]


def _warn_of_unknown_names(kind: str, names: Sequence[str], known: set[str]) -> None:
    for name in (name for name in names if name not in known):
        guess = "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, known, 1))
        warnings.warn(f"no genome knows the {kind} {name!r}{guess}", stacklevel=3)


@kernel
def forward(networks: Networks, slot: int, values: Floats) -> None:
    """Update the neurons of the network in `slot` once, in order. `decide` then reads the actions.

    `values` is the memory to update, so several bodies can share one network. It is laid out like a
    row of `networks.values`, and the senses must already be in place.
    """
    header = networks.headers[slot]
    values[header.inputs - 1] = 1.0
    for column in range(header.inputs, header.inputs + header.neurons * header.recurrent):
        values[column + header.neurons] = values[column]
    start = 0
    for neuron in range(header.neurons):
        stop = networks.link_ends[slot, neuron]
        total = 0.0
        for link in range(np.uint64(start), np.uint64(stop)):  # unsigned indexes need no check
            total += networks.weights[slot, link] * values[networks.sources[slot, link]]
        values[header.inputs + neuron], start = _activate(total, header.sigmoid), stop


@kernel
def forward_four(networks: Networks, slot: int, values: Floats) -> None:
    """Do what `forward` does for four bodies that share a network. `values` has shape (columns, 4).

    Four bodies take little longer than one, since each sum is a single vector instruction.
    """
    header = networks.headers[slot]
    quads.store(values, header.inputs - 1, quads.zeros() + 1.0)
    for column in range(header.inputs, header.inputs + header.neurons * header.recurrent):
        quads.store(values, column + header.neurons, quads.load(values, column))
    start = 0
    for neuron in range(header.neurons):
        stop = networks.link_ends[slot, neuron]
        total = quads.zeros()
        for link in range(np.uint64(start), np.uint64(stop)):  # unsigned indexes need no check
            source = quads.load(values, networks.sources[slot, link])
            total = total + networks.weights[slot, link] * source
        quads.store(values, header.inputs + neuron, _activate(total, header.sigmoid))
        start = stop


@kernel
def decide(networks: Networks, slot: int, values: Floats, actions: Floats) -> int:
    """Write the outputs of the mode with the highest preference to `actions`, and return its index.

    `values` is the memory that `forward` has just updated. Actions run from -1 to 1.
    """
    header = networks.headers[slot]
    preference = networks.outputs.shape[2] - 1
    winner, highest = 0, -math.inf
    for mode in range(header.modes):
        column = networks.outputs[slot, mode, preference]
        value = 0.0 if column == ABSENT else values[column]
        if value > highest:
            winner, highest = mode, value
    for action in range(preference):
        column = networks.outputs[slot, winner, action]
        if column == ABSENT:
            actions[action] = 0.0
        else:
            actions[action] = 2.0 * values[column] - 1.0 if header.sigmoid else values[column]
    return winner


@kernel
def _activate(total: quads.Quad, sigmoid: bool) -> quads.Quad:
    """Return the sigmoid or tanh of `total`, to within 1e-10, without the slow call to `exp`.

    Padé's approximation gives exp(z) as a fraction for a small z, and each squaring doubles z.
    """
    z = quads.clipped(total * (1 / 32 if sigmoid else 1 / 16), 1.25)
    even, odd = 1.0 + z * z * (1 / 10), z * (1 / 2 + z * z * (1 / 120))
    numerator, denominator = even + odd, even - odd
    for _ in range(5):
        numerator, denominator = numerator * numerator, denominator * denominator
    return (numerator if sigmoid else numerator - denominator) / (numerator + denominator)


@kernel
def _think_all(senses: Floats, actions: Floats, *arrays: Any) -> None:
    """Do the work of `Brains.think`, without checking shapes.

    `arrays` are the fields of a `Networks`. Passing them as one tuple would be slower.
    """
    networks = Networks(*arrays)
    for slot in range(len(senses)):
        think_one(networks, slot, senses[slot], actions[slot])


@kernel
def think_one(networks: Networks, slot: int, senses: Floats, actions: Floats) -> None:
    """Run the network in `slot` for one tick, from its `senses` to its `actions`."""
    values = networks.values[slot]
    _take_in(senses, values)
    _settle(networks, slot, values)
    networks.headers[slot].mode = decide(networks, slot, values, actions)


@kernel
def _think_with_codes(senses: Floats, actions: Floats, codes: Ints, *arrays: Any) -> None:
    """Do what `_think_all` does, for a batch in which some neurons have the activation `codes`."""
    networks = Networks(*arrays)
    for slot in range(len(senses)):
        values, header = networks.values[slot], networks.headers[slot]
        _take_in(senses[slot], values)
        if codes[slot, 0] == ABSENT:
            _settle(networks, slot, values)
        else:
            ends, sources, own = networks.link_ends[slot], networks.sources[slot], codes[slot]
            update_each(
                ends, sources, networks.weights[slot], own[: header.neurons], header.inputs, values
            )
        header.mode = decide(networks, slot, values, actions[slot])


@kernel
def _take_in(senses: Floats, values: Floats) -> None:
    """Put one network's `senses` at the start of its memory."""
    for sense in range(len(senses)):
        values[sense] = senses[sense]


@kernel
def _settle(networks: Networks, slot: int, values: Floats) -> None:
    """Update a network once, or under OpenNERO's rule until a signal has reached every output."""
    header = networks.headers[slot]
    for _ in range(_MOST_PASSES):
        forward(networks, slot, values)
        header.passes += 1
        for neuron in range(header.neurons if header.passes < header.all_awake else 0):
            if networks.wakings[slot, neuron] > header.passes:
                values[header.inputs + neuron] = 0.0
        if header.passes >= header.outputs_awake:
            break
