"""Shows a generational run's latest parents in play. The training is done by its `trainer`."""

from dataclasses import replace

import numpy as np

from evolution.kernels import Floats
from game.training.curriculum import CurriculumRun
from game.training.drills.melee import MeleeDrill
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.curriculum import CurriculumTrainer
from game.worlds.levels import MeleeLevel
from game.worlds.melee.state import Trial


class CurriculumDrill(MeleeDrill):
    """No slider applies and no life is scored. The squad stands in the run's order, best first."""

    def __init__(self, squad: Squad, level: MeleeLevel, evolving: bool, run: CurriculumRun) -> None:
        self.trainer = CurriculumTrainer(run, level)
        super().__init__(squad, level, evolving)

    def adopt(self, trainer: CurriculumTrainer) -> None:
        """Take up a later state of the `trainer`. Each team changes when its trial ends."""
        self.squad.follow(trainer.run, trainer.ranked, self.run)
        self.trainer = trainer

    @property
    def run(self) -> CurriculumRun:
        return self.trainer.run

    @property
    def sliders(self) -> list[str]:
        return []

    @property
    def stage(self) -> int:
        return self.run.stage

    def ready_for_milestone(self, after_ticks: int = 0) -> bool:
        return True

    def best(self) -> int:
        return self.squad.ranking()[0]

    def newborn(self) -> list[bool]:
        return [False] * len(self.squad)

    def team(self) -> Team:
        return replace(super().team(), run=self.run, past_run=None)

    def _follow_level(self) -> None:
        super()._follow_level()
        self.squad.past_run = run = self.run.at_speed(self.level.bot_speed)
        if run is not self.run:
            self.trainer = CurriculumTrainer(run, self.level)

    def _score_life(self, slot: int, trials: list[Trial]) -> None:
        pass

    def _mean_attainment(self) -> Floats:
        return np.array(self.run.goals.averages)
