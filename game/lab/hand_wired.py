"""Brains written out by hand: the dumbest things that could work, to hold trained ones against."""

from collections.abc import Mapping

import numpy as np

from evolution import Genome
from evolution.genome import Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id
from game.worlds.arena.senses import senses_offered
from game.worlds.measures import Needs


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

_AIM = {"foe.aim": 2.0}
TRIVIAL = {
    "statue": wired(turn=_AIM),
    "charger": wired(turn=_AIM, thrust={"bias": 3.0}),
    "kiter": wired(turn=_AIM, thrust={"foe.far": 3.0, "bias": 1.0}),
    "circler": wired(turn=_AIM, thrust={"foe.far": 1.5, "bias": 1.5}, strafe={"bias": 1.5}),
}
"""The plain ways to fight with any kit. All face the foe, and those that move find their way."""


def random_brain(rng: np.random.Generator) -> Genome:
    """Up to three links. Hardly any would aim, so every other one has that as its first."""
    senses = ["bias", *senses_offered(~Needs.FLAG, mirrored=True)]
    actions: dict[str, dict[str, float]] = {"turn": dict(_AIM)} if rng.random() < 0.5 else {}
    for _ in range(rng.integers(1, 4 - len(actions))):
        action, sense = str(rng.choice(["turn", "thrust", "strafe"])), str(rng.choice(senses))
        actions.setdefault(action, {})[sense] = rng.uniform(-4.0, 4.0)
    return wired(**actions)
