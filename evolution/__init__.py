"""Neuroevolution that knows no game. The names in `__all__` are the public interface."""

from evolution.brains import Brains
from evolution.crossover import crossover
from evolution.genome import Activation, Genome
from evolution.milestones import Milestone
from evolution.mutation import MutationSettings, mutate
from evolution.rtneat import Birth, RtNeat, RtNeatSettings
from evolution.scorecard import Scorecard
from evolution.species import SpeciesSettings, distance

__all__ = [
    "Activation",
    "Birth",
    "Brains",
    "Genome",
    "Milestone",
    "MutationSettings",
    "RtNeat",
    "RtNeatSettings",
    "Scorecard",
    "SpeciesSettings",
    "crossover",
    "distance",
    "mutate",
]
