from collections import Counter

import numpy as np
import pytest

from evolution import (
    Activation,
    Genome,
    Milestone,
    MutationSettings,
    RtNeat,
    RtNeatSettings,
    Scorecard,
    SpeciesSettings,
    distance,
)
from evolution.crossover import blend
from evolution.milestones import draw_ancestor
from evolution.species import Species
from game.lab.hand_wired import wired
from tests.helpers import grown

NAN = float("nan")


def population(rng, size=50, **settings):
    genomes = [Genome.dense(["a", "b", "c"], ["x", "y"], rng) for _ in range(size)]
    return RtNeat(genomes, rng, RtNeatSettings(**settings))


def test_the_law_of_eligibility(rng):
    assert population(rng).interval(300) == 12
    assert population(rng, 20, young_share=0.25).interval(100) == 20


def test_the_worst_judged_genome_is_replaced_and_the_young_are_safe(rng):
    rtneat = population(rng, 4)
    assert rtneat.ask() is None
    rtneat.tell([5.0, NAN, -3.0, 1.0])
    assert (rtneat.best(), rtneat.worst()) == (0, 2)
    birth = rtneat.ask()
    assert (birth.slot, rtneat.genomes[2], rtneat.births) == (2, birth.genome, 1)
    assert rtneat.worst() == 3


def test_fitness_sharing_protects_a_species_of_one(rng):
    common, odd = wired(x={"a": 1.0}), wired(x=dict.fromkeys("bcdefg", 1.0))
    rtneat = RtNeat([odd] + [common] * 9, rng)
    rtneat.tell([0.0, 0.1] + [1.0] * 8)
    assert rtneat.worst() == 1


@pytest.mark.parametrize("tournament", [1, 4])
@pytest.mark.parametrize("score", [0.0, 7.0, -7.0])
def test_constant_zero_and_negative_scores_keep_the_exact_size(rng, score, tournament):
    rtneat = population(rng, 20, tournament=tournament)
    for _ in range(300):
        rtneat.tell(np.full(20, score))
        assert rtneat.ask() is not None
    assert len(rtneat.genomes) == len(rtneat.species.labels) == 20


@pytest.mark.parametrize("tournament", [1, 4])
def test_the_mean_score_rises(rng, tournament):
    rtneat = population(rng, tournament=tournament)
    for _ in range(600):
        scores = np.array([genome.links["weight"].mean() for genome in rtneat.genomes])
        rtneat.tell(scores)
        rtneat.ask()
    assert scores.mean() > 0.7


@pytest.mark.parametrize("target", [2, 8])
def test_the_threshold_steers_the_number_of_species(rng, target):
    rtneat, counts = population(rng, species=SpeciesSettings(target_species=target)), []
    for _ in range(2500):
        rtneat.tell(rng.random(50))
        rtneat.ask()
        counts.append(len(rtneat.species))
    assert np.mean(counts[1000:]) == pytest.approx(target, abs=1.5)


def test_bad_scores_are_refused(rng):
    with pytest.raises(ValueError, match="finite"):
        population(rng, 2).tell([1.0, np.inf])
    with pytest.raises(ValueError, match="expected 2 scores"):
        population(rng, 2).tell([1.0])


def test_distance_counts_unmatched_links_and_the_mean_weight_difference(rng):
    first, second = wired(x={"a": 1.0, "b": 0.0, "c": 0.0}), wired(x={"a": -1.0, "b": 1.0, "d": 0})
    assert distance(first, second) == pytest.approx(2 + 0.4 * 1.5)
    assert distance(wired(x={"a": 1.0}), wired(x={"b": 1.0})) == 2
    assert distance(first, grown(rng, activation=Activation.SIGMOID)) == np.inf


def test_a_newcomer_joins_the_first_close_species_or_founds_one():
    near, far, farther = (wired(x=dict.fromkeys(senses, 1.0)) for senses in ("a", "bcdef", "ghijk"))
    species = Species([near, far, near], SpeciesSettings())
    assert species.labels.tolist() == [0, 1, 0]
    species.place(0, farther)
    assert species.labels.tolist() == [2, 1, 0]
    species.place(1, near)
    assert species.labels.tolist() == [1, 0, 0]


def test_mixed_activations_evolve_side_by_side(rng):
    genomes = [
        grown(rng, activation=activation)
        for activation in [Activation.TANH, Activation.SIGMOID] * 5
    ]
    rtneat = RtNeat(genomes, rng, RtNeatSettings(interspecies_share=1))
    rtneat.milestones.append(Milestone((genomes[0],), (1.0,), 0.5))
    for _ in range(200):
        rtneat.tell(rng.random(10))
        rtneat.ask()
        kinds = {
            (k, g.activation) for k, g in zip(rtneat.species.labels, rtneat.genomes, strict=True)
        }
        assert len(kinds) == len(rtneat.species)


