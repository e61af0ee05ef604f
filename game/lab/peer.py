"""Sets up neat-python, the library that the experiments and benchmarks compare ours with."""

import contextlib
import math
import random
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import neat

from evolution import Genome
from evolution.innovation import sense_id
from evolution.tasks import poles

_GLOBAL_RANDOM = threading.Lock()

# The values of neat-python's own XOR example.
_SECTIONS: dict[str, dict[str, object]] = {
    "NEAT": {
        "pop_size": 150,
        "fitness_criterion": "max",
        "fitness_threshold": 1,
        "reset_on_extinction": False,
        "no_fitness_termination": True,
    },
    "DefaultGenome": {
        "num_inputs": 2,
        "num_outputs": 1,
        "num_hidden": 0,
        "feed_forward": True,
        "initial_connection": "full_nodirect",
        "compatibility_disjoint_coefficient": 1.0,
        "compatibility_weight_coefficient": 0.5,
        "conn_add_prob": 0.5,
        "conn_delete_prob": 0.5,
        "node_add_prob": 0.2,
        "node_delete_prob": 0.2,
        "single_structural_mutation": False,
        "structural_mutation_surer": "default",
        "activation_default": "sigmoid",
        "activation_options": "sigmoid",
        "activation_mutate_rate": 0,
        "aggregation_default": "sum",
        "aggregation_options": "sum",
        "aggregation_mutate_rate": 0,
        "enabled_default": True,
        "enabled_mutate_rate": 0.01,
        "enabled_rate_to_true_add": 0,
        "enabled_rate_to_false_add": 0,
    },
    "DefaultSpeciesSet": {"compatibility_threshold": 3.0},
    "DefaultStagnation": {
        "species_fitness_func": "max",
        "max_stagnation": 20,
        "species_elitism": 2,
    },
    "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2, "min_species_size": 1},
}


def gene(
    name: str, mean: float, spread: float, limit: float, rate: float, step: float, redraw: float
) -> dict[str, object]:
    """Return neat-python's settings for the attribute `name`: "weight", "bias" or "response"."""
    values = {
        "init_type": "gaussian",
        "init_mean": mean,
        "init_stdev": spread,
        "min_value": -limit,
        "max_value": limit,
        "mutate_rate": rate,
        "mutate_power": step,
        "replace_rate": redraw,
    }
    return {f"{name}_{key}": value for key, value in values.items()}


_SECTIONS["DefaultGenome"] |= (
    gene("weight", 0, 1, 30, 0.8, 0.5, 0.1)
    | gene("bias", 0, 1, 30, 0.7, 0.5, 0.1)
    | gene("response", 1, 0, 30, 0, 0, 0)
)


def config(**changes: object) -> Any:
    """Return a `neat.Config` with the settings of neat-python's XOR example, plus `changes`."""
    lines = []
    for section, values in _SECTIONS.items():
        lines += [f"[{section}]", *(f"{k} = {changes.pop(k, v)}" for k, v in values.items())]
    assert not changes, changes
    parts = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "neat.ini"  # neat-python reads its settings only from a file
        path.write_text("\n".join(lines), encoding="ascii")
        settings = neat.Config(neat.DefaultGenome, *parts, str(path))
    settings.genome_config.innovation_tracker = neat.InnovationTracker()
    return settings


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed Python's global random generator, which neat-python uses, and hold a lock on it.

    The lock is needed because a cluster's worker may run several jobs on threads.
    """
    with _GLOBAL_RANDOM:
        random.seed(seed)
        yield


def network_like(genome: Genome) -> Any:
    """Convert a pole-balancing genome that has no hidden neurons to a neat-python network."""
    weights = {link.source: link.weight for link in genome.link_genes()}
    links = [(-1 - i, weights[sense_id(sense)]) for i, sense in enumerate(poles.SENSES)]
    steepness = 4.9 / 5  # neat-python's sigmoid multiplies its input by 5
    output = (0, neat.activations.sigmoid_activation, sum, 0.0, steepness, links)
    return neat.nn.FeedForwardNetwork([key for key, _ in links], [0], [output])


def decisions_survived(network: Any) -> int:
    """Play one pole-balancing episode in plain Python, and return how many decisions it lasts."""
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
    """Return the state of the cart and poles after one fourth-order Runge-Kutta step."""
    slopes = [_slopes(state, force)]
    for reach in (0.5, 0.5, 1.0):
        probe = [s + poles.STEP * reach * k for s, k in zip(state, slopes[-1], strict=True)]
        slopes.append(_slopes(probe, force))
    return [
        s + poles.STEP / 6 * (a + 2 * b + 2 * c + d)
        for s, a, b, c, d in zip(state, *slopes, strict=True)
    ]


def _slopes(state: Sequence[float], force: float) -> list[float]:
    """Return the time derivative of each value in `state`."""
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
