"""The genome that every algorithm evolves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from evolution.innovation import BIAS, action_id, link_id, sense_id
from evolution.kernels import Table, row_dtype

MAX_NEURONS = 2_000
MAX_LINKS = 20_000

PREFERENCE = "preference"
"""The action that bids for its mode: the mode whose bid is highest acts."""

HIDDEN = 0
"""The `action` of a neuron that is no output."""


class Activation(StrEnum):
    """A neuron's response to its summed input. Either way, an action runs from -1 to 1."""

    TANH = "tanh"
    SIGMOID = "sigmoid"
    STEEP = "steep"  # NEAT's sigmoid, 4.9 times as steep
    # A sigmoid, under OpenNERO's rule: a neuron stays at 0 until a signal has reached it, and a
    # tick is repeated until one has reached every output.
    OPENNERO = "opennero"


class Neuron(NamedTuple):
    """A hidden or output node. Inputs need no genes: `Genome.senses` names them."""

    id: int
    depth: float  # shallow neurons update first; inputs lie at 0 and the first outputs at 1
    action: int = HIDDEN  # for an output, the `action_id` of its action
    mode: int = 0

    @classmethod
    def output(cls, action: str, mode: int = 0, depth: float = 1.0) -> Self:
        """The neuron that drives `action` in `mode`."""
        return cls(action_id(action, mode), depth, action_id(action), mode)


class Link(NamedTuple):
    """A weighted connection from an input or neuron to a neuron."""

    id: int
    source: int
    target: int
    weight: float
    enabled: bool
    delayed: bool  # reads the value that its source neuron had one tick ago

    @classmethod
    def between(
        cls, source: int, target: int, weight: float, delayed: bool = False, enabled: bool = True
    ) -> Self:
        """The link from node `source` to neuron `target`."""
        return cls(link_id(source, target, delayed), source, target, weight, enabled, delayed)


@dataclass(frozen=True, eq=False, slots=True)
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
        inputs = [*map(sense_id, senses), BIAS]
        outputs = [Neuron.output(action) for action in actions]
        links = [
            Link.between(inputs[rng.integers(len(inputs))], output.id, rng.uniform(-1.0, 1.0))
            for output in outputs
        ]
        return cls.from_genes(senses, actions, outputs, links, activation)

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
        new = tuple(sense for sense in senses if sense not in self.senses)
        return replace(self, senses=self.senses + new) if new else self

    def with_senses(
        self, senses: Iterable[str], rng: np.random.Generator, strength: float = 0.5
    ) -> Self:
        """This genome, with weak links to every output from each of `senses` that is new to it.

        At half the strength of a starting link they leave old skills intact, yet give selection
        something to work on at once.
        """
        new = [sense for sense in senses if sense not in self.senses]
        neurons = self.neuron_genes()
        outputs = [neuron for neuron in neurons if neuron.action != HIDDEN]
        if not new or len(self.links) + len(new) * len(outputs) > MAX_LINKS:
            return self
        links = self.link_genes() + _full_mesh(map(sense_id, new), outputs, rng, strength)
        return self.with_genes(neurons, links).aware_of(new)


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
