"""Double pole balancing, with three objectives: stay up, seldom reverse, and keep to the middle.

The task is that of Künzel and Meyer-Nieberg (2020). Carts are simulated in groups of four, one in
each lane of a vector register. When a cart fails, the last active cart moves into its lane, so the
work shrinks as carts fail.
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
DECISIONS = 10_000  # the length of a full episode
START = (0.0, 0.0, math.radians(1), 0.0, 0.0, 0.0)  # in the order of `SENSES`

TRACK = 2.4  # metres each way
FALLEN = math.pi / 5  # radians from upright
SCALES = (TRACK, 0.75, FALLEN, 1.0, FALLEN, 1.0)  # what each sense is divided by
FORCE = 10.0  # newtons
GRAVITY = -9.80665
CART_MASS = 1.0
LONG, SHORT = (0.1, 0.5), (0.01, 0.05)  # each pole's mass (kg) and half length (m)
FRICTION = 2e-6  # at the hinges
STEP = 0.01  # seconds; each decision lasts two steps

_ROWS = len(SENSES)
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(7)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(7)))


class Episode(NamedTuple):
    """The running totals of one cart's episode."""

    survived: int  # the number of decisions
    reversals: int  # how often the push changed direction
    drift: float  # the cart's distance from the middle, in metres, summed over the decisions
    last_push: float


def founder(rng: np.random.Generator, velocities: bool = True, memory: int = 0) -> Genome:
    """Return the nNEAT paper's starting network: every sense linked to the output, and no bias.

    Without `velocities`, the network senses only the cart's position and the poles' angles. It
    then needs `memory`, which is that of `Genome.dense`.
    """
    senses = SENSES if velocities else SENSES[::2]
    return Genome.dense(
        senses, ACTIONS, rng, Activation.STEEP, strength=2.5, bias=False, memory=memory
    )


def balance(genomes: Sequence[Genome]) -> Floats:
    """Run one episode for each genome, and return objectives to minimise, with shape (genomes, 3).

    The columns are the share of the episode not survived, the reversals per decision, and the mean
    distance from the middle as a share of `TRACK`. Raises `ValueError` unless all `runs_fast`.
    """
    if not all(genome.runs_fast for genome in genomes):
        raise ValueError("pole balancing takes networks with one activation: tanh or a sigmoid")
    episodes, groups = table(Episode, len(genomes)), -(-len(genomes) // 4)
    states = np.tile(np.array(START)[:, None], (groups, 4))
    _balance(Brains(genomes, SENSES, ACTIONS).networks, states, episodes)
    lasted = np.maximum(episodes["survived"], 1)
    shortfall = (DECISIONS - episodes["survived"]) / DECISIONS
    return np.column_stack(
        [shortfall, episodes["reversals"] / lasted, episodes["drift"] / (TRACK * lasted)]
    )


def solved(objectives: Floats) -> Flags:
    """Return whether each row of objectives from `balance` meets the paper's test of success."""
    return np.asarray((objectives <= (0.0, 0.05, 0.2)).all(axis=1))


def after_decision(state: Sequence[float], force: float) -> Floats:
    """Return the state, in the order of `SENSES`, after pushing with `force` for one decision."""
    states = np.tile(np.array(state, np.float64)[:, None], (1, 4))
    _advance(states, np.full((1, 4), float(force)), 1, states.copy(), states.copy())
    return states[:, 0]


@kernel
def _pole(
    angle: Quad, spin: Quad, mass: float, half_length: float
) -> tuple[Quad, Quad, Quad, Quad]:
    """Return a pole's cosine and tipping term, and the force and mass that it adds to the cart."""
    square, sine, cosine = angle * angle, quads.zeros(), quads.zeros()
    for power in range(len(_SINE)):  # Taylor's series, good to 1e-11 up to one radian
        sine, cosine = sine * square + _SINE[power], cosine * square + _COSINE[power]
    sine = sine * angle
    tipping = FRICTION / (mass * half_length) * spin + GRAVITY * sine
    force = mass * half_length * spin * spin * sine + 0.75 * mass * cosine * tipping
    return cosine, tipping, force, mass - 0.75 * mass * cosine * cosine


@kernel
def _advance(states: Floats, forces: Floats, groups: int, probes: Floats, totals: Floats) -> None:
    """Advance the first `groups` groups of four carts by one decision: two Runge-Kutta steps.

    `states` has six rows for each group, and `forces` has one. `probes` and `totals` are scratch
    arrays with the shape of `states`.
    """
    for _ in range(2):
        for row in range(_ROWS * groups):
            quads.store(probes, row, quads.load(states, row))
            quads.store(totals, row, quads.load(states, row))
        for weight, probe_step in ((1 / 6, 0.5), (1 / 3, 0.5), (1 / 3, 1.0), (1 / 6, 0.0)):
            for group in range(groups):
                row_index = _ROWS * group
                speed, long_spin = (
                    quads.load(probes, row_index + 1),
                    quads.load(probes, row_index + 3),
                )
                short_spin = quads.load(probes, row_index + 5)
                long = _pole(quads.load(probes, row_index + 2), long_spin, LONG[0], LONG[1])
                short = _pole(quads.load(probes, row_index + 4), short_spin, SHORT[0], SHORT[1])
                push = quads.load(forces, group) + long[2] + short[2]
                cart = push / (CART_MASS + long[3] + short[3])
                long_gain = -0.75 / LONG[1] * (cart * long[0] + long[1])
                short_gain = -0.75 / SHORT[1] * (cart * short[0] + short[1])
                for slope in (speed, cart, long_spin, long_gain, short_spin, short_gain):
                    quads.store(
                        totals, row_index, quads.load(totals, row_index) + STEP * weight * slope
                    )
                    quads.store(
                        probes, row_index, quads.load(states, row_index) + STEP * probe_step * slope
                    )
                    row_index += 1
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
    """Play every episode to its end, and write the totals to `episodes`.

    `slots` holds the index of the network that drives each cart. `forces`, `probes`, `totals` and
    `action` are scratch arrays.
    """
    active = len(episodes)
    for _ in range(DECISIONS):
        for cart in range(active):
            slot, row_index, lane = slots[cart], cart // 4 * _ROWS, cart % 4
            values, episode = networks.values[slot], episodes[slot]
            for sense in range(_ROWS):
                values[sense] = states[row_index + sense, lane] * (1 / SCALES[sense])
            forward(networks, slot, values)
            decide(networks, slot, values, action)
            forces[cart // 4, lane] = FORCE * action[0]
            episode.reversals += action[0] * episode.last_push < 0.0
            if action[0] != 0.0:
                episode.last_push = action[0]
        _advance(states, forces, (active + 3) // 4, probes, totals)
        for cart in range(active - 1, -1, -1):
            episode, row_index, lane = episodes[slots[cart]], cart // 4 * _ROWS, cart % 4
            episode.drift += abs(states[row_index, lane])
            largest_angle = max(abs(states[row_index + 2, lane]), abs(states[row_index + 4, lane]))
            if abs(states[row_index, lane]) <= TRACK and largest_angle <= FALLEN:
                episode.survived += 1
                continue
            active -= 1
            slots[cart] = slots[active]
            for row in range(_ROWS):
                states[row_index + row, lane] = states[active // 4 * _ROWS + row, active % 4]
        if active == 0:
            return
