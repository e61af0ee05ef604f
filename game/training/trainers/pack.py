"""A pack for Fight or Flight that meets the paper's goals, and holds up against a person too."""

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
from game.control.melee_habits import MeleeHabit
from game.modes.trials import OBJECTIVES, against_habits, attainment, objectives_of, run_trials
from game.training.habit_search import HabitSearch
from game.training.learners import MIRROR
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.melee.senses import CHASE_SENSES, STARTING_SENSES
from game.worlds.melee.state import NPCS, RULES, Task

_AIMS = {
    Task.FIGHT: (*(each.name for each in objectives_of([Task.FIGHT])), "fight_habits", "together"),
    Task.FLIGHT: (*(each.name for each in objectives_of([Task.FLIGHT])), "flight_habits"),
}
_MARGINS = {"fight_dealt": 1.3, "flight_dealt": 1.3, "fight_received": 1.25, "fight_alive": 1.1}
_WEIGHTS = {"together": 2.0}
_FRESHNESS = 0.2  # the latest generation's share in the figures that are shown
_FAINT = 0.1  # the strength of new links
_LAST_STEP, _HALVING = 0.2, 60  # steps shrink towards this share, halfway in so many generations
_TOUCHES = RULES.health // RULES.damage  # that down anyone
_BATCH = 33  # genomes in one job
_MOST_HABITS = 60


@dataclass(frozen=True, kw_only=True)
class PackSettings:
    """The size of a run."""

    pairs: int = bounded(32, 1, 1_000)  # of children
    step: float = bounded(1.5, 0, 100)  # by which their weights differ, at first
    trials: int = bounded(1, 1, 1_000)  # of each task, against the paper's bot
    habits: int = bounded(12, 3, 1_000)  # in Flight; the longer Fight has a third as many
    tries: int = bounded(30, 6, 10_000)  # new habits that each generation's best is tried against

    def __post_init__(self) -> None:
        check_bounds(self)


class _Test(NamedTuple):
    """What every genome of one generation faces."""

    task: Task
    trials: int
    habits: list[MeleeHabit]
    seed: int


