import itertools

import moocore
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from evolution import SORTERS, hypervolume, r2, r2_contributions
from evolution.multiobjective.r2 import r2_layers, rescaled_contributions, weight_vectors

A = np.array([(0.1, 0.6, 0.7), (0.4, 0.2, 0.5), (0.7, 0.5, 0.1), (0.5, 0.5, 0.6), (0.8, 0.9, 0.9)])
UNIT = (A - A.min(axis=0)) / np.ptp(A, axis=0)

# Few distinct values, so that ties and duplicates are common.
point_sets = arrays(
    float,
    st.tuples(st.integers(2, 14), st.integers(1, 4)),
    elements=st.sampled_from([0.0, 0.1, 0.25, 0.3, 0.7, 0.9, 1.0]),
)


def close(expected):
    return pytest.approx(expected, abs=2e-9)


def test_the_weight_vectors():
    assert weight_vectors(3)[0] == close([0.929289322, 0.035355339, 0.035355339])
    assert weight_vectors(3)[1] == close([0.877525513, 0.091855865, 0.030618622])
    assert weight_vectors(3)[-1] == close([0.002503133, 0.849430926, 0.148065941])
    assert weight_vectors(4)[0] == close([0.829002405, 0.050084036, 0.080609039, 0.040304520])


@pytest.mark.parametrize(
    ("points", "value", "contributions"),
    [
        (A, 0.162717420, [0.026783266, 0.057019955, 0.044991868]),
        (UNIT, 0.154714705, [0.031906836, 0.055412524, 0.044204507]),
        (UNIT + 1, 0.654615986, [0.071975453, 0.082912006, 0.082694623]),
    ],
)
def test_the_reference_values_of_r2(points, value, contributions):
    assert r2(points) == close(value)
    assert r2_contributions(points) == close([*contributions, 0, 0])


def test_sorting_by_r2_scales_to_between_1_and_2():
    assert rescaled_contributions(A) == close(r2_contributions(UNIT + 1))


def test_r2_approaches_the_exact_integral():
    points = np.array([(5.0, 5), (4, 6), (2, 7), (7, 4)])
    assert r2(points) == pytest.approx(2.59435)
    exact = 2.5941919192  # from `moocore.r2_exact`, which 0.1.9 does not have
    assert r2(points, weight_vectors(2, 10_000)) == pytest.approx(exact, abs=1e-7)


@given(point_sets)
def test_r2_contributions_equal_the_effect_of_leaving_each_point_out(points):
    without = [r2(np.delete(points, row, axis=0)) - r2(points) for row in range(len(points))]
    assert r2_contributions(points) == pytest.approx(without, abs=1e-12)


def test_the_hypervolume():
    assert hypervolume(A) == close(0.401202104)


@pytest.mark.parametrize(
    ("name", "merits"),
    [
        ("ranking", [1, 1, 1, 0.5, 0]),
        ("strength", [1, 1, 1, 1 / 5, 0]),  # raw 1, 1, 1, 1/3, 1/6
        ("hypervolume", moocore.hv_contributions(UNIT, ref=1.1)),
    ],
)
def test_merits_worked_by_hand(name, merits):
    assert SORTERS[name](A) == pytest.approx(np.array(merits) / max(merits))


def test_crowding_gives_an_extreme_1_and_the_rest_the_gap_between_their_neighbours():
    assert SORTERS["crowding"].measure(np.array([[0, 5.0], [1, 5], [3, 5], [10, 5]])) == close(
        [1, 0.3, 0.9, 1]
    )


def test_iterative_r2_orders_those_that_plain_r2_leaves_at_0():
    assert r2_layers(A).argsort().tolist() == [4, 3, 0, 2, 1]


def test_qd_is_quality_times_diversity():
    quality = SORTERS["ranking"].then(SORTERS["r2"])(A)
    product = quality * SORTERS["crowding"](A)
    assert SORTERS["qd"](A) == close(product / product.max())


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(SORTERS, 2)))
def test_any_sorter_breaks_the_ties_of_any_other_and_overturns_nothing(first, second, rng):
    for _ in range(5):
        points = rng.integers(5, size=(25, 3)) / 4
        plain, nested = SORTERS[first](points), SORTERS[first].then(SORTERS[second])(points)
        assert 0 <= nested.min() <= nested.max() <= 1
        assert (nested[:, None] > nested)[plain[:, None] > plain + 1e-9].all()
        tied = np.flatnonzero(plain == np.median(plain))
        inner = SORTERS[second](points[tied])
        assert (nested[tied, None] >= nested[tied])[inner[:, None] > inner].all()


def test_a_third_sorter_breaks_what_the_second_leaves_tied():
    two = SORTERS["ranking"].then(SORTERS["strength"])
    assert (len(set(two(A))), len(set(two.then(SORTERS["r2"])(A)))) == (3, 5)
