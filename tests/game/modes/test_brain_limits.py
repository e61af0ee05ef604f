"""A battle refuses a brain that would slow it many times, and takes any that can be evolved."""

import itertools

import pytest

from evolution import Activation, Genome, RtNeatSettings
from evolution.genome import Link, Neuron
from evolution.innovation import BIAS
from game.errors import InputError
from game.modes.spec import MAX_BRAIN_NEURONS
from game.training.team import Team, TrainingSettings
from tests.helpers import shipped

TURN, THRUST = Neuron.output("turn"), Neuron.output("thrust")


def team_with(neurons, links, activation=Activation.TANH):
    """A team whose second soldier has a brain of this size, in which no signal reaches `THRUST`."""
    hidden = [Neuron(number, 0.5) for number in range(1_000, 998 + neurons)]
    ends = itertools.chain(
        [(BIAS, hidden[0].id), (hidden[0].id, TURN.id)],
        itertools.product([each.id for each in hidden], repeat=2),
    )
    genes = [Link.between(*pair, 0.1, True) for pair in itertools.islice(ends, links)]
    giant = Genome.from_genes([], ["turn", "thrust"], [TURN, THRUST, *hidden], genes, activation)
    return Team(name="Giant", genomes=(shipped("rookies").genomes[0], giant))


@pytest.mark.parametrize(
    ("size", "reason"),
    [
        ((1_001, 10), "it has 1,001 neurons, and the limit is 1,000"),
        ((100, 5_001), "it has 5,001 links, and the limit is 5,000"),
        ((100, 1_000, Activation.OPENNERO), "it works through 19,000 links in a tick"),
    ],
)
def test_a_giant_brain_is_refused_with_the_reason_if_it_would_fight(size, reason):
    team = team_with(*size)
    assert team.side(1).size == 1
    with pytest.raises(InputError, match=f"'Giant' has a brain too large for a battle: {reason}"):
        team.side(2)


def test_no_squad_can_be_set_to_breed_brains_that_may_not_fight():
    most = MAX_BRAIN_NEURONS
    TrainingSettings(rtneat=RtNeatSettings(most_links=most))
    assert team_with(most, most).side(2).size == 2
    with pytest.raises(ValueError, match="most_links must be from 1 to 1,000"):
        TrainingSettings(rtneat=RtNeatSettings(most_links=most + 1))
