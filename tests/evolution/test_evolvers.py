"""One suite for every generational algorithm."""

import pickle

import numpy as np
import pytest

from evolution import (
    SORTERS,
    Activation,
    Brains,
    Genome,
    MNeat,
    Neat,
    NeatMods,
    NeatPs,
    NeatSettings,
    NNeat,
)
from evolution.innovation import BIAS
from evolution.multiobjective.variation import child_of
from evolution.selection import universal_ranks
from evolution.tasks import poles
from tests.helpers import grown, same_genes

every_algorithm = pytest.mark.parametrize("algorithm", [NNeat, MNeat, NeatPs, NeatMods, Neat])


def started(algorithm, size=30, seed=0, **options):
    rng = np.random.default_rng(seed)
    return algorithm([Genome.dense(["a"], ["x", "y"], rng) for _ in range(size)], rng, **options)


def objectives_of(genomes):
    """Return two objectives that conflict over the output x, and agree that y should be 0.9."""
    x, y = Brains(genomes, ["a"], ["x", "y"]).think(np.ones((len(genomes), 1))).T
    return np.column_stack([abs(x - 0.5), abs(x + 0.5)]) + 2 * abs(y - 0.9)[:, None]


def run(evolver, generations, task=objectives_of):
    for _ in range(generations):
        evolver.tell(task(evolver.ask()))
    return evolver


@every_algorithm
def test_every_algorithm_finds_the_front(algorithm):
    evolver = run(started(algorithm), 1)
    assert np.median(evolver.objectives.sum(axis=1)) > 2
    front = np.array([scores for _, scores in run(evolver, 40).front()])
    assert front.sum(axis=1).min() < 1.15
    assert (np.diff(front[:, 0]) > 0).all() and (np.diff(front[:, 1]) < 0).all()


@every_algorithm
@pytest.mark.parametrize("size", [2, 7])
@pytest.mark.parametrize("value", [0.0, -3.0, None])
def test_the_population_keeps_its_size_whatever_the_scores(algorithm, size, value, rng):
    def task(genomes):
        return rng.normal(size=len(genomes)) if value is None else np.full((len(genomes), 3), value)

    evolver = run(started(algorithm, size), 25, task)
    assert (len(evolver.genomes), len(evolver.objectives)) == (size, size)
    assert evolver.evaluations >= size + 24


@every_algorithm
def test_each_genome_keeps_its_own_objectives(algorithm):
    evolver = run(started(algorithm), 8)
    for genomes, objectives in (evolver.results(), (evolver.genomes, evolver.objectives)):
        assert objectives == pytest.approx(objectives_of(genomes))


@every_algorithm
def test_a_run_that_is_copied_midway_ends_like_an_unbroken_one(algorithm):
    broken = run(pickle.loads(pickle.dumps(run(started(algorithm), 4))), 4)
    assert all(map(same_genes, broken.genomes, run(started(algorithm), 8).genomes))


@every_algorithm
@pytest.mark.parametrize("sorter", SORTERS.values())
def test_every_algorithm_works_with_any_sorter(algorithm, sorter):
    assert len(run(started(algorithm, 8, sorter=sorter), 4).genomes) == 8


@every_algorithm
def test_bad_scores_are_refused_and_change_nothing(algorithm):
    evolver = run(started(algorithm), 1)
    asked = evolver.ask()
    for scores in ([[0, 0]] * 99, np.zeros((len(asked), 3)), np.full((len(asked), 2), np.nan)):
        with pytest.raises(ValueError, match=r"expected|finite"):
            evolver.tell(scores)
    assert evolver.ask() == asked


def test_mneat_never_loses_a_point_of_its_front():
    evolver, seen = started(MNeat), []
    for _ in range(15):
        seen += (scores := objectives_of(evolver.ask())).tolist()
        evolver.tell(scores)
    assert all((evolver.results()[1] <= point).all(axis=1).any() for point in seen)


def test_ranks_are_drawn_in_exact_linear_proportion(rng):
    assert np.bincount(universal_ranks(5, 100, 2.0, rng), minlength=5).tolist() == [
        40,
        30,
        20,
        10,
        0,
    ]


def test_a_child_is_never_a_copy_and_never_gains_a_bias(rng):
    genome, settings = poles.founder(rng), NeatSettings(add_link=0.5, add_neuron=0.2)
    for _ in range(150):
        child = child_of(genome, genome, rng, settings)
        assert not same_genes(child, genome)
        genome = child
    assert BIAS not in genome.links["source"]
    assert (genome.links["source"] == genome.links["target"]).any()


def test_genomes_with_other_activations_do_not_mate(rng):
    ours, theirs = grown(rng, 0), grown(rng, 0, activation=Activation.STEEP)
    still = NeatSettings(crossover=1, weight_range=0, add_link=0, add_neuron=0)
    assert same_genes(child_of(ours, theirs, rng, still), ours)


@pytest.mark.parametrize(
    ("better", "worse", "share"),
    [(True, True, 1.0), (True, False, 0.1), (False, True, 0.1), (False, False, 0.1)],
)
def test_a_link_that_either_parent_has_disabled_is_enabled_one_time_in_ten(
    better, worse, share, rng
):
    founder = Genome.dense(["a"], ["y"], rng)
    parents = [
        founder.with_genes(
            founder.neuron_genes(),
            [link._replace(enabled=on, weight=weight) for link in founder.link_genes()],
        )
        for on, weight in ((better, 1.0), (worse, 2.0))
    ]
    settings = NeatSettings(crossover=1, mutation=0, add_link=0, add_neuron=0)
    children = [child_of(*parents, rng, settings) for _ in range(1_000)]
    assert np.mean([child.links["enabled"] for child in children]) == pytest.approx(share, abs=0.03)
