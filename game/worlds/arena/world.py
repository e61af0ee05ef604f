"""The arena: a level with units in it, advanced one tick at a time."""

import math
from collections.abc import Collection
from functools import cached_property, partial

import numpy as np

from evolution.kernels import Ints, Step, Table, fuse, table
from game.worlds import measures
from game.worlds.arena.detours import detours
from game.worlds.arena.groups import Grouping
from game.worlds.arena.kits import outfit
from game.worlds.arena.mechanics import Mechanics, RayMechanics
from game.worlds.arena.placing import draw_place
from game.worlds.arena.rules import Loadout, RuleSet
from game.worlds.arena.senses import SenseReader
from game.worlds.arena.units import FALLS, TICK, FlagPlace, Unit, revive
from game.worlds.arena.wards import Ward
from game.worlds.geometry import UnitOrder
from game.worlds.levels import ArenaLevel, ScrimmageLevel
from game.worlds.measures import Life, Needs
from game.worlds.physics.sightlines import Sightlines
from game.worlds.physics.walls import Capsule, capsules
from game.worlds.pieces import Sides
from game.worlds.tactics.mechanics import TacticalMechanics
from game.worlds.tactics.routes import Routes, routes_round
from game.worlds.world import EventKind, EventLog, Observation, World

_EVENTS_A_UNIT = 8  # room for a busy tick


