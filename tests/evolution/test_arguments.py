"""A bad argument is refused at once, instead of running or saving something wrong."""

from dataclasses import replace

import numpy as np
import pytest

from evolution import (
    SORTERS,
    Activation,
    Brains,
    Genome,
    GoalNsga2,
    Goals,
    NeatSettings,
    NNeat,
    RtNeat,
    RtNeatSettings,
    Scorecard,
    Sorter,
    Symmetry,
    r2_contributions,
)
from evolution.averaging import AveragingSearch
from evolution.genome import MAX_LINKS, Link, Neuron
from evolution.innovation import BIAS

RNG = np.random.default_rng(0)
GENOME = Genome.dense(["a"], ["x"], RNG)
PAIR, OUTPUT = [GENOME] * 2, Neuron.output("x")
MAKERS = {
    "dense": lambda name: Genome.dense(["a"], ["x"], RNG, name),
    "sparse": lambda name: Genome.sparse(["a"], ["x"], RNG, name),
    "from_genes": lambda name: Genome.from_genes(["a"], ["x"], [OUTPUT], [], name),
    "constructor": lambda name: Genome(("a",), ("x",), GENOME.neurons, GENOME.links, name),
    "replace": lambda name: replace(GENOME, activation=name),
    "from_json": lambda name: Genome.from_json(GENOME.to_json().replace("tanh", name)),
}


def names(count):
    return [f"name {number}" for number in range(count)]


def with_links(*links):
    return Genome.from_genes(["a"], ["x"], [OUTPUT], links)


def from_bias(weight):
    return Link.between(BIAS, OUTPUT.id, weight)


def asked(algorithm):
    algorithm.ask()
    return algorithm


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_an_activation_must_be_known_wherever_a_genome_is_made(make):
    assert make("steep").activation is Activation.STEEP
    with pytest.raises(ValueError, match="swish"):
        make("swish")


MISTAKES = [
    ("not one string", lambda: Genome.dense(["error"], "push", RNG)),
    ("not one string", lambda: GENOME.with_senses("speed", RNG)),
    ("not one string", lambda: Symmetry(odd="turn")),
    ("sense 'a' is listed twice", lambda: Genome.dense(["a", "a"], ["x"], RNG)),
    ("action 'x' is listed twice", lambda: Genome.sparse(["a"], ["x", "x"], RNG)),
    ("listed twice", lambda: Symmetry().recruit(["a", "a"], ["x"], RNG)),
    ("listed twice", lambda: Brains(PAIR, ["a", "a"], ["x"])),
    ("each sense must be a str", lambda: Genome.dense(range(4), ["x"], RNG)),
    ("strength", lambda: Genome.dense(["a"], ["x"], RNG, strength=np.nan)),
    ("strength", lambda: Symmetry().recruit(["a"], ["x"], RNG, strength=1e20)),
    ("density", lambda: Symmetry().recruit(["a"], ["x"], RNG, density=70)),
    ("number of neurons", lambda: GENOME.with_actions(names(2_000), RNG)),
    ("number of links", lambda: GENOME.aware_of(names(200)).with_actions(names(100), RNG)),
    ("link is there twice", lambda: with_links(from_bias(1.0), from_bias(2.0))),
    ("a weight", lambda: with_links(from_bias(np.inf))),
    ("a weight", lambda: GENOME.with_genes([OUTPUT], [from_bias(np.nan)]).to_json()),
    ("genome lacks", lambda: with_links(Link.between(BIAS, 7, 1.0))),
    ("genome lacks", lambda: Genome.from_genes([], ["y"], [OUTPUT], [])),
    ("floats", lambda: Brains(PAIR, ["a"], ["x"]).think([[1], [1]], np.zeros((2, 1), int))),
    ("must be an integer", lambda: RtNeatSettings(tournament=2.5)),
    ("must be a NeatSettings", lambda: NNeat(PAIR, RNG, SORTERS["r2"])),
    ("must be a RtNeatSettings", lambda: RtNeat(PAIR, RNG, NeatSettings())),
    ("must be a Generator", lambda: RtNeat(PAIR, 0)),
    ("must be a Genome", lambda: NNeat([GENOME.to_json()] * 2, RNG)),
    ("at least one genome", lambda: GoalNsga2([], Goals.unmet(1), RNG)),
    ("slot", lambda: RtNeat(PAIR, RNG).ask(-1)),
    ("first `tell`", lambda: NNeat(PAIR, RNG).best),
    ("not -inf", lambda: NNeat(PAIR, RNG).tell([0, -np.inf])),
    ("not nan", lambda: asked(GoalNsga2([GENOME], Goals.unmet(1), RNG)).tell([[0], [np.nan]])),
    (
        "not nan",
        lambda: asked(AveragingSearch(GENOME, RNG, 1, 1, Symmetry())).tell(np.r_[0, np.nan]),
    ),
    ("not nan", lambda: SORTERS["ranking"](np.c_[[0, np.nan]])),
    ("a number for each", lambda: Sorter(lambda points: points.sum(axis=0))(np.ones((3, 2)))),
    ("2 columns", lambda: r2_contributions(np.ones((3, 2)), np.ones((5, 3)))),
    ("memory", lambda: Scorecard(1, 1, memory=0)),
    ("least_spread", lambda: Scorecard(1, 1, least_spread=0)),
]


@pytest.mark.parametrize(("message", "mistake"), MISTAKES, ids=[row[0] for row in MISTAKES])
def test_a_mistake_is_refused_by_name(message, mistake):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()


@pytest.mark.parametrize("measures", [[1.0], [1.0, 2.0, 3.0], [1.0, np.nan]])
def test_a_scorecard_refuses_a_bad_trial_and_records_nothing(measures):
    card = Scorecard(1, 2)
    with pytest.raises(ValueError, match="measure"):
        card.record(0, np.array(measures))
    assert not card.trials.any() and not card.measures.any()


def test_a_sense_that_is_offered_twice_is_linked_once(rng):
    wider = Symmetry().extend(GENOME, ["b", "b"], rng, density=1)
    assert len(Genome.from_json(wider.to_json()).links) == len(GENOME.links) + 1


def test_extending_a_very_large_genome_cuts_none_of_its_links(rng):
    large = Genome.dense(names(200), names(100), rng)
    assert len(Symmetry().extend(large, ["b"], rng).links) == len(large.links) > MAX_LINKS


def test_names_from_a_numpy_array_are_saved_as_text(rng):
    genome = Genome.dense(np.array(["a", "b"]), np.array(["x"]), rng)
    assert Genome.from_json(genome.to_json()).senses == ("a", "b")
