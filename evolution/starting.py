"""A first population and its settings, for those who have no reason to choose their own."""

from collections.abc import Sequence

import numpy as np

from evolution.activations import Activation
from evolution.genome import Genome
from evolution.multiobjective.nneat import NNeat
from evolution.multiobjective.variation import NeatSettings

_SETTINGS = NeatSettings(add_link=0.5)  # a sparse founder needs links far sooner than a dense one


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

    Half of them start dense and half sparse, since each start is several times quicker than the
    other on some tasks. Set `noisy` if a network's score varies from one trial to the next, and
    `feed_forward` if no network may remember anything. If the task cannot be done without memory,
    ask for about two neurons of `memory`, which every network then starts with.

    Raises `ValueError` if it is asked for both `feed_forward` and `memory`.
    """
    rng = np.random.default_rng(seed)
    founders = [
        Genome.sparse(senses, actions, rng)
        if number % 2 and not memory
        else Genome.dense(senses, actions, rng, memory=memory)
        for number in range(size)
    ]
    founders = [each.with_activation(activation, output_activation) for each in founders]
    return NNeat(founders, rng, _SETTINGS, reevaluate=noisy, feed_forward=feed_forward)
