"""The curriculum of Fight or Flight, as a trainer."""

from dataclasses import replace

import numpy as np

from game.modes.trials import Objective, objectives_of
from game.training.curriculum import CurriculumRun
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.levels import MeleeLevel


class CurriculumTrainer(Trainer[Team]):
    """Continues a `CurriculumRun` until it is won.

    If a `team` is given, the result is that team with the run's genomes in place of its own. With
    `milestone`, the result also gains a milestone once `finish` has been called.
    """

    def __init__(
        self,
        run: CurriculumRun,
        level: MeleeLevel,
        team: Team | None = None,
        milestone: bool = False,
    ) -> None:
        self.run = self._start = run
        self.ranked = run.parents
        """The parents, best first."""
        self._level = level.changed(bot_speed=run.fixed_speed)
        self._team = team or Team(name="", genomes=run.parents)
        self._milestone, self._milestone_earned = milestone, False
        self._objectives = objectives_of(run.tasks)
        self.log_columns = ["generation", "bot_speed", "modes", *(o.name for o in self._objectives)]

    @property
    def finished(self) -> bool:
        return self.run.won or super().finished

    def finish(self, map_: Map = map) -> None:
        self.ranked, self._milestone_earned = self.run.contest()[0], self._milestone

    def status(self) -> str:
        return f"bot at {self.run.bot_speed:.0%}, {sum(self.run.goals.met)} goals met"

    def log_row(self) -> list[object]:
        run, scores = self.run, map(Objective.score, self._objectives, self.run.goals.averages)
        modes = len(run.parents[0].modes)
        return [run.generation, run.bot_speed, modes, *(round(score, 2) for score in scores)]

    def summary(self) -> TrainingSummary:
        run = self.run
        figures = {"ticks": run.steps - self._start.steps, "births": self.steps * len(run.parents)}
        state = {"generations": self.steps, "bot_speed": run.bot_speed, "won": run.won}
        standing = "The goals are met" if run.won else "Still working"
        details = [f"{standing} with the bot at {run.bot_speed:.0%} speed."]
        details += map(Objective.describe, self._objectives, run.goals.averages)
        headline = f"Trained for {self.steps} generations, {run.generation} in all"
        return TrainingSummary({**figures, **state, "seed": run.seed}, headline, details)

    def result(self) -> Team:
        squad = Squad(self._team, np.random.default_rng(0))
        squad.follow(self.run, self.ranked, self._start)
        if self._milestone_earned:
            squad.set_milestone(self._level)
        return replace(squad.team(self._level), run=self.run, past_run=None)

    def _work(self, map_: Map) -> None:
        self.run = self.run.next_generation()
        self.ranked = self.run.parents
