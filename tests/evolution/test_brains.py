import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution import Activation, Brains, Genome
from evolution.genome import PREFERENCE, Link, Neuron
from evolution.innovation import BIAS, action_id, hidden_id, sense_id
from evolution.mutation import add_neuron
from game.lab.hand_wired import wired
from tests.helpers import grown, python

SENSES, ACTIONS = ["a", "b", "c"], ["x", "y"]
FUNCTIONS = {
    "tanh": math.tanh,
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "relu": lambda x: max(x, 0.0),
    "identity": lambda x: x,
    "sine": math.sin,
    "gaussian": lambda x: math.exp(-x * x),
}


def reference_outputs(genome, inputs):
    """Yield the network's actions for each row of `inputs`, computed in plain Python."""
    output = genome.output_activation or genome.activation
    values = {neuron.id: 0.0 for neuron in genome.neuron_genes()}
    for row in inputs:
        before = dict(values)
        values |= {BIAS: 1.0, **dict(zip(map(sense_id, SENSES), row, strict=True))}
        for neuron in sorted(genome.neuron_genes(), key=lambda neuron: neuron.depth):
            total = sum(
                link.weight * (before if link.delayed else values)[link.source]
                for link in genome.link_genes()
                if link.enabled and link.target == neuron.id
            )
            is_output = neuron.id in map(action_id, ACTIONS)
            values[neuron.id] = FUNCTIONS[output if is_output else genome.activation](total)
        outputs = np.array([values[action_id(action)] for action in ACTIONS])
        yield 2 * outputs - 1 if output == "sigmoid" else outputs


@given(st.integers(0, 2**32), st.sampled_from([Activation.TANH, Activation.SIGMOID]))
def test_compiled_networks_agree_with_plain_python(seed, activation):
    rng = np.random.default_rng(seed)
    genome, inputs = grown(rng, activation=activation), rng.uniform(-1, 1, (5, 3))
    brains = Brains([genome], SENSES, ACTIONS)
    for row, expected in zip(inputs, reference_outputs(genome, inputs), strict=True):
        assert brains.think(row[None])[0] == pytest.approx(expected, abs=1e-9)


def test_every_pair_of_activations_runs_in_one_batch_and_survives_a_file(rng):
    pairs = [(hidden, output) for hidden in FUNCTIONS for output in FUNCTIONS]
    genomes, inputs = [grown(rng, 40).with_activation(*pair) for pair in pairs], rng.random((3, 3))
    brains = Brains([Genome.from_json(each.to_json()) for each in genomes], SENSES, ACTIONS)
    expected = zip(*(reference_outputs(each, inputs) for each in genomes), strict=True)
    for row, outputs in zip(inputs, expected, strict=True):
        assert brains.think([row] * len(pairs)) == pytest.approx(np.array(outputs), abs=1e-9)


def test_channels_are_wired_by_name_and_missing_ones_read_zero():
    genome = wired(turn={"flag": 1.0, "absent": 9.0})
    brains = Brains([genome], ["other", "flag"], ["fire", "turn"], quiet=True)
    assert brains.think(np.array([[1.0, 0.5]]))[0] == pytest.approx([0.0, math.tanh(0.5)])


def test_installing_a_larger_genome_leaves_the_others_memory_alone(rng):
    keeper, inputs = grown(rng, 60), rng.uniform(-1, 1, (6, 3))
    assert (keeper.links["delayed"] & keeper.links["enabled"]).any()
    brains = Brains([keeper, grown(rng, 0)], SENSES, ACTIONS)
    for tick, expected in enumerate(reference_outputs(keeper, inputs)):
        if tick == 3:
            brains.install(1, grown(rng, 400))
        assert brains.think(inputs[[tick, tick]])[0] == pytest.approx(expected)


def test_a_genome_with_more_links_can_replace_one_with_more_neurons(rng):
    senses = [str(number) for number in range(30)]
    deep, dense = Genome.sparse(senses, ["x"], rng), Genome.dense(senses, ["x"], rng)
    for _ in range(4):
        deep = add_neuron(deep, rng)
    brains, seen = Brains([deep], senses, ["x"]), np.ones((1, 30))
    brains.install(0, dense)
    assert brains.think(seen) == pytest.approx(Brains([dense], senses, ["x"]).think(seen))


def test_reset_clears_a_networks_memory(rng):
    brains, senses = Brains([grown(rng, 60)], SENSES, ACTIONS), np.ones((1, 3))
    first, second = brains.think(senses), brains.think(senses)
    brains.reset(0)
    assert first.tolist() == brains.think(senses).tolist() != second.tolist()


def test_the_mode_with_the_highest_preference_acts():
    neurons = [Neuron.output(action, mode) for action in ("x", PREFERENCE) for mode in (0, 7)]
    links = [
        Link.between(BIAS, action_id("x", 0), 9.0),
        Link.between(BIAS, action_id("x", 7), -9.0),
        Link.between(sense_id("a"), action_id(PREFERENCE, 7), 1.0),
    ]
    genome = Genome.from_genes(["a"], ["x", PREFERENCE], neurons, links)
    brains = Brains([genome, genome], ["a"], ["x"])
    assert brains.think(np.array([[-1.0], [1.0]])).ravel() == pytest.approx([1, -1])
    assert [brains.mode(0), brains.mode(1)] == [0, 1]


def test_huge_weights_saturate():
    brains = Brains([wired(x={"a": 1e12})] * 2, ["a"], ["x"])
    assert brains.think(np.array([[1.0], [-1.0]])).ravel() == pytest.approx([1, -1], abs=1e-12)


def test_the_wrong_shape_is_refused_before_a_kernel_overruns(rng):
    brains = Brains([grown(rng)], SENSES, ACTIONS)
    with pytest.raises(ValueError, match="senses must have shape"):
        brains.think(np.zeros((1, 9)))
    with pytest.raises(ValueError, match="out must have"):
        brains.think(np.zeros((1, 3)), np.zeros((1, 1)))


def test_the_library_loads_no_game():
    code = "import evolution, sys; print({'game', 'pygame', 'pymunk'} & set(sys.modules))"
    assert python("-c", code).stdout.strip() == "set()"


def test_a_network_repeats_its_passes_only_if_that_can_change_an_output():
    hidden, turn = Neuron(hidden_id(1, 1), 0.5), Neuron.output("turn", 0, 1.0)
    neurons = hidden, turn, Neuron.output("thrust", 0, 1.0)  # no signal ever reaches "thrust"
    loop = [Link.between(BIAS, hidden.id, 1.0), Link.between(hidden.id, hidden.id, 1.0, True)]
    costs = []
    for source in (BIAS, hidden.id):
        links = [*loop, Link.between(source, turn.id, 1.0, source != BIAS)]
        genome = Genome.from_genes([], ["thrust", "turn"], neurons, links, Activation.OPENNERO)
        brains = Brains([genome], [], ["thrust", "turn"])
        brains.think(np.zeros((1, 0)))
        costs.append(brains.cost(0))
    assert costs[0] == len(links) < costs[1]
