"""The arena: a level with units in it, advanced one tick at a time."""

import math
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from evolution.kernels import Table, kernel, table
from game.worlds import measures
from game.worlds.arena import combat, movement
from game.worlds.arena.detours import detours
from game.worlds.arena.groups import Grouping
from game.worlds.arena.rules import RULE_SETS, RuleSet
from game.worlds.arena.senses import Perception
from game.worlds.arena.units import FlagPlace, Unit, revive
from game.worlds.geometry import Order, Point
from game.worlds.levels import ArenaLevel
from game.worlds.measures import Life
from game.worlds.physics.bodies import WalledDiscs
from game.worlds.physics.sightlines import STRAIGHT_AHEAD, Sightlines
from game.worlds.physics.walls import capsules
from game.worlds.pieces import Enemy, Post, Sides, Spawn
from game.worlds.world import EventKind, EventLog, Observation, World

_SCATTER_TRIES = 20
_EVENTS_A_UNIT = 8  # one tick has at most a shot, a hit, a fall and a spawn for each


class ArenaWorld(World):
    """Two sides on a level. The first `split` units are the first side, and the rest the second.

    Without a `grouping`, everyone knows everyone.
    """

    split: int
    rules: RuleSet
    sightlines: Sightlines

    def __init__(
        self,
        level: ArenaLevel,
        sides: Sides,
        rng: np.random.Generator,
        grouping: Grouping | None = None,
    ) -> None:
        self.split = len(sides[0])
        self.tick = 0
        self.falls = 0
        """How many units fell in the last step."""
        self.events = EventLog(256)
        self.sightlines = Sightlines()
        self.units = table(Unit, 0)
        self.lives: Table = table(Life, 0)
        self._rng = rng
        self._adopt(level, sides, grouping or Grouping(max(self.split, 1)))
        self.request_senses((), 0)
        self._build()
        self.grouping.introduce(self.units, self.split)
        self._equip(range(len(self.units)))
        self._plant_flags()
        for index in range(len(self.units)):
            self.respawn(index)

    @property
    def radius(self) -> float:
        """The radius that all units share."""
        return self.rules.radius

    def blank_orders(self) -> Table:
        return table(Order, len(self.units))

    def request_senses(self, names: Collection[str], count: int) -> None:
        self.perception = Perception(self, count, names)
        self._seen = Observation(self.units, self.perception.values)

    def observe(self) -> Observation:
        """Aim every gun and read the senses: (units, `perception.channels`)."""
        units, reach, rules = self.units, self._longest_range, self.rules
        if rules.aim_cone:
            combat.pick_targets(units, self.sights, rules.aim_cone)
            clear = self.sightlines.cast(self.sights, STRAIGHT_AHEAD, reach)
            combat.drop_hidden_targets(units, clear, reach)
        else:
            clear = self.sightlines.cast(units, STRAIGHT_AHEAD, reach)
            combat.aim(units, clear, reach, rules.radius)
        self.perception.read()
        return self._seen

    def step(self, orders: Table) -> None:
        """Shoot, move, and add the tick to the first side's `lives`."""
        units, lives, rules, log = self.units, self.lives, self._packed_rules, self.events.arrays
        self.tick = tick = self.tick + 1
        if self.rules.near_accuracy < 1.0:
            self._rng.random(out=self._luck)
        self.falls = _act(units, orders, rules, lives, self._luck, self.split, tick, *log)
        self._discs.step(units)
        measures.measure(units, lives, self.split, self.flags, *self._detours)

    def rearrange(self, level: ArenaLevel, grouping: Grouping | None = None) -> None:
        """Change a drill's level round the soldiers, who carry on from where they are."""
        old, before = self.level, self.placements
        self._adopt(level, level.sides(self.split), grouping or self.grouping)
        count = len(self.placements)
        if (count, level.size, level.rules) != (len(before), old.size, old.rules):
            self._build()
        else:
            self._discs.set_walls(capsules(level))
        self.grouping.introduce(self.units, self.split)
        if level.flag != old.flag:
            self._plant_flags()
        elif (level.wall, level.size) != (old.wall, old.size):
            self._detours = detours(level, self.flags)
        changed = [n for n in range(self.split, count) if before[n : n + 1] != [self.placements[n]]]
        self._equip(changed if level.rules == old.rules else range(count))
        for index in changed:
            self.respawn(index)

    def respawn(self, index: int, kind: EventKind = EventKind.SPAWN) -> None:
        """Start a unit on a new life at its post, facing anywhere. `kind` may also be BIRTH."""
        x, y = self._draw_place(self.placements[index].post)
        heading, log = math.tau * (self._rng.random() - 0.5), self.events.arrays
        revive(self.units, *log, int(kind), self.tick, index, float(x), float(y), heading)
        self._tallies[index] = 0
        self._discs.place(index, (x, y))

    def life(self, index: int) -> Life:
        """A unit's totals since it spawned."""
        return Life._make(self.lives[index].item())

    def bare_step(self) -> None:
        """pymunk's part of a step and nothing else, which is the ceiling on a drill's speed."""
        self._discs.step(self.units)

    def fallen(self, start: int = 0) -> list[int]:
        """The units that are down, from index `start` on."""
        healths = self.units["health"][start:].tolist()
        return [index for index, health in enumerate(healths, start) if not health]

    def scatter(self) -> None:
        """Draw new places for the flags and the shared anchored units that have a `scatter`."""
        if any(flag.scatter for flag in self.level.flag):
            self._plant_flags()
        for index in np.flatnonzero(self.units["body"]["anchored"]).tolist():
            if self.placements[index].post.scatter and not self.grouping.own_enemies:
                self.respawn(index)

    def _adopt(self, level: ArenaLevel, sides: Sides, grouping: Grouping) -> None:
        self.level, self.grouping = level, grouping
        self.placements = [*sides[0], *list(sides[1]) * grouping.copies(self.split)]
        self.bodies = [placement.loadout.body for placement in self.placements]
        """The name of each unit's body."""
        self.rules = RULE_SETS[level.rules]
        self.features = level.features_against(sides[1])
        self.sightlines.set_walls(capsules(level))
        self._packed_rules = self.rules.packed()
        self._longest_range = max(weapon.range for weapon in self.rules.weapons.values())

    def _equip(self, indexes: Iterable[int]) -> None:
        bodies, weapons = self.units["body"], self.units["weapon"]
        for index in indexes:
            body, weapon = self.placements[index].loadout
            bodies[index], weapons[index] = self.rules.bodies[body], self.rules.weapons[weapon]

    def _build(self) -> None:
        """Make tables and discs for the level's units. Those that remain keep their state."""
        level, count = self.level, len(self.placements)
        units, lives, kept = self.units, self.lives, min(count, len(self.units))
        self.units, self.lives = table(Unit, count), table(Life, count)
        self.units[:kept], self.lives[:kept] = units[:kept], lives[:kept]
        self._tallies = self.lives.view(np.uint8).reshape(count, -1)  # to clear a life quickly
        self.sights: Table = table(Unit, count)
        """Room for a ray from each unit that does not follow its heading."""
        self._luck = np.zeros(count)
        self._seen = self._seen._replace(units=self.units)
        self.events.reserve(_EVENTS_A_UNIT * count)
        self._discs = WalledDiscs(count, self.rules.radius, level.size, capsules(level))
        for index, unit in enumerate(self.units[:kept]):
            self._discs.place(index, (unit.x, unit.y))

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
            angle = math.tau * self._rng.random()
            away = post.scatter * math.sqrt(self._rng.random())
            place = x + away * math.cos(angle), y + away * math.sin(angle)
            if of_soldiers and self.rules.grid_start:
                dx, dy = np.floor(self._rng.uniform(-post.scatter, post.scatter, 2)).tolist()
                place = x + dx, y + dy
            if not (0 < place[0] < width and 0 < place[1] < height):
                continue
            hidden = of_soldiers and self.sightlines.blocked(post.at, place)
            if not hidden and not self.sightlines.touches_wall(place, margin):
                return place
        return min(max(x, margin), width - margin), min(max(y, margin), height - margin)


@kernel
def _act(units: Table, orders: Table, rules: Table, *more: Any) -> int:
    """`shoot` and then `drive`, for the price of one call from Python."""
    fallen = combat.shoot(units, orders, rules, *more)
    movement.drive(units, orders, rules)
    return fallen
