"""With `reevaluate`, the winner of a noisy task is well tried, and its score does not flatter."""

import numpy as np
import pytest

from evolution import Genome, MNeat, Neat, NeatMods, NeatPs, NNeat


def true_costs(genomes):
    return np.array([abs(genome.links["weight"].sum() - 4) for genome in genomes])


def evolved(kind, seed, noise, objectives=1, generations=22):
    rng = np.random.default_rng(seed)
    evolver = kind([Genome.dense(["a"], ["x"], rng) for _ in range(16)], rng, reevaluate=True)
    for _ in range(generations):
        costs = true_costs(evolver.ask())[:, None]
        evolver.tell(rng.normal(costs, noise, (len(costs), objectives)))
    return evolver


@pytest.mark.parametrize("objectives", [1, 2])
@pytest.mark.parametrize("kind", [NNeat, MNeat, NeatPs, NeatMods, Neat])
def test_the_winner_and_the_front_are_well_tried(kind, objectives):
    evolver = evolved(kind, 0, 1.0, objectives)
    trials = dict(zip(evolver.genomes, evolver.trials, strict=True))
    assert evolver.best is evolver.genomes[0]
    assert min(trials[genome] for genome in [evolver.best, *dict(evolver.front())]) >= 10


def test_the_winners_claim_is_unbiased_and_within_its_margin_in_nine_runs_of_ten():
    runs = [evolved(NNeat, seed, noise=3.0) for seed in range(40)]
    truths = true_costs([run.best for run in runs])
    errors = np.array([run.objectives[0, 0] for run in runs]) - truths
    margins = np.array([run.margins[0, 0] for run in runs])
    assert abs(errors.mean()) < 0.5  # the mean of all its trials flatters by more
    assert np.mean(abs(errors) < margins) >= 0.9
    assert np.median(margins) < 3.5
    assert np.median(truths) < 1.5  # the founders' is 4


@pytest.mark.parametrize("kind", [NNeat, Neat])
def test_an_old_winner_gives_way_to_a_better_genome(kind):
    assert true_costs([evolved(kind, 0, noise=0.01, generations=50).best]) < 0.2


def test_without_noise_the_best_wins_at_once():
    for generations in range(1, 8):
        evolver = evolved(NNeat, 0, 0.0, generations=generations)
        assert evolver.objectives[0, 0] == true_costs(evolver.genomes).min()


def test_a_task_that_alternates_is_claimed_by_both_its_halves(rng):
    evolver = NNeat([Genome.dense(["a"], ["x"], rng) for _ in range(8)], rng, reevaluate=True)
    for generation in range(30):
        evolver.tell(true_costs(evolver.ask()) + (-1) ** generation)
    assert evolver.objectives[0] == pytest.approx(true_costs([evolver.best]), abs=0.35)
