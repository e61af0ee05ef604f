"""Plays a squad against a level's enemies in an arena, for both training and exams.

The squad may be split into groups. A group with its own copy of the enemies is said to have its own
field.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from evolution import Genome
from game.control.arena import ArenaSimulation
from game.control.brains import ArenaBrains, Soldier
from game.control.controller import Controller
from game.control.person import Person
from game.control.scripts import SCRIPTS, ArenaScripts, Script
from game.control.stand_in import ArenaStandIn, PlayerModel
from game.modes.plans import Plan
from game.training.team import Rivals, TrainingSettings
from game.worlds.arena.groups import Grouping
from game.worlds.arena.rules import MAX_SOLDIERS, TACTICS
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel, DrillLevel, ScrimmageLevel
from game.worlds.physics.pool import MOST_SHAPES
from game.worlds.physics.walls import OUTER_WALLS
from game.worlds.pieces import SELF_PLAY, EnemyKind
from game.worlds.world import EventKind

# The soldiers in a group, on a level with armed enemies or crates and on a level with neither.
_ARMED_GROUP, _UNARMED_GROUP = 2, 5
# The fewest soldiers on one field that are scored against each other. With fewer, a score would
# mostly reflect how lucky the others were.
_FEWEST_COMPARED = 5


def grouping_for(level: ArenaLevel, settings: TrainingSettings, soldiers: int) -> Grouping | None:
    """Return how to split a squad of this many `soldiers` into groups, or None for one crowd.

    The level's `group` size comes first. Without one, only a `fair` squad or a scrimmage is split.
    Such a squad meets armed enemies in pairs, and an enemy team in equal numbers, and each group
    has its own copy of the enemies.
    """
    if level.group is None and not (settings.fair or isinstance(level, ScrimmageLevel)):
        return None
    if level.group is None and not (level.armed or level.crate):
        return Grouping(_UNARMED_GROUP)
    size = level.group or max(_ARMED_GROUP, sum(enemy.size for enemy in level.enemy if enemy.team))
    return Grouping(max(size, math.ceil(soldiers / most_copies(level))), own_enemies=True)


def judged_relatively(level: ArenaLevel, grouping: Grouping, soldiers: int) -> bool:
    """Return whether each soldier is scored relative to those who faced the same conditions."""
    compared = min(grouping.size, soldiers) if grouping.own_enemies else 0
    return level.shuffle or compared >= _FEWEST_COMPARED


def most_copies(level: ArenaLevel) -> int:
    """Return how many copies of the level's enemies fit in one arena.

    Under `tactics` bodies are solid, so each copy also needs its own walls and crates.
    """
    shapes = len(level.wall) + len(level.crate) + OUTER_WALLS if level.rule_set.tactical else 1
    return min(MAX_SOLDIERS // max(len(level.enemy_units()), 1), MOST_SHAPES // shapes)


def as_fielded(level: ArenaLevel, squad_rules: str) -> ArenaLevel:
    """Return a level as a squad plays it alone, with a runner in any place meant for a player.

    This is the one place where a squad has a say in the rules: a plain drill is played by
    `squad_rules`, which are the papers' for a squad that was raised in their set-up.
    """
    plain = type(level) is DrillLevel and level.rules == TACTICS and not level.needs_tactics
    enemies = tuple(
        replace(enemy, kind=EnemyKind.RUNNER) if enemy.kind == EnemyKind.PLAYER else enemy
        for enemy in level.enemy
    )
    return level.changed(enemy=enemies, rules=squad_rules if plain else level.rules)


class DrillField(ArenaSimulation):
    """A simulation of soldiers and a level's enemies. It does no scoring.

    A fallen enemy respawns at once, and a fallen soldier stays down. Call `enlist` before the first
    tick.
    """

    brains: ArenaBrains

    def __init__(
        self,
        level: ArenaLevel,
        soldiers: Sequence[Soldier],
        rivals: Rivals,
        rng: np.random.Generator,
        grouping: Grouping | None,
        training: bool = False,
    ) -> None:
        self._stand_in_seed = int(rng.integers(2**31)) if level.stand_in else 0
        self._rivals, self._rng, self._training = rivals, rng, training
        self.person: Person[ArenaWorld] | None = None
        """A person who controls the first enemy. A change takes effect at the next `reseat`."""
        self.plan: Plan | None = None
        """The plan that each group of a scrimmage follows, from the next `reseat` on."""
        self._soldiers = soldiers
        sides = level.sides([soldier.kit for soldier in soldiers])
        super().__init__(ArenaWorld(level, sides, rng, grouping), {})

    def enlist(self, genomes: Sequence[Genome]) -> None:
        """Give the soldiers these brains, in order."""
        self.brains = ArenaBrains(genomes)
        self.reseat()

    def reseat(self) -> None:
        """Give each enemy the controller that its kind calls for."""
        world = self.world
        level, start, copies = world.level, world.split, world.grouping.copies(world.split)
        self._enemy_units, self._teams = level.enemy_units(), dict[int, ArenaBrains]()
        seating: dict[Controller[ArenaWorld], slice] = {self.brains: slice(0, start)}
        scripts = [SCRIPTS.get(enemy.kind, Script()) for enemy in self._enemy_units] * copies
        if any(script != Script() for script in scripts):
            seating[ArenaScripts(scripts, self._rng)] = slice(start, start + len(scripts))
        for kind, run in itertools.groupby(enemy.kind for enemy in self._enemy_units * copies):
            units = range(start, start := start + len(list(run)))
            seats = slice(units.start, units.stop)
            if kind == EnemyKind.TEAM:
                reserves = [soldier.genome for soldier in self._reserves()]
                team = ArenaBrains([self._choose_enemy(index) for index in units], reserves)
                seating[team] = seats
                self._teams |= dict.fromkeys(units, team)
            elif kind == EnemyKind.STAND_IN:
                seating[ArenaStandIn(PlayerModel.of(level.stand_in), self._stand_in_seed)] = seats
        if self.person:
            seating[self.person] = slice(world.split, world.split + 1)
        self.seat(seating)
        for index in self._teams:
            world.respawn(index)  # so that its health matches its new kit

    def play_until(self, tick: int) -> None:
        super().play_until(tick)
        if self.world.falls:
            self._after_falls()

    @property
    def over(self) -> bool:
        """Whether a whole lifetime has passed since the simulation began."""
        return self.world.tick >= self.world.level.life_ticks

    def respawn(self, index: int, kind: EventKind = EventKind.SPAWN) -> None:
        """Start a unit on a new life, and reset its controller's memory of it."""
        if team := self._teams.get(index):  # first, since the new life's health depends on the kit
            team.install(index - team.units.start, self._choose_enemy(index))
        self.world.respawn(index, kind)
        self.reset(index)

    def restart(self, group: range) -> None:
        """Start a group on a new life, and with it any enemies and crates that are its own."""
        world, units = self.world, self.world.units
        own = range(*units["foes"].item(group.start)) if world.grouping.own_enemies else ()
        if world.grouping.own_enemies:
            world.renew_field(units["field"].item(group.start))
        for index in (*group, *own):
            self.respawn(index)

    def renew_shared(self) -> None:
        """Scatter the shared flags and fixed enemies again, and reset any shared teams and crates.

        Call this once a lifetime.
        """
        self.world.scatter()
        if not self.world.grouping.own_enemies:
            self.world.renew_field(0)
            for index in self._teams:
                self.respawn(index)

    def _after_falls(self) -> None:
        for index in self.world.fallen(self.world.split):
            self.respawn(index)

    def _soldiers_of(self, team: str) -> Sequence[Soldier]:
        """Return an enemy team's soldiers.

        For self-play they are the squad's past champions, or the squad itself until it has any.
        """
        if team != SELF_PLAY:
            return self._rivals[team]
        kits = (loadout.kit for loadout in self.world.loadouts)
        return self._rivals.get(SELF_PLAY) or list(map(Soldier, self.brains.genomes, kits))

    def _reserves(self) -> Sequence[Soldier]:
        """Return every soldier that an enemy team might put on the field."""
        teams = (enemy.team for enemy in self.world.level.enemy if enemy.team)
        return [soldier for team in teams for soldier in self._soldiers_of(team)]

    def _team_of(self, index: int) -> str:
        """Return the name of the team of the enemy unit `index`, or "" if it has no team."""
        return self._enemy_units[(index - self.world.split) % len(self._enemy_units)].team or ""

    def _rank_at(self, place: int) -> int:
        """Return the rank in its team of the enemy at index `place` in `_enemy_units`.

        Each `[[enemy]]` table of a team starts again from the team's best soldier.
        """
        return place - self._enemy_units.index(self._enemy_units[place])

    def _choose_enemy(self, index: int) -> Genome:
        """Choose a soldier for the enemy unit `index`, issue its kit, and return its genome.

        The soldier is the one of the unit's rank in its team, or in self-play a random one.
        """
        place, team = (index - self.world.split) % len(self._enemy_units), self._team_of(index)
        pool, rank = self._soldiers_of(team), self._rank_at(place)
        drawn = int(self._rng.random() * len(pool)) if team == SELF_PLAY else rank % len(pool)
        soldier = pool[drawn]
        if (loadout := self.world.loadouts[index]).kit != soldier.kit:
            self.world.equip(index, loadout._replace(kit=soldier.kit))
        return soldier.genome
