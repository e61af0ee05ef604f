"""Draws an arena and all the units in it."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from evolution.kernels import Flags, Ints, Table
from game.modes.playback import Playback
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views import props, robots
from game.ui.views.camera import Camera
from game.ui.views.combat_effects import CombatEffects, UnitLook
from game.ui.views.effects import Effects
from game.ui.views.families import family_colours
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.robots import RobotPose, portrait
from game.ui.views.view import View
from game.ui.views.viewport import Viewport
from game.worlds.arena.kits import HERO, PLAYER, RIFLE, Loadout
from game.worlds.arena.units import Unit
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, BattleMap, ScrimmageLevel
from game.worlds.tactics.ground import Floor
from game.worlds.world import NEVER, NOBODY, EventKind, EventLog, EventReader

_PEOPLE = PLAYER.body, HERO.body
_IS_ATTACK = np.isin(range(max(EventKind) + 1), (EventKind.SHOT, EventKind.BOLT, EventKind.SWING))
_MOST_ANIMATED = 130  # with more robots than this in view, each is drawn as a still picture
_DEEPEST_PILE = 8  # robots are shrunk if together they would cover the view this many times over
_LEGIBLE = 0.8  # below this zoom, robots are drawn somewhat larger than their true size
_GHOST_OPACITY = 0.22  # the opacity of enemies that belong to another group of soldiers
_FAMILY_SPOT = 4.4  # the radius of the spot on a robot's head that shows its family's colour


class Scene(Protocol):
    """The state that an `ArenaView` reads, from either a live arena or a replay.

    The units before index `split` are the first side. A *field* is one copy of the level.
    """

    level: ArenaLevel
    split: int
    units: Table
    flags: Table
    loadouts: list[Loadout]
    events: EventLog
    handed_out: Ints  # by each armoury of each field

    @property
    def tick(self) -> int:
        """The number of ticks that have been played."""

    @property
    def radius(self) -> float:
        """The radius of every unit, in world units."""

    @property
    def bolts(self) -> Table:
        """Each unit's bolts, with shape (units, slots)."""

    @property
    def crates(self) -> Table:
        """Each field's crates, with shape (fields, crates)."""

    @property
    def floors(self) -> Table:
        """Each field's disc of safe floor, with shape (fields,)."""


