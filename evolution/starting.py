"""A first population and its settings, for those who have no reason to choose their own."""

from collections.abc import Sequence

import numpy as np

from evolution.activations import Activation
from evolution.genome import Genome
from evolution.multiobjective.nneat import NNeat
from evolution.multiobjective.variation import NeatSettings

_SETTINGS = NeatSettings(weight_share=0.12, crossover=0.2)  # a simple founder needs small changes
_SIMPLE_LINKS = 2  # the mean number of a simple founder's weights that are not 0


def evolver_for(
    senses: Sequence[str],
    actions: Sequence[str],
    seed: int | np.random.Generator | None = None,
    *,
    size: int = 50,
    noisy: bool = False,
    feed_forward: bool = False,
    memory: int = 0,
    activation: Activation | str = Activation.TANH,
    output_activation: Activation | str | None = None,
) -> NNeat:
    """Return an `NNeat` of `size` random networks with these senses and actions.

    All start dense, but in half of them nearly every weight is 0, since each start is several times
    quicker than the other on some tasks. Set `noisy` if a network's score varies from one trial to
    the next, and `feed_forward` if no network may remember anything. If the task cannot be done
    without memory, ask for about two neurons of `memory`, which every network then starts with.

    Raises `ValueError` if it is asked for both `feed_forward` and `memory`.
    """
    rng = np.random.default_rng(seed)
    founders = [Genome.dense(senses, actions, rng, memory=memory) for _ in range(size)]
    if not memory:
        founders[1::2] = [_simplified(each, rng) for each in founders[1::2]]
    founders = [each.with_activation(activation, output_activation) for each in founders]
    return NNeat(founders, rng, _SETTINGS, reevaluate=noisy, feed_forward=feed_forward)


def _simplified(genome: Genome, rng: np.random.Generator) -> Genome:
    """Set most weights to 0. If the links were left out, a run could stall for want of them."""
    links = genome.links.copy()
    links["weight"] *= rng.random(len(links)) * len(links) < _SIMPLE_LINKS
    return genome.with_links(links)
