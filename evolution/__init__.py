"""Neuroevolution that knows no game. The names in `__all__` are the public interface."""

from evolution.brains import Brains
from evolution.crossover import crossover
from evolution.genome import Activation, Genome
from evolution.milestones import Milestone
from evolution.multimodal.goals import Goals
from evolution.multimodal.nsga2 import GoalNsga2, Nsga2Settings
from evolution.mutation import MutationSettings, mutate
from evolution.rtneat import Birth, RtNeat, RtNeatSettings
from evolution.scorecard import Scorecard
from evolution.species import SpeciesSettings, distance

__all__ = [
    "Activation",
    "Birth",
    "Brains",
    "Genome",
    "GoalNsga2",
    "Goals",
    "Milestone",
    "MutationSettings",
    "Nsga2Settings",
    "RtNeat",
    "RtNeatSettings",
    "Scorecard",
    "SpeciesSettings",
    "crossover",
    "distance",
    "mutate",
]
