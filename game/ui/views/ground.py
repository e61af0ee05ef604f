"""The floor and walls of a level, and its plan."""

import math

import pygame
from pygame import FRect, Surface, Vector2

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.props import paint_pit
from game.ui.views.sprites import sprite
from game.worlds.levels import ArenaLevel, DrillLevel, Level, MeleeLevel
from game.worlds.measures import POINT_RADIUS, REACH
from game.worlds.melee.state import Task
from game.worlds.pieces import CRATE_HALF, ENEMY_LOADOUTS, Spawn

_GRID_STEP = 50
_OPEN_GROUND = DrillLevel(name="", spawn=(Spawn((0.0, 0.0)),))


class Ground:
    """Draws a level's floor and walls, from a picture kept until they or the view change."""

    def __init__(self) -> None:
        self._key: object = None
        self._picture = Surface((1, 1))

    def draw(self, canvas: Canvas, camera: Camera, level: ArenaLevel, spawns: bool = True) -> None:
        """The floor, the pits, the walls and the spawn."""
        area = canvas.pixels(camera.rect)
        layout = level.size, level.wall, level.pit, level.rules
        if (key := (area.size, camera.zoom, camera.origin, layout)) != self._key:
            picture = _floor(area.size, camera.zoom * canvas.scale, Vector2(camera.origin), level)
            self._key, self._picture = key, picture
        canvas.surface.blit(self._picture, area)
        with canvas.clipped(camera.rect):
            for spawn, hue in zip(level.spawn * spawns, (theme.BLUE, theme.ORANGE), strict=False):
                at = camera.to_screen(*spawn.at)
                ink = theme.mix(theme.FLOOR, hue, 0.6)
                sprite(canvas, "spawn", ink, at, min(max(14 * camera.zoom, 4), 16))
            for number, point in enumerate(level.point):
                at, radius = camera.to_screen(*point.at), POINT_RADIUS * camera.zoom
                canvas.disc(at, radius, theme.FAINT, weight=1)
                size = min(round(radius / 2), 30)
                canvas.tag(point_name(number), at, size, theme.FAINT)

    def draw_over(self, canvas: Canvas, camera: Camera) -> None:
        """Draw again all but the bare floor, over whatever has been painted on that since."""
        self._picture.set_colorkey(theme.FLOOR)
        canvas.surface.blit(self._picture, canvas.pixels(camera.rect))
        self._picture.set_colorkey(None)


def point_name(number: int) -> str:
    """A, B, C and so on."""
    return chr(ord("A") + number) if number < 26 else str(number + 1)


def draw_flag(canvas: Canvas, camera: Camera, x: float, y: float) -> None:
    """A flag, in the ring that counts as reaching it."""
    at = camera.to_screen(x, y)
    canvas.disc(at, REACH * camera.zoom, theme.mix(theme.FLOOR, theme.GREEN, 0.55), weight=1)
    sprite(canvas, "flag", theme.GREEN, at, min(max(14 * camera.zoom, 5), 20))


def draw_map(canvas: Canvas, room: FRect, level: Level, ground: Ground) -> None:
    """A level with nobody in it, for a menu."""
    arena = _OPEN_GROUND if isinstance(level, MeleeLevel) else level
    camera = Camera.fitting(arena.size, room)
    if isinstance(level, MeleeLevel):
        ground.draw(canvas, camera, arena, spawns=False)
        _draw_line_up(canvas, camera.rect, level)
    else:
        draw_plan(canvas, camera, level, ground, scatters=False)


def draw_plan(
    canvas: Canvas, camera: Camera, level: ArenaLevel, ground: Ground, scatters: bool = True
) -> None:
    """A level's pieces, each at its post."""
    ground.draw(canvas, camera, level.under(kitted=True))
    for crate in level.crate:
        sprite(canvas, "crate", theme.WOOD, camera.to_screen(*crate.at), CRATE_HALF * camera.zoom)
    for post in (*level.spawn, *level.flag, *level.enemy) if scatters else ():
        if post.scatter:
            canvas.disc(camera.to_screen(*post.at), post.scatter * camera.zoom, theme.HOVER, 1)
    size = min(max(10 * camera.zoom, 4.5), 16)
    for flag in level.flag:
        sprite(canvas, "flag", theme.GREEN, camera.to_screen(*flag.at), 1.35 * size)
    for enemy in level.enemy:
        shape = "rival" if enemy.team is not None else ENEMY_LOADOUTS[enemy.kind].body
        sprite(canvas, shape, theme.ORANGE, camera.to_screen(*enemy.at), size, math.pi / 2)


def _draw_line_up(canvas: Canvas, rect: FRect, level: MeleeLevel) -> None:
    """How a trial starts, with a bat for Fight and the escape line for Flight."""
    if Task.FLIGHT in level.tasks:
        canvas.box(rect.scale_by(0.82), None, theme.GREEN, radius=1)
    if Task.FIGHT in level.tasks:
        canvas.line(rect.center, (rect.centerx + 13, rect.centery - 13), theme.TEXT, 3)
    sprite(canvas, "brawler", theme.ORANGE, rect.center, 6, -math.pi / 4)
    for degrees in range(0, 360, 90):
        x, y = Vector2(rect.center) - Vector2(0.29 * rect.width, 0).rotate(degrees)
        sprite(canvas, "brawler", theme.BLUE, (x, y), 6, math.radians(degrees))


def _floor(size: tuple[int, int], zoom: float, origin: Vector2, level: ArenaLevel) -> Surface:
    surface = Surface(size)
    surface.fill(theme.FLOOR)
    step = _GRID_STEP * zoom
    while step < 16:
        step *= 2
    for i in range(1, math.ceil(max(size) / step) + 1):
        x, y = (round(i * step - offset * zoom % step) for offset in origin)
        surface.fill(theme.GRID, (x, 0, 1, size[1]))
        surface.fill(theme.GRID, (0, y, size[0], 1))
    for pit in level.pit:
        paint_pit(surface, pit, zoom, origin)
    radius = max(level.rule_set.wall_radius * zoom, 0.8)
    for wall in level.wall:
        start, end = (wall.start - origin) * zoom, (wall.end - origin) * zoom
        pygame.draw.aaline(surface, theme.WALL, start, end, max(1, round(2 * radius)))
        for tip in (start, end):
            pygame.draw.aacircle(surface, theme.WALL, tip, radius - 0.5)
    pygame.draw.rect(surface, theme.LINE, surface.get_rect(), 2)
    return surface
