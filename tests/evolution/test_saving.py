"""Saving genomes as JSON and DOT, and algorithms as checkpoints."""

import json
import shutil
import subprocess
from itertools import count

import numpy as np
import pytest

from evolution import (
    SORTERS,
    Brains,
    Genome,
    GoalNsga2,
    Goals,
    MNeat,
    Neat,
    NeatMods,
    NeatPs,
    NNeat,
    Nsga2Settings,
    RtNeat,
    Sorter,
    Symmetry,
    checkpoint,
    resume,
)
from evolution.multimodal.modes import duplicate_mode
from evolution.mutation import add_neuron
from tests.helpers import FIXTURES, same_genes

EVOLVERS = [NNeat, MNeat, Neat, NeatMods, NeatPs]
AWKWARD = ["bias", "push", 'say "hi" \\', "größe & <b>"], ["push", "m/s", "#1", "bias"]


def founders(rng):
    return [Genome.dense(["a", "b"], ["y", "x"], rng) for _ in range(12)]


def test_a_checkpoint_lists_names_in_one_order(rng):
    names = list("abcdefghijxy")
    saved = checkpoint(RtNeat(founders(rng), rng, symmetry=Symmetry(frozenset(names))))
    assert json.loads(saved)["state"]["symmetry"]["odd"] == names


def noisy_objectives(genomes, rng):
    acts = Brains(genomes, ["a", "b"], ["y", "x"]).think([[0.3, -0.8]] * len(genomes))
    return abs(acts - 0.5) + 0.05 * rng.random(acts.shape)


def step(algorithm):
    """Run one generation of any algorithm, or one birth of an `RtNeat`."""
    rng = algorithm.rng
    if isinstance(algorithm, RtNeat):
        algorithm.tell(-noisy_objectives(algorithm.genomes, rng).sum(axis=1))
        if algorithm.births == 5:
            algorithm.add_milestone(3, 0.5)
            algorithm.spared.add(2)
        algorithm.ask()
    elif isinstance(algorithm, GoalNsga2):
        asked = algorithm.ask()
        algorithm.tell(1 - noisy_objectives(asked, rng), rng.integers(9, size=(len(asked), 10)))
    else:
        algorithm.tell(noisy_objectives(algorithm.ask(), rng))


MODES = Nsga2Settings(mode_by_duplication=0.3, delete_mode=0.2)
MAKERS = {
    **{kind.__name__: kind for kind in EVOLVERS},
    "noisy": lambda genomes, rng: MNeat(genomes, rng, reevaluate=True),
    "sorted": lambda g, rng: NNeat(g, rng, sorter=SORTERS["ranking"].then(SORTERS["r2"])),
    "RtNeat": lambda genomes, rng: RtNeat(genomes, rng, symmetry=Symmetry(frozenset("ay"))),
    "GoalNsga2": lambda genomes, rng: GoalNsga2(genomes, Goals.unmet(2), rng, MODES),
}


@pytest.mark.parametrize("steps", [0, 20])
@pytest.mark.parametrize("name", MAKERS)
def test_a_resumed_run_goes_on_exactly_as_the_first_does(name, steps, rng):
    first = MAKERS[name](founders(rng), rng)
    for _ in range(steps):
        step(first)
    second = resume(before := checkpoint(first))
    for algorithm in (first, second) * 20:
        step(algorithm)
    assert type(second) is type(first)
    assert checkpoint(second) == checkpoint(first) != before


@pytest.mark.parametrize("bits", ["MT19937", "Philox", "SFC64"])
def test_an_evolver_can_be_saved_between_ask_and_tell_with_any_generator(bits, rng):
    first = NNeat(founders(rng), np.random.Generator(getattr(np.random, bits)(1)))
    step(first)
    asked, second = first.ask(), resume(checkpoint(first))
    assert all(map(same_genes, asked, second.ask()))
    assert first.rng.random() == second.rng.random()


