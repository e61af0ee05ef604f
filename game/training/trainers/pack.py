"""Trains a pack: a team that meets the Fight or Flight paper's goals and can face a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution import Genome
from evolution.averaging import AveragingSearch
from evolution.bounds import bounded, check_bounds
from evolution.kernels import Floats, Table
from evolution.multimodal.modes import join_by_sense
from game.control.melee_brains import MELEE_ACTIONS
from game.control.melee_habits import HELD_KEYS, MeleeHabit
from game.modes.trials import (
    OBJECTIVES,
    against_habits,
    attainment,
    objectives_of,
    person_downed,
    run_trials,
)
from game.training.habit_search import HabitSearch
from game.training.learners import MIRROR
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.melee.senses import CHASE_SENSES, STARTING_SENSES
from game.worlds.melee.state import NPCS, RULES, Task

# What each task's network is bred for: the paper's objectives, beating scripted habits of play, and
# in Fight, keeping all four NPCs near the bot. Each aim is scaled so that its goal is 1.
_AIMS = {
    Task.FIGHT: (*(each.name for each in objectives_of([Task.FIGHT])), "fight_habits", "together"),
    Task.FLIGHT: (*(each.name for each in objectives_of([Task.FLIGHT])), "flight_habits"),
}
# Breeding pushes these aims past their goals, up to these values.
_MARGINS = {"fight_dealt": 1.3, "flight_dealt": 1.3, "fight_received": 1.25, "fight_alive": 1.1}
# Beating people matters most, or a pack would stall to meet the paper's goals for staying unhurt.
_WEIGHTS = {"together": 2.0, "fight_habits": 6.0}
_LATEST_WEIGHT = 0.2  # the latest generation's weight in the running averages that are shown
_NEW_LINK_STRENGTH = 0.1
# The mutation step shrinks towards `_LAST_STEP` times its first size. The remaining gap halves
# every `_HALVING` generations.
_LAST_STEP, _HALVING = 0.2, 60
_BATCH = 33  # genomes in one job for a worker process
_MOST_HABITS = 60


@dataclass(frozen=True, kw_only=True)
class PackSettings:
    """How much work each generation of pack training does, and how far it mutates."""

    pairs: int = bounded(32, 1, 1_000)  # pairs of children in each generation
    step: float = bounded(1.5, 0, 100)  # how far a child's weights are mutated, at the start
    trials: int = bounded(1, 1, 1_000)  # trials of each task against the paper's bot
    # The habits that each network meets in Flight. Fight takes longer, so it has a third as many.
    habits: int = bounded(12, 3, 1_000)
    tries: int = bounded(30, 6, 10_000)  # new habits tried against each generation's network

    def __post_init__(self) -> None:
        check_bounds(self)


class _Evaluation(NamedTuple):
    """The trials that every genome of one generation plays."""

    task: Task
    trials: int
    habits: list[MeleeHabit]
    seed: int


class _Specialist:
    """The network for one task, and the search that improves it on the aims that it misses."""

    def __init__(
        self, task: Task, founder: Genome, settings: PackSettings, rng: np.random.Generator
    ) -> None:
        self.brain, self.attained, self.ticks = founder, np.zeros(len(_AIMS[task])), 0
        self._task, self._settings, self._rng = task, settings, rng
        self._habit_search = HabitSearch(MeleeHabit, _MOST_HABITS, rng)

    def breed(self, step: float, map_: Map) -> None:
        """Run one generation: search for harmful habits, then move to the best children's mean."""
        self._habit_search.search(self._harm, self._settings.tries)
        search = AveragingSearch(self.brain, self._rng, self._settings.pairs, step, MIRROR)
        attained = self._judge([self.brain, *search.ask()], 1, map_)
        search.tell(self._fitness(attained[1:]))
        self.brain = search.centre
        self.attained += _LATEST_WEIGHT * (attained[0] - self.attained)

    def examine(self, map_: Map) -> None:
        """Measure `attained` on 50 times the usual trials, as one generation's are too few."""
        [self.attained] = self._judge([self.brain], 50, map_)

    def _harm(self, habits: Sequence[MeleeHabit]) -> list[float]:
        trials = against_habits([self.brain], self._task, habits, self._rng)[:, 0]
        return list(-_success(trials))

    def _judge(self, genomes: Sequence[Genome], times: int, map_: Map) -> Floats:
        """Return the attainments (genomes, aims) on `times` as many trials as one generation has.

        Half of the habits are random, because the most harmful may be too hard to beat yet. Holding
        keys is what everyone tries first, so two ways of doing that are always added.
        """
        count = times * self._settings.habits // (3 if self._task == Task.FIGHT else 1)
        habits = [MeleeHabit.drawn(self._rng) for _ in range(count // 2)]
        habits += self._habit_search.opponents(count - len(habits))
        habits += [HELD_KEYS[0], HELD_KEYS[self._rng.integers(1, len(HELD_KEYS))]]
        trials, seed = times * self._settings.trials, int(self._rng.integers(2**31))
        batches = [genomes[start : start + _BATCH] for start in range(0, len(genomes), _BATCH)]
        results = map_(partial(_evaluate, _Evaluation(self._task, trials, habits, seed)), batches)
        attained, ticks = zip(*results, strict=True)
        self.ticks += sum(ticks)
        return np.concatenate(attained)

    def _fitness(self, attained: Floats) -> Floats:
        """Return each genome's fitness: minus the weighted sum of its squared shortfalls."""
        enough = np.array([_MARGINS.get(aim, 1.0) for aim in _AIMS[self._task]])
        weights = [_WEIGHTS.get(aim, 1.0) for aim in _AIMS[self._task]]
        return np.asarray(-(np.maximum(enough - attained, 0) ** 2) @ weights)


class PackTrainer(Trainer[Team]):
    """Trains a network for each task, and joins the two into one that switches on `bot.armed`.

    If one network were trained for both, noise in one task's score would hide gains in the other.
    """

    log_columns = ("generation", *_AIMS[Task.FIGHT], *_AIMS[Task.FLIGHT])

    def __init__(
        self, settings: PackSettings, rng: np.random.Generator, name: str, start: Team | None
    ) -> None:
        founder = (
            start.genomes[0]
            if start
            else Genome.dense([], MELEE_ACTIONS, rng, strength=_NEW_LINK_STRENGTH)
        )
        founder = founder.with_senses((*STARTING_SENSES, *CHASE_SENSES), rng, _NEW_LINK_STRENGTH)
        self._specialists = {task: _Specialist(task, founder, settings, rng) for task in Task}
        self._settings = settings
        self._name, self._borrowed = name, bool(start and start.borrowed)

    @property
    def attained(self) -> dict[str, float]:
        """The attainment of each aim, by name, on a scale where the aim's goal is 1."""
        figures = np.concatenate([specialist.attained for specialist in self._specialists.values()])
        return dict(zip(self.log_columns[1:], figures.tolist(), strict=True))

    def finish(self, map_: Map = map) -> None:
        for specialist in self._specialists.values() if self.steps else ():
            specialist.examine(map_)

    def status(self) -> str:
        return f"{sum(self.attained[each.name] >= 1 for each in OBJECTIVES)} goals met"

    def log_row(self) -> list[object]:
        return [self.steps, *(round(each, 2) for each in self.attained.values())]

    def summary(self) -> TrainingSummary:
        details = [each.describe(self.attained[each.name]) for each in OBJECTIVES]
        specialists = self._specialists.values()
        figures = {
            "ticks": sum(specialist.ticks for specialist in specialists),
            "generations": self.steps,
        }
        figures["births"] = self.steps * len(specialists) * 2 * self._settings.pairs
        return super().summary()._replace(figures=figures, details=details * bool(self.steps))

    def result(self) -> Team:
        fight, flight = (specialist.brain for specialist in self._specialists.values())
        joined = join_by_sense(fight, flight, "bot.armed")
        return Team(name=self._name, genomes=(joined,), borrowed=self._borrowed)

    def _work(self, map_: Map) -> None:
        share = _LAST_STEP + (1 - _LAST_STEP) * 0.5 ** (self.steps / _HALVING)
        for specialist in self._specialists.values():
            specialist.breed(share * self._settings.step, map_)


def _evaluate(evaluation: _Evaluation, genomes: Sequence[Genome]) -> tuple[Floats, int]:
    """Play the trials, and return the attainments (genomes, aims) and the total ticks played."""
    rng = np.random.default_rng(evaluation.seed)
    bot_results = run_trials(genomes, [evaluation.task], evaluation.trials, 1.0, rng)
    habit_trials = against_habits(genomes, evaluation.task, evaluation.habits, rng)
    aims = [attainment(bot_results.scores, [evaluation.task]), _success(habit_trials).mean(axis=0)]
    if evaluation.task == Task.FIGHT:
        both = np.concatenate([habit_trials, bot_results.trials[0]])
        aims.append(1 - both["strayed"].sum(axis=0) / both["tick"].sum(axis=0))
    return np.column_stack(aims), bot_results.steps + int(habit_trials["tick"].sum())


def _success(trials: Table) -> Floats:
    """Return the NPCs' score in each trial, which is 1 if they down the player and take no blows.

    Touches earn part of the score, and in Flight so does surrounding the player for a while.
    """
    flight = trials["task"] == Task.FLIGHT
    penned = np.minimum(trials["enclosed"] / 200, 1) * flight
    needed = (RULES.health + trials["extra_health"]) / RULES.damage
    touched = (trials["touches"] + penned) / (needed + flight)
    hurt = trials["blows"] * RULES.damage / ((RULES.health + trials["extra_npc_health"]) * NPCS)
    return np.asarray(np.where(person_downed(trials), 1, 0.8 * touched) - 0.1 * hurt)