class ArenaWorld(World):
    """Two sides on a level. The first `split` units are the first side, and the rest the second.

    Without a `grouping`, everyone knows everyone.
    """

    split: int
    rules: RuleSet
    sightlines: Sightlines
    mechanics: Mechanics
    barriers: Sightlines
    _orders: Table | None  # that the fused `step` reads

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
        self.clock: Ints = np.zeros(2, np.int64)
        """`tick` and `falls`, for the kernels."""
        self.events = EventLog(256)
        self.sightlines = Sightlines()
        self.units = table(Unit, 0)
        self.lives: Table = table(Life, 0)
        self._rng = rng
        self._adopt(level, sides, grouping or Grouping(max(self.split, 1)))
        self.request_senses((), 0)
        self._build()
        self._plant_flags()
        for index, loadout in enumerate(self.loadouts):
            self.issue(index, loadout)
            self.respawn(index)

    @property
    def radius(self) -> float:
        """The radius that all units share."""
        return self.rules.radius

    @property
    def bolts(self) -> Table:
        """(units, as many as one can have in the air): see `Bolt`."""
        return self.mechanics.bolts

    @property
    def crates(self) -> Table:
        """(fields, the level's crates): see `CrateState`."""
        return self.mechanics.crates

    @property
    def floors(self) -> Table:
        """(fields,): see `Floor`."""
        return self.mechanics.floors

    @property
    def routes(self) -> Routes:
        """The walks round its walls and pits, with room of their own to work in."""
        return routes_round(tuple(self.level.barriers), self.rules.wall_radius, self.level.size)

    @cached_property
    def wards(self) -> list[Ward]:
        """One for each field, if they are `apart`. They are good for as long as its steps are."""
        return [Ward(self, field) for field in range(len(self.floors) * self.apart)]

    def blank_orders(self) -> Table:
        return table(UnitOrder, len(self.units))

    def request_senses(self, names: Collection[str], count: int) -> None:
        self.perception = SenseReader(self, count, names)
        self._forget_steps()

    def observe(self) -> Observation:
        """Aim every gun and read the senses: (units, `perception.channels`)."""
        self._look()
        return self.seen

    def step(self, orders: Table) -> None:
        """Attack, move, and add the tick to the first side's `lives`."""
        if orders is not self._orders:
            self._orders, self._act = orders, fuse(self.acting(orders))
        self.tick = self.clock[TICK] = self.tick + 1
        self._act()
        self.falls = self.clock.item(FALLS)

    def looking(self) -> list[Step]:
        """The steps of `observe`, which fill `seen`."""
        return [*self.mechanics.looking(), *self.perception.reading()]

    def acting(self, orders: Table) -> list[Step]:
        """The steps of `step`, once the clock has been moved on."""
        lives = self.units, self.lives, self.split, self.flags, *self._detours
        return [*self.mechanics.acting(orders), partial(measures.measure, *lives)]

    def rearrange(self, level: ArenaLevel, sides: Sides, grouping: Grouping) -> None:
        """Change a drill's level round the soldiers, who carry on from where they are."""
        old, before, issued, built_for = self.level, self.placements, self.loadouts, self._shape()
        self._adopt(level, sides, grouping)
        if rebuilt := self._shape() != built_for:
            self._build()
        else:
            self.mechanics.rearrange()
            self.grouping.introduce(self.units, self.split)
        if level.flag != old.flag:
            self._plant_flags()
        elif (level.barriers, level.size) != (old.barriers, old.size):
            self._detours = detours(level, self.flags)
        for index, now in enumerate(self.placements):
            then = before[index] if index < len(before) else None
            moved = index >= self.split and now != then
            refitted = not then or then.loadout != now.loadout or level.rules != old.rules
            if not refitted:
                self.loadouts[index] = issued[index]
            if rebuilt or refitted:
                self.issue(index, self.loadouts[index])
            if moved or (refitted and (self.rules.tactical or old.rule_set.tactical)):
                self.respawn(index)
        for field in range(len(self.floors)) if level.crate != old.crate else ():
            self.mechanics.renew(field)
        self._forget_steps()

    def issue(self, index: int, loadout: Loadout) -> None:
        """Give a unit another body and weapon. Its health follows at its next `respawn`."""
        self.loadouts[index], unit = loadout, self.units[index]
        unit["body"], unit["weapon"] = outfit(self.rules, loadout)
        self.mechanics.equip(index)

    def respawn(self, index: int, kind: EventKind = EventKind.SPAWN) -> None:
        """Start a unit on a new life at its post. `kind` may also be BIRTH."""
        post, _, facing = self.placements[index]
        x, y = draw_place(self, post, self._rng, index if self.solid else None)
        heading, log = math.tau * (self._rng.random() - 0.5), self.events.arrays
        if facing and self.rules.tactical:
            heading = math.atan2(facing[1] - y, facing[0] - x)
        revive(self.units, *log, int(kind), self.tick, index, float(x), float(y), heading)
        self._tallies[index] = 0
        self.mechanics.place(index, (x, y))

    def life(self, index: int) -> Life:
        """A unit's totals since it spawned."""
        return Life._make(self.lives.item(index))

    def crowd_at(self, index: int) -> int:
        """How many on a unit's field start from its post."""
        post, friends = self.placements[index].post, slice(*self.units[index]["friends"].item())
        if not self.grouping.own_enemies and index < self.split:
            friends = slice(self.split)
        return sum(each.post is post for each in self.placements[friends])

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
        self.level, self.grouping, self.rules = level, grouping, level.rule_set
        self.placements = [*sides[0], *list(sides[1]) * grouping.copies(self.split)]
        self.loadouts = [placement.loadout for placement in self.placements]
        self.features = level.features_against(sides[1])
        self.solid = self.rules.tactical and bool(Needs.DANGER in self.features or level.crate)
        """Whether soldiers get in each other's way. At peace, they would only block the flag."""
        wanted = isinstance(level, ScrimmageLevel) and level.apart
        self.apart = wanted and self.solid and grouping.own_enemies
        """Whether each field has a physics space of its own."""
        self.sightlines.set_walls(walls := capsules(level))
        self.barriers = Sightlines() if level.pit else self.sightlines
        """What stops a walk: the walls, and the edges of the pits."""
        edges = [Capsule(each.start, each.end, 0.0) for each in level.barriers[len(level.wall) :]]
        self.barriers.set_walls(walls + edges)
        self.pit_edges = self.barriers.axes[len(self.sightlines.axes) :]

    def _shape(self) -> object:
        """All that the mechanics are built for."""
        level, bodies = self.level, {each.body for each in self.loadouts}
        solids = self.solid, self.apart, len(level.crate), bodies
        tactical = self.rules.tactical and (self.grouping, solids)
        return len(self.placements), level.size, self.rules, self.grouping.own_enemies, tactical

    def _build(self) -> None:
        """Make tables and bodies for the level's units. Those that remain keep their state."""
        count = len(self.placements)
        units, lives, kept = self.units, self.lives, min(count, len(self.units))
        self.units, self.lives = table(Unit, count), table(Life, count)
        self.units[:kept], self.lives[:kept] = units[:kept], lives[:kept]
        self.grouping.introduce(self.units, self.split)
        self._tallies = self.lives.view(np.uint8).reshape(count, -1)  # to clear a life quickly
        self.sights: Table = table(Unit, count)
        """Room for a ray from each unit that does not follow its heading."""
        self.events.reserve(_EVENTS_A_UNIT * count)
        tactical = self.rules.tactical
        self.mechanics = TacticalMechanics(self) if tactical else RayMechanics(self, self._rng)
        for index, unit in enumerate(self.units[:kept]):
            self.mechanics.place(index, (unit.x, unit.y))

    @cached_property
    def _look(self) -> Step:
        return fuse(self.looking())

    def _forget_steps(self) -> None:
        """They hold the arrays that they were made with, so any new one calls for this."""
        for made in ("_look", "wards"):
            vars(self).pop(made, None)
        self.seen = Observation(self.units, self.perception.values)  # a new one, for controllers
        self._orders = None

    def _plant_flags(self) -> None:
        self._forget_steps()
        self.flags: Table = table(FlagPlace, len(self.level.flag))
        for index, flag in enumerate(self.level.flag):
            self.flags[index] = draw_place(self, flag, self._rng)
        self._detours = detours(self.level, self.flags)
