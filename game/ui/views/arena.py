"""An arena and everyone in it."""

import math
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np
from pygame import FRect

from evolution.kernels import Flags, Table
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.sound import Sounds
from game.ui.theme import Colour
from game.ui.views.camera import Camera
from game.ui.views.effects import Effects
from game.ui.views.ground import Ground, draw_flag
from game.ui.views.hud import draw_meter
from game.ui.views.props import draw_bolts, draw_closed_floor, draw_crates
from game.ui.views.sprites import carrying, sprite
from game.worlds.arena.rules import HERO, PLAYER, SOLDIER, Loadout
from game.worlds.arena.senses import WALL_RANGE, WALL_RAYS
from game.worlds.arena.units import Unit, nearest_flag, nearest_foe
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, ScrimmageLevel
from game.worlds.tactics.ground import Floor
from game.worlds.world import NOBODY, Event, EventKind, EventLog, EventReader, of_kind

_GHOST = theme.mix(theme.ORANGE, theme.FLOOR, 0.72)
_PEOPLE = PLAYER.body, HERO.body
_FLASH_TICKS = 3
_MISS_LENGTH = 34.0  # a miss is a short streak, or fifty wild guns would hide everything
_TRAIL_POINTS, _TRAIL_STEP, _TRAIL_BREAK = 6, 3, 12  # the last two are ticks
_LEAP = 45.0  # a longer step in a trail is a respawn
_MOST_TRAILS = 150
_DEEPEST_PILE = 32  # units that would cover the view more often than this are drawn smaller
_MOST_EFFECTS = 60  # of one kind, in one frame


class Scene(Protocol):
    """What an `ArenaView` reads: an arena, or the playback of one."""

    level: ArenaLevel
    split: int
    tick: int
    units: Table
    flags: Table
    loadouts: list[Loadout]
    events: EventLog

    @property
    def radius(self) -> float:
        """The radius of every unit, in world units."""

    @property
    def bolts(self) -> Table:
        """(units, slots)."""

    @property
    def crates(self) -> Table:
        """(fields, crates)."""

    @property
    def floors(self) -> Table:
        """(fields,)."""


