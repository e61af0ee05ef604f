"""Trains a nemesis between waves, against a stand-in: a model of how the player plays."""

from dataclasses import replace

import numpy as np

from evolution.averaging import AveragingSearch
from game.modes.waves import WAVE_KINDS
from game.training.learners import MIRROR
from game.training.nemesis import Nemesis
from game.training.trainers.trainer import Map, Trainer

_PARENT_TRIALS = 4  # trials of the unmutated brain in each generation, to show its progress
_NEW_LINK_STRENGTH = 0.1
# The last mutation step, as a share of the first. Wide steps find a new tactic, and narrow steps
# polish it.
_LAST_STEP = 0.3


class NemesisTrainer(Trainer[Nemesis]):
    """Trains a nemesis for the `owed` generations that are due after a wave."""

    def __init__(self, nemesis: Nemesis) -> None:
        self._nemesis, self.budget = nemesis, nemesis.owed

    def result(self) -> Nemesis:
        return self._nemesis

    def _work(self, map_: Map) -> None:
        nemesis, habits, gear = self._nemesis, self._nemesis.habits, self._nemesis.gear
        assert habits is not None
        rng = np.random.default_rng([nemesis.seed, nemesis.generations])
        kind, brain = WAVE_KINDS[nemesis.weapon], nemesis.genomes[0]
        # The brain may lack some of the senses and actions that this kind of wave uses.
        brain = brain.with_senses(kind.senses, rng, _NEW_LINK_STRENGTH)
        brain = brain.with_actions(kind.actions, rng, _NEW_LINK_STRENGTH)
        # A gentle nemesis takes only narrow steps. It is tuned by its children's hits, and with
        # wide steps it would be much fiercer than they are.
        share_left = 0.0 if nemesis.gentle else min(nemesis.owed / kind.generations, 1.0)
        step = kind.step * (_LAST_STEP + (1 - _LAST_STEP) * share_left)
        search = AveragingSearch(brain, rng, kind.pairs, step, MIRROR)
        hits = kind.judge([*[brain] * _PARENT_TRIALS, *search.ask()], habits, gear, rng)
        parent, children = hits[:_PARENT_TRIALS], hits[_PARENT_TRIALS:]
        search.tell(-np.abs(children - gear.healing) if nemesis.gentle else children)
        recent_hits = float(np.minimum(parent, gear.health).mean())
        if self.steps and nemesis.expected is not None:
            recent_hits = (2 * nemesis.expected + recent_hits) / 3
        self._nemesis = replace(
            nemesis,
            genomes=(search.centre,),
            generations=nemesis.generations + 1,
            owed=max(nemesis.owed - 1, 0),
            expected=recent_hits,
        )
        vars(self._nemesis)["habits"] = habits  # same footage, so reuse the cached fit
