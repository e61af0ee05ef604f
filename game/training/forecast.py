"""Forecasts: how often one side wins a battle, found by playing that battle on other seeds."""

from collections import Counter, deque
from collections.abc import Callable
from itertools import cycle, islice, takewhile
from typing import NamedTuple

from game.errors import InputError
from game.modes.match import BattleResult, Match
from game.modes.spec import MatchSpec
from game.training.exam_results import wilson
from game.training.scheduled_jobs import ScheduledJob

_TRIALS = 20
_TRIALS_PER_JOB = 4


class WinRecord(NamedTuple):
    """How many of some battles one side has won. As text, it reads like "7 of 10"."""

    wins: int
    battles: int

    @property
    def share(self) -> float:
        """The share of the battles that were won."""
        return self.wins / self.battles

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the chance of winning one more such battle."""
        return wilson(self.share, self.battles)

    def __str__(self) -> str:
        return f"{self.wins} of {self.battles}"


class TrialBattle(NamedTuple):
    """One battle that a forecast has played. It was played on another seed than that of `spec`."""

    spec: MatchSpec
    result: BattleResult


class Forecast:
    """Plays trials of the battle that `battle` returns, and counts how many of them `side` wins.

    `battle` is asked again before each job, and may return None while there is no battle to fight.
    The latest `trials` results count, so the forecast follows a squad that is still training. They
    are all dropped if the map or a plan changes, or the number of soldiers of any squad or kit.
    """

    def __init__(
        self, battle: Callable[[], MatchSpec | None], side: int = 0, trials: int = _TRIALS
    ) -> None:
        self.trials = deque[TrialBattle](maxlen=trials)
        self._battle, self._side, self._wanted = battle, side, trials
        self._seed_offsets = cycle(range(1, trials + 1))  # so two forecasts of one battle agree
        self._job: ScheduledJob[list[BattleResult]] | None = None
        self._spec: MatchSpec | None = None  # the battle when the job was scheduled

    @property
    def record(self) -> WinRecord | None:
        """The side's wins in the trials that count, or None if there are no such trials yet."""
        wins = sum(each.result.winner == self._side for each in self.trials)
        return WinRecord(wins, len(self.trials)) if self.trials else None

    def advance(self) -> None:
        """Collect the last job's trials and schedule more, unless a worker still has that job."""
        if not (self._job and self._job.away):
            self._next_job()

    def complete(self) -> WinRecord | None:
        """Play until every trial is of the battle as it now stands, and return the `record`."""
        while self._next_job():
            pass
        return self.record

    def _next_job(self) -> bool:
        """Collect any job, and schedule another if more trials are due. Return whether they are."""
        if self._job and self._spec:
            self.trials += (TrialBattle(self._spec, each) for each in self._job.result())
        try:
            self._job, spec = None, self._battle()
        except InputError:  # the battle's own button gives the reason why it cannot be fought
            self._job = spec = None
        if spec is None or (self.trials and _make_up(self.trials[-1].spec) != _make_up(spec)):
            self.trials.clear()
        current = takewhile(lambda trial: trial.spec == spec, reversed(self.trials))
        if spec and (due := self._wanted - len(list(current))):
            offsets = list(islice(self._seed_offsets, min(due, _TRIALS_PER_JOB)))
            self._job, self._spec = ScheduledJob(_play, spec, offsets), spec
        return self._job is not None


def forecast_text(record: WinRecord | None, opening: str = "You win") -> str:
    """Return a forecast's `record` as the player reads it."""
    return f"{opening} {record} full battles" if record else "No forecast yet"


def _make_up(spec: MatchSpec) -> object:
    """Return what stays the same about a battle while its soldiers train."""
    armies = [Counter((s.group, s.kit) for s in side.soldiers) for side in spec.sides]
    return spec.level, armies, [side.plan for side in spec.sides]


def _play(spec: MatchSpec, seed_offsets: list[int]) -> list[BattleResult]:
    return [Match(spec.with_seed(spec.seed + offset)).finish() for offset in seed_offsets]
