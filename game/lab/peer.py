"""neat-python, the peer that the lab and the benchmark measure us against."""

import tempfile
from pathlib import Path
from typing import Any

import neat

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
    """The settings of a genome's `weight`, `bias` or `response`."""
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
    """Its settings, with some of them changed."""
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