class ArenaView(View):
    """Draws an arena, with the side `ours` in the player's colour."""

    viewport: Viewport

    def __init__(self, arena: Scene, motion_policy: MotionPolicy, ours: int = 0) -> None:
        super().__init__(motion_policy)
        self.ours = ours
        self.paints: Sequence[Colour] = ()
        """A colour for each soldier of the first side. If empty, all have the side's colour."""
        self.families: Sequence[str] = ()
        """The family of each soldier of the first side, if family colours are to be shown."""
        self.flags_shown = True
        self.person_name = "YOU"
        self.framed = slice(None)
        """The units that the viewport keeps in view."""
        self.watched = 0
        """The index of the soldier whose group is on show.

        If each group has its own enemies, the other groups' enemies are drawn faintly. In a
        scrimmage, the other battles are not drawn at all.
        """
        self.watch(arena)
        self.viewport = Viewport(lambda: self.arena.level.size)
        self.viewport.framing = motion_policy.fighting and not motion_policy.calm

    def watch(self, arena: Scene) -> None:
        """Switch to another arena, such as the next round's."""
        self.arena, self._events = arena, EventReader(arena.events)
        self._attacked_at: dict[int, int] = {}
        self._places: list[Point] = []
        self.effects = Effects()
        self.ground.sweep()

    @property
    def field(self) -> int:
        """The copy of the level that the `watched` soldier is on."""
        return int(self.arena.units["field"][min(self.watched, self.arena.split - 1)])

    @property
    def closing(self) -> bool:
        """Whether the floor has begun to close in."""
        floor = self.arena.floors[self.field] if self.arena.level.closes else None
        return floor is not None and bool(floor["radius"] < floor["widest"])

    @property
    def robot_zoom(self) -> float:
        """The scale at which robots are drawn, in layout units per unit of their drawings."""
        zoom = self.viewport.camera.zoom * self.arena.radius / robots.RADIUS
        return max(zoom, min(1.3 * zoom, _LEGIBLE), props.SMALLEST_ZOOM)

    def hidden(self) -> Flags:
        """Return a mask, with shape (units,), of the units in a scrimmage's other battles."""
        elsewhere: Flags = self.arena.units["field"] != self.field
        return elsewhere & isinstance(self.arena.level, ScrimmageLevel)

    def place_of(self, index: int) -> Point:
        """Return the screen point at which a unit was last drawn."""
        return self._places[index]

    def update(self, seconds: float) -> None:
        super().update(seconds)
        units, events = self.arena.units, self._events.read()
        faint = self.hidden() | self._ghosts()
        in_frame = units["health"] > 0
        in_frame[self._people()] = True  # a player wants to see where they fell
        kept = units[self.framed][(in_frame & ~faint)[self.framed]]
        self.viewport.frame(np.column_stack([kept["x"], kept["y"]]), seconds)
        if not (len(events) and self.motion_policy.pace.watchable):
            return
        events = events[events["unit"] < len(units)]  # an edit may have just removed units
        events = events[~faint[events["unit"]]]
        floor_burns = (events["kind"] == EventKind.HIT) & (events["other"] == NOBODY) & self.closing
        attacks = events[_IS_ATTACK[events["kind"]]]
        self._attacked_at.update(attacks[["unit", "tick"]].tolist())
        CombatEffects(
            self.effects, self.ground, self.motion_policy, self._look_of, self._people()
        ).show(events[~floor_burns])

    def _paint(self, canvas: Canvas, camera: Camera, blend: float) -> None:
        arena, hidden, ghosts = self.arena, self.hidden(), self._ghosts()
        self.ground.draw(canvas, camera, arena.level)
        battle = isinstance(arena, Playback) or isinstance(arena.level, BattleMap)
        props.draw_markings(canvas, camera, arena.level, self.ours, battle)
        props.draw_armouries(canvas, camera, arena.level, arena.handed_out[self.field].tolist())
        if self.closing:
            floor = Floor._make(arena.floors[self.field].item())
            props.draw_closed_floor(canvas, camera, floor, arena.level.size)
        rows, past = arena.units, np.column_stack([arena.units["last_x"], arena.units["last_y"]])
        places = past + (np.column_stack([rows["x"], rows["y"]]) - past) * blend
        places = (places - camera.origin) * camera.zoom + camera.rect.topleft
        self._places, zoom = [(x, y) for x, y in places.tolist()], self.robot_zoom
        near = (abs(places - camera.rect.center) < np.add(camera.rect.size, 90 * zoom) / 2).all(1)
        seen, standing = near & ~hidden & ~rows["sunk"], rows["health"] > 0
        area_each = _DEEPEST_PILE * camera.rect.width * camera.rect.height / max(seen.sum(), 1)
        zoom = min(zoom, max(math.sqrt(area_each) / 40, props.SMALLEST_ZOOM))
        for index in np.flatnonzero(seen & ~standing & ~ghosts).tolist():
            _, paint, heading = self._look_of(index)
            robots.draw_wreck(canvas, paint, self._places[index], zoom, heading)
        props.draw_crates(canvas, camera, arena.crates[self.field], blend)
        self._draw_still(
            canvas, self._one_per_place(seen & standing & ghosts), zoom, _GHOST_OPACITY
        )
        self._draw_standing(canvas, np.flatnonzero(seen & standing & ~ghosts).tolist(), zoom, blend)
        if arena.bolts.size:
            self._draw_bolts(canvas, camera, hidden, ghosts, blend)
        for flag in arena.flags.tolist() if self.flags_shown else ():
            props.draw_flag(canvas, camera, flag)
        self.effects.draw(canvas, camera)
        for index in self._people():
            if seen[index] and standing[index] and not ghosts[index]:
                robots.draw_person(canvas, self._places[index], zoom, self.person_name)

    def _draw_standing(self, canvas: Canvas, indexes: list[int], zoom: float, blend: float) -> None:
        if len(indexes) > _MOST_ANIMATED or not self.motion_policy.pace.watchable:
            self._draw_still(canvas, indexes, zoom)
            return
        now, units = self.arena.tick + blend - 1, self.arena.units[indexes].tolist()
        robots.draw_shadows(canvas, [self._places[index] for index in indexes], zoom)
        wounded = []
        for index, unit in zip(indexes, map(Unit._make, units), strict=True):
            (model, paint, _), at = self._look_of(index), self._places[index]
            attacked = self._attacked_at.get(index, NEVER)
            pose = RobotPose.of(unit, blend, now + 3.7 * index)._replace(
                since_attack=max(now - attacked, 0) if attacked <= self.arena.tick else math.inf,
                since_hurt=now - unit.hurt_at,
            )
            robots.draw_robot(canvas, model, paint, at, zoom, pose)
            if index < len(self.families):
                canvas.disc(at, _FAMILY_SPOT * zoom, family_colours(self.families[index])[0])
            if unit.armoured:
                art.draw(canvas, "yard/armour", (at[0] - 15 * zoom, at[1] - 19 * zoom), 0.6 * zoom)
            if unit.shield:
                canvas.disc(at, 23 * zoom, theme.WHITE, weight=1.5)
            if unit.health < unit.full_health and model not in robots.TARGETS:
                wounded.append((paint, at, zoom, unit.health / unit.full_health))
        for bar in wounded:
            robots.draw_health(canvas, *bar)

    def _draw_still(
        self, canvas: Canvas, indexes: list[int], zoom: float, opacity: float = 1.0
    ) -> None:
        """Draw each unit as one still picture, which is quicker than animating it."""
        for index in indexes:
            model, paint, heading = self._look_of(index)
            art.draw(
                canvas, portrait(model, paint), self._places[index], zoom, heading, paint, opacity
            )

    def _draw_bolts(
        self, canvas: Canvas, camera: Camera, hidden: Flags, ghosts: Flags, blend: float
    ) -> None:
        arena = self.arena
        ours = (np.arange(len(hidden)) >= arena.split) == self.ours
        volleys = (
            (ghosts, theme.RED, 2 * _GHOST_OPACITY),
            (ours, theme.OURS, 1),
            (~ours & ~ghosts, theme.RED, 1),
        )
        for whose, paint, opacity in volleys:
            if (owners := whose & ~hidden).any():
                props.draw_bolts(
                    canvas, camera, arena.bolts[owners], arena.units[owners], paint, blend, opacity
                )

    def _look_of(self, index: int) -> UnitLook:
        arena = self.arena
        body, _, kit = arena.loadouts[index]
        paint = theme.ARMOUR[(index >= arena.split) != self.ours]
        paint = self.paints[index] if index < min(len(self.paints), arena.split) else paint
        model = props.model_of(body, kit if arena.bolts.size else RIFLE)
        return UnitLook(model, paint, float(arena.units["heading"][index]))

    def _people(self) -> list[int]:
        """Return the indexes of the units that have a player's body."""
        theirs = enumerate(self.arena.loadouts[self.arena.split :], self.arena.split)
        return [index for index, loadout in theirs if loadout.body in _PEOPLE]

    def _ghosts(self) -> Flags:
        """Return a mask, with shape (units,), of the enemies that `watched` cannot meet."""
        arena, ghosts = self.arena, np.zeros(len(self.arena.units), bool)
        if isinstance(arena, ArenaWorld) and arena.grouping.own_enemies:
            ghosts[arena.split :] = True
            ghosts[slice(*arena.units["foes"][min(self.watched, arena.split - 1)].item())] = False
        return ghosts

    def _one_per_place(self, chosen: Flags) -> list[int]:
        """Return the indexes of the units in the mask `chosen`, keeping one for each screen point.

        Otherwise the faint copies of an enemy that stands still would pile up.
        """
        return list(
            {self._places[index]: index for index in np.flatnonzero(chosen).tolist()}.values()
        )
