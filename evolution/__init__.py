"""A neuroevolution library that is independent of the game.

The names in `__all__` are the public interface. A `Genome` describes a network, and `Brains` runs a
batch of them. `RtNeat`, `GoalNsga2` and the subclasses of `Evolver` evolve genomes through `ask`
and `tell`, and leave the loop to the caller. `evolve` is that loop, ready made.
"""

from evolution.brains import Brains
from evolution.checkpoints import checkpoint, resume
from evolution.crossover import crossover
from evolution.episodes import episode_reward, episode_rewards
from evolution.files import load_checkpoint, load_genome, save
from evolution.genome import Activation, Genome
from evolution.milestones import Milestone
from evolution.multimodal.goals import Goals
from evolution.multimodal.nsga2 import GoalNsga2, Nsga2Settings
from evolution.multiobjective.evolver import Evolver
from evolution.multiobjective.nneat import NNeat
from evolution.multiobjective.r2 import r2, r2_contributions
from evolution.multiobjective.sorters import SORTERS, Sorter, hypervolume
from evolution.multiobjective.speciated import MNeat, Neat, NeatMods, NeatPs
from evolution.multiobjective.variation import NeatSettings
from evolution.mutation import MutationSettings, mutate
from evolution.plots import plot_front, plot_progress, plot_species
from evolution.rtneat import Birth, RtNeat, RtNeatSettings
from evolution.runs import EvolutionRun, evolve
from evolution.scorecard import Scorecard
from evolution.scoring import ScoreError
from evolution.species import SpeciesSettings, distance
from evolution.starting import evolver_for
from evolution.symmetry import Symmetry

__all__ = [
    "SORTERS",
    "Activation",
    "Birth",
    "Brains",
    "EvolutionRun",
    "Evolver",
    "Genome",
    "GoalNsga2",
    "Goals",
    "MNeat",
    "Milestone",
    "MutationSettings",
    "NNeat",
    "Neat",
    "NeatMods",
    "NeatPs",
    "NeatSettings",
    "Nsga2Settings",
    "RtNeat",
    "RtNeatSettings",
    "ScoreError",
    "Scorecard",
    "Sorter",
    "SpeciesSettings",
    "Symmetry",
    "checkpoint",
    "crossover",
    "distance",
    "episode_reward",
    "episode_rewards",
    "evolve",
    "evolver_for",
    "hypervolume",
    "load_checkpoint",
    "load_genome",
    "mutate",
    "plot_front",
    "plot_progress",
    "plot_species",
    "r2",
    "r2_contributions",
    "resume",
    "save",
]
