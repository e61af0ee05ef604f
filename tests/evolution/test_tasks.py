import pytest

from evolution import Activation, Genome, Neat, NNeat, hypervolume
from evolution.genome import Link, Neuron
from evolution.innovation import action_id, sense_id
from evolution.tasks import poles, xor
from game.lab import peer

BALANCER = (-0.45, -0.24, -3.63, -3.01, 2.52, 0.51)


def controller(weights):
    pairs = zip(poles.SENSES, weights, strict=True)
    links = [Link.between(sense_id(sense), action_id("push"), w) for sense, w in pairs]
    return Genome.from_genes(
        poles.SENSES, ["push"], [Neuron.output("push")], links, Activation.STEEP
    )


@pytest.mark.parametrize(
    ("force", "state"),
    [
        (10, (0.001944065, 0.194419941, 0.014587557, -0.286736376, -0.029291600, -2.942952605)),
        (0, (-0.000002499, -0.000250089, 0.017508413, 0.005514966, 0.000037661, 0.003785927)),
    ],
)
def test_the_state_after_one_decision(force, state):
    assert poles.after_decision(poles.START, force) == pytest.approx(state, abs=1e-9)


def test_the_reference_episodes():
    idle, steady = poles.balance([controller([0.0] * 6), controller(BALANCER)])
    assert idle == pytest.approx([0.9972, 0, 0.000439485], abs=1e-9)
    assert hypervolume(idle[None]) == pytest.approx(0.0934, abs=5e-5)
    assert steady == pytest.approx([0, 0.0076, 0.0025025], abs=5e-6)


def test_a_cart_does_as_it_would_alone_and_in_plain_python(rng):
    genomes = [controller(BALANCER * rng.uniform(0.2, 2, 6)) for _ in range(11)]
    together = poles.balance(genomes)
    assert together.tolist() == [poles.balance([genome])[0].tolist() for genome in genomes]
    assert len(set(together[:, 0])) > 4
    for genome, shortfall in zip(genomes, together[:, 0], strict=True):
        if shortfall > 0.99:
            survived = peer.decisions_survived(peer.network_like(genome))
            assert survived == round(10_000 * (1 - shortfall))


def test_without_velocities_a_network_has_three_senses(rng):
    assert poles.founder(rng, velocities=False).senses == ("cart", "long", "short")


def test_nneat_balances_the_poles(rng):
    evolver = NNeat([poles.founder(rng) for _ in range(50)], rng)
    while not poles.solved(scores := poles.balance(evolver.ask())).any():
        evolver.tell(scores)
        assert evolver.evaluations < 5_000


def test_neat_solves_xor_by_growing_a_neuron(rng):
    evolver = Neat([xor.founder(rng) for _ in range(150)], rng)
    while not xor.solved(errors := xor.errors(evolver.ask())).any():
        evolver.tell((errors**2).sum(axis=1))
        assert evolver.evaluations < 20_000
    assert len(evolver.ask()[xor.solved(errors).argmax()].neurons) > 1