def test_a_checkpoint_of_the_first_format_still_resumes():
    evolver = resume((FIXTURES / "checkpoint-format-1.json").read_bytes())
    before = evolver.evaluations
    step(evolver)
    assert (type(evolver), len(evolver.genomes)) == (MNeat, 12)
    assert evolver.evaluations > before > 12


def test_a_custom_sorter_must_be_passed_to_resume(rng):
    mine = Sorter(lambda points: -points.max(axis=1))
    text = checkpoint(NNeat(founders(rng), rng, sorter=mine))
    with pytest.raises(ValueError, match="sorter of your own"):
        resume(text)
    assert resume(text, mine).sorter is mine


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 3}, "newer"), ({"genomes": []}, "do not fit"), ({"state": 3}, "state")],
)
def test_a_bad_checkpoint_is_refused(change, message, rng):
    saved = json.loads(checkpoint(RtNeat(founders(rng), rng))) | change
    with pytest.raises(ValueError, match=message):
        resume(json.dumps(saved))


def awkward(rng):
    """Return a genome with two modes, whose names clash or need escaping."""
    return duplicate_mode(add_neuron(Genome.dense(*AWKWARD, rng), rng), rng)


def test_a_genome_comes_back_whole_whatever_its_names(rng):
    back = Genome.from_json((genome := awkward(rng)).to_json())
    assert same_genes(back, genome)
    assert (back.senses, back.actions) == (genome.senses, genome.actions)


def test_a_drawing_has_every_live_link_and_a_repr_says_what_it_is(rng):
    genome = add_neuron(Genome.dense(["angle", "spin"], ["push"], rng), rng)
    assert repr(genome) == "<Genome angle, spin -> push; hidden=1, links=4, modes=1, tanh>"
    assert genome.to_dot().count("->") == 4
    assert all(f'label="{name}"' in genome.to_dot() for name in ("angle", "bias", "h1", "push"))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_shows_names_as_they_are(rng):
    svg = subprocess.check_output(["dot", "-Tsvg"], input=awkward(rng).to_dot(), encoding="utf-8")
    assert ">say &quot;hi&quot; \\<" in svg
    assert ">größe &amp; &lt;b&gt;<" in svg


def test_a_new_action_is_driven_and_leaves_the_old_ones_alone(rng):
    old = duplicate_mode(Genome.dense(["a"], ["x"], rng), rng)
    new = old.with_actions(["x", "y"], rng)
    before, after = Brains([old, new], ["a"], ["x", "y"]).think([[0.7], [0.7]])
    assert (after[0], before[1], after[1] != 0) == (before[0], 0, True)


def test_one_brain_takes_one_observation_in_any_container(rng):
    brains = Brains([Genome.dense(["a", "b"], ["x"], rng)], ["a", "b"], ["x"])
    [[wanted]] = brains.think(np.array([[1.0, 0.5]]))
    for seen in ([1, 0.5], (1, 0.5), np.float32([1, 0.5])):
        assert brains.think(seen).tolist() == [wanted]


def test_a_name_that_no_genome_knows_gives_a_warning(rng):
    genomes = [Genome.dense(["angle"], ["push"], rng)]
    with pytest.warns(UserWarning, match="sense 'angel'; did you mean 'angle'"):
        Brains(genomes, ["angel"], ["push"])
    with pytest.warns(UserWarning, match="action 'pull'"):
        Brains(genomes, ["angle"], ["pull"])


@pytest.mark.parametrize("kind", EVOLVERS)
def test_a_lucky_score_fades_only_if_survivors_are_reevaluated(kind, rng):
    def best_after_one_fluke(reevaluate):
        evolver, tries = kind(founders(rng), rng, reevaluate=reevaluate), count()
        for _ in range(30):
            evolver.tell([-10.0 if next(tries) == 0 else rng.random() for _ in evolver.ask()])
        return evolver.front()[0][1][0]

    assert best_after_one_fluke(False) == -10
    assert best_after_one_fluke(True) > -1