def test_a_milestone_keeps_the_fittest_with_their_fitness_frozen(rng):
    rtneat = population(rng, 5)
    rtneat.tell([1.0, 9.0, NAN, 5.0, 0.0])
    milestone = rtneat.add_milestone(pool_size=2, chance=0.3)
    frozen = milestone.fitness
    rtneat.tell(np.zeros(5))
    assert milestone.pool == (rtneat.genomes[1], rtneat.genomes[3])
    assert milestone.fitness == frozen
    assert frozen[0] > frozen[1]


@pytest.mark.parametrize("chance", [0.0, 0.3, 1.0])
def test_the_pool_parents_its_share_of_births(rng, chance):
    plain, inherited = wired(x={"a": 1.0}), 0
    rtneat = RtNeat([plain] * 10, rng, RtNeatSettings(mutation=MutationSettings(add_link=0)))
    rtneat.milestones.append(Milestone((wired(x={"old": 1.0}),), (1.0,), chance))
    for _ in range(1000):
        rtneat.tell(rng.random(10))
        slot, child = rtneat.ask()
        inherited += "old" in child.senses
        rtneat.replace(slot, plain)
    assert inherited / 1000 == pytest.approx(chance, abs=0.04)


def test_several_milestones_share_births_by_chance_and_their_members_by_fitness(rng):
    strong, weak, other = (wired(x={name: 1.0}) for name in "abc")
    milestones = [Milestone((strong, weak), (3.0, 1.0), 0.5), Milestone((other,), (1.0,), 0.5)]
    drawn = Counter(draw_ancestor(milestones, rng) for _ in range(8000))
    shares = [drawn[genome] / 8000 for genome in (None, strong, weak, other)]
    assert shares == pytest.approx([0.25, 0.28125, 0.09375, 0.375], abs=0.02)


def test_the_scorecard_averages_two_trials_and_then_counts_each_new_one_as_half():
    card, seen = Scorecard(1, 1), []
    for value in (4.0, 2.0, 7.0):
        card.record(0, np.array([value]))
        seen.append(card.measures[0, 0])
    assert seen == [4.0, 3.0, 5.0]


def test_scores_are_weighted_z_scores_and_a_slider_reranks_at_once():
    card = Scorecard(3, 2)
    card.record(0, np.array([0.0, 0.9]))
    card.record(1, np.array([1.0, 0.1]))
    card.weights[:] = 1.0, 0.25
    assert card.scores() == pytest.approx([-0.75, 0.75, NAN], nan_ok=True)
    card.weights[0] = -1.0
    assert card.scores()[:2] == pytest.approx([1.25, -1.25])


def test_one_lucky_trial_cannot_swamp_the_other_rewards():
    card = Scorecard(50, 2)
    for slot in range(50):
        card.record(slot, np.array([slot == 0, 1e-9 * (slot == 0)]))
    card.weights[:] = 1.0
    assert card.contributions()[0] == pytest.approx([3.0, 0.0], abs=1e-6)


def test_a_blend_averages_the_links_that_each_parent_has_enabled(rng):
    first = Genome.dense(["a", "b"], ["x"], rng, bias=False)

    def weighted(*weights):
        links = [
            link._replace(weight=weight or 9.0, enabled=weight is not None)
            for link, weight in zip(first.link_genes(), weights, strict=True)
        ]
        return first.with_genes(first.neuron_genes(), links)

    child = blend([weighted(1.0, 1.0), weighted(2.0, None), weighted(6.0, 3.0)])
    assert [link.weight for link in child.link_genes()] == [3.0, 2.0]


def test_blending_finds_an_optimum_under_noise_better_than_crossover_does():
    def error(seed, **settings):
        rng = np.random.default_rng(seed)
        genomes = [Genome.dense(list("abcdefgh"), ["x"], rng) for _ in range(30)]
        mutation = MutationSettings(add_neuron=0, add_link=0, weight_share=1, redraw_share=0)
        species = SpeciesSettings(target_species=1, first_threshold=1_000)
        population = RtNeat(
            genomes, rng, RtNeatSettings(mutation=mutation, species=species, **settings)
        )
        for _ in range(40):
            errors = np.array([np.square(g.links["weight"] - 2).sum() for g in population.genomes])
            population.tell(rng.normal(-errors, 5))
            for slot in population.surplus():
                population.ask(slot)
        return errors.mean()

    blended, crossed = ([error(seed, blended_parents=n) for seed in range(4)] for n in (6, 1))
    assert np.mean(blended) < np.mean(crossed)
