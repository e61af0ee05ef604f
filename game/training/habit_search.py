"""Searches for the scripted habits of play that beat the best network, to train against them."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

_VARIED_PER_SEARCH = 6  # a search tries variations of this many of the most harmful habits
_ADDED_PER_SEARCH = 3  # the most habits that one search adds to those found


class Habit(Protocol):
    """A scripted way to play that is cheap to run. Its class is a family of such scripts."""

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Return a random habit of this family."""

    def varied(self, rng: np.random.Generator) -> Self:
        """Return a random variation of this habit."""


SomeHabit = TypeVar("SomeHabit", bound=Habit)


class HabitSearch(Generic[SomeHabit]):
    """Collects the habits that do most harm to the champion, the best network of the moment.

    `found` holds up to `most` habits that were ever among the most harmful. They are sorted by
    their harm in the latest search, greatest first.
    """

    def __init__(self, family: type[SomeHabit], most: int, rng: np.random.Generator) -> None:
        self.found: list[SomeHabit] = []
        self._family, self._most, self._rng = family, most, rng

    def search(self, harm: Callable[[Sequence[SomeHabit]], Sequence[float]], tries: int) -> None:
        """Try the habits found so far and `tries` new ones, and update `found`.

        `harm` is a callback that returns how well each habit does against the champion. Two thirds
        of the new habits are random, and the rest are variations of the most harmful.
        """
        rng, harms = self._rng, dict[SomeHabit, float]()

        def try_and_rank(habits: list[SomeHabit]) -> list[SomeHabit]:
            habits = list(dict.fromkeys(habits))
            harms.update(zip(habits, harm(habits), strict=True))
            return sorted(harms, key=harms.__getitem__, reverse=True)

        fresh = [self._family.drawn(rng) for _ in range(2 * tries // 3)]
        promising = try_and_rank(self.found + fresh)[:_VARIED_PER_SEARCH]
        ranked = try_and_rank(
            [promising[n % len(promising)].varied(rng) for n in range(tries // 3)]
        )
        kept = {*self.found, *ranked[:_ADDED_PER_SEARCH]}
        self.found = [habit for habit in ranked if habit in kept][: self._most]

    def opponents(self, count: int) -> list[SomeHabit]:
        """Return `count` habits to train against.

        Half are the most harmful. The rest are drawn from all of `found`, so none is forgotten.
        """
        others = self._rng.integers(len(self.found), size=count - len(self.found[: count // 2]))
        return self.found[: count // 2] + [self.found[index] for index in others]
