"""The genome that every algorithm evolves."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import msgspec
import numpy as np

from evolution.gene_text import (
    LinkRecord,
    Weight,
    actions_among,
    decode_genes,
    dot_of,
    encode_genes,
)
from evolution.genes import HIDDEN, PREFERENCE, Link, Neuron
from evolution.innovation import BIAS, sense_id
from evolution.kernels import Table, row_dtype

__all__ = [
    "HIDDEN",
    "MAX_LINKS",
    "MAX_NEURONS",
    "PREFERENCE",
    "Activation",
    "Genome",
    "GenomeRecord",
    "Link",
    "Neuron",
    "genome_of",
    "record_of",
]

MAX_NEURONS = 2_000
MAX_LINKS = 20_000


class Activation(StrEnum):
    """A neuron's response to its summed input. Either way, an action runs from -1 to 1."""

    TANH = "tanh"
    SIGMOID = "sigmoid"
    STEEP = "steep"  # NEAT's sigmoid, 4.9 times as steep
    # A sigmoid, under OpenNERO's rule: a neuron stays at 0 until a signal has reached it, and a
    # tick is repeated until one has reached every output.
    OPENNERO = "opennero"


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Genome:
    """A neural network that names what it senses and what it drives.

    A genome is a value: operators return new genomes, which may share arrays with their parents.
    Never write to `neurons` or `links`.
    """

    senses: tuple[str, ...]
    actions: tuple[str, ...]
    neurons: Table  # of `Neuron`, sorted by id
    links: Table  # of `Link`, sorted by id
    activation: Activation = Activation.TANH

    @classmethod
    def from_genes(
        cls,
        senses: Iterable[str],
        actions: Iterable[str],
        neurons: Iterable[Neuron],
        links: Iterable[Link],
        activation: Activation = Activation.TANH,
    ) -> Self:
        """A genome with these genes, given in any order."""
        genes = _sorted(Neuron, neurons), _sorted(Link, links)
        return cls(tuple(senses), tuple(actions), *genes, activation)

    @classmethod
    def dense(
        cls,
        senses: Sequence[str],
        actions: Sequence[str],
        rng: np.random.Generator,
        activation: Activation = Activation.TANH,
        *,
        strength: float = 1.0,
        bias: bool = True,
    ) -> Self:
        """NEAT's starting point: every input linked to every action, within ± `strength`."""
        _check_names(senses, actions)
        outputs = [Neuron.output(action) for action in actions]
        links = _full_mesh([*map(sense_id, senses), *[BIAS] * bias], outputs, rng, strength)
        return cls.from_genes(senses, actions, outputs, links, activation)

    @classmethod
    def sparse(
        cls,
        senses: Sequence[str],
        actions: Sequence[str],
        rng: np.random.Generator,
        activation: Activation = Activation.TANH,
    ) -> Self:
        """FS-NEAT's starting point: one random link to each action, so most senses are ignored."""
        _check_names(senses, actions)
        inputs = [*map(sense_id, senses), BIAS]
        outputs = [Neuron.output(action) for action in actions]
        links = [
            Link.between(inputs[rng.integers(len(inputs))], output.id, rng.uniform(-1.0, 1.0))
            for output in outputs
        ]
        return cls.from_genes(senses, actions, outputs, links, activation)

    @staticmethod
    def from_json(text: str | bytes) -> "Genome":
        """The genome in `to_json`'s text, or in part of a team's file. Raises `ValueError`."""
        return genome_of(msgspec.json.decode(text, type=GenomeRecord))

    def to_json(self) -> str:
        """All of it, with each link's ends by name."""
        return msgspec.json.format(msgspec.json.encode(record_of(self)), indent=0).decode()

    def to_dot(self) -> str:
        """A drawing of the network, for Graphviz."""
        return dot_of(self.senses, self.actions, self.neuron_genes(), self.link_genes())

    def __repr__(self) -> str:
        sizes = {
            "hidden": np.count_nonzero(self.neurons["action"] == HIDDEN),
            "links": np.count_nonzero(self.links["enabled"]),
            "modes": len(self.modes),
        }
        facts = ", ".join(f"{name}={count}" for name, count in sizes.items())
        return f"<Genome {_few(self.senses)} -> {_few(self.actions)}; {facts}, {self.activation}>"

    def neuron_genes(self) -> list[Neuron]:
        """The neurons as plain records."""
        return list(map(Neuron._make, self.neurons.tolist()))

    def link_genes(self) -> list[Link]:
        """The links as plain records."""
        return list(map(Link._make, self.links.tolist()))

    @property
    def modes(self) -> list[int]:
        """The labels of the output modes, oldest first."""
        return sorted({neuron.mode for neuron in self.neuron_genes() if neuron.action != HIDDEN})

    def with_genes(self, neurons: Iterable[Neuron], links: Iterable[Link]) -> Self:
        """This genome with other genes."""
        return replace(self, neurons=_sorted(Neuron, neurons), links=_sorted(Link, links))

    def aware_of(self, senses: Iterable[str]) -> Self:
        """This genome with `senses` for mutation to link to."""
        new = tuple(sense for sense in dict.fromkeys(senses) if sense not in self.senses)
        return replace(self, senses=self.senses + new) if new else self

    def with_senses(
        self, senses: Iterable[str], rng: np.random.Generator, strength: float = 0.5
    ) -> Self:
        """This genome, with weak links to every output from each of `senses` that is new to it.

        At half the strength of a starting link they leave old skills intact, yet give selection
        something to work on at once.
        """
        _check_names(senses)
        new = [sense for sense in dict.fromkeys(senses) if sense not in self.senses]
        neurons = self.neuron_genes()
        outputs = [neuron for neuron in neurons if neuron.action != HIDDEN]
        if not new or len(self.links) + len(new) * len(outputs) > MAX_LINKS:
            return self
        links = self.link_genes() + _full_mesh(map(sense_id, new), outputs, rng, strength)
        return self.with_genes(neurons, links).aware_of(new)

    def with_actions(
        self, actions: Iterable[str], rng: np.random.Generator, strength: float = 0.5
    ) -> Self:
        """This genome, with each of `actions` that is new to it, weakly linked to every input.

        Its old actions stay just as they were.
        """
        _check_names(actions)
        new = [action for action in dict.fromkeys(actions) if action not in self.actions]
        outputs = [Neuron.output(action, mode) for action in new for mode in self.modes or [0]]
        links = _full_mesh([*map(sense_id, self.senses), BIAS], outputs, rng, strength)
        grown = self.with_genes(self.neuron_genes() + outputs, self.link_genes() + links)
        return replace(grown, actions=(*self.actions, *new)) if new else self


