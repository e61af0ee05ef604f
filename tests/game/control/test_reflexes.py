import pytest

from evolution import Genome
from evolution.genome import Link, Neuron
from evolution.innovation import sense_id
from game.control.cues import CUES
from game.control.reflexes import plain_words
from game.lab.hand_wired import WIRED_BRAINS, wired
from game.lab.words import WordsStudy
from game.worlds.arena.senses import SENSE_LABELS


@pytest.mark.parametrize(
    ("brain", "words"),
    [
        (wired(), "Stands still, whatever happens."),
        (
            wired(thrust={"bias": -2}, turn={"bias": 1}),
            "Walks backwards and keeps turning right, whatever happens.",
        ),
        (wired(turn={"flag.right": 3}), "Turns towards the flag; otherwise stands still."),
        (wired(turn={"flag.right": -3}), "Turns away from the flag; otherwise stands still."),
        (wired(strafe={"bolt.out_right": 2}), "Steps away from bolts; otherwise stands still."),
        (wired(strafe={"bolt.out_right": -2}), "Steps into bolts; otherwise stands still."),
        (wired(turn={"foe.lead": 2}), "Leads its shots; otherwise stands still."),
        (wired(turn={"wall.left": 3}), "Turns away from walls; otherwise stands still."),
        (
            wired(fire={"friends.in_line": -3}),
            "Holds its fire when a friend is in the way; otherwise stands still.",
        ),
        (
            wired(thrust={"bias": 2, "flag.near": -2.5}),
            "Stops when it is near the flag; otherwise marches on.",
        ),
        (
            WIRED_BRAINS["kiter"],
            "Backs off when the enemy is near; turns towards the enemy; otherwise marches on.",
        ),
    ],
)
def test_the_words_name_what_was_wired_and_nothing_else(brain, words):
    assert plain_words(brain) == words


def test_links_that_cancel_or_are_drowned_out_are_not_told():
    cancelled = wired(turn={"foe.aim": 2, "enemy.aim": -2})
    drowned = wired(thrust={"bias": 9, "flag.near": -2})
    assert plain_words(cancelled) == "Stands still, whatever happens."
    assert plain_words(drowned) == "Marches on, whatever happens."


def test_a_path_through_a_hidden_neuron_and_a_delay_is_followed():
    hidden, turn = Neuron(77, 0.5), Neuron.output("turn")
    links = [
        Link.between(sense_id("flag.right"), 77, -2),
        Link.between(77, turn.id, -2, delayed=True),
    ]
    brain = Genome.from_genes(["flag.right"], ["turn"], [hidden, turn], links)
    assert plain_words(brain) == "Turns towards the flag; otherwise stands still."


def test_every_sense_can_be_spoken_of():
    assert {sense for cue in CUES for sense in cue.senses} == SENSE_LABELS.keys()


def test_blanking_what_a_sentence_names_changes_an_evolved_brain_more_than_other_senses():
    run = WordsStudy(seconds=90).run("sentry", 0)
    assert run["moments"] / run["met"] >= 0.75 > 0.5 > run["untold_moments"] / run["untold"]
