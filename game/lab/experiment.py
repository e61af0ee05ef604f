"""What an experiment is: seeded runs of a few conditions, and what to make of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from game.training import warmup

Figure = Any
"""matplotlib's, which only a report imports."""
Run = dict[str, Any]
"""The result of one run, as plain JSON values. Lists stay out of the CSV."""


class Findings(NamedTuple):
    """A summary for programs, and the same for people."""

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
    def summarise(self, runs: dict[str, list[Run]]) -> Findings:
        """Sum up the runs of each condition."""

    @abstractmethod
    def plot(self, runs: dict[str, list[Run]], figure: Figure) -> None:
        """Draw the runs of each condition."""
