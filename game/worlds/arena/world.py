"""The arena: a level with units in it, advanced one tick at a time."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Table, table
from game.control import scripts
from game.control.habits import room_to_steer
from game.worlds import measures
from game.worlds.arena import combat, movement
from game.worlds.arena.detours import detours
from game.worlds.arena.rules import RULE_SETS
from game.worlds.arena.units import FlagPlace, Order, Role, Unit, enlist
from game.worlds.levels import Enemy, EnemyKind, Level, Point, Post, Spawn
from game.worlds.measures import Life, Needs
from game.worlds.physics.bodies import WalledDiscs
from game.worlds.physics.sightlines import STRAIGHT_AHEAD, Sightlines
from game.worlds.physics.walls import capsules

_SCATTER_TRIES = 20
_FALLS_KEPT = 64
_SCRIPTED = (EnemyKind.RUNNER, EnemyKind.TURRET, EnemyKind.ROVER)


class Fall(NamedTuple):
    """Where and when a unit went down."""

    tick: int
    unit: int
    x: float
    y: float


def features_of(level: Level) -> Needs:
    """What a level has to offer."""
    roles = {Role[enemy.kind.name] for enemy in level.enemy}
    present = {
        Needs.FLAG: bool(level.flag),
        Needs.ENEMY: bool(level.enemy),
        Needs.ENEMIES: len(level.roster()) > 1,
        Needs.FRIENDLY_FIRE: RULE_SETS[level.rules].friendly_fire,
        Needs.DANGER: bool(roles - {Role.DUMMY, Role.RUNNER})
        or RULE_SETS[level.rules].friendly_fire,
        Needs.GUNS: True,
        Needs.COVER: bool(level.wall),
    }
    return Needs(sum(feature.value for feature, there in present.items() if there))


class ArenaWorld:
    """The squad's soldiers are the first `split` units, and the level's enemies follow.

    A tick is `aim`, then whoever commands a unit writes its `orders`, then `step`.
    """

    def __init__(self, level: Level, soldiers: int, rng: np.random.Generator) -> None:
        self.split = soldiers
        self.tick = 0
        self.falls: deque[Fall] = deque(maxlen=_FALLS_KEPT)
        self.sightlines = Sightlines()
        self._rng = rng
        self.units: Table = table(Unit, 0)
        self.lives: Table = table(Life, 0)
        self._adopt(level)
        self._build()
        self.restart()

    @property
    def radius(self) -> float:
        """Of every unit."""
        return self.rules.radius

    def restart(self) -> None:
        """Send every unit back to its start."""
        self._plant_flags()
        for index in range(len(self.units)):
            self.respawn(index)

    def rearrange(self, level: Level) -> None:
        """Change the level round the soldiers, who carry on from where they are."""
        old, old_roster = self.level, self.roster
        self._adopt(level)
        if (len(self.roster), level.size, level.rules) != (len(old_roster), old.size, old.rules):
            self._build()
        else:
            self._bodies.set_walls(capsules(level))
        if level.flag != old.flag:
            self._plant_flags()
        elif (level.wall, level.size) != (old.wall, old.size):
            self._detours = detours(level, self.flags)
        for number, enemy in enumerate(self.roster):
            if old_roster[number : number + 1] != [enemy]:
                self.respawn(self.split + number)

    def respawn(self, index: int) -> None:
        """Start a unit on a new life, facing anywhere."""
        rules = self.rules
        post: Post = self.level.spawn[0]
        role, health = Role.SOLDIER, rules.health
        if index >= self.split:
            post = enemy = self.roster[index - self.split]
            role = Role[enemy.kind.name]
            health = rules.health if role == Role.SOLDIER else rules.enemy_health
        x, y = self._draw_place(post)
        heading = math.tau * (self._rng.random() - 0.5)
        shield = rules.player_protection if role == Role.PLAYER else 0
        enlist(self.units, index, int(role), float(x), float(y), heading, health, shield)
        self._tallies[index] = 0
        self.controls[index] = 0.0
        self._bodies.place(index, (x, y))

    def life(self, index: int) -> Life:
        """A unit's totals since it spawned."""
        return Life._make(self.lives[index].item())

    def aim(self) -> None:
        """Work out what each gun points at."""
        units, reach = self.units, self.rules.gun_range
        if self.rules.aim_cone:
            combat.pick_targets(units, self.split, self._sights, self._packed_rules)
            combat.drop_hidden_targets(
                units, self.sightlines.cast(self._sights, STRAIGHT_AHEAD, reach), reach
            )
        else:
            clear = self.sightlines.cast(units, STRAIGHT_AHEAD, reach)
            combat.aim(units, self.split, clear, self._packed_rules)

    def step(self) -> None:
        """Carry out everyone's orders, and measure the result."""
        units, orders, rules = self.units, self.orders, self._packed_rules
        self.tick += 1
        if self._has_bots:
            dice = self._rng.random((len(units) - self.split, 3))
            scripts.steer(units, orders, self.split, self._size, dice, rules)
        for stand_in, room in self._stand_ins.items():
            state = self._habits, self._size, rules, self._whim, self.tick, room
            scripts.impersonate(units, orders, self.split, stand_in, *state)
        if self.rules.near_accuracy < 1.0:
            self._rng.random(out=self._luck)
        if combat.shoot(units, orders, self.lives, self._luck, self.split, self.tick, rules):
            for index in np.flatnonzero((units["hurt_at"] == self.tick) & (units["health"] == 0)):
                self.falls.append(Fall(self.tick, int(index), units[index].x, units[index].y))
        movement.drive(units, orders, rules)
        self._bodies.step(units)
        measures.measure(
            units, self.lives, self.split, self.flags, *self._detours, self.rules.speed
        )

    def bare_step(self) -> None:
        """pymunk's part of a step and nothing else, which is the ceiling on a drill's speed."""
        self._bodies.step(self.units)

    def fallen_enemies(self) -> list[int]:
        """The units of the second side that are down."""
        healths = self._enemy_health.tolist()
        if all(healths):
            return []
        return [index for index, health in enumerate(healths, self.split) if not health]

    def scatter(self) -> None:
        """Draw new places for the flags and the fixed enemies that have a `scatter`."""
        if any(flag.scatter for flag in self.level.flag):
            self._plant_flags()
        for index, enemy in enumerate(self.roster, self.split):
            if enemy.scatter and self.units[index].role in (Role.DUMMY, Role.TURRET):
                self.respawn(index)

    def _adopt(self, level: Level) -> None:
        self.level = level
        self.roster = level.roster()
        self.rules = RULE_SETS[level.rules]
        self._packed_rules = self.rules.packed()
        self.features = features_of(level)
        self.sightlines.set_walls(capsules(level))
        self._size = float(level.size[0]), float(level.size[1])
        self._has_bots = any(enemy.kind in _SCRIPTED for enemy in level.enemy)
        kinds = enumerate((enemy.kind for enemy in self.roster), self.split)
        self._stand_ins = {
            n: room_to_steer(1)[0] for n, kind in kinds if kind == EnemyKind.STAND_IN
        }
        if (traits := level.habits) is not None:
            self._habits, self._whim = traits, int(self._rng.integers(2**31))

    def _build(self) -> None:
        """Make tables and bodies for the level's units. Those that remain keep their state."""
        level, count = self.level, self.split + len(self.roster)
        units, lives, kept = self.units, self.lives, min(count, len(self.units))
        self.units, self.lives = table(Unit, count), table(Life, count)
        self.units[:kept], self.lives[:kept] = units[:kept], lives[:kept]
        self._tallies = self.lives.view(np.uint8).reshape(count, -1)  # to clear a life quickly
        self.orders: Table = table(Order, count)
        self.controls: Floats = self.orders.view(np.float64).reshape(count, len(Order._fields))
        """`orders` as a matrix, for brains to write to."""
        self._sights, self._luck = table(Unit, count), np.zeros(count)
        self._enemy_health = self.units["health"][self.split :]
        self._bodies = WalledDiscs(count, self.rules.radius, level.size, capsules(level))
        for index, unit in enumerate(self.units[:kept]):
            self._bodies.place(index, (unit.x, unit.y))

    def _plant_flags(self) -> None:
        self.flags: Table = table(FlagPlace, len(self.level.flag))
        for index, flag in enumerate(self.level.flag):
            self.flags[index] = self._draw_place(flag)
        self._detours = detours(self.level, self.flags)

    def _draw_place(self, post: Post) -> Point:
        """A place in the post's scatter that is clear of walls; for soldiers, also in its sight."""
        (width, height), (x, y), margin = self.level.size, post.at, self.rules.radius
        of_soldiers = isinstance(post, Spawn) or (isinstance(post, Enemy) and post.team is not None)
        for _ in range(_SCATTER_TRIES if post.scatter else 0):
            angle, away = math.tau * self._rng.random(), math.sqrt(self._rng.random())
            place = (
                x + post.scatter * away * math.cos(angle),
                y + post.scatter * away * math.sin(angle),
            )
            if of_soldiers and self.rules.grid_start:
                dx, dy = np.floor(self._rng.uniform(-post.scatter, post.scatter, 2)).tolist()
                place = x + dx, y + dy
            if not (0 < place[0] < width and 0 < place[1] < height):
                continue
            hidden = of_soldiers and self.sightlines.blocked(post.at, place)
            if not hidden and not self.sightlines.touches_wall(place, margin):
                return place
        return min(max(x, margin), width - margin), min(max(y, margin), height - margin)
