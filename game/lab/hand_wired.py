"""Hand-wired brains: the simplest that could work, as baselines for trained brains."""

from collections.abc import Mapping

import numpy as np

from evolution import Genome
from evolution.genome import Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id
from game.worlds.arena.senses import senses_offered
from game.worlds.measures import Needs


def wired(**actions: Mapping[str, float]) -> Genome:
    """Build a genome from the weights of the links into each action, keyed by sense.

    For example: `wired(turn={"flag.right": 3, "bias": 0})`.
    """
    senses = {sense for weights in actions.values() for sense in weights} - {"bias"}
    links = [
        Link.between(BIAS if sense == "bias" else sense_id(sense), action_id(action), weight)
        for action, weights in actions.items()
        for sense, weight in weights.items()
    ]
    return Genome.from_genes(sorted(senses), actions, map(Neuron.output, actions), links)


CHARGER = wired(turn={"enemy.aim": 2.0}, thrust={"bias": 3.0})
"""A brain that runs at the nearest enemy. Its gun fires automatically."""

FLAG_RUNNER = wired(turn={"flag.right": 3.0}, thrust={"bias": 3.0})
"""A brain that runs straight at the flag."""

_AIM = {"foe.aim": 2.0}
_LEAD = _AIM | {"foe.lead": 2.0}

CAMPER = wired(
    turn=_LEAD, thrust={"floor.ahead": 4.0}, strafe={"bolt.out_right": 3.0, "floor.right": 4.0}
)
"""A brain that aims, leads and dodges, and moves only when the floor closes."""

DODGER = wired(turn=_LEAD, thrust={"foe.far": 3.0, "bias": 1.0}, strafe={"bolt.out_right": 3.0})
"""A brain that aims, leads and dodges, and keeps the foe just within its range."""

VETERAN = wired(
    turn={"foe.aim": 2.5, "foe.lead": 1.5},
    thrust={"bias": 2.0, "foe.far": 2.0, "floor.ahead": 4.0}
    | {"bolt.out_ahead": 3.0, "bolt.coming": -2.0, "mate.fitter": -3.0, "mate.behind": -2.0},
    strafe={"bolt.out_right": 4.0, "self.sliding_right": 1.5, "mate.right": -1.5, "floor.right": 3},
)
"""The best brain that we could wire, with tricks that were copied from evolved ones.

It also keeps a dodge going, holds a line with its mates, spreads out and falls back when hurt.
"""

UNDER_FIRE = (
    DODGER,
    wired(
        turn=_LEAD,
        thrust={"foe.far": 4.0, "bias": 1.0, "self.wounds": -9.0},
        strafe={"bolt.out_right": 4.0},
    ),
)
"""Brains for a drill with guns. Both dodge, and the second leaves once it has been hit."""

WIRED_BRAINS = {
    "statue": wired(turn=_AIM),
    "charger": wired(turn=_AIM, thrust={"bias": 3.0}),
    "kiter": wired(turn=_AIM, thrust={"foe.far": 3.0, "bias": 1.0}),
    "circler": wired(turn=_AIM, thrust={"foe.far": 1.5, "bias": 1.5}, strafe={"bias": 1.5}),
    "camper": CAMPER,
    "dodger": DODGER,
    "veteran": VETERAN,
}
"""Ways to fight with any kit, from the simplest up.

All face the foe, or the route to a hidden one.
"""


def random_brain(rng: np.random.Generator) -> Genome:
    """Return a genome with up to three random links.

    Hardly any random brain would aim, so half of them get the aiming link as their first.
    """
    senses = ["bias", *senses_offered(~Needs.FLAG, mirrored=True)]
    actions: dict[str, dict[str, float]] = {"turn": dict(_AIM)} if rng.random() < 0.5 else {}
    for _ in range(rng.integers(1, 4 - len(actions))):
        action, sense = str(rng.choice(["turn", "thrust", "strafe"])), str(rng.choice(senses))
        actions.setdefault(action, {})[sense] = rng.uniform(-4.0, 4.0)
    return wired(**actions)
