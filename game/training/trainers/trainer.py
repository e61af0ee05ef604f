"""The interface of every trainer. `drillyard train` and the window's background runner drive it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

Trained = TypeVar("Trained")
Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""The built-in `map` or a worker pool's `map`. A trainer runs its evaluations through it."""


class TrainingSummary(NamedTuple):
    """What a training run achieved: `figures` for programs, and text for people."""

    figures: dict[str, Any]
    headline: str  # with no full stop
    details: Sequence[str] = ()


class Trainer(ABC, Generic[Trained]):
    """A training algorithm. Call `step` until `finished` is true, and then call `finish`.

    Between any two steps `result` gives something complete enough to save, and the trainer can be
    pickled and sent to a worker process.
    """

    steps = 0
    """The steps done so far. A step is a generation, or for rtNEAT a game second."""
    budget: float = math.inf
    steps_per_job: ClassVar[int] = 1
    """How many steps to run each time that the trainer is sent to a worker process."""
    log_columns: Sequence[str] = ()

    @property
    def finished(self) -> bool:
        """Whether the trainer has used its `budget` of steps, or has nothing left to learn."""
        return self.steps >= self.budget

    def step(self, map_: Map = map) -> None:
        """Do one step of work."""
        self._work(map_)
        self.steps += 1

    def finish(self, map_: Map = map) -> None:
        """Do the final work of a run that was not cut short, such as choosing a champion."""

    def status(self) -> str:
        """Return a few words on how the latest step went."""
        return ""

    def log_row(self) -> Sequence[object] | None:
        """Return the latest step's values for the `log_columns`, or None if it has none."""
        return None

    def summary(self) -> TrainingSummary:
        """Return a summary of all the steps so far."""
        return TrainingSummary({}, f"Trained for {self.steps} generations")

    @abstractmethod
    def result(self) -> Trained:
        """Return what has been trained so far, ready to be saved."""

    @abstractmethod
    def _work(self, map_: Map) -> None:
        """Do the work of one step. `step` calls this method and counts the step."""
