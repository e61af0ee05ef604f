"""The genome that every algorithm evolves, and the record that it is saved as."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import msgspec
import numpy as np

from evolution.activations import FAST, Activation
from evolution.arguments import check_type, distinct, listed
from evolution.bounds import check_range
from evolution.gene_text import (
    MAX_WEIGHT,
    LinkRecord,
    Weight,
    actions_among,
    check_genes,
    decode_genes,
    dot_of,
    encode_genes,
)
from evolution.genes import HIDDEN, PREFERENCE, Link, Neuron
from evolution.innovation import BIAS, hidden_id, sense_id
from evolution.kernels import Table, row_dtype
from evolution.parsing import MEGABYTE, check_size, parsed

__all__ = [
    "HIDDEN",
    "MAX_GENOME_BYTES",
    "MAX_LINKS",
    "MAX_NEURONS",
    "PREFERENCE",
    "Activation",
    "Genome",
    "GenomeRecord",
    "Link",
    "Neuron",
    "check_population",
    "genome_of",
    "record_of",
]

# No operator grows a genome past these sizes, and no team file holds a larger one.
MAX_NEURONS = 2_000
MAX_LINKS = 20_000
_MOST_MEMORY = 100
MAX_GENOME_BYTES = 16 * MEGABYTE  # as JSON, which leaves room for about 300,000 links


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Genome:
    """The genes of one neural network, with names for its inputs and outputs.

    Make a genome with `dense`, `sparse`, `from_genes` or `from_json`, and run it with `Brains`.
    Genomes are immutable: operators return new genomes, which may share arrays with their parents,
    so never write to `neurons` or `links`. A genome is equal only to itself. To compare the
    contents of two, compare their `to_json()`.

    - `senses`: the names of the inputs. There is also a bias input, which always reads 1.
    - `actions`: the names of the outputs.
    - `neurons`: a record array with the fields of `Neuron`, sorted by id.
    - `links`: a record array with the fields of `Link`, sorted by id.
    - `activation`: the activation function of the neurons, or its name.
    - `output_activation`: that of the outputs, or None if it is the same.

    Raises `ValueError` if the activation is unknown or a name is listed twice, and `TypeError`
    unless the senses and the actions are lists of strings.
    """

    senses: tuple[str, ...]
    actions: tuple[str, ...]
    neurons: Table
    links: Table
    activation: Activation = Activation.TANH
    output_activation: Activation | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "senses", distinct("sense", self.senses))
        object.__setattr__(self, "actions", distinct("action", self.actions))
        if not isinstance(self.activation, Activation):
            object.__setattr__(self, "activation", Activation(self.activation))
        if self.output_activation is not None:
            pair = self.activation, Activation(self.output_activation)
            object.__setattr__(self, "output_activation", None if pair[0] == pair[1] else pair[1])
            if self.output_activation and Activation.OPENNERO in pair:
                raise ValueError("OpenNERO's activation cannot be mixed with another")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the genes as bytes, since kernels are slow to recognise a copy of their dtype."""
        genes = self.neurons.tobytes(), self.links.tobytes()
        activations = self.activation, self.output_activation
        return _unpickled, (self.senses, self.actions, *genes, *activations)

    @classmethod
    def from_genes(
        cls,
        senses: Iterable[str],
        actions: Iterable[str],
        neurons: Iterable[Neuron],
        links: Iterable[Link],
        activation: Activation = Activation.TANH,
    ) -> Self:
        """Build a genome from genes in any order. Raises `ValueError` if they do not fit."""
        neurons, links = list(neurons), list(links)
        genes = _sorted_table(Neuron, neurons), _sorted_table(Link, links)
        genome = cls(listed(senses), listed(actions), *genes, activation)
        check_genes(genome.senses, genome.actions, neurons, links)
        return genome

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
        memory: int = 0,
    ) -> Self:
        """Return NEAT's starting network, in which every sense is linked to every action.

        Weights are uniform within ± `strength`. The bias input is linked like a sense if `bias` is
        true. There are as many hidden neurons as `memory`. If there are any, they read every
        sense and feed every action, and each neuron has a delayed link from every neuron.
        """
        senses, actions = distinct("sense", senses), distinct("action", actions)
        outputs = [Neuron.output(action) for action in actions]
        check_range("memory", memory, 0, _MOST_MEMORY)
        hidden = [Neuron(hidden_id(BIAS, number), 0.5) for number in range(memory)]
        neurons = outputs + hidden
        links = _full_mesh([*map(sense_id, senses), *[BIAS] * bias], neurons, rng, strength)
        if hidden:
            links += _full_mesh([each.id for each in hidden], outputs, rng, strength)
            links += _full_mesh([each.id for each in neurons], neurons, rng, strength, delayed=True)
        return cls.from_genes(senses, actions, neurons, links, activation)

    @classmethod
    def sparse(
        cls,
        senses: Sequence[str],
        actions: Sequence[str],
        rng: np.random.Generator,
        activation: Activation = Activation.TANH,
    ) -> Self:
        """Return FS-NEAT's starting network, which ignores most senses.

        Each action gets one link, from a random sense or the bias, with a weight within ± 1.
        """
        senses, actions = distinct("sense", senses), distinct("action", actions)
        inputs = [*map(sense_id, senses), BIAS]
        outputs = [Neuron.output(action) for action in actions]
        links = [
            Link.between(inputs[rng.integers(len(inputs))], output.id, rng.uniform(-1.0, 1.0))
            for output in outputs
        ]
        return cls.from_genes(senses, actions, outputs, links, activation)

    @staticmethod
    def from_json(text: str | bytes) -> "Genome":
        """Parse the text that `to_json` returns, or one genome from a team file.

        Raises `ValueError` if the text is over 16 MB, is not JSON, or does not describe a
        consistent genome.
        """
        return genome_of(parsed("the genome", text, GenomeRecord, MAX_GENOME_BYTES))

    def to_json(self) -> str:
        """Return the whole genome as one line of JSON, in which links name their ends.

        Raises `ValueError` if `from_json` could not read the result: for example, if two outputs
        would get the same name, as the action `turn/2` and the action `turn` in mode 2 would.
        """
        data = msgspec.json.format(msgspec.json.encode(record_of(self)), indent=0)
        check_size("the genome", len(data), MAX_GENOME_BYTES)
        return data.decode()

    def to_dot(self) -> str:
        """Return a drawing of the network in Graphviz's DOT language.

        Senses are on the left and actions on the right. A link is blue if its weight is positive,
        orange if it is negative, and dashed if the link is delayed. Disabled links are left out.
        """
        return dot_of(self.senses, self.actions, self.neuron_genes(), self.link_genes())

    def __repr__(self) -> str:
        sizes = {
            "hidden": np.count_nonzero(self.neurons["action"] == HIDDEN),
            "links": np.count_nonzero(self.links["enabled"]),
            "modes": len(self.modes),
        }
        facts = ", ".join(f"{name}={count}" for name, count in sizes.items())
        senses, actions = _abbreviated(self.senses), _abbreviated(self.actions)
        return (
            f"<Genome {senses} -> {actions}; {facts}, {'/'.join(filter(None, self.activations))}>"
        )

    def neuron_genes(self) -> list[Neuron]:
        """Return the neurons as a new list of named tuples, sorted by id."""
        return list(map(Neuron._make, self.neurons.tolist()))

    def link_genes(self) -> list[Link]:
        """Return all the links, even disabled ones, as a new list of named tuples, sorted by id."""
        return list(map(Link._make, self.links.tolist()))

    @property
    def modes(self) -> list[int]:
        """The numbers of the genome's modes, oldest first. Deleted modes leave gaps.

        A mode is one full set of output neurons, and only one mode acts in each tick. Most genomes
        have only mode 0.
        """
        return sorted({neuron.mode for neuron in self.neuron_genes() if neuron.action != HIDDEN})

    @property
    def activations(self) -> tuple[Activation, Activation | None]:
        """The two activation fields. Only genomes for which they are equal can mate."""
        return self.activation, self.output_activation

    @property
    def runs_fast(self) -> bool:
        """Whether the kernels that the game and the built-in tasks call can run this network."""
        return self.activation in FAST and self.output_activation is None

    def with_activation(
        self, hidden: Activation | str, output: Activation | str | None = None
    ) -> Self:
        """Return this genome with another activation, and if it is given, one for its `output`s."""
        outputs = None if output is None else Activation(output)
        return replace(self, activation=Activation(hidden), output_activation=outputs)

    def with_links(self, links: Table) -> Self:
        """Return a copy of this genome with another table of links, which is sorted by id."""
        return type(self)(self.senses, self.actions, self.neurons, links, *self.activations)

    def with_genes(self, neurons: Iterable[Neuron], links: Iterable[Link]) -> Self:
        """Return a copy of this genome with `neurons` and `links` in place of its own."""
        return replace(
            self, neurons=_sorted_table(Neuron, neurons), links=_sorted_table(Link, links)
        )

    def aware_of(self, senses: Iterable[str]) -> Self:
        """Return this genome with `senses` added but not linked, so that mutation can link them."""
        new = _new_names(senses, self.senses)
        return replace(self, senses=self.senses + new) if new else self

    def with_senses(
        self, senses: Iterable[str], rng: np.random.Generator, strength: float = 0.5
    ) -> Self:
        """Return this genome with `senses` added, each weakly linked to every output.

        Senses that it already has are skipped. The new weights are uniform within ± `strength`. The
        default, half the strength of a starting link, leaves old skills intact, yet gives selection
        something to work on at once. If the new links would take the genome past `MAX_LINKS`, it is
        returned unchanged.
        """
        new = _new_names(senses, self.senses)
        neurons = self.neuron_genes()
        outputs = [neuron for neuron in neurons if neuron.action != HIDDEN]
        if not new or len(self.links) + len(new) * len(outputs) > MAX_LINKS:
            return self
        links = self.link_genes() + _full_mesh(map(sense_id, new), outputs, rng, strength)
        return self.with_genes(neurons, links).aware_of(new)

    def with_actions(
        self, actions: Iterable[str], rng: np.random.Generator, strength: float = 0.5
    ) -> Self:
        """Return this genome with `actions` added to each mode, weakly linked from every input.

        Actions that it already has are skipped, and behave exactly as before. The new weights are
        uniform within ± `strength`. Raises `ValueError` if that would take the genome past
        `MAX_NEURONS` or `MAX_LINKS`.
        """
        if not (new := _new_names(actions, self.actions)):
            return self
        outputs = [Neuron.output(action, mode) for action in new for mode in self.modes or [0]]
        links = _full_mesh([*map(sense_id, self.senses), BIAS], outputs, rng, strength)
        grown = self.with_genes(self.neuron_genes() + outputs, self.link_genes() + links)
        check_range("the number of neurons", len(grown.neurons), 0, MAX_NEURONS)
        check_range("the number of links", len(grown.links), 0, MAX_LINKS)
        return replace(grown, actions=self.actions + new)


