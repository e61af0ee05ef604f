"""Brains written out by hand: the dumbest things that could work, to hold trained ones against."""

from collections.abc import Mapping

from evolution import Genome
from evolution.genome import Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id


def wired(**actions: Mapping[str, float]) -> Genome:
    """A genome from the weights into each action: `wired(turn={"flag.right": 3, "bias": 0})`."""
    senses = {sense for weights in actions.values() for sense in weights} - {"bias"}
    links = [
        Link.between(BIAS if sense == "bias" else sense_id(sense), action_id(action), weight)
        for action, weights in actions.items()
        for sense, weight in weights.items()
    ]
    return Genome.from_genes(sorted(senses), actions, map(Neuron.output, actions), links)


CHARGER = wired(turn={"enemy.aim": 2.0}, thrust={"bias": 3.0})
"""Runs at the nearest enemy. Its gun fires by itself."""

FLAG_RUNNER = wired(turn={"flag.right": 3.0}, thrust={"bias": 3.0})
"""Runs straight at the flag."""
