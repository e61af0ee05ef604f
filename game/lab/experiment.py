"""What an experiment is: seeded runs of a few conditions, and what to make of them."""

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
"""A matplotlib figure. Untyped, as only a report imports matplotlib."""
Run = dict[str, Any]
"""The result of one run, as plain JSON values. Lists stay out of the CSV."""


class ConditionRuns(list[Run]):
    """The runs of one condition, with the statistics that reports take of them."""

    def column(self, key: str) -> list[Any]:
        """Each run's value for `key`."""
        return [run[key] for run in self]

    def mean(self, key: str) -> float:
        """The mean of a column."""
        return float(np.mean(self.column(key)))

    def median(self, key: str) -> float | None:
        """The median of a column, in which None means "never" and ranks last."""
        middle = statistics.median(math.inf if v is None else v for v in self.column(key))
        return middle if middle < math.inf else None

    def successes(self) -> "ConditionRuns":
        """The runs whose `success` is true."""
        return ConditionRuns(run for run in self if run["success"])

    def effort(self) -> dict[str, Any]:
        """How many runs succeeded, and the mean of their `evaluations`."""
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
    """Subclasses are frozen dataclasses whose fields are the experiment's options."""

    name: ClassVar[str]
    runs: ClassVar[int] = 10  # of each condition, unless another number is asked for

    def warm_up(self) -> None:
        """Compile the kernels that its runs need."""
        list(warmup.warm_up())

    @property
    @abstractmethod
    def conditions(self) -> Sequence[str]:
        """What is compared. Every condition is run with every seed."""

    def options_of(self, condition: str) -> object:
        """All that a run of this condition depends on, besides its seed."""
        return self

    @abstractmethod
    def run(self, condition: str, seed: int) -> Run:
        """One run, in a worker process. It must depend on nothing but its arguments and options."""

    @abstractmethod
    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        """Sum up the runs of each condition."""

    @abstractmethod
    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        """Draw the runs of each condition."""


def panels(figure: Figure, items: Collection[T]) -> Iterator[tuple[Any, T]]:
    """A row of plots across `figure`: each item with its own axes."""
    return zip(figure.subplots(1, len(items), squeeze=False)[0], items, strict=True)


def plot_solved(axes: Any, groups: Mapping[str, ConditionRuns]) -> None:
    """How many of each group's runs have succeeded, by the evaluations spent."""
    for (name, group), style in zip(groups.items(), ("-", "--"), strict=True):
        spent = sorted(group.successes().column("evaluations"))
        shares = 100 * np.arange(len(spent) + 1) / len(group)
        axes.step([0, *spent], shares, style, where="post", label=name)
    axes.set(xlabel="Evaluations", ylabel="% of runs solved")
    axes.legend()


def plot_pairs(
    figure: Figure, names: Collection[str], shares: Mapping[str, Sequence[float]], of: str
) -> None:
    """A pair of bars for each name, from two labelled lists of shares."""
    axes, places = figure.subplots(), np.arange(len(names))
    for offset, (label, values) in zip((-0.2, 0.2), shares.items(), strict=True):
        axes.bar(places + offset, 100 * np.array(values), 0.4, label=label)
    axes.set_xticks(places, list(names), rotation=45, ha="right")
    axes.set(ylabel=f"% {of}")
    axes.legend()


def run_for(drill: Drill, seconds: int) -> None:
    """Advance `drill` by so many seconds of game time."""
    drill.tick_for(seconds * TICKS_PER_SECOND)


def share_passing(team: Team, levels: Sequence[Level], rng: np.random.Generator) -> float:
    """Give each soldier a life on each of `levels`: the share that meet the first one's goal."""
    lives = [life for level in levels for life in evaluate(team, level, rng)]
    return goal_share(levels[0], lives) or 0.0
