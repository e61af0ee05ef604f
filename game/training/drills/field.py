"""A squad and a level's enemies in an arena. Training and tests both play on one."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from evolution import Genome
from game.control.brains import ArenaBrains
from game.control.controller import Controller, Simulation
from game.control.person import Person
from game.control.scripts import SCRIPTS, ArenaScripts, Script
from game.control.stand_in import ArenaStandIn
from game.training.team import Rivals, TrainingSettings
from game.worlds.arena.groups import Grouping
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.arena.sense_groups import senses_in
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import SELF_PLAY, EnemyKind
from game.worlds.world import EventKind

_UNDER_FIRE, _AT_PEACE = 2, 5  # soldiers in a group


def grouping_for(level: ArenaLevel, settings: TrainingSettings, soldiers: int) -> Grouping | None:
    """How a squad is fielded: as the level says, or else in its own way. None is all as one.

    A fair squad meets guns in pairs, and a team man for man, each group with its own copy of them.
    """
    if level.group is None and not settings.fair:
        return None
    if level.group is None and not level.armed:
        return Grouping(_AT_PEACE)
    size = level.group or max(_UNDER_FIRE, sum(enemy.size for enemy in level.enemy if enemy.team))
    return Grouping(max(size, math.ceil(soldiers / most_copies(level))), own_enemies=True)


def most_copies(level: ArenaLevel) -> int:
    """How many copies of the level's enemies fit in one arena."""
    return MAX_SOLDIERS // max(len(level.roster()), 1)


def without_player(level: ArenaLevel) -> ArenaLevel:
    """A player's place that nobody fills goes to a runner."""
    enemies = tuple(
        replace(enemy, kind=EnemyKind.RUNNER) if enemy.kind == EnemyKind.PLAYER else enemy
        for enemy in level.enemy
    )
    return replace(level, enemy=enemies)


class DrillField(Simulation[ArenaWorld]):
    """It judges nobody. A fallen enemy is back at once, and a fallen soldier stays down.

    Call `enlist` before the first tick.
    """

    brains: ArenaBrains

    def __init__(
        self,
        level: ArenaLevel,
        soldiers: int,
        rivals: Rivals,
        rng: np.random.Generator,
        grouping: Grouping | None,
    ) -> None:
        self._luck = int(rng.integers(2**31)) if level.stand_in else 0
        self._rivals, self._rng = rivals, rng
        self.person: Person[ArenaWorld] | None = None
        """Whoever has the first enemy's seat. It takes effect at the next `reseat`."""
        super().__init__(ArenaWorld(level, level.sides(soldiers), rng, grouping), {})

    def enlist(self, genomes: Sequence[Genome]) -> None:
        """Give the soldiers these brains."""
        self.brains = ArenaBrains(genomes, blind=senses_in(self.world.level.without, SENSE_LABELS))
        self.reseat()

    def reseat(self) -> None:
        """Give each enemy the controller that its kind calls for."""
        world = self.world
        level, start, copies = world.level, world.split, world.grouping.copies(world.split)
        self._roster, self._teams = level.roster(), dict[int, ArenaBrains]()
        seating: dict[Controller[ArenaWorld], slice] = {self.brains: slice(0, start)}
        scripts = [SCRIPTS.get(enemy.kind, Script()) for enemy in self._roster] * copies
        if any(script != Script() for script in scripts):
            seating[ArenaScripts(scripts, self._rng)] = slice(start, start + len(scripts))
        for enemy in level.enemy * copies:
            units, start = range(start, start + enemy.size), start + enemy.size
            if enemy.team is not None:
                team = ArenaBrains(list(map(self._rival, units)), self._pool(enemy.team))
                seating[team] = slice(units.start, units.stop)
                self._teams |= dict.fromkeys(units, team)
            elif enemy.kind == EnemyKind.STAND_IN:
                seating[ArenaStandIn(level.habits, self._luck)] = slice(units.start, units.stop)
        if self.person:
            seating[self.person] = slice(world.split, world.split + 1)
        self.seat(seating)

    def tick(self) -> None:
        super().tick()
        if self.world.falls:
            for index in self.world.fallen(self.world.split):
                self.respawn(index)

    def respawn(self, index: int, kind: EventKind = EventKind.SPAWN) -> None:
        """Start a unit on a new life, with a clear head."""
        self.world.respawn(index, kind)
        if team := self._teams.get(index):
            team.install(index - team.units.start, self._rival(index))
        self.reset(index)

    def restart(self, group: range) -> None:
        """Start a group on a new life, and with it any enemies that are its own."""
        own = range(*self.world.units[group.start]["foes"].item())
        for index in (*group, *(own if self.world.grouping.own_enemies else ())):
            self.respawn(index)

    def renew_shared(self) -> None:
        """Once a lifetime: scatter what everyone shares, and give a shared team new lives."""
        self.world.scatter()
        for index in () if self.world.grouping.own_enemies else self._teams:
            self.respawn(index)

    def _pool(self, team: str) -> Sequence[Genome]:
        """An enemy team's brains. Self-play meets the squad itself until it has champions."""
        if team == SELF_PLAY:
            return self._rivals.get(SELF_PLAY) or self.brains.genomes
        return self._rivals[team]

    def _rival(self, index: int) -> Genome:
        """A brain for a unit of an enemy team: the next in order, or in self-play one at random."""
        place = (index - self.world.split) % len(self._roster)
        enemy = self._roster[place]
        pool = self._pool(enemy.team or "")
        if enemy.team == SELF_PLAY:
            return pool[int(self._rng.random() * len(pool))]
        return pool[(place - self._roster.index(enemy)) % len(pool)]
