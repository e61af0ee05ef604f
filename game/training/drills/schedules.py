"""Schedules that say when lives in an arena begin and end, and when soldiers are replaced."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from game.training.drills.field import DrillField
from game.training.squad import Squad
from game.worlds.world import EventKind

Judge = Callable[[Sequence[int]], None]
"""A callback that scores the lives that the given slots have just finished together."""


class LifeSchedule(ABC):
    """Starts and ends a squad's lives, each of which lasts `life_ticks`.

    Make a new schedule if the lifetime or the field's grouping changes.
    """

    def __init__(self, field: DrillField, squad: Squad, life_ticks: int, judge: Judge) -> None:
        self._field, self._squad, self._life_ticks, self._judge = field, squad, life_ticks, judge
        self._world = field.world

    @property
    def next_due(self) -> int:
        """The world's tick before which no life ends and nobody is born, unless a unit falls."""
        return self._world.tick + 1

    @abstractmethod
    def end_lives(self) -> None:
        """Score the lives that are over, and start the next ones."""

    @abstractmethod
    def breed(self, rehearsal_ticks: int) -> None:
        """Replace the soldiers that are due. Rehearsing a newborn takes `rehearsal_ticks`."""

    def welcome(self, slot: int) -> None:
        """Start the first life of a slot's new brain."""
        self._field.respawn(slot, EventKind.BIRTH)


class IndividualSchedule(LifeSchedule):
    """NERO's schedule: each life is timed separately, and the worst is replaced in mid-life."""

    _next_ending = 0  # no life ends before this tick

    def end_lives(self) -> None:
        while self._world.tick >= self._next_ending:
            ages = self._world.lives["ticks"][: self._world.split]
            oldest = int(ages.argmax())
            if (left := self._life_ticks - ages.item(oldest)) > 0:
                self._next_ending = self._world.tick + left
            else:
                self._judge([oldest])
                self._field.respawn(oldest)

    def breed(self, rehearsal_ticks: int) -> None:
        self._squad.evolve(max(self._life_ticks, rehearsal_ticks))


class GroupSchedule(LifeSchedule):
    """A schedule in which each group starts and ends its lives together, as in an exam.

    Nobody then has a leader to follow. The groups finish in turn, a few ticks apart, and any of the
    squad's worst soldiers in a finishing group are replaced. A newcomer that arrives in mid-life is
    not scored until its group starts again.
    """

    def __init__(self, field: DrillField, squad: Squad, life_ticks: int, judge: Judge) -> None:
        super().__init__(field, squad, life_ticks, judge)
        self._groups = self._world.grouping.groups(len(squad))
        # On a new field the first lives end together, so that everyone is judged at once.
        self._taking_turns = self._world.tick > 0
        self._endings = (
            self._staggered() if self._taking_turns else [life_ticks] * len(self._groups)
        )
        self._began, self._next_ending = [0] * len(self._groups), min(self._endings)
        self._between_lives: list[int] = []

    @property
    def next_due(self) -> int:
        return self._next_ending

    def end_lives(self) -> None:
        self._between_lives, tick = [], self._world.tick
        if tick < self._next_ending:
            return
        for number, group in enumerate(self._groups):
            if self._endings[number] <= tick:
                self._judge(self._lived_in_full(number))
                self._restart(number)
                self._between_lives += group if self._taking_turns else ()
        self._endings = self._endings if self._taking_turns else self._staggered()
        self._taking_turns, self._next_ending = True, min(self._endings)

    def breed(self, rehearsal_ticks: int) -> None:
        if self._between_lives:
            self._squad.renew(self._between_lives)

    def hurry(self, slot: int) -> None:
        """Restart the group of the newcomer in `slot`, unless that wastes another's first life."""
        number = slot // self._world.grouping.size
        age = self._life_ticks - (self._endings[number] - self._world.tick)
        ages, trials = self._world.lives["ticks"], self._squad.scorecard.trials
        if all(trials[n] or ages[n] < age for n in self._groups[number]):
            self._restart(number)

    def _staggered(self) -> list[int]:
        """Return an ending tick for each group, spread evenly over the next lifetime.

        A life that is cut short by these endings is not scored.
        """
        count = len(self._groups)
        return [self._world.tick + self._life_ticks * number // count for number in range(count)]

    def _lived_in_full(self, number: int) -> list[int]:
        """Return the slots in group `number` whose soldiers played the whole of its last life."""
        ages = self._world.lives["ticks"]
        return [n for n in self._groups[number] if ages[n] >= self._life_ticks]

    def _restart(self, number: int) -> None:
        self._field.restart(self._groups[number])
        self._began[number] = self._world.tick
        self._endings[number] = self._world.tick + self._life_ticks


class ShuffleSchedule(LifeSchedule):
    """A schedule in which the whole squad starts each life together, on a new random layout.

    The worst soldiers are replaced when the life ends. `redraw` is called to make each layout.
    """

    def __init__(
        self,
        field: DrillField,
        squad: Squad,
        life_ticks: int,
        judge: Judge,
        redraw: Callable[[], None],
    ) -> None:
        super().__init__(field, squad, life_ticks, judge)
        self._redraw = redraw
        self._begin()

    @property
    def next_due(self) -> int:
        return self._began + self._life_ticks

    def end_lives(self) -> None:
        if self._world.tick >= self.next_due:
            ages = self._world.lives["ticks"][: self._world.split].tolist()
            self._judge([slot for slot, age in enumerate(ages) if age >= self._life_ticks])
            self._begin()

    def breed(self, rehearsal_ticks: int) -> None:
        if self._world.tick == self._began:
            self._squad.renew(range(len(self._squad)))

    def _begin(self) -> None:
        self._began = self._world.tick
        self._redraw()
        for group in self._world.grouping.groups(len(self._squad)):
            self._field.restart(group)
