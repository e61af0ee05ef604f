"""Evaluates genomes at Fight or Flight, in batches of trials.

A trial is one game of four copies of a genome against the bot. The four objectives are those of the
paper, Schrum and Miikkulainen (2009).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution import Genome
from evolution.kernels import Flags, Floats, Ints, Table, table
from game.control.controller import Controller
from game.control.melee_habits import MeleeHabit, MeleeHabits
from game.control.scripts import MeleeBot
from game.modes.melee import Melee
from game.worlds.melee.state import NPCS, RULES, Task, Trial
from game.worlds.melee.terms import person_trial
from game.worlds.melee.world import MeleeWorld

# The number of trials that are played at once. It must be the same on every machine, because a
# trial's outcome can depend on which field it gets.
_FIELDS = 64

FRESH_TRIALS = 200
"""The number of new trials of each task on which a champion is tested."""

BOT_SPEEDS = (0.0, 0.4, 0.8, 1.0)
"""The bot's speed at each stage of training, as a share of full speed.

Training moves on to the next stage when the goals are met.
"""


class Objective(NamedTuple):
    """A score to maximise. Its `floor` counts as no progress, and its `goal` as good enough."""

    name: str
    phrase: str  # a format string that takes the score and the goal
    task: Task
    floor: float
    goal: float
    tally: str  # the name of the field of `Trial` that is measured
    scale: float  # the factor that converts that field to the Fight or Flight paper's units

    def score(self, attained: float) -> float:
        """Convert an attainment (0 at the floor, 1 at the goal) to the paper's units."""
        return self.floor + attained * (self.goal - self.floor)

    def describe(self, attained: float) -> str:
        """Return a line for the player about an attainment (0 at the floor, 1 at the goal)."""
        text = self.phrase.format(abs(self.score(attained)), abs(self.goal))
        return f"{self.task.name.title()}: {text}{' ✓' if attained >= 1 else ''}"


_HIT, _HIT_EACH = RULES.damage, RULES.damage / NPCS
OBJECTIVES = (
    Objective("fight_dealt", "deals {:.0f} (goal {})", Task.FIGHT, 0, 50, "touches", _HIT),
    Objective("flight_dealt", "deals {:.0f} (goal {})", Task.FLIGHT, 0, 100, "touches", _HIT),
    Objective(
        "fight_received",
        "each takes {:.0f} (at most {})",
        Task.FIGHT,
        -50,
        -20,
        "blows",
        -_HIT_EACH,
    ),
    Objective(
        "fight_alive", "lasts {:.0f} ticks (goal {})", Task.FIGHT, 0, 800, "standing", 1 / NPCS
    ),
)
"""The paper's four objectives, the most important first."""


def objectives_of(tasks: Sequence[Task]) -> list[Objective]:
    """Return the objectives that these tasks measure."""
    return [objective for objective in OBJECTIVES if objective.task in tasks]


def scores_of(trials: Table, tasks: Sequence[Task]) -> Floats:
    """Return the mean scores (..., objectives) of finished `trials` (tasks, trials, ...)."""
    scores = [
        (each.scale * trials[each.tally][tasks.index(each.task)]).mean(axis=0)
        for each in objectives_of(tasks)
    ]
    return np.stack(scores, axis=-1)


def attainment(scores: Floats, tasks: Sequence[Task]) -> Floats:
    """Rescale `scores` (..., objectives) so that each objective's floor is 0 and its goal is 1."""
    floors, goals = np.array([(each.floor, each.goal) for each in objectives_of(tasks)]).T
    return np.asarray((scores - floors) / (goals - floors))


class TrialResults(NamedTuple):
    """The outcome of a batch of trials."""

    scores: Floats  # (genomes, objectives): means over the trials
    usage: Ints  # (genomes, modes): the ticks for which each output mode acted
    trials: Table  # (tasks, trials, genomes): the finished `Trial` rows

    @property
    def steps(self) -> int:
        """The ticks of all the trials together."""
        return int(self.trials["tick"].sum())


def against_habits(
    genomes: Sequence[Genome], task: Task, habits: Sequence[MeleeHabit], rng: np.random.Generator
) -> Table:
    """Play each genome against each habit, and return the finished trials as (habits, genomes).

    The habits play on a person's terms. All the trials of a habit share one seed.
    """
    queue = table(Trial, (len(habits), len(genomes)))
    queue[:] = person_trial(task)
    queue["team"], queue["habit"] = np.arange(len(genomes)), np.arange(len(habits))[:, None]
    queue["seed"] = rng.integers(2**31, size=(len(habits), 1))
    Melee(genomes, min(_FIELDS, queue.size), MeleeHabits(habits)).play_all(queue.reshape(-1))
    return queue


def person_won(trials: Table) -> Flags:
    """Return whether the bot won each finished trial, by escaping or by downing all the NPCs."""
    wiped_out = trials["blows"] * RULES.damage >= NPCS * (RULES.health + trials["extra_npc_health"])
    return np.asarray((trials["escaped"] | wiped_out) & ~person_downed(trials))


def person_downed(trials: Table) -> Flags:
    """Return whether the bot fell in each finished trial, in which it had one life."""
    return np.asarray(trials["touches"] * RULES.damage >= RULES.health + trials["extra_health"])


def run_trials(
    genomes: Sequence[Genome],
    tasks: Sequence[Task],
    trials: int,
    bot_speed: float,
    rng: np.random.Generator,
    npcs: Controller[MeleeWorld] | None = None,
) -> TrialResults:
    """Play `trials` new trials of each task for each genome, against the scripted bot.

    If `npcs` is given, that controller plays the NPCs in place of the genomes.
    """
    queue = table(Trial, (len(tasks), trials, len(genomes)))
    queue["team"], queue["bot_speed"] = np.arange(len(genomes)), bot_speed
    queue["task"] = np.array(tasks)[:, None, None]
    queue["seed"] = rng.integers(2**31, size=queue.shape)
    melee = Melee(genomes, fields := min(_FIELDS, queue.size))
    if npcs:
        melee.seat({npcs: slice(0, fields), MeleeBot(): slice(0, fields)})
    melee.play_all(queue.reshape(-1))
    return TrialResults(scores_of(queue, tasks), melee.brains.usage, queue)
