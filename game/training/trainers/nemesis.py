"""Training a nemesis between waves, against a stand-in for the player."""

from dataclasses import replace

import numpy as np

from evolution.averaging import AveragingSearch
from game.modes.waves import WAVE_KINDS
from game.training.learners import MIRROR
from game.training.nemesis import Nemesis
from game.training.trainers.trainer import Map, Trainer

_OWN_TRIALS = 4  # in each generation, to tell the player how it is getting on
_FAINT = 0.1  # the strength of new links
_LAST_STEP = 0.3  # of the first. Wide steps find a new tactic, and narrow ones polish it


class NemesisTrainer(Trainer[Nemesis]):
    """Works off the generations that a nemesis is `owed` after a wave."""

    def __init__(self, nemesis: Nemesis) -> None:
        self._nemesis, self.budget = nemesis, nemesis.owed

    def result(self) -> Nemesis:
        return self._nemesis

    def _work(self, map_: Map) -> None:
        nemesis, habits, gear = self._nemesis, self._nemesis.habits, self._nemesis.gear
        assert habits is not None
        rng = np.random.default_rng([nemesis.seed, nemesis.generations])
        kind, brain = WAVE_KINDS[nemesis.weapon], nemesis.genomes[0]
        # An older nemesis may lack the senses and actions that this game has.
        brain = brain.with_senses(kind.senses, rng, _FAINT).with_actions(kind.actions, rng, _FAINT)
        # Wide steps would leave a gentle one much fiercer than the children that it goes by.
        left = 0.0 if nemesis.gentle else min(nemesis.owed / kind.generations, 1.0)
        step = kind.step * (_LAST_STEP + (1 - _LAST_STEP) * left)
        search = AveragingSearch(brain, rng, kind.pairs, step, MIRROR)
        hits = kind.judge([*[brain] * _OWN_TRIALS, *search.ask()], habits, gear, rng)
        own, children = hits[:_OWN_TRIALS], hits[_OWN_TRIALS:]
        search.tell(-np.abs(children - gear.healing) if nemesis.gentle else children)
        lately = float(np.minimum(own, gear.health).mean())
        if self.steps and nemesis.expected is not None:
            lately = (2 * nemesis.expected + lately) / 3
        self._nemesis = replace(
            nemesis,
            genomes=(search.centre,),
            generations=nemesis.generations + 1,
            owed=max(nemesis.owed - 1, 0),
            expected=lately,
        )
        vars(self._nemesis)["habits"] = habits  # the footage is the same, so spare the fitting