class GenomeRecord(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A genome as JSON stores it. If `actions` is None, the names of the `neurons` imply them."""

    activation: Activation
    senses: list[str]
    neurons: dict[str, Weight]  # each neuron's depth, by its name
    links: list[LinkRecord]
    actions: list[str] | None = None
    output_activation: Activation | None = None


def record_of(genome: Genome) -> GenomeRecord:
    """Return the genome as plain data. Raises `ValueError` if `genome_of` would refuse it."""
    senses, actions = list(map(str, genome.senses)), list(map(str, genome.actions))
    genes = genome.neuron_genes(), genome.link_genes()
    check_genes(senses, actions, *genes)
    depths, links = encode_genes(senses, actions, *genes)
    return GenomeRecord(genome.activation, senses, depths, links, actions, genome.output_activation)


def genome_of(record: GenomeRecord) -> Genome:
    """Build the genome that `record` describes. Raises `ValueError` if it is inconsistent."""
    actions = actions_among(record.neurons) if record.actions is None else record.actions
    neurons, links = decode_genes(record.senses, actions, record.neurons, record.links)
    genes = _sorted_table(Neuron, neurons), _sorted_table(Link, links)
    activations = record.activation, record.output_activation
    return Genome(tuple(record.senses), tuple(actions), *genes, *activations)


def check_population(genomes: Iterable[Genome], rng: np.random.Generator) -> None:
    """Raise `TypeError` unless an algorithm was given genomes and a random generator."""
    check_type("rng", rng, np.random.Generator, "np.random.default_rng(0)")
    for genome in genomes:
        check_type("each of the population", genome, Genome, "Genome.dense(senses, actions, rng)")


def _unpickled(
    senses: tuple[str, ...], actions: tuple[str, ...], neurons: bytes, links: bytes, *rest: Any
) -> Genome:
    genes = zip(map(bytearray, (neurons, links)), map(row_dtype, (Neuron, Link)), strict=True)
    neuron_table, link_table = (np.frombuffer(data, dtype) for data, dtype in genes)
    return Genome(senses, actions, neuron_table, link_table, *rest)


def _new_names(names: Iterable[str], known: Sequence[str]) -> tuple[str, ...]:
    """Return each of `names` that is not `known`, once."""
    return tuple(name for name in dict.fromkeys(listed(names)) if name not in known)


def _abbreviated(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 6 else [*names[:4], f"and {len(names) - 4} more"])


def _sorted_table(row: type, genes: Iterable[Neuron] | Iterable[Link]) -> Table:
    return np.array(sorted(genes), row_dtype(row))


def _full_mesh(
    sources: Iterable[int],
    targets: Sequence[Neuron],
    rng: np.random.Generator,
    strength: float,
    delayed: bool = False,
) -> list[Link]:
    """Return a link from every source to every target, with weights within ± `strength`."""
    check_range("strength", strength, 0, MAX_WEIGHT)
    return [
        Link.between(source, target.id, strength * (2.0 * rng.random() - 1.0), delayed)
        for source in sources
        for target in targets
    ]
