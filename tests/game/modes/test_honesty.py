"""Fight or Flight is worth evolving for only if simple tactics fail, and they fail narrowly."""

import numpy as np
import pytest

from evolution import Genome
from game.control.controller import Controller
from game.lab.hand_wired import wired
from game.modes.trials import attainment, run_trials
from game.worlds.melee.senses import PAPER_SENSES
from game.worlds.melee.state import BOT, NPCS, RULES, Task
from tests.helpers import slow_but_for

BOTH = list(Task)


class Scripted(Controller):
    """NPCs that walk at `thrust`, turning to `facing` radians off the bot; None for no turning."""

    def __init__(self, thrust, facing):
        self.thrust, self.facing = thrust, facing

    def decide(self, seen):
        npcs, bot = seen.units[:, :NPCS], seen.units[:, BOT:]
        self.orders["thrust"][:, :NPCS] = self.thrust
        if self.facing is not None:
            bearing = np.arctan2(bot["y"] - npcs["y"], bot["x"] - npcs["x"]) + self.facing
            error = (bearing - npcs["heading"] + np.pi) % (2 * np.pi) - np.pi
            self.orders["turn"][:, :NPCS] = np.clip(error / RULES.npc_turn, -1, 1)


TACTICS = {
    "charge": Scripted(1, 0),
    "flee": Scripted(1, np.pi),
    "back away": Scripted(-1, 0),
    "stand still": Scripted(0, None),
    "walk straight": Scripted(1, None),
}


@pytest.mark.parametrize("trials", slow_but_for([200], [200, 1000]))
@pytest.mark.parametrize("tactic", TACTICS)
def test_a_simple_tactic_misses_both_damage_goals(tactic, trials, rng):
    unused = [wired(turn={"bias": 0})]
    scores = run_trials(unused, BOTH, trials, 1.0, rng, TACTICS[tactic]).scores[0]
    print(tactic, scores.round())
    assert max(attainment(scores, BOTH)[:2]) < 1


@pytest.mark.parametrize("build", [Genome.sparse, Genome.dense])
def test_no_random_network_meets_the_goals(build, rng):
    genomes = [build(list(PAPER_SENSES), ["thrust", "turn"], rng) for _ in range(200)]
    met = attainment(run_trials(genomes, BOTH, 5, 1.0, rng).scores, BOTH)
    assert met.min(axis=1).max() < 1
    assert met.mean(axis=0).max() < 1
