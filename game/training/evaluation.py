"""Exams, which test a team: each soldier plays some lives with evolution off."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from evolution.kernels import Ints, Table, row_dtype
from game.control.brains import Soldier, fill_slots
from game.modes.melee import Melee, bot_of, life_of
from game.training.drills.field import (
    DrillField,
    as_fielded,
    grouping_for,
    judged_relatively,
    most_copies,
)
from game.training.drills.scrimmage import field_kind
from game.training.exam_results import ExamResult, ExamRound
from game.training.team import Team
from game.worlds.arena.groups import Grouping
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.arena.shuffling import shuffled
from game.worlds.levels import ArenaLevel, Level, MeleeLevel
from game.worlds.measures import Life
from game.worlds.melee.state import NPCS, RULES, Trial
from game.worlds.world import TICKS_PER_SECOND

FULL_TEST = 10  # lives for each soldier
_LONGEST_TEST = 600 * TICKS_PER_SECOND
# The soldiers that share one shuffled layout. Layouts differ more than soldiers do, so an exam
# needs many layouts.
_ON_ONE_LAYOUT = 10


def bot_speed(level: MeleeLevel) -> float:
    """Return the bot's speed in an exam, which is full speed unless the level sets another."""
    return 1.0 if level.bot_speed is None else level.bot_speed


def full_test(level: Level) -> int:
    """Return how many lives each soldier plays in a full exam. Very long lives mean fewer."""
    return min(max(_LONGEST_TEST // level.life_ticks, 1), FULL_TEST)


def evaluate(team: Team, level: Level, rng: np.random.Generator) -> list[Life]:
    """Play one life for each of the team's genomes, and return the lives in the same order."""
    return Exam(team, level, rng).finish().lives


class Exam:
    """A test of a team on a level, in `lives` rounds. Each soldier plays one life in a round.

    With `size`, the soldiers play in groups of that size, each with its own enemies, instead of
    being grouped as they are in training. Each step of the iterator `ticks` plays one tick, so an
    exam can be watched. `field` is the simulation in play, and may be replaced between ticks.
    """

    field: DrillField | Melee

    def __init__(
        self,
        team: Team,
        level: Level,
        rng: np.random.Generator,
        lives: int = 1,
        size: int | None = None,
    ) -> None:
        self.team, self.level, self.lives = team, level, lives
        self.rounds: list[ExamRound] = []
        self.tick = 0
        """The ticks since the exam began, counting each earlier round as a whole lifetime."""
        self.soldiers = range(0)
        """The indices of the team's genomes that are on the field, in the order of its units."""
        self.peers: list[range] = []
        """The groups in the latest round whose soldiers a drill would score against each other."""
        self._rng, self._size, self._hurried = rng, size, False
        self.ticks: Iterator[None] = self._play()

    @property
    def score(self) -> ExamResult:
        """The result of the rounds so far."""
        return ExamResult(self.level, tuple(self.rounds))

    @property
    def finished(self) -> bool:
        """Whether every round has been played."""
        return len(self.rounds) == self.lives

    def finish(self) -> ExamResult:
        """Play the rest of the exam, and return its result."""
        self._hurried = True
        for _ in self.ticks:
            pass
        return self.score

    def in_play(self) -> tuple[Ints, Table]:
        """Return the numbers of the soldiers that played the last tick, and their unit rows.

        In Fight or Flight, genome `n` plays as soldiers `4n` to `4n + 3`.
        """
        if isinstance(self.field, DrillField):
            return np.array(self.soldiers), self.field.world.units[: len(self.soldiers)]
        numbers = np.arange(len(self.soldiers) * NPCS).reshape(-1, NPCS)
        return numbers[self._live].ravel(), self.field.world.units[self._live, :NPCS].ravel()

    def _play(self) -> Iterator[None]:
        while not self.finished:
            level, start = self.level, len(self.rounds) * self.level.life_ticks
            if isinstance(level, MeleeLevel):
                self.rounds.append((yield from self._melee_round(level, start)))
            else:
                played = as_fielded(level, self.team.rules)
                self.rounds.append((yield from self._arena_round(played, start)))

    def _arena_round(self, level: ArenaLevel, start: int) -> Generator[None, None, ExamRound]:
        lives: list[Life] = []
        self.peers = []
        for soldiers, fielded, grouping in self._batches(level):
            layout = shuffled(level, self._rng) if level.shuffle else level
            field = field_kind(level)(layout, fielded, self.team.rivals, self._rng, grouping)
            field.plan = self.team.plans.get(level.name)
            field.enlist([soldier.genome for soldier in fielded])
            self.field, self.soldiers = field, soldiers
            while not field.over:
                field.play_until(level.life_ticks if self._hurried else field.world.tick + 1)
                self.tick = start + field.world.tick
                yield
            lives += map(field.world.life, range(len(soldiers)))
            if judged_relatively(level, field.world.grouping, len(soldiers)):
                groups = (
                    [range(len(soldiers))]
                    if level.shuffle
                    else field.world.grouping.groups(len(soldiers))
                )
                self.peers += [soldiers[group.start : group.stop] for group in groups]
        return ExamRound(lives)

    def _batches(
        self, level: ArenaLevel
    ) -> Iterator[tuple[range, Sequence[Soldier], Grouping | None]]:
        """Yield each batch that plays together: its genomes' indices, soldiers and grouping.

        The soldiers may end with repeats, which only fill the last group and are not scored.
        """
        count, size = len(self.team.genomes), self._size
        grouping = Grouping(size, True) if size else grouping_for(level, self.team.settings, count)
        batch_size = count
        if size:
            batch_size = size * min(most_copies(level), MAX_SOLDIERS // size)
        if level.shuffle and grouping:
            batch_size = min(batch_size, grouping.size * -(-_ON_ONE_LAYOUT // grouping.size))
        fielded = fill_slots(count + -count % (size or 1), self.team.soldiers)
        for first in range(0, count, batch_size):
            batch = slice(first, first + batch_size)
            yield range(count)[batch], fielded[batch], grouping

    def _melee_round(self, level: MeleeLevel, start: int) -> Generator[None, None, ExamRound]:
        """Play one trial of each task for every genome, yielding after each tick."""
        slots = range(len(self.team.genomes))
        melee = Melee(self.team.genomes, len(slots), bot_of(level))
        self.field, self.soldiers, by_task = melee, slots, []
        for earlier, task in enumerate(level.tasks):
            for slot in slots:
                seed = int(self._rng.integers(2**31))
                melee.begin(slot, Trial(slot, task, bot_speed(level), seed))
            self.tick = start + earlier * RULES.time_limit
            while (live := melee.world.trials["live"].copy()).any():
                melee.tick()
                self.tick, self._live = self.tick + 1, live
                yield
            by_task.append([melee.world.trial(slot) for slot in slots])
        lives = [life_of(trials) for trials in zip(*by_task, strict=True)]
        return ExamRound(lives, np.array(by_task, row_dtype(Trial)))
