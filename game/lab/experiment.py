"""The interface of an experiment, which compares conditions over seeded runs, and shared tools."""

import math
import statistics
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from game.training import warmup
from game.training.drills.drill import Drill
from game.training.evaluation import evaluate
from game.training.progress import goal_share
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.world import TICKS_PER_SECOND

T = TypeVar("T")
Figure = Any
"""A matplotlib figure. It is untyped because matplotlib is imported only to write a report."""
Run = dict[str, Any]
"""The result of one run, as plain JSON values. Lists stay out of the CSV."""


class ConditionRuns(list[Run]):
    """The runs of one condition, with the statistics that reports need."""

    def column(self, key: str) -> list[Any]:
        """Return each run's value for `key`."""
        return [run[key] for run in self]

    def mean(self, key: str) -> float:
        """Return the mean of the runs' values for `key`."""
        return float(np.mean(self.column(key)))

    def median(self, key: str) -> float | None:
        """Return the median of the values for `key`, where None means "never" and ranks last."""
        middle = statistics.median(math.inf if v is None else v for v in self.column(key))
        return middle if middle < math.inf else None

    def successes(self) -> "ConditionRuns":
        """Return the runs whose `success` is true."""
        return ConditionRuns(run for run in self if run["success"])

    def effort(self) -> dict[str, Any]:
        """Return how many runs succeeded, and the mean `evaluations` of those that did."""
        solved = self.successes()
        mean = solved.mean("evaluations") if solved else None
        return {"successes": len(solved), "mean_evaluations": mean}


class Findings(NamedTuple):
    """An experiment's summary: `figures` for `--json`, and tables and notes for people."""

    figures: dict[str, Any]
    table: list[list[str]]  # the first row is the header
    notes: Sequence[str] = ()
    more_tables: Sequence[tuple[str, list[list[str]]]] = ()  # with titles; only for `summary.md`


class Experiment(ABC):
    """A comparison of conditions. Each subclass is a frozen dataclass of its options."""

    name: ClassVar[str]
    runs: ClassVar[int] = 10  # the default number of runs of each condition

    def warm_up(self) -> None:
        """Compile the kernels that the experiment's runs need."""
        list(warmup.warm_up())

    @property
    @abstractmethod
    def conditions(self) -> Sequence[str]:
        """The names of the conditions to compare. Every condition is run with every seed."""

    def options_of(self, condition: str) -> object:
        """Return the options that a run of `condition` depends on. They key its stored result."""
        return self

    @abstractmethod
    def run(self, condition: str, seed: int) -> Run:
        """Do one run, in a worker process. Only the arguments and options may affect it."""

    @abstractmethod
    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        """Sum up the runs of each condition."""

    @abstractmethod
    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        """Draw the runs of each condition."""


def panels(figure: Figure, items: Collection[T]) -> Iterator[tuple[Any, T]]:
    """Add a row of plots to `figure`, one for each item, and return the (axes, item) pairs."""
    return zip(figure.subplots(1, len(items), squeeze=False)[0], items, strict=True)


def plot_solved(axes: Any, groups: Mapping[str, ConditionRuns]) -> None:
    """Plot the percentage of runs solved against the evaluations spent, for exactly two groups."""
    for (name, group), style in zip(groups.items(), ("-", "--"), strict=True):
        spent = sorted(group.successes().column("evaluations"))
        shares = 100 * np.arange(len(spent) + 1) / len(group)
        axes.step([0, *spent], shares, style, where="post", label=name)
    axes.set(xlabel="Evaluations", ylabel="% of runs solved")
    axes.legend()


def plot_pairs(
    figure: Figure, names: Collection[str], shares: Mapping[str, Sequence[float]], of: str
) -> None:
    """Plot two bars for each name, from the two labelled lists in `shares`.

    The shares run from 0 to 1 and are drawn as percentages. `of` ends the y axis's label.
    """
    axes, places = figure.subplots(), np.arange(len(names))
    for offset, (label, values) in zip((-0.2, 0.2), shares.items(), strict=True):
        axes.bar(places + offset, 100 * np.array(values), 0.4, label=label)
    axes.set_xticks(places, list(names), rotation=45, ha="right")
    axes.set(ylabel=f"% {of}")
    axes.legend()


def run_for(drill: Drill, seconds: int) -> None:
    """Advance `drill` by `seconds` of game time."""
    drill.tick_for(seconds * TICKS_PER_SECOND)


def share_passing(team: Team, levels: Sequence[Level], rng: np.random.Generator) -> float:
    """Play each soldier once on each level. Return the share that pass the first level's goal."""
    lives = [life for level in levels for life in evaluate(team, level, rng)]
    return goal_share(levels[0], lives) or 0.0