class ArenaView:
    """Draws an arena, with an effect and perhaps a sound for each of its events."""

    def __init__(self, arena: Scene) -> None:
        self.arena = arena
        self.effects = Effects()
        self._ground = Ground()
        self._events = EventReader(arena.events)
        self._places: list[Point] = []
        self._trails: deque[Table] = deque(maxlen=_TRAIL_POINTS)
        self._trailed_at = arena.tick
        self.flags_shown = True
        self.births_heard = False
        self.watched = 0
        """A soldier. If its group has its own enemies, the other groups' are drawn faintly.

        In a scrimmage, the other battles are left out altogether.
        """

    @property
    def field(self) -> int:
        """The copy of the level that the `watched` soldier is on."""
        return int(self.arena.units["field"][min(self.watched, self.arena.split - 1)])

    def hidden(self) -> Flags:
        """(units,): which are in another battle than the one on show."""
        elsewhere: Flags = self.arena.units["field"] != self.field
        return elsewhere & isinstance(self.arena.level, ScrimmageLevel)

    def camera(self, rect: FRect) -> Camera:
        """The whole arena, as large as fits in `rect`."""
        return Camera.fitting(self.arena.level.size, rect)

    def show(self, canvas: Canvas, rect: FRect, blend: float) -> None:
        """`draw` the whole arena in `rect`, with the first side blue."""
        self.draw(canvas, self.camera(rect), blend, [theme.BLUE] * self.arena.split)

    def name_tag(self, canvas: Canvas, index: int, name: str = "YOU") -> None:
        """Write a name over where a unit was last drawn."""
        x, y = self.place_of(index)
        canvas.tag(name, (x, y - 22), 10, theme.YELLOW)

    def update(self, seconds: float, sounds: Sounds | None) -> None:
        """Let time pass, and take up the events since the last frame."""
        self.effects.update(seconds)
        self._lay_trails()
        events, split, heard = self._events.read(), self.arena.split, set()
        hidden, ghosts = self.hidden(), self._ghosts()
        events = events[events["unit"] < len(hidden)]  # an edit may have just taken some away
        events = events[~hidden[events["unit"]]]
        players = [n for n, loadout in enumerate(self.arena.loadouts) if loadout.body in _PEOPLE]
        heard |= self._show_blows(events, players)
        for shot in of_kind(events, EventKind.SHOT, _MOST_EFFECTS):
            colour = (
                theme.BLUE if shot.unit < split else _GHOST if shot.unit in ghosts else theme.ORANGE
            )
            self._trace(shot, colour, shot.unit in players)
            heard |= {"shot"} if shot.unit in players else set()
        falls = {fall.unit: fall for fall in of_kind(events, EventKind.FALL, _MOST_EFFECTS)}
        for hit in of_kind(events, EventKind.HIT, _MOST_EFFECTS):
            if hit.unit not in falls:
                self.effects.sparks((hit.x, hit.y), theme.WHITE, 20)
                heard.add("hurt" if hit.unit in players else "hit")
        for fall in falls.values():
            colour = theme.BLUE if fall.unit < split else theme.ORANGE
            self.effects.ring((fall.x, fall.y), colour, 44, 0.5)
            heard.add("death")
        for birth in of_kind(events, EventKind.BIRTH, 3):
            self.effects.ring((birth.x, birth.y), theme.mix(theme.YOUNG, theme.FLOOR, 0.4), 26)
            heard |= {"birth"} if self.births_heard else set()
        if sounds:
            for name in heard:
                sounds.play(name)

    def draw(
        self,
        canvas: Canvas,
        camera: Camera,
        blend: float,
        colours: Sequence[Colour],
        mourning: bool = False,
    ) -> None:
        """Paint the arena, with `colours` for the first side. `mourning` highlights the fallen."""
        arena = self.arena
        self._ground.draw(canvas, camera, arena.level)
        units = list(map(Unit._make, arena.units.tolist()))
        room = math.sqrt(_DEEPEST_PILE * camera.rect.width * camera.rect.height / len(units))
        radius = max(min(arena.radius * camera.zoom, room / 2, max(camera.rect.size) / 2), 2.5)
        self._places = [camera.place_of(unit, blend) for unit in units]
        hidden = self.hidden()
        unseen = set(np.flatnonzero(hidden | arena.units["sunk"]).tolist())
        ghosts = self._ghosts() - unseen
        with canvas.clipped(camera.rect):
            if arena.level.closes:
                draw_closed_floor(canvas, camera, Floor._make(arena.floors[self.field].item()))
                self._ground.draw_over(canvas, camera)
            if not canvas.calm:
                self._draw_trails(canvas, camera, colours, hidden)
            draw_crates(canvas, camera, arena.crates[self.field], blend)
            self.effects.draw(canvas, camera)
            for index in ghosts:
                shape, heading = self._shape_of(index), units[index].heading
                sprite(canvas, shape, _GHOST, self._places[index], radius, heading)
            solid = sorted(set(range(len(units))) - ghosts - unseen)
            for index in sorted(solid, key=lambda index: units[index].health > 0):
                colour = colours[index] if index < arena.split else theme.ORANGE
                if units[index].health > 0:
                    self._draw_unit(canvas, index, units[index], radius, colour, blend)
                else:
                    faded = colour if mourning else theme.mix(colour, theme.FLOOR, 0.65)
                    sprite(canvas, "cross", faded, self._places[index], radius * 0.8)
            self._draw_bolts(canvas, camera, hidden, ghosts, blend)
            for x, y in arena.flags.tolist() if self.flags_shown else ():
                draw_flag(canvas, camera, x, y)

    def place_of(self, index: int) -> Point:
        """Where a unit was last drawn."""
        return self._places[index]

    def draw_senses(self, canvas: Canvas, camera: Camera, arena: ArenaWorld, index: int) -> None:
        """One unit's wall rays, its line of fire, and lines to the targets that it senses."""
        at = self.place_of(index)
        unit = arena.units[index]
        if unit.health <= 0:
            return

        out_to = partial(camera.beside, unit, at)

        flag, foe = nearest_flag(unit, arena.flags), nearest_foe(arena.units, index)
        foe = foe if unit.quarry == NOBODY else unit.quarry
        with canvas.clipped(camera.rect):
            if flag != NOBODY:
                _dashes(canvas, at, camera.to_screen(*arena.flags[flag].item()), theme.GREEN)
            if foe != NOBODY:
                _dashes(canvas, at, self.place_of(foe), theme.ORANGE)
            if unit.target != NOBODY:
                canvas.line(at, out_to(unit.target_range, 0.0), theme.ORANGE)
            clear = arena.barriers.cast(arena.units[index : index + 1], WALL_RAYS, WALL_RANGE)
            for (ahead, right), share in zip(WALL_RAYS.tolist(), clear.tolist(), strict=True):
                end = out_to(ahead * share * WALL_RANGE, right * share * WALL_RANGE)
                canvas.line(at, end, theme.WHITE if share < 1 else theme.FAINT)
                if share < 1:
                    canvas.disc(end, 2.5, theme.WHITE)

    def _shape_of(self, index: int) -> str:
        body, _, kit = self.arena.loadouts[index]
        rival = index >= self.arena.split and body == SOLDIER.body
        shape = "rival" if rival else PLAYER.body if body in _PEOPLE else body
        return carrying(shape, kit if self.arena.level.rule_set.tactical else None)

    def _show_blows(self, events: Table, players: Sequence[int]) -> set[str]:
        """Start an effect for each event that only `tactics` has, and name their sounds."""
        heard, effects = set(), self.effects
        for swing in of_kind(events, EventKind.SWING, _MOST_EFFECTS):
            unit = self.arena.units[swing.unit]
            colour = theme.SIDE_COLOURS[swing.unit >= self.arena.split]
            effects.sweep((swing.x, swing.y), unit.heading, colour, unit.weapon.range)
        for block in of_kind(events, EventKind.BLOCK, _MOST_EFFECTS):
            effects.ring((block.x, block.y), theme.WHITE, 24, 0.2)
            heard.add("block")
        for impact in of_kind(events, EventKind.IMPACT, _MOST_EFFECTS):
            effects.sparks((impact.x, impact.y), theme.FAINT, 11)
        for plunge in of_kind(events, EventKind.PLUNGE, _MOST_EFFECTS):
            effects.ring((plunge.x, plunge.y), theme.KERB, 60, 0.8)
            heard.add("plunge")
        attacks = np.isin(events["kind"], (EventKind.BOLT, EventKind.SWING))
        return heard | ({"shot"} if np.isin(events["unit"][attacks], players).any() else set())

    def _draw_bolts(
        self, canvas: Canvas, camera: Camera, hidden: Flags, ghosts: set[int], blend: float
    ) -> None:
        arena, inks = self.arena, [theme.BLUE, theme.ORANGE, _GHOST]
        sides = (np.arange(len(hidden)) >= arena.split).astype(int)
        sides[list(ghosts)] = 2
        for side, ink in enumerate(inks if arena.bolts.size else ()):
            owners = (sides == side) & ~hidden
            draw_bolts(canvas, camera, arena.bolts[owners], arena.units[owners], ink, blend)

    def _ghosts(self) -> set[int]:
        """The enemies that the `watched` soldier cannot meet."""
        arena = self.arena
        if not (isinstance(arena, ArenaWorld) and arena.grouping.own_enemies):
            return set()
        foes = range(*arena.units[min(self.watched, arena.split - 1)]["foes"].item())
        return set(range(arena.split, len(arena.units))).difference(foes)

    def _lay_trails(self) -> None:
        units, waited = self.arena.units, self.arena.tick - self._trailed_at
        if not 0 <= waited <= _TRAIL_BREAK or (self._trails and len(self._trails[0]) != len(units)):
            self._trails.clear()
        if waited >= _TRAIL_STEP or waited < 0:
            self._trailed_at = self.arena.tick
            if len(units) <= _MOST_TRAILS:
                self._trails.append(np.column_stack([units["x"], units["y"]]))

    def _draw_trails(
        self, canvas: Canvas, camera: Camera, colours: Sequence[Colour], hidden: Flags
    ) -> None:
        if not self._trails or len(self._trails[0]) != len(self._places):
            return
        past = (np.array(self._trails) - camera.origin) * camera.zoom + camera.rect.topleft
        paths = np.concatenate([past, [self._places]]).swapaxes(0, 1)
        leaps = np.abs(np.diff(paths, axis=1)).max(axis=(1, 2)) / camera.zoom
        inks = {hue: theme.mix(hue, theme.FLOOR, 0.78) for hue in {*colours, theme.ORANGE}}
        for index in np.flatnonzero((leaps > 1) & (leaps < _LEAP) & ~hidden).tolist():
            ink = inks[colours[index] if index < self.arena.split else theme.ORANGE]
            canvas.path(paths[index].tolist(), ink, 0.5)

    def _trace(self, shot: Event, colour: Colour, of_player: bool) -> None:
        start, end = (shot.x, shot.y), (shot.to_x, shot.to_y)
        if shot.other == NOBODY and not of_player:
            share = min(1.0, _MISS_LENGTH / max(math.dist(start, end), 1.0))
            end = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
            colour = theme.mix(colour, theme.FLOOR, 0.55)
        self.effects.tracer(start, end, colour, 2 if of_player else 1)

    def _draw_unit(
        self, canvas: Canvas, index: int, unit: Unit, radius: float, colour: Colour, blend: float
    ) -> None:
        at, body = self._places[index], self.arena.loadouts[index].body
        turned = (unit.heading - unit.last_heading + math.pi) % math.tau - math.pi
        colour = theme.YELLOW if body in _PEOPLE else colour
        if self.arena.tick - unit.hurt_at < _FLASH_TICKS and body not in ("dummy", "runner"):
            colour = theme.mix(colour, theme.WHITE, 0.7)
        sprite(
            canvas, self._shape_of(index), colour, at, radius, unit.last_heading + turned * blend
        )
        if unit.shield:
            canvas.disc(at, radius * 2.2, theme.WHITE, weight=1)
        if unit.health < unit.full_health:
            bar = FRect(at[0] - 1.4 * radius, at[1] + 1.6 * radius + 1, 2.8 * radius, 2)
            draw_meter(canvas, bar, unit.health / unit.full_health, colour)


def _dashes(canvas: Canvas, start: Point, end: Point, colour: Colour) -> None:
    points = np.linspace(start, end, 2 * max(1, round(math.dist(start, end) / 12))).tolist()
    for first, second in zip(points[::2], points[1::2], strict=True):
        canvas.line(first, second, theme.mix(colour, theme.FLOOR, 0.45))
