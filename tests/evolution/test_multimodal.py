import numpy as np
import pytest
from hypothesis import given

from evolution import Brains, Genome, GoalNsga2, Goals, Nsga2Settings
from evolution.brains import forward_four
from evolution.genome import PREFERENCE, Link, Neuron
from evolution.innovation import action_id, sense_id
from evolution.multimodal import modes
from evolution.multimodal.nsga2 import select
from evolution.mutation import MutationSettings, mutate
from tests.evolution.test_genome import assert_consistent, seeds
from tests.helpers import grown

SENSES, ACTIONS = ["a", "b", "c"], ["x", "y"]
EVERYTHING = Nsga2Settings(
    merge=0.5, mode_from_previous=0.2, mode_at_random=0.2, mode_by_duplication=0.2, most_modes=4
)


def behaviour(genome):
    brains = Brains([genome], SENSES, ACTIONS)
    return np.array([brains.think(row[None])[0] for row in np.linspace([-1, 1, 0], [1, 0, -1], 9)])


def test_a_sparse_genome_has_one_link_to_each_action(rng):
    genome = Genome.sparse(SENSES, ACTIONS, rng)
    assert sorted(genome.links["target"]) == sorted(map(action_id, ACTIONS))


def test_four_bodies_think_exactly_as_one_does(rng):
    genome, inputs = grown(rng, 80), rng.uniform(-1, 1, (5, 4, 3))
    alone = Brains([genome] * 4, SENSES, ACTIONS)
    together = np.zeros((alone.networks.values.shape[1], 4))
    for senses in inputs:
        alone.think(senses)
        together[:3] = senses.T
        forward_four(alone.networks, 0, together)
        assert together.T.tolist() == alone.networks.values.tolist()


def test_the_papers_new_mode_is_fed_by_the_one_before_with_weight_1(rng):
    parent = modes.add_mode_from_previous(grown(rng))
    child = modes.add_mode_from_previous(parent)
    added = set(child.link_genes()) - set(parent.link_genes())
    names = [*ACTIONS, PREFERENCE]
    assert added == {Link.between(action_id(name, 1), action_id(name, 2), 1.0) for name in names}
    assert child.modes == [0, 1, 2]


@given(seeds)
def test_a_duplicated_mode_changes_no_behaviour(rng):
    parent = grown(rng)
    child = modes.duplicate_mode(parent, rng)
    assert child.modes == [0, 1]
    assert behaviour(child) == pytest.approx(behaviour(parent))


def test_a_random_mode_gets_one_link_to_each_output(rng):
    parent = grown(rng)
    added = set(modes.add_random_mode(parent, rng).link_genes()) - set(parent.link_genes())
    assert sorted(k.target for k in added) == sorted(
        action_id(n, 1) for n in [*ACTIONS, PREFERENCE]
    )


def test_the_least_used_mode_is_deleted_but_never_the_last(rng):
    genome = modes.add_random_mode(modes.add_random_mode(grown(rng), rng), rng)
    genome = modes.delete_mode(genome, [5, 0, 9, 0])
    assert genome.modes == [0, 2]
    genome = modes.delete_mode(genome, [1, 9])
    assert modes.delete_mode(genome, [0]).modes == [2]
    assert_consistent(genome)


def test_a_merge_moves_the_links_that_the_keeper_lacks(rng):
    a, b, x, y = sense_id("a"), sense_id("b"), action_id("x"), action_id("y")
    keeper, gone = 1, 2
    weights = {(a, keeper): 1, (keeper, gone): 2, (a, gone): 3, (b, gone): 4}
    weights |= {(keeper, x): 5, (gone, x): 6, (gone, y): 7}
    neurons = [Neuron(keeper, 0.25), Neuron(gone, 0.5), *map(Neuron.output, ACTIONS)]
    links = [Link.between(*ends, weight) for ends, weight in weights.items()]
    merged = modes.merge_neurons(Genome.from_genes(SENSES, ACTIONS, neurons, links), rng)
    left = {(link.source, link.target): link.weight for link in merged.link_genes()}
    assert left == {(a, keeper): 1, (b, keeper): 4, (keeper, x): 5, (keeper, y): 7}
    assert len(merged.neurons) == 3


