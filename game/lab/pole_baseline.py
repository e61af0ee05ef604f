"""Double pole balancing written the usual way: neat-python's networks and a Python simulator."""

import math
from collections.abc import Sequence
from typing import Any

import neat

from evolution import Genome
from evolution.innovation import sense_id
from evolution.tasks import poles


def network_like(genome: Genome) -> Any:
    """neat-python's form of a network that has no hidden neuron."""
    weights = {link.source: link.weight for link in genome.link_genes()}
    links = [(-1 - i, weights[sense_id(sense)]) for i, sense in enumerate(poles.SENSES)]
    steepness = 4.9 / 5  # its sigmoid multiplies by 5
    output = (0, neat.activations.sigmoid_activation, sum, 0.0, steepness, links)
    return neat.nn.FeedForwardNetwork([key for key, _ in links], [0], [output])


def decisions_survived(network: Any) -> int:
    """One episode."""
    state: Sequence[float] = poles.START
    for decision in range(poles.DECISIONS):
        [output] = network.activate(
            [s / scale for s, scale in zip(state, poles.SCALES, strict=True)]
        )
        for _ in range(2):
            state = _step(state, poles.FORCE * (2 * output - 1))
        if abs(state[0]) > poles.TRACK or max(abs(state[2]), abs(state[4])) > poles.FALLEN:
            return decision
    return poles.DECISIONS


def _step(state: Sequence[float], force: float) -> list[float]:
    slopes = [_slopes(state, force)]
    for reach in (0.5, 0.5, 1.0):
        probe = [s + poles.STEP * reach * k for s, k in zip(state, slopes[-1], strict=True)]
        slopes.append(_slopes(probe, force))
    return [
        s + poles.STEP / 6 * (a + 2 * b + 2 * c + d)
        for s, a, b, c, d in zip(state, *slopes, strict=True)
    ]


def _slopes(state: Sequence[float], force: float) -> list[float]:
    mass, terms = poles.CART_MASS, []
    for (weight, half), (angle, spin) in ((poles.LONG, state[2:4]), (poles.SHORT, state[4:])):
        sine, cosine = math.sin(angle), math.cos(angle)
        tipping = poles.FRICTION * spin / (weight * half) + poles.GRAVITY * sine
        force += weight * half * spin**2 * sine + 0.75 * weight * cosine * tipping
        mass += weight * (1 - 0.75 * cosine**2)
        terms.append((cosine, tipping, half))
    cart = force / mass
    long, short = (-0.75 * (cart * cosine + tipping) / half for cosine, tipping, half in terms)
    return [state[1], cart, state[3], long, state[5], short]
