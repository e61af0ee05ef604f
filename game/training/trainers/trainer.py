"""The interface of every trainer. `drillyard train` and the window's background runner drive it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

Trained = TypeVar("Trained")
Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""`map`, or a worker pool's: how a trainer has its games played."""


class TrainingSummary(NamedTuple):
    """What training has done, for a program and for a person."""

    figures: dict[str, Any]
    headline: str  # with no full stop
    details: Sequence[str] = ()


class Trainer(ABC, Generic[Trained]):
    """`step` it until it is `finished`, and then let it `finish`. Its `result` is always whole.

    Between steps it can be pickled, and so sent to a worker.
    """

    steps = 0
    """The steps done so far. A step is a generation, or for rtNEAT a game second."""
    budget: float = math.inf
    steps_a_trip: ClassVar[int] = 1
    """How many steps are worth sending it to a worker for."""
    log_columns: Sequence[str] = ()

    @property
    def finished(self) -> bool:
        """Whether it has spent its `budget` of steps, or has nothing left to learn."""
        return self.steps >= self.budget

    def step(self, map_: Map = map) -> None:
        """Do one step of work."""
        self._work(map_)
        self.steps += 1

    def finish(self, map_: Map = map) -> None:
        """Do what is left for a run that was not cut short, such as choosing a champion."""

    def status(self) -> str:
        """A few words on how the latest step went."""
        return ""

    def log_row(self) -> Sequence[object] | None:
        """The `log_columns` for the latest step, if it has any."""
        return None

    def summary(self) -> TrainingSummary:
        """What all the steps so far have come to."""
        return TrainingSummary({}, f"Trained for {self.steps} generations")

    @abstractmethod
    def result(self) -> Trained:
        """What there is to save so far."""

    @abstractmethod
    def _work(self, map_: Map) -> None:
        """The work of one step."""
