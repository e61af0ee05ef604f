"""Mirror symmetry, which halves a search: what is learned turning left also holds turning right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from evolution.arguments import distinct
from evolution.bounds import check_range
from evolution.gene_text import MAX_WEIGHT
from evolution.genome import HIDDEN, MAX_LINKS, Genome, Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id
from evolution.kernels import Flags

_EITHER = 0


@dataclass(frozen=True)
class Symmetry:
    """How a task's senses and actions change when left and right are swapped.

    - `odd`: the names of the senses and actions that change sign, as a turn or a bearing does.
    - `either`: the names that may be linked to anything, which lets a network choose a side.

    All other names are even: they stay the same, as the bias does. A link respects the symmetry
    unless it joins an odd node and an even node. If all of a tanh network's links join odd to odd
    or even to even, it answers mirrored senses with mirrored actions.
    """

    odd: frozenset[str] = frozenset()
    either: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for part in ("odd", "either"):
            object.__setattr__(self, part, frozenset(distinct("name", getattr(self, part))))

    def signs(self, genome: Genome) -> dict[int, int]:
        """Return the sign of each node of `genome`, by id: -1 for odd, 1 for even, 0 for either.

        A hidden neuron takes the sign of the odd or even node that it drives most strongly, or
        failing that, of the node that drives it most strongly. A neuron that splits a link
        therefore keeps that link's sign.
        """
        signs = {BIAS: 1} | {sense_id(name): self._sign(name) for name in genome.senses}
        actions = {action_id(name): self._sign(name) for name in genome.actions}
        signs |= {
            neuron.id: actions.get(neuron.action, _EITHER) for neuron in genome.neuron_genes()
        }
        unsigned = {neuron.id for neuron in genome.neuron_genes() if neuron.action == HIDDEN}
        links = sorted(genome.link_genes() if unsigned else [], key=lambda link: -abs(link.weight))
        ends = [(link.source, link.target) for link in links]
        ends += [pair[::-1] for pair in ends]  # outgoing links count before incoming links
        while found := [(a, signs[b]) for a, b in ends if a in unsigned and signs.get(b)]:
            signs |= dict(reversed(found))
            unsigned -= dict(found).keys()
        return signs

    def kept_by(self, genome: Genome) -> Flags:
        """Return whether each link of `genome` respects the symmetry, with shape (links,)."""
        signs = self.signs(genome)
        return np.array([signs[a.source] * signs[a.target] >= 0 for a in genome.link_genes()], bool)

    def recruit(
        self,
        senses: Sequence[str],
        actions: Sequence[str],
        rng: np.random.Generator,
        density: float = 0.7,
        strength: float = 2.0,
    ) -> Genome:
        """Return a random starting genome that respects the symmetry.

        The genome uses tanh and has no hidden neurons. Each link that the symmetry allows, from a
        sense or the bias to an action, is present with the chance `density`. Weights are uniform
        within ± `strength`.
        """
        bare = Genome.from_genes(senses, actions, map(Neuron.output, actions), [])
        return self._with_random_links(bare, [*map(sense_id, senses), BIAS], rng, density, strength)

    def extend(
        self,
        genome: Genome,
        senses: Iterable[str],
        rng: np.random.Generator,
        density: float = 0.7,
        strength: float = 2.0,
    ) -> Genome:
        """Return `genome` with `senses` added, and linked to its outputs as `recruit` links them.

        Senses that the genome already has are skipped. If the new links would take the genome past
        `MAX_LINKS`, it is returned unchanged.
        """
        aware = genome.aware_of(senses)
        if not (new := list(map(sense_id, aware.senses[len(genome.senses) :]))):
            return genome
        linked = self._with_random_links(aware, new, rng, density, strength)
        return linked if len(linked.links) <= MAX_LINKS else genome

    def _with_random_links(
        self,
        genome: Genome,
        sources: Sequence[int],
        rng: np.random.Generator,
        density: float,
        strength: float,
    ) -> Genome:
        check_range("density", density, 0, 1)
        check_range("strength", strength, 0, MAX_WEIGHT)
        signs, neurons = self.signs(genome), genome.neuron_genes()
        links = genome.link_genes() + [
            Link.between(source, neuron.id, rng.uniform(-strength, strength))
            for source in sources
            for neuron in neurons
            if neuron.action != HIDDEN
            and signs[source] * signs[neuron.id] >= 0
            and rng.random() < density
        ]
        return genome.with_genes(neurons, links)

    def _sign(self, name: str) -> int:
        return -1 if name in self.odd else _EITHER if name in self.either else 1
