"""Training a nemesis against its player's stand-in."""

from dataclasses import replace

import numpy as np

from evolution import GoalNsga2, Goals
from game.modes.waves import HITS, WAVE_KINDS
from game.training.curriculum import METHODS
from game.training.nemesis import HEALING, Nemesis
from game.training.trainers.trainer import Map, Trainer

_BREEDING = replace(METHODS["best"].nsga2, attainment_cap=0.0, mode_by_duplication=0.0)


class NemesisTrainer(Trainer[Nemesis]):
    """Works off the generations that a nemesis is `owed` after a wave."""

    def __init__(self, nemesis: Nemesis) -> None:
        self._nemesis, self.budget = nemesis, nemesis.owed

    def result(self) -> Nemesis:
        return self._nemesis

    def _work(self, map_: Map) -> None:
        nemesis, habits = self._nemesis, self._nemesis.habits
        assert habits is not None
        rng = np.random.default_rng([nemesis.seed, nemesis.generations])
        breeder = GoalNsga2(nemesis.genomes, Goals.unmet(1), rng, _BREEDING)
        hits = WAVE_KINDS[nemesis.weapon].judge(asked := breeder.ask(), habits, rng)
        breeder.tell((-np.abs(hits - HEALING) if nemesis.gentle else hits)[:, None])
        self._nemesis = replace(
            nemesis,
            genomes=tuple(breeder.parents),
            generations=nemesis.generations + 1,
            owed=max(nemesis.owed - 1, 0),
            expected=min(float(hits[asked.index(breeder.parents[0])]), HITS),
        )
        vars(self._nemesis)["habits"] = habits  # the footage is the same, so spare the fitting
