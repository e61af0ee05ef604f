"""Picks the scenario that a level asks for."""

import numpy as np

from game.arena.arena import features_of
from game.arena.level import Level
from game.arena.senses import senses_offered
from game.scenarios.bout_drill import STARTING_SENSES, BoutDrill
from game.scenarios.drill import Drill
from game.scenarios.squad import Squad
from game.scenarios.team import TrainingSettings
from game.scenarios.training import Training


def start_training(squad: Squad, level: Level, evolving: bool = True) -> Training:
    """Put a squad on a level. A climb that was for other tasks is set aside."""
    if squad.climb is None or squad.climb.tasks != level.tasks:
        squad.climbing = False
    return (BoutDrill if level.tasks else Drill)(squad, level, evolving)


def train_recruits(
    name: str, level: Level, settings: TrainingSettings, rng: np.random.Generator
) -> Training:
    """Put a new squad of random brains on a level."""
    if level.tasks:
        return BoutDrill(Squad.recruit(name, STARTING_SENSES, settings, rng), level)
    return Drill(Squad.recruit(name, senses_offered(features_of(level)), settings, rng), level)
