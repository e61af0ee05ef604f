"""An arena and everyone in it."""

import math
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np
from pygame import FRect

from evolution.kernels import Table
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.sound import Sounds
from game.ui.theme import Colour
from game.ui.views.effects import Effects
from game.ui.views.ground import Camera, Ground, draw_flag
from game.ui.views.hud import draw_meter
from game.ui.views.sprites import sprite
from game.worlds.arena.rules import PLAYER, SOLDIER
from game.worlds.arena.senses import WALL_RANGE, WALL_RAYS
from game.worlds.arena.units import Unit, nearest_flag, nearest_foe
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.world import NOBODY, Event, EventKind, EventLog, EventReader, of_kind

_GHOST = theme.mix(theme.ORANGE, theme.FLOOR, 0.72)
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
    bodies: list[str]
    events: EventLog

    @property
    def radius(self) -> float:
        """The radius of every unit, in world units."""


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
        """A soldier. If its group has its own enemies, the other groups' are drawn faintly."""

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
        players = [index for index, body in enumerate(self.arena.bodies) if body == PLAYER.body]
        ghosts = self._ghosts()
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
        ghosts = self._ghosts()
        with canvas.clipped(camera.rect):
            if not canvas.calm:
                self._draw_trails(canvas, camera, colours)
            self.effects.draw(canvas, camera)
            for index in ghosts:
                shape, heading = self._shape_of(index), units[index].heading
                sprite(canvas, shape, _GHOST, self._places[index], radius, heading)
            solid = (index for index in range(len(units)) if index not in ghosts)
            for index in sorted(solid, key=lambda index: units[index].health > 0):
                colour = colours[index] if index < arena.split else theme.ORANGE
                if units[index].health > 0:
                    self._draw_unit(canvas, index, units[index], radius, colour, blend)
                else:
                    faded = colour if mourning else theme.mix(colour, theme.FLOOR, 0.65)
                    sprite(canvas, "cross", faded, self._places[index], radius * 0.8)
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
        with canvas.clipped(camera.rect):
            if flag != NOBODY:
                _dashes(canvas, at, camera.to_screen(*arena.flags[flag].item()), theme.GREEN)
            if foe != NOBODY:
                _dashes(canvas, at, self.place_of(foe), theme.ORANGE)
            if unit.target != NOBODY:
                canvas.line(at, out_to(unit.target_range, 0.0), theme.ORANGE)
            clear = arena.sightlines.cast(arena.units[index : index + 1], WALL_RAYS, WALL_RANGE)
            for (ahead, right), share in zip(WALL_RAYS.tolist(), clear.tolist(), strict=True):
                end = out_to(ahead * share * WALL_RANGE, right * share * WALL_RANGE)
                canvas.line(at, end, theme.WHITE if share < 1 else theme.FAINT)
                if share < 1:
                    canvas.disc(end, 2.5, theme.WHITE)

    def _shape_of(self, index: int) -> str:
        body = self.arena.bodies[index]
        return "rival" if index >= self.arena.split and body == SOLDIER.body else body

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

    def _draw_trails(self, canvas: Canvas, camera: Camera, colours: Sequence[Colour]) -> None:
        if not self._trails or len(self._trails[0]) != len(self._places):
            return
        past = (np.array(self._trails) - camera.origin) * camera.zoom + camera.rect.topleft
        paths = np.concatenate([past, [self._places]]).swapaxes(0, 1)
        leaps = np.abs(np.diff(paths, axis=1)).max(axis=(1, 2)) / camera.zoom
        inks = {hue: theme.mix(hue, theme.FLOOR, 0.78) for hue in {*colours, theme.ORANGE}}
        for index in np.flatnonzero((leaps > 1) & (leaps < _LEAP)).tolist():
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
        at, body = self._places[index], self.arena.bodies[index]
        turned = (unit.heading - unit.last_heading + math.pi) % math.tau - math.pi
        colour = theme.YELLOW if body == PLAYER.body else colour
        if self.arena.tick - unit.hurt_at < _FLASH_TICKS and body != "dummy":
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