class GenomeRecord(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A genome as plain data. Without `actions`, they are read off the `neurons`."""

    activation: Activation
    senses: list[str]
    neurons: dict[str, Weight]  # their depths
    links: list[LinkRecord]
    actions: list[str] | None = None


def record_of(genome: Genome) -> GenomeRecord:
    """Return the genome as plain data. Raises `ValueError` if two neurons would share a name."""
    senses, actions = list(genome.senses), list(genome.actions)
    depths, links = encode_genes(senses, actions, genome.neuron_genes(), genome.link_genes())
    return GenomeRecord(genome.activation, senses, depths, links, actions)


def genome_of(record: GenomeRecord) -> Genome:
    """Build the genome that `record` describes. Raises `ValueError` if it is inconsistent."""
    actions = actions_among(record.neurons) if record.actions is None else record.actions
    neurons, links = decode_genes(record.senses, actions, record.neurons, record.links)
    return Genome.from_genes(record.senses, actions, neurons, links, record.activation)


def _check_names(*lists: Iterable[str]) -> None:
    for names in lists:
        if isinstance(names, str) and len(names) > 1:
            warnings.warn(f"each letter of {names!r} is taken as a name: use a list", stacklevel=3)


def _few(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 6 else [*names[:4], f"and {len(names) - 4} more"])


def _sorted(row: type, genes: Iterable[Neuron] | Iterable[Link]) -> Table:
    return np.array(sorted(genes), row_dtype(row))


def _full_mesh(
    sources: Iterable[int], targets: Sequence[Neuron], rng: np.random.Generator, strength: float
) -> list[Link]:
    return [
        Link.between(source, target.id, strength * (2.0 * rng.random() - 1.0))
        for source in sources
        for target in targets
    ]
