"""Mirror symmetry, which halves a search: what is learned turning left holds turning right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from evolution.genome import HIDDEN, MAX_LINKS, Genome, Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id
from evolution.kernels import Flags

_EITHER = 0


@dataclass(frozen=True)
class Symmetry:
    """How a task's senses and actions look in a mirror.

    The `odd` ones change sign, as a turn or a bearing does. Those in `either` may be linked to
    anything, which lets a network choose a side. All others stay the same, as does the bias.
    A tanh network whose links all join like to like acts the same in the mirror.
    """

    odd: frozenset[str] = frozenset()
    either: frozenset[str] = frozenset()

    def signs(self, genome: Genome) -> dict[int, int]:
        """By node id: -1 if it is odd, 1 if it is even, and 0 if it may be either.

        A hidden neuron takes the sign of its strongest link to a node that has one, so one that
        splits a link carries on that link's side.
        """
        signs = {BIAS: 1} | {sense_id(name): self._sign(name) for name in genome.senses}
        actions = {action_id(name): self._sign(name) for name in genome.actions}
        signs |= {
            neuron.id: actions.get(neuron.action, _EITHER) for neuron in genome.neuron_genes()
        }
        unsigned = {neuron.id for neuron in genome.neuron_genes() if neuron.action == HIDDEN}
        links = sorted(genome.link_genes() if unsigned else [], key=lambda link: -abs(link.weight))
        ends = [(link.source, link.target) for link in links]
        ends += [pair[::-1] for pair in ends]  # what it drives counts before what drives it
        while found := [(a, signs[b]) for a, b in ends if a in unsigned and signs.get(b)]:
            signs |= dict(reversed(found))
            unsigned -= dict(found).keys()
        return signs

    def kept_by(self, genome: Genome) -> Flags:
        """For each link, whether it joins like to like."""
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
        """A genome with about `density` of the links that keep the symmetry, in ± `strength`."""
        bare = Genome.from_genes(senses, actions, map(Neuron.output, actions), [])
        return self._linked(bare, [*map(sense_id, senses), BIAS], rng, density, strength)

    def extend(
        self,
        genome: Genome,
        senses: Iterable[str],
        rng: np.random.Generator,
        density: float = 0.7,
        strength: float = 2.0,
    ) -> Genome:
        """`genome`, with links like a recruit's from each of `senses` that is new to it."""
        new = [sense for sense in senses if sense not in genome.senses]
        if not new:
            return genome
        return self._linked(genome.aware_of(new), list(map(sense_id, new)), rng, density, strength)

    def _linked(
        self,
        genome: Genome,
        sources: Sequence[int],
        rng: np.random.Generator,
        density: float,
        strength: float,
    ) -> Genome:
        signs, neurons = self.signs(genome), genome.neuron_genes()
        links = genome.link_genes() + [
            Link.between(source, neuron.id, rng.uniform(-strength, strength))
            for source in sources
            for neuron in neurons
            if neuron.action != HIDDEN
            and signs[source] * signs[neuron.id] >= 0
            and rng.random() < density
        ]
        return genome.with_genes(neurons, links[:MAX_LINKS])

    def _sign(self, name: str) -> int:
        return -1 if name in self.odd else _EITHER if name in self.either else 1