class _Line:
    """The specialist at one task. It breeds for the aims that it falls short of."""

    def __init__(
        self, task: Task, founder: Genome, settings: PackSettings, rng: np.random.Generator
    ) -> None:
        self.brain, self.attained, self.ticks = founder, np.zeros(len(_AIMS[task])), 0
        self._task, self._settings, self._rng = task, settings, rng
        self._hunt = HabitSearch(MeleeHabit, _MOST_HABITS, rng)

    def breed(self, step: float, map_: Map) -> None:
        self._hunt.search(self._harm, self._settings.tries)
        search = AveragingSearch(self.brain, self._rng, self._settings.pairs, step, MIRROR)
        attained = self._judge([self.brain, *search.ask()], 1, map_)
        search.tell(self._merit(attained[1:]))
        self.brain = search.centre
        self.attained += _FRESHNESS * (attained[0] - self.attained)

    def examine(self, map_: Map) -> None:
        """A generation's few trials say little of how good it is."""
        [self.attained] = self._judge([self.brain], 50, map_)

    def _harm(self, habits: Sequence[MeleeHabit]) -> list[float]:
        trials = against_habits([self.brain], self._task, habits, self._rng)[:, 0]
        return list(-_success(trials))

    def _judge(self, genomes: Sequence[Genome], times: int, map_: Map) -> Floats:
        """The worst habits may be past beating for now, so half are any of the family."""
        count = times * self._settings.habits // (3 if self._task == Task.FIGHT else 1)
        habits = [MeleeHabit.drawn(self._rng) for _ in range(count // 2)]
        habits += self._hunt.opponents(count - len(habits))
        trials, seed = times * self._settings.trials, int(self._rng.integers(2**31))
        batches = [genomes[start : start + _BATCH] for start in range(0, len(genomes), _BATCH)]
        sat = map_(partial(_sit, _Test(self._task, trials, habits, seed)), batches)
        attained, ticks = zip(*sat, strict=True)
        self.ticks += sum(ticks)
        return np.concatenate(attained)

    def _merit(self, attained: Floats) -> Floats:
        enough = np.array([_MARGINS.get(aim, 1.0) for aim in _AIMS[self._task]])
        weights = [_WEIGHTS.get(aim, 1.0) for aim in _AIMS[self._task]]
        return np.asarray(-(np.maximum(enough - attained, 0) ** 2) @ weights)


class PackTrainer(Trainer[Team]):
    """Breeds a line for each task, and joins them into one network that the bat switches.

    Bred as one, a change that helped in one task was hidden by the luck of the other.
    """

    log_columns = ("generation", *_AIMS[Task.FIGHT], *_AIMS[Task.FLIGHT])

    def __init__(
        self, settings: PackSettings, rng: np.random.Generator, name: str, start: Team | None
    ) -> None:
        founder = (
            start.genomes[0] if start else Genome.dense([], MELEE_ACTIONS, rng, strength=_FAINT)
        )
        founder = founder.with_senses((*STARTING_SENSES, *CHASE_SENSES), rng, _FAINT)
        self._lines = {task: _Line(task, founder, settings, rng) for task in Task}
        self._settings = settings
        self._name, self._borrowed = name, bool(start and start.borrowed)

    @property
    def attained(self) -> dict[str, float]:
        """On a scale where each goal is 1."""
        figures = np.concatenate([line.attained for line in self._lines.values()])
        return dict(zip(self.log_columns[1:], figures.tolist(), strict=True))

    def finish(self, map_: Map = map) -> None:
        for line in self._lines.values() if self.steps else ():
            line.examine(map_)

    def status(self) -> str:
        return f"{sum(self.attained[each.name] >= 1 for each in OBJECTIVES)} goals met"

    def log_row(self) -> list[object]:
        return [self.steps, *(round(each, 2) for each in self.attained.values())]

    def summary(self) -> TrainingSummary:
        details = [each.describe(self.attained[each.name]) for each in OBJECTIVES]
        lines = self._lines.values()
        figures = {"ticks": sum(line.ticks for line in lines), "generations": self.steps}
        figures["births"] = self.steps * len(lines) * 2 * self._settings.pairs
        return super().summary()._replace(figures=figures, details=details * bool(self.steps))

    def result(self) -> Team:
        fight, flight = (line.brain for line in self._lines.values())
        joined = join_by_sense(fight, flight, "bot.armed")
        return Team(name=self._name, genomes=(joined,), borrowed=self._borrowed)

    def _work(self, map_: Map) -> None:
        share = _LAST_STEP + (1 - _LAST_STEP) * 0.5 ** (self.steps / _HALVING)
        for line in self._lines.values():
            line.breed(share * self._settings.step, map_)


def _sit(test: _Test, genomes: Sequence[Genome]) -> tuple[Floats, int]:
    """(genomes, aims): how much of each they attain; and the ticks that it took to find out."""
    rng = np.random.default_rng(test.seed)
    paper = run_trials(genomes, [test.task], test.trials, 1.0, rng)
    own = against_habits(genomes, test.task, test.habits, rng)
    aims = [attainment(paper.scores, [test.task]), _success(own).mean(axis=0)]
    if test.task == Task.FIGHT:
        both = np.concatenate([own, paper.trials[0]])
        aims.append(1 - both["strayed"].sum(axis=0) / both["tick"].sum(axis=0))
    return np.column_stack(aims), paper.steps + int(own["tick"].sum())


def _success(trials: Table) -> Floats:
    """Up to 1, for downing the player unhurt. Penning them in for a while is a start."""
    penned = np.minimum(trials["enclosed"] / 100, 1) * (trials["task"] == Task.FLIGHT)
    touched = (trials["touches"] + penned) / (_TOUCHES + (trials["task"] == Task.FLIGHT))
    hurt = trials["blows"] / (_TOUCHES * NPCS)
    return np.asarray(np.where(trials["touches"] >= _TOUCHES, 1, 0.8 * touched) - 0.3 * hurt)
