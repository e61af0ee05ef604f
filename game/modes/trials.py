"""Judging genomes at Fight or Flight: batches of trials, and the paper's four objectives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution import Genome
from evolution.kernels import Floats, Ints, Table, table
from game.control.controller import Controller
from game.control.melee_habits import MeleeHabit, MeleeHabits
from game.control.scripts import MeleeBot
from game.modes.melee import Melee
from game.worlds.melee.state import NPCS, RULES, Task, Trial
from game.worlds.melee.world import MeleeWorld

# Never more for a faster machine: a trial's outcome can depend on which field it gets.
_FIELDS = 64

FRESH_TRIALS = 200
"""The trials of each task that test a champion."""

BOT_SPEEDS = (0.0, 0.4, 0.8, 1.0)
"""The bot's speeds. It moves up one when the goals are met."""


class Objective(NamedTuple):
    """Something to maximise, and the level that counts as good enough."""

    name: str
    phrase: str  # with places for the score and the goal
    task: Task
    floor: float
    goal: float
    tally: str  # a field of `Trial`...
    scale: float  # ...and what turns it into the paper's units

    def score(self, attained: float) -> float:
        """An `attainment` in the paper's units."""
        return self.floor + attained * (self.goal - self.floor)

    def describe(self, attained: float) -> str:
        """A score in plain words, given as an `attainment`."""
        text = self.phrase.format(abs(self.score(attained)), abs(self.goal))
        return f"{self.task.name.title()}: {text}{' ✓' if attained >= 1 else ''}"


_HIT, _HIT_EACH = RULES.damage, RULES.damage / NPCS
OBJECTIVES = (
    Objective("fight_dealt", "deals {:.0f} (goal {})", Task.FIGHT, 0, 50, "touches", _HIT),
    Objective("flight_dealt", "deals {:.0f} (goal {})", Task.FLIGHT, 0, 100, "touches", _HIT),
    Objective(
        "fight_received", "takes {:.0f} (at most {})", Task.FIGHT, -50, -20, "blows", -_HIT_EACH
    ),
    Objective(
        "fight_alive", "lasts {:.0f} ticks (goal {})", Task.FIGHT, 0, 800, "standing", 1 / NPCS
    ),
)
"""The paper's four objectives, the most important first."""


def objectives_of(tasks: Sequence[Task]) -> list[Objective]:
    """The objectives that these tasks measure."""
    return [objective for objective in OBJECTIVES if objective.task in tasks]


def scores_of(trials: Table, tasks: Sequence[Task]) -> Floats:
    """From finished trials (tasks, trials, ...) to their mean scores (..., objectives)."""
    scores = [
        (each.scale * trials[each.tally][tasks.index(each.task)]).mean(axis=0)
        for each in objectives_of(tasks)
    ]
    return np.stack(scores, axis=-1)


def attainment(scores: Floats, tasks: Sequence[Task]) -> Floats:
    """`scores` (..., objectives) on a scale where the floor is 0 and the goal is 1."""
    floors, goals = np.array([(each.floor, each.goal) for each in objectives_of(tasks)]).T
    return np.asarray((scores - floors) / (goals - floors))


class TrialResults(NamedTuple):
    """The outcome of a batch of trials."""

    scores: Floats  # (genomes, objectives): means over the trials
    usage: Ints  # (genomes, modes)
    trials: Table  # (tasks, trials, genomes)

    @property
    def steps(self) -> int:
        """The ticks of all the trials together."""
        return int(self.trials["tick"].sum())


def against_habits(
    genomes: Sequence[Genome], task: Task, habits: Sequence[MeleeHabit], rng: np.random.Generator
) -> Table:
    """(habits, genomes): finished trials on a person's terms, with one life and the same luck."""
    queue = table(Trial, (len(habits), len(genomes)))
    queue["team"], queue["habit"] = np.arange(len(genomes)), np.arange(len(habits))[:, None]
    queue["task"], queue["bot_speed"], queue["one_life"] = task, 1.0, True
    queue["seed"] = rng.integers(2**31, size=(len(habits), 1))
    Melee(genomes, min(_FIELDS, queue.size), MeleeHabits(habits)).play_all(queue.reshape(-1))
    return queue


def run_trials(
    genomes: Sequence[Genome],
    tasks: Sequence[Task],
    trials: int,
    bot_speed: float,
    rng: np.random.Generator,
    npcs: Controller[MeleeWorld] | None = None,
) -> TrialResults:
    """Play `trials` fresh trials of each task with four copies of each genome, or with `npcs`."""
    queue = table(Trial, (len(tasks), trials, len(genomes)))
    queue["team"], queue["bot_speed"] = np.arange(len(genomes)), bot_speed
    queue["task"] = np.array(tasks)[:, None, None]
    queue["seed"] = rng.integers(2**31, size=queue.shape)
    melee = Melee(genomes, fields := min(_FIELDS, queue.size))
    if npcs:
        melee.seat({npcs: slice(0, fields), MeleeBot(): slice(0, fields)})
    melee.play_all(queue.reshape(-1))
    return TrialResults(scores_of(queue, tasks), melee.brains.usage, queue)
