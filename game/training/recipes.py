"""Recipes: all that is needed to train a team from recruits, so that anybody can do it again."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.modes.plans import Plan
from game.training.drills.starting import drill_recruits, rightly_judged
from game.training.learners import MIRRORED
from game.training.team import Rivals, Team
from game.worlds.levels import ArenaLevel
from game.worlds.world import TICKS_PER_SECOND


class Recipe(NamedTuple):
    """A kit, a level with its sliders set, and a seed. It holds no brains."""

    name: str
    kit: str
    level: ArenaLevel
    seed: int
    plans: Mapping[str, Plan]  # by the name of the map


class RecipeRun:
    """Trains new recruits by a recipe. `rivals` has the enemy teams that its level names."""

    def __init__(self, recipe: Recipe, rivals: Rivals) -> None:
        rng = np.random.default_rng(recipe.seed)
        self._drill = drill_recruits(recipe.name, recipe.level, MIRRORED, rng, rivals, recipe.kit)
        self._plans = self._drill.squad.plans = dict(recipe.plans)
        self._drill.edit(self._drill.level)

    def train(self, seconds: int) -> Iterator[int]:
        """Train for so many game seconds, and yield the number of each before it is played."""
        for second in range(seconds):
            yield second
            self._drill.tick_for(TICKS_PER_SECOND)
            self._drill = rightly_judged(self._drill)

    def team(self) -> Team:
        """Settle the squad's line-up, and return the team."""
        self._drill.contest.settle()
        return replace(self._drill.team(), plans=self._plans)
