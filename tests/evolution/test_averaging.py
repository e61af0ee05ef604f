import numpy as np

from evolution import Genome, Symmetry
from evolution.averaging import AveragingSearch

MIRROR = Symmetry(odd=frozenset({"right", "turn"}))


def search_from(genome, rng):
    return AveragingSearch(genome, rng, 20, 0.5, MIRROR)


def test_the_search_improves_through_noise_that_hides_which_child_is_best(rng):
    genome = Genome.dense(["ahead", "near"], ["thrust"], rng)
    for _ in range(60):
        search = search_from(genome, rng)
        errors = np.array([np.abs(each.links["weight"] - 4).sum() for each in search.ask()])
        search.tell(rng.normal(-errors, 2.0))
        genome = search.centre
    assert np.abs(genome.links["weight"] - 4).max() < 1


def test_equal_scores_leave_the_centre_where_it_is(rng):
    search = search_from(genome := Genome.dense(["ahead"], ["thrust"], rng), rng)
    search.tell(np.zeros(len(search.ask())))
    assert np.allclose(search.centre.links["weight"], genome.links["weight"])


def test_links_that_break_the_symmetry_change_least(rng):
    genome = Genome.dense(["ahead", "right"], ["thrust", "turn"], rng)
    spread = np.std([each.links["weight"] for each in search_from(genome, rng).ask()], axis=0)
    kept = MIRROR.kept_by(genome)
    assert (kept.sum(), spread[kept].min() > 2 * spread[~kept].max()) == (3, True)
