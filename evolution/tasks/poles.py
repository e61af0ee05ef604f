"""Two poles on one cart, with three objectives: stay up, seldom reverse, and keep to the middle.

Carts are simulated four to a vector register. One that fails gives its lane to the last one still
up, so the work shrinks as they fall.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.brains import Brains, decide, forward
from evolution.genome import Activation, Genome
from evolution.kernels import Flags, Floats, Ints, Table, kernel, quads, table
from evolution.kernels.quads import Quad
from evolution.networks import Networks

SENSES = ("cart", "cart.speed", "long", "long.speed", "short", "short.speed")
ACTIONS = ("push",)
DECISIONS = 10_000
START = (0.0, 0.0, math.radians(1), 0.0, 0.0, 0.0)

TRACK = 2.4  # metres each way
FALLEN = math.pi / 5
SCALES = (TRACK, 0.75, FALLEN, 1.0, FALLEN, 1.0)  # what each sense is divided by
FORCE = 10.0  # newtons
GRAVITY = -9.80665
CART_MASS = 1.0
LONG, SHORT = (0.1, 0.5), (0.01, 0.05)  # mass and half length
FRICTION = 2e-6  # at the hinges
STEP = 0.01  # seconds; there are two to a decision

_ROWS = len(SENSES)
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(7)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(7)))


class Episode(NamedTuple):
    """How one cart has done."""

    survived: int  # decisions
    reversals: int
    drift: float  # the sum of its distances from the middle
    last_push: float


def founder(rng: np.random.Generator, velocities: bool = True) -> Genome:
    """The paper's starting network: every sense linked to the output, and no bias."""
    senses = SENSES if velocities else SENSES[::2]
    return Genome.dense(senses, ACTIONS, rng, Activation.STEEP, strength=2.5, bias=False)


def balance(genomes: Sequence[Genome]) -> Floats:
    """(genomes, 3): the share of the time not survived, reversals a decision, and mean drift."""
    episodes, groups = table(Episode, len(genomes)), -(-len(genomes) // 4)
    states = np.tile(np.array(START)[:, None], (groups, 4))
    _balance(Brains(genomes, SENSES, ACTIONS).networks, states, episodes)
    lasted = np.maximum(episodes["survived"], 1)
    shortfall = (DECISIONS - episodes["survived"]) / DECISIONS
    return np.column_stack(
        [shortfall, episodes["reversals"] / lasted, episodes["drift"] / (TRACK * lasted)]
    )


def solved(objectives: Floats) -> Flags:
    """Which rows meet the paper's mark."""
    return np.asarray((objectives <= (0.0, 0.05, 0.2)).all(axis=1))


def after_decision(state: Sequence[float], force: float) -> Floats:
    """The state, in the order of `SENSES`, once `force` has been held for one decision."""
    states = np.tile(np.array(state, np.float64)[:, None], (1, 4))
    _advance(states, np.full((1, 4), float(force)), 1, states.copy(), states.copy())
    return states[:, 0]


@kernel
def _pole(angle: Quad, spin: Quad, mass: float, half: float) -> tuple[Quad, Quad, Quad, Quad]:
    """A pole's cosine and tipping term, and the force and the mass that it adds to the cart's."""
    square, sine, cosine = angle * angle, quads.zeros(), quads.zeros()
    for power in range(len(_SINE)):  # Taylor's series, good to 1e-11 up to one radian
        sine, cosine = sine * square + _SINE[power], cosine * square + _COSINE[power]
    sine = sine * angle
    tipping = FRICTION / (mass * half) * spin + GRAVITY * sine
    force = mass * half * spin * spin * sine + 0.75 * mass * cosine * tipping
    return cosine, tipping, force, mass - 0.75 * mass * cosine * cosine


@kernel
def _advance(states: Floats, forces: Floats, groups: int, probes: Floats, totals: Floats) -> None:
    """Two steps of Runge and Kutta. `states` has six rows for each group of four carts."""
    for _ in range(2):
        for row in range(_ROWS * groups):
            quads.store(probes, row, quads.load(states, row))
            quads.store(totals, row, quads.load(states, row))
        for weight, reach in ((1 / 6, 0.5), (1 / 3, 0.5), (1 / 3, 1.0), (1 / 6, 0.0)):
            for group in range(groups):
                at = _ROWS * group
                speed, long_spin = quads.load(probes, at + 1), quads.load(probes, at + 3)
                short_spin = quads.load(probes, at + 5)
                long = _pole(quads.load(probes, at + 2), long_spin, LONG[0], LONG[1])
                short = _pole(quads.load(probes, at + 4), short_spin, SHORT[0], SHORT[1])
                push = quads.load(forces, group) + long[2] + short[2]
                cart = push / (CART_MASS + long[3] + short[3])
                long_gain = -0.75 / LONG[1] * (cart * long[0] + long[1])
                short_gain = -0.75 / SHORT[1] * (cart * short[0] + short[1])
                for slope in (speed, cart, long_spin, long_gain, short_spin, short_gain):
                    quads.store(totals, at, quads.load(totals, at) + STEP * weight * slope)
                    quads.store(probes, at, quads.load(states, at) + STEP * reach * slope)
                    at += 1
        for row in range(_ROWS * groups):
            quads.store(states, row, quads.load(totals, row))


@kernel(allocates=True)
def _balance(networks: Networks, states: Floats, episodes: Table) -> None:
    forces, slots = np.zeros((len(states) // _ROWS, 4)), np.arange(len(episodes))
    _run(networks, states, episodes, slots, forces, states.copy(), states.copy(), np.zeros(1))


@kernel
def _run(
    networks: Networks,
    states: Floats,
    episodes: Table,
    slots: Ints,
    forces: Floats,
    probes: Floats,
    totals: Floats,
    action: Floats,
) -> None:
    """`slots` says whose cart is in each lane. The arrays after it are room to work in."""
    up = len(episodes)
    for _ in range(DECISIONS):
        for cart in range(up):
            slot, at, lane = slots[cart], cart // 4 * _ROWS, cart % 4
            values, episode = networks.values[slot], episodes[slot]
            for sense in range(_ROWS):
                values[sense] = states[at + sense, lane] * (1 / SCALES[sense])
            forward(networks, slot, values)
            decide(networks, slot, values, action)
            forces[cart // 4, lane] = FORCE * action[0]
            episode.reversals += action[0] * episode.last_push < 0.0
            if action[0] != 0.0:
                episode.last_push = action[0]
        _advance(states, forces, (up + 3) // 4, probes, totals)
        for cart in range(up - 1, -1, -1):
            episode, at, lane = episodes[slots[cart]], cart // 4 * _ROWS, cart % 4
            episode.drift += abs(states[at, lane])
            lean_most = max(abs(states[at + 2, lane]), abs(states[at + 4, lane]))
            if abs(states[at, lane]) <= TRACK and lean_most <= FALLEN:
                episode.survived += 1
                continue
            up -= 1
            slots[cart] = slots[up]
            for row in range(_ROWS):
                states[at + row, lane] = states[up // 4 * _ROWS + row, up % 4]
        if up == 0:
            return