def test_every_mutation_together_keeps_genomes_consistent_and_within_the_mode_cap(rng):
    nsga2 = GoalNsga2([grown(rng, 0)] * 10, Goals.unmet(2), rng, EVERYTHING)
    for _ in range(60):
        nsga2.tell(rng.random((len(nsga2.ask()), 2)))
        for genome in nsga2.parents:
            assert_consistent(genome)
    assert (len(nsga2.parents), max(len(genome.modes) for genome in nsga2.parents)) == (10, 4)


def test_whole_fronts_are_taken_first(rng):
    scores = np.array([[0, 0], [5, 1], [1, 5], [4, 0], [0, 4], [3, 3]], float)
    assert sorted(select(scores, 3, rng)) == [1, 2, 5]
    assert sorted(select(scores, 6, rng)) == list(range(6))


def test_a_front_that_does_not_fit_drops_its_least_important_objective_first(rng):
    front = np.array([[1, 1, 9], [2, 5, 5], [5, 2, 5], [0, 0, 10]], float)
    assert sorted(select(front, 2, rng)) == [1, 2]
    assert select(front, 1, rng) == [2]


def test_equal_scores_are_settled_by_chance(rng):
    assert {select(np.ones((4, 2)), 1, rng)[0] for _ in range(50)} == {0, 1, 2, 3}


def test_a_goal_is_met_by_a_recency_weighted_average():
    goals = Goals.unmet(2).after(np.array([2.0, 0.9]))
    assert goals.averages == pytest.approx((0.3, 0.135))
    history = [(goals := goals.after(np.array([2.0, 0.9]))).met for _ in range(4)]
    assert history == [[False, False]] * 3 + [[True, False]]


@pytest.mark.parametrize(
    ("averages", "cap", "kept"),
    [((0, 0), 0, [9, 0]), ((1, 0), 0, [0.5, 0.6]), ((0, 0), 0.5, [0.5, 0.6])],
)
def test_a_met_objective_is_switched_off_and_a_cap_favours_all_rounders(rng, averages, cap, kept):
    nsga2 = GoalNsga2([grown(rng)], Goals(averages), rng, Nsga2Settings(attainment_cap=cap))
    nsga2.ask()
    assert nsga2.tell(np.array([[9, 0], [0.5, 0.6]])).tolist() == [kept]


def test_crossover_brings_in_a_mates_links_up_to_the_cap(rng):
    settings = Nsga2Settings(crossover=1, crossover_links=4)
    parents = [Genome.sparse(SENSES, ACTIONS, rng)] * 40 + [Genome.dense(SENSES, ACTIONS, rng)] * 40
    children = GoalNsga2(parents, Goals.unmet(1), rng, settings).ask()[80:120]
    dense = set(parents[-1].links["weight"])
    assert max(len(dense & set(child.links["weight"])) for child in children) in (3, 4)


def test_two_networks_joined_by_a_sense_each_act_as_they_did_alone(rng):
    senses, actions = ["a", "b", "switch"], ["x", "y"]
    parts = [modes.duplicate_mode(Genome.dense(senses, actions, rng), rng) for _ in range(2)]
    grow = MutationSettings(add_neuron=0.5, add_link=0.5)
    for _ in range(15):
        parts = [mutate(part, rng, grow) for part in parts]
    joined = modes.join_by_sense(*parts, "switch")
    for part, switch in zip(parts, (1.0, 0.0), strict=True):
        brains = Brains([part, joined], senses, actions)
        for seen in rng.uniform(-1, 1, (20, 2)):
            alone, together = brains.think(np.tile([*seen, switch], (2, 1)))
            assert together == pytest.approx(alone)
