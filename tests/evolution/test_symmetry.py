import numpy as np
import pytest

from evolution import Brains, MutationSettings, RtNeat, RtNeatSettings, Symmetry, crossover, mutate
from evolution.genome import HIDDEN
from evolution.mutation import add_neuron, remove_link, remove_senses
from game.lab.hand_wired import wired
from tests.helpers import grown

SENSES, ACTIONS = ("ahead", "near", "right", "slant"), ("thrust", "turn")
MIRROR = Symmetry(odd=frozenset({"right", "slant", "turn"}))
GROWING = {"add_neuron": 0.2, "add_link": 0.6, "remove_link": 0.3, "delayed_share": 0.3}


def acts_the_same_in_a_mirror(genome, rng):
    brains = Brains([genome, genome], SENSES, ACTIONS)
    seen = (rng.uniform(-1, 1, 4) * [[1, 1, 1, 1], [1, 1, -1, -1]] for _ in range(5))
    return all(np.allclose(a, b * [1, -1]) for a, b in map(brains.think, seen))


@pytest.mark.parametrize(("lopsided_share", "symmetric"), [(0.0, True), (1.0, False)])
def test_growth_keeps_the_symmetry_unless_links_may_be_lopsided(lopsided_share, symmetric, rng):
    settings, genomes = MutationSettings(**GROWING, lopsided_share=lopsided_share), []
    for _ in range(20):
        genome = MIRROR.recruit(SENSES, ACTIONS, rng)
        for _ in range(25):
            genome = mutate(genome, rng, settings, MIRROR)
        genomes.append(genome)
    assert max(len(genome.neurons) for genome in genomes) > 4
    assert all(acts_the_same_in_a_mirror(genome, rng) for genome in genomes) == symmetric


def test_recruits_have_about_the_given_share_of_the_symmetric_links(rng):
    links = [len(MIRROR.recruit(SENSES, ACTIONS, rng, density=0.4).links) for _ in range(400)]
    assert np.mean(links) == pytest.approx(0.4 * 5, abs=0.2)


def test_a_sense_of_either_sign_may_drive_any_action(rng):
    free = Symmetry(MIRROR.odd, either=frozenset({"near"}))
    assert len(free.recruit(SENSES, ACTIONS, rng, density=1.0).links) == 6


def test_new_senses_are_linked_in_keeping_with_the_symmetry(rng):
    narrow = MIRROR.recruit(["ahead"], ACTIONS, rng, density=1.0)
    wide = MIRROR.extend(narrow, SENSES, rng, density=1.0)
    assert set(narrow.link_genes()) < set(wide.link_genes())
    assert (len(wide.links), acts_the_same_in_a_mirror(wide, rng)) == (5, True)
    assert MIRROR.extend(wide, SENSES, rng) is wide


def test_removing_links_ends_with_no_link_and_no_hidden_neuron(rng):
    genome = add_neuron(grown(rng), rng)
    while len(genome.links):
        before, genome = len(genome.links), remove_link(genome, rng)
        assert len(genome.links) < before
    assert [neuron.action != HIDDEN for neuron in genome.neuron_genes()] == [True, True]
    assert remove_link(genome, rng) is genome


def test_a_removed_sense_has_no_link_and_never_gets_one(rng):
    genome = remove_senses(wired(turn={"right": 1, "slant": 2}), ["slant"])
    assert (genome.senses, genome.links["weight"].tolist()) == (("right",), [1])


def test_crossover_can_be_told_never_to_average(rng):
    mother, father = wired(turn={"right": 1}), wired(turn={"right": 3})
    children = (crossover(mother, father, rng, averaging_share=0) for _ in range(50))
    assert {child.links["weight"].item() for child in children} == {1, 3}


def test_the_surplus_is_the_worst_of_the_judged_beyond_the_eligible_share(rng):
    population = RtNeat([wired(turn={"right": 1})] * 6, rng, RtNeatSettings(young_share=0.5))
    population.tell([4, np.nan, 1, 5, 0, 3])
    assert population.surplus() == [4, 2]
    population.tell([4, np.nan, 1, np.nan, np.nan, 3])
    assert population.surplus() == []
