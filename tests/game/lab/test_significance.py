import numpy as np
import pytest
from scipy import stats

from game.lab.significance import _true_counts, compare


def test_complete_results_give_friedmans_test_ties_included(rng):
    results = rng.integers(4, size=(20, 4)) + np.array([0, 0, 1, 1.0])
    assert compare(results).p == pytest.approx(stats.friedmanchisquare(*results.T).pvalue)


def test_only_real_differences_are_found_even_with_missing_results(rng):
    results = rng.normal(size=(50, 3)) + np.array([0, 0, 3])
    results[rng.random(results.shape) < 0.3] = np.nan
    assert [compare(results).differing_from(i) for i in range(3)] == [[2], [2], [0, 1]]


def test_a_treatment_with_no_results_differs_from_nobody(rng):
    results = rng.normal(size=(30, 3)) + np.array([0, 3, np.nan])
    assert [compare(results).differing_from(i) for i in range(3)] == [[1], [0], []]


def test_shaffers_table_for_four_treatments():
    assert _true_counts(4) == {0, 1, 2, 3, 6}
