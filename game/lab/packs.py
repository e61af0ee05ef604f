"""Scripted players, who react in a quarter of a second, against the packs of Fight or Flight."""

import math
from collections.abc import Sequence

import numpy as np

from evolution import Genome
from evolution.kernels import Table
from game.control.melee_habits import HELD_KEYS, MeleeHabit, MovementStyle
from game.modes.trials import against_habits, person_won
from game.training.habit_search import HabitSearch
from game.worlds.melee.state import Task
from game.worlds.melee.terms import person_terms

FIGURES = {
    "held_keys": ("The best held keys win", "{:.0%}"),
    "any": ("Any habit wins", "{:.0%}"),
    "plain": ("A plain player wins", "{:.0%}"),
    "seconds": ("... in a median round of", "{:.1f} s"),
    "best": ("The best habit found wins", "{:.0%}"),
}
"""The heading and the format of each figure that `measure_pack` returns."""

# A plain player goes for the nearest NPC in Fight, and for the widest gap in Flight.
_PLAIN_STYLES = {Task.FIGHT: MovementStyle.CIRCLE, Task.FLIGHT: MovementStyle.GAP}
_TRIALS, _RANDOM_HABITS = 20, 100
_SEARCHES, _SEARCH_TRIES, _SEARCH_TRIALS, _MOST_FOUND = 4, 90, 4, 12


def measure_pack(leader: Genome, task: Task, rng: np.random.Generator) -> dict[str, float]:
    """Return the `FIGURES` for a pack at one task. The best habit is measured on fresh trials."""

    def play(habits: Sequence[MeleeHabit], trials: int) -> Table:
        return against_habits([leader], task, [*habits] * trials, rng).reshape(trials, -1)

    def shares(habits: Sequence[MeleeHabit], trials: int = _SEARCH_TRIALS) -> list[float]:
        return list(person_won(play(habits, trials)).mean(axis=0))

    search = HabitSearch(MeleeHabit, _MOST_FOUND, rng)
    for _ in range(_SEARCHES):
        search.search(shares, _SEARCH_TRIES)
    best = search.found[int(np.argmax(shares(search.found, _TRIALS)))]
    ways = rng.uniform(0, math.tau, _TRIALS)
    plain = play([MeleeHabit(_PLAIN_STYLES[task], way, beat=3, keys=True) for way in ways], 1)
    figures = {
        "held_keys": max(shares(HELD_KEYS, _TRIALS)),
        "any": np.mean(shares([MeleeHabit.drawn(rng) for _ in range(_RANDOM_HABITS)], 1)),
        "plain": person_won(plain).mean(),
        "seconds": np.median(plain["tick"]) / person_terms(task).rate,
        "best": shares([best], _TRIALS)[0],
    }
    return {name: float(value) for name, value in figures.items()}
