"""Scrimmages, in which a squad trains in small battles, each on its own copy of the map."""

import math
from collections.abc import Sequence
from typing import cast

from game.control.brains import Soldier
from game.control.obedience import Obedience
from game.training.drills.field import DrillField
from game.training.drills.schedules import GroupSchedule, Judge
from game.training.squad import Squad
from game.worlds.levels import ArenaLevel, ScrimmageLevel
from game.worlds.pieces import SELF_PLAY

_PAUSE = 12  # ticks from a battle's last fall to the next battle, so that the end is seen


class ScrimmageField(DrillField):
    """A simulation of a scrimmage's battles. The fallen stay down on both sides.

    Each battle is against one team, which is drawn again for the next battle.
    """

    def _after_falls(self) -> None:
        if self.person and not self.world.units[self.world.split].health:
            self.respawn(self.world.split)
        world = self.world
        healths, hurt_at = world.units["health"].tolist(), world.units["hurt_at"].tolist()
        foes = world.units["foes"].tolist()  # reading a column is far quicker than reading rows
        for number, group in enumerate(world.grouping.groups(world.split)):
            sides = slice(group.start, group.stop), slice(*foes[group.start])
            ours, theirs = (math.inf if any(healths[s]) else max(hurt_at[s]) for s in sides)
            if min(ours, theirs) < math.inf and number not in self.decided:
                world.lives["won"][sides[0]] = ours > theirs
                self.decided[number] = int(min(ours, theirs))

    @property
    def over(self) -> bool:
        groups = self.world.grouping.groups(self.world.split)
        return super().over or len(self.decided) == len(groups)

    def reseat(self) -> None:
        copies = self.world.grouping.copies(self.world.split)
        self.decided: dict[int, int] = {}
        """For each field on which a side has been wiped out, the tick when that happened."""
        self.opponents = [self._draw_opponent() for _ in range(copies)]
        """The name of the enemy team on each field."""
        super().reseat()
        world, self._obedience = self.world, None
        if self.plan and cast(ScrimmageLevel, world.level).starts_at_spawns:
            self._obedience = Obedience(len(world.units))
            self.take_over(self._obedience, slice(0, len(world.units)))
        for group in world.grouping.groups(world.split):
            self._give_orders(group)

    def restart(self, group: range) -> None:
        self.decided.pop(group.start // self.world.grouping.size, None)
        if self.world.grouping.own_enemies:
            self.opponents[self.world.units[group.start].field] = self._draw_opponent()
        super().restart(group)
        self._give_orders(group)

    def _give_orders(self, group: range) -> None:
        """Give the fire teams of one group the orders of the `plan`, if there is one."""
        if self.plan and self._obedience:
            level, soldiers = self.world.level, self._soldiers[group.start : group.stop]
            plan = self.plan.fitted(soldiers, level.size)
            for team, members in zip(plan.fire_teams, plan.members(soldiers), strict=True):
                units, order = [group[n] for n in members], team.order_for(0, level.size)
                self._obedience.give(units, order, level.spawn[0].at)

    def _draw_opponent(self) -> str:
        """Return the name of the enemy team for a battle.

        Training draws from the level's `against` teams and the squad's own champions. An exam draws
        only from the `against` teams, if there are any. A level without self-play always gives its
        first team.
        """
        against = self.world.level.against
        teams = [enemy.team for enemy in self.world.level.enemy if enemy.team]
        if SELF_PLAY not in teams:
            return teams[0]
        names = (*against, SELF_PLAY) if self._training or not against else against
        return names[int(self._rng.random() * len(names))]

    def _team_of(self, index: int) -> str:
        team = super()._team_of(index)
        return self.opponents[self.world.units["field"].item(index)] if team == SELF_PLAY else team

    def _rank_at(self, place: int) -> int:
        return sum(each.team == self._enemy_units[place].team for each in self._enemy_units[:place])

    def _reserves(self) -> Sequence[Soldier]:
        picked = [each for name in self.world.level.against for each in self._soldiers_of(name)]
        return [*picked, *super()._reserves()]


class ScrimmageSchedule(GroupSchedule):
    """A schedule in which a group's life ends soon after either side of its battle is down.

    The groups start together, as battles of different lengths soon stagger them.
    """

    _field: ScrimmageField

    def __init__(self, field: ScrimmageField, squad: Squad, life_ticks: int, judge: Judge) -> None:
        super().__init__(field, squad, life_ticks, judge)
        for number in range(len(self._groups)):
            self._restart(number)

    def end_lives(self) -> None:
        for number, tick in self._field.decided.items():
            self._endings[number] = min(self._endings[number], tick + _PAUSE)
        self._next_ending = min(self._endings)
        super().end_lives()

    def _lived_in_full(self, number: int) -> list[int]:
        age = self._world.tick - self._began[number]
        return [n for n in self._groups[number] if self._world.lives["ticks"][n] >= age]


def field_kind(level: ArenaLevel) -> type[DrillField]:
    """Return the class of simulation that plays `level`."""
    return ScrimmageField if isinstance(level, ScrimmageLevel) else DrillField
