from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution import Activation, Brains, Genome, MutationSettings, crossover, mutate
from evolution.innovation import BIAS, action_id, hidden_id, link_id, sense_id
from evolution.mutation import add_link, add_neuron, change_weights, prune
from game.lab.hand_wired import wired
from tests.helpers import RESTLESS, grown, same_genes

seeds = st.integers(0, 2**32).map(np.random.default_rng)


def assert_consistent(genome):
    """Check that ids are sorted, unique and correct, and that undelayed links run deeper."""
    neurons, links = genome.neuron_genes(), genome.link_genes()
    for genes in (neurons, links):
        assert [gene.id for gene in genes] == sorted({gene.id for gene in genes})
    depths = dict.fromkeys([BIAS, *map(sense_id, genome.senses)], 0.0)
    depths |= {neuron.id: neuron.depth for neuron in neurons}
    for link in links:
        assert link.id == link_id(link.source, link.target, link.delayed)
        assert link.delayed or depths[link.source] < depths[link.target]


def test_ids_never_change_because_saved_teams_hold_them():
    ids = BIAS, sense_id("flag.ahead"), action_id("turn"), hidden_id(1), link_id(1, 2, False)
    assert ids == (
        6485291994502341433,
        5495132065341794320,
        8946279340084728414,
        4757095813667300317,
        5211188768995000828,
    )


def test_a_dense_genome_links_every_sense_and_the_bias_to_every_action(rng):
    genome = Genome.dense(["a", "b"], ["x", "y", "z"], rng)
    assert len(genome.links) == 9
    assert np.abs(genome.links["weight"]).max() <= 1
    assert_consistent(genome)


@given(seeds)
def test_mutation_and_crossover_keep_genomes_consistent(rng):
    first, second = grown(rng), grown(rng, senses=("c", "d"))
    for child in (first, crossover(first, second, rng), crossover(first, second, rng, tie=True)):
        assert_consistent(child)


@given(seeds)
def test_operators_leave_their_parents_alone(rng):
    parent = grown(rng)
    copy = replace(parent, neurons=parent.neurons.copy(), links=parent.links.copy())
    mutate(parent, rng, RESTLESS)
    crossover(parent, grown(rng), rng)
    assert same_genes(parent, copy)


def test_each_id_has_one_meaning_after_merging_two_teams_and_mutating(rng):
    pool = [grown(np.random.default_rng(seed)) for seed in range(10)]
    meanings = {}
    for _ in range(1000):
        mother, father = rng.choice(len(pool), 2)
        child = mutate(crossover(pool[mother], pool[father], rng, tie=True), rng, RESTLESS)
        pool[mother] = child
        genes = [(link.id, (link.source, link.target, link.delayed)) for link in child.link_genes()]
        for gene_id, meaning in genes + [(neuron.id, neuron) for neuron in child.neuron_genes()]:
            assert meanings.setdefault(gene_id, meaning) == meaning
    assert len(meanings) > 500


def test_a_new_neuron_splits_a_link(rng):
    child = add_neuron(wired(x={"a": 0.7}), rng)
    [new] = [neuron.id for neuron in child.neuron_genes() if neuron.depth < 1]
    links = {(k.source, k.target): (k.weight, k.enabled) for k in child.link_genes()}
    a, x = sense_id("a"), action_id("x")
    assert links == {(a, x): (0.7, False), (a, new): (1.0, True), (new, x): (0.7, True)}


def test_add_link_gives_up_on_a_full_genome(rng):
    full = Genome.dense(["a"], ["x"], rng)
    assert add_link(full, rng, MutationSettings(delayed_share=0)) is full
    assert len(add_link(full, rng, MutationSettings(delayed_share=1)).links) == 3


def test_weights_stay_within_the_limit_but_an_imported_one_is_not_clamped(rng):
    settings = MutationSettings(weight_share=1, weight_step=3, redraw_share=0, weight_limit=2)
    genome = wired(x={"small": 0.0, "huge": 17_000.0})
    for _ in range(50):
        genome = change_weights(genome, rng, settings)
        small, huge = sorted(np.abs(genome.links["weight"]))
        assert small <= 2
        assert 16_000 < huge <= 17_000


def test_a_child_has_the_fitter_parents_structure_and_weights_from_both(rng):
    fitter, other = wired(x={"a": 1.0, "b": 1.0}), wired(x={"a": -1.0, "c": 5.0})
    seen = set()
    for _ in range(100):
        weights = {k.source: k.weight for k in crossover(fitter, other, rng).link_genes()}
        seen.add(weights.pop(sense_id("a")))
        assert weights == {sense_id("b"): 1.0}
    assert seen == {1.0, 0.0, -1.0}


def test_a_tie_passes_on_the_genes_of_both(rng):
    child = crossover(wired(x={"a": 1.0}), wired(y={"b": 2.0}), rng, tie=True)
    assert (child.senses, child.actions, len(child.links)) == (("a", "b"), ("x", "y"), 2)


def test_different_activations_never_mate(rng):
    with pytest.raises(ValueError, match="cannot mate"):
        crossover(grown(rng), grown(rng, activation=Activation.SIGMOID), rng)


def test_new_senses_change_nothing_while_they_read_zero(rng):
    genome = grown(rng)
    wider = genome.with_senses(["b", "new"], rng)
    assert len(wider.links) == len(genome.links) + 2
    brains = Brains([genome, wider], ["a", "b", "c", "new"], ["x", "y"])
    silent = brains.think(np.array([[0.3, -0.5, 1.0, 0.0]] * 2))
    loud = brains.think(np.array([[0.3, -0.5, 1.0, 1.0]] * 2))
    assert silent[0] == pytest.approx(silent[1])
    assert loud[0] != pytest.approx(loud[1])


def test_a_sense_that_is_named_twice_is_added_once(rng):
    genome = Genome.dense(["a"], ["x"], rng)
    twice = genome.aware_of(["b", "b"]), genome.with_senses(["b", "b"], rng)
    assert [Genome.from_json(each.to_json()).senses for each in twice] == [("a", "b")] * 2


def test_settings_out_of_range_are_refused_by_name():
    with pytest.raises(ValueError, match="add_link must be from 0 to 1, not nan"):
        MutationSettings(add_link=float("nan"))


@given(seeds, st.integers(1, 12))
def test_pruning_leaves_a_consistent_genome_of_the_strongest_links(rng, most):
    genome = grown(rng, 40)
    pruned = prune(genome, most)
    assert_consistent(pruned)
    ranked = sorted(genome.link_genes(), key=lambda link: (link.enabled, abs(link.weight)))
    assert len(pruned.links) <= most
    assert min(((k.enabled, abs(k.weight)) for k in pruned.link_genes()), default=(2, 0)) >= (
        ranked[-most:][0].enabled,
        abs(ranked[-most:][0].weight),
    )
    assert prune(genome, len(genome.links)) is genome
