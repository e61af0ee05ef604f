"""A scrimmage: a squad in small battles, each on a field of its own."""

from collections.abc import Sequence

from game.control.brains import Soldier
from game.training.drills.field import DrillField
from game.training.drills.schedules import Heats, Judge
from game.training.squad import Squad
from game.worlds.levels import ArenaLevel, ScrimmageLevel
from game.worlds.pieces import SELF_PLAY

_PAUSE = 12  # ticks from a battle's last fall to the next battle, so that the end is seen


class ScrimmageField(DrillField):
    """The fallen stay down on both sides, and each battle is against one team, drawn afresh."""

    def tick(self) -> None:
        self.decided: list[int] = []
        """The fields on which a side has just been wiped out."""
        super().tick()

    def _after_falls(self) -> None:
        if self.person and not self.world.units[self.world.split].health:
            self.respawn(self.world.split)
        world = self.world
        healths = world.units["health"].tolist()
        for number, group in enumerate(world.grouping.groups(world.split)):
            foes = slice(*world.units[group.start]["foes"].item())
            ours, theirs = any(healths[group.start : group.stop]), any(healths[foes])
            if not (ours and theirs) and number not in self._over:
                world.lives["won"][group.start : group.stop] = ours
                self._over.add(number)
                self.decided.append(number)

    @property
    def over(self) -> bool:
        return super().over or len(self._over) == len(self.world.grouping.groups(self.world.split))

    def reseat(self) -> None:
        copies = self.world.grouping.copies(self.world.split)
        self._over: set[int] = set()
        self.opponents = [self._draw_opponent() for _ in range(copies)]
        """The name of the team on each field."""
        super().reseat()

    def restart(self, group: range) -> None:
        self._over.discard(group.start // self.world.grouping.size)
        if self.world.grouping.own_enemies:
            self.opponents[self.world.units[group.start].field] = self._draw_opponent()
        super().restart(group)

    def _draw_opponent(self) -> str:
        """A test meets only the teams that were picked, if any were."""
        against = self.world.level.against
        teams = [enemy.team for enemy in self.world.level.enemy if enemy.team]
        if SELF_PLAY not in teams:
            return teams[0]
        names = (*against, SELF_PLAY) if self._training or not against else against
        return names[int(self._rng.random() * len(names))]

    def _team_of(self, index: int) -> str:
        team = super()._team_of(index)
        return self.opponents[int(self.world.units[index].field)] if team == SELF_PLAY else team

    def _rank_at(self, place: int) -> int:
        return sum(each.team == self._roster[place].team for each in self._roster[:place])

    def _reserves(self) -> Sequence[Soldier]:
        picked = [each for name in self.world.level.against for each in self._pool(name)]
        return [*picked, *super()._reserves()]


class Skirmishes(Heats):
    """Heats that end as soon as one side is down. They soon fall out of step by themselves."""

    _field: ScrimmageField

    def __init__(self, field: ScrimmageField, squad: Squad, life_ticks: int, judge: Judge) -> None:
        super().__init__(field, squad, life_ticks, judge)
        self._in_turn = True
        for number in range(len(self._groups)):
            self._restart(number)

    def end_lives(self) -> None:
        for number in self._field.decided:
            self._endings[number] = min(self._endings[number], self._world.tick + _PAUSE)
        self._next_ending = min(self._endings)
        super().end_lives()

    def _lived_in_full(self, number: int) -> list[int]:
        age = self._world.tick - self._began[number]
        return [n for n in self._groups[number] if self._world.lives[n].ticks >= age]


def field_kind(level: ArenaLevel) -> type[DrillField]:
    """The kind of field that a level is played on."""
    return ScrimmageField if isinstance(level, ScrimmageLevel) else DrillField
