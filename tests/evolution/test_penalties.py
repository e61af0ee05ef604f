"""The size of a penalty decides nothing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from evolution import (
    SORTERS,
    Genome,
    GoalNsga2,
    Goals,
    MNeat,
    Neat,
    NeatMods,
    NeatPs,
    NNeat,
    RtNeat,
    Scorecard,
    Sorter,
    checkpoint,
    resume,
)
from evolution.penalties import tamed

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PENALTIES = [1e6, 1e18, 1e300, np.inf]


def founders(rng):
    return [Genome.dense(["a", "b"], ["x"], rng) for _ in range(12)]


def costs(genomes, objectives):
    return np.array([abs(genome.links["weight"][:objectives] - 1) for genome in genomes])


def with_crashes(rows, penalty, rng):
    rows[rng.random(len(rows)) < 0.2] = penalty
    return rows


def assert_same_for_every_penalty(result_of):
    first, *others = map(result_of, PENALTIES)
    assert others == [first] * len(others)


@given(arrays(float, st.integers(1, 12), elements=st.floats(allow_nan=False)))
def test_taming_keeps_the_order_of_any_scores(scores):
    result = tamed(scores)
    assert np.isfinite(result).all()
    assert np.array_equal(result[:, None] < result, scores[:, None] < scores)


@pytest.mark.parametrize("scores", [[0, 1e-9, 9_000], [2e17, 5e17, 1e18], [-3e5, 900, 2e5]])
def test_scores_of_any_one_scale_are_left_alone(scores):
    assert tamed(np.array(scores)).tolist() == scores


@pytest.mark.parametrize("objectives", [1, 3])
@pytest.mark.parametrize("name", SORTERS)
def test_a_sorter_gives_the_same_merits(name, objectives, rng):
    points, failed = rng.random((20, objectives)), rng.random((20, objectives)) < 0.2
    assert_same_for_every_penalty(
        lambda size: SORTERS[name](np.where(failed, size, points)).tolist()
    )


@pytest.mark.parametrize("sorter", [SORTERS["ranking"], SORTERS["qd"], Sorter(lambda p: -p[:, 0])])
def test_one_objective_keeps_its_order_beside_a_penalty_and_a_prize(sorter):
    merit = sorter(np.c_[[0.3, 1e18, 0.1, -1e18, 0.2, 1e19]])
    assert (-merit).argsort().tolist() == [3, 2, 4, 0, 1, 5]


@pytest.mark.parametrize("reevaluate", [False, True])
@pytest.mark.parametrize("objectives", [1, 2])
@pytest.mark.parametrize("kind", [NNeat, MNeat, NeatPs, NeatMods, Neat])
def test_an_evolver_makes_the_same_run(kind, objectives, reevaluate):
    def population(penalty):
        rng = np.random.default_rng(0)
        evolver = kind(founders(rng), rng, reevaluate=reevaluate)
        for _ in range(8):
            asked = evolver.ask()
            rows = costs(asked, objectives)
            rows[[genome.links["weight"][-1] < -0.5 for genome in asked]] = penalty
            evolver.tell(rows)
        return [genome.to_json() for genome in evolver.genomes]

    assert_same_for_every_penalty(population)


def test_a_checkpoint_keeps_an_infinite_penalty(rng):
    evolver = MNeat(founders(rng), rng)
    evolver.tell([[np.inf, 0.0], *rng.random((11, 2))])
    assert np.array_equal(resume(checkpoint(evolver)).objectives, evolver.objectives)


def test_rtneat_makes_the_same_run():
    def population(penalty):
        rng = np.random.default_rng(0)
        rtneat = RtNeat(founders(rng), rng)
        for _ in range(30):
            rtneat.tell(-with_crashes(costs(rtneat.genomes, 1), penalty, rng)[:, 0])
            rtneat.ask()
        return [genome.to_json() for genome in rtneat.genomes], rtneat.add_milestone(3, 1).fitness

    assert_same_for_every_penalty(population)


def test_a_milestone_can_be_set_whatever_the_scale_of_the_scores(rng):
    rtneat = RtNeat(founders(rng), rng)
    rtneat.tell(1e18 * np.arange(1, 13))
    assert rtneat.add_milestone(1, 0.5).pool == (rtneat.genomes[-1],)


def test_goals_make_the_same_progress():
    def progress(penalty):
        rng = np.random.default_rng(0)
        nsga2 = GoalNsga2(founders(rng), Goals.unmet(2), rng)
        for generation in range(8):
            scores = 1 - with_crashes(costs(nsga2.ask(), 2), penalty, rng)
            nsga2.tell(scores if generation else np.full(scores.shape, -penalty))
        return nsga2.goals, [genome.to_json() for genome in nsga2.parents]

    assert_same_for_every_penalty(progress)


def test_a_scorecard_gives_the_same_scores():
    def scores(penalty):
        card = Scorecard(4, 1)
        card.weights[:] = -1.0
        for slot, cost in 2 * list(enumerate([0.1, 0.2, 0.3, penalty])):
            card.record(slot, [cost])
        assert (np.diff(card.scores()) < -0.1).all()
        return card.scores().tolist()

    assert_same_for_every_penalty(scores)
