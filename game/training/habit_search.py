"""Training against what people do: look for the habit that beats the best, and keep it."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

_LEADS = 6  # the most harmful of a search, whose variations are tried next
_ADDED = 3  # by one search


class Habit(Protocol):
    """A cheap way to play, from a family of them."""

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Any of the family."""

    def varied(self, rng: np.random.Generator) -> Self:
        """One like it."""


SomeHabit = TypeVar("SomeHabit", bound=Habit)


class HabitSearch(Generic[SomeHabit]):
    """`found` has every habit that was ever among the worst for a champion, today's worst first."""

    def __init__(self, family: type[SomeHabit], most: int, rng: np.random.Generator) -> None:
        self.found: list[SomeHabit] = []
        self._family, self._most, self._rng = family, most, rng

    def search(self, harm: Callable[[Sequence[SomeHabit]], Sequence[float]], tries: int) -> None:
        """Try the old habits and so many new ones. `harm` is how each does against the best."""
        rng, harms = self._rng, dict[SomeHabit, float]()

        def worst_after(habits: list[SomeHabit]) -> list[SomeHabit]:
            habits = list(dict.fromkeys(habits))
            harms.update(zip(habits, harm(habits), strict=True))
            return sorted(harms, key=harms.__getitem__, reverse=True)

        strays = [self._family.drawn(rng) for _ in range(2 * tries // 3)]
        leads = worst_after(self.found + strays)[:_LEADS]
        worst = worst_after([leads[n % len(leads)].varied(rng) for n in range(tries // 3)])
        kept = {*self.found, *worst[:_ADDED]}
        self.found = [habit for habit in worst if habit in kept][: self._most]

    def opponents(self, count: int) -> list[SomeHabit]:
        """Half are the worst, and the rest any that were found, so that none is forgotten."""
        others = self._rng.integers(len(self.found), size=count - len(self.found[: count // 2]))
        return self.found[: count // 2] + [self.found[index] for index in others]
