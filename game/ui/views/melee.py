"""A trial of Fight or Flight: large, or as a thumbnail."""

import math
from typing import Any

import numpy as np
from pygame import FRect

from evolution.kernels import Table
from game.control.controller import Simulation
from game.control.person import Person
from game.control.stand_in import StandIn
from game.modes.melee import Melee
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.sound import Sounds
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.effects import Effects
from game.ui.views.hud import draw_meter
from game.ui.views.sprites import sprite
from game.worlds.geometry import Point
from game.worlds.melee.senses import RAY_LENGTH, RAYS
from game.worlds.melee.state import BOT, NPCS, RULES, MeleeUnit, Task, Trial
from game.worlds.world import EventKind, EventReader, of_kind

MODE_COLOURS = (theme.BLUE, theme.GREEN, theme.PINK, theme.WHITE)

_SPAN = 340.0  # world units across the shorter side
_GRID_STEP = 40
_FOLLOWING = 4.0  # the share of its lag that the camera makes up in a second
_TRAIL = 40  # places


class MeleeView:
    """Follows the bot of one field. The ground is endless, so a grid shows the movement."""

    def __init__(self, melee: Melee) -> None:
        self.melee = melee
        self.field = 0
        self._events = EventReader(melee.world.events)
        self._effects = Effects()
        self._centre = np.zeros(2)
        self._trailed_at = melee.world.tick
        self._trails: list[list[Point]] = []

    def camera(self, rect: FRect) -> Camera:
        """What `rect` shows."""
        zoom = min(rect.size) / _SPAN
        x, y = self._centre - np.array(rect.size) / zoom / 2
        return Camera(rect, zoom, (x, y))

    def update(self, seconds: float, sounds: Sounds | None, field: int = 0) -> None:
        """Let time pass, follow `field`, and take up its events since the last frame."""
        world, events = self.melee.world, self._events.read()
        events, fighters = events[events["unit"] // (NPCS + 1) == field], world.units[field]
        bot, spawns = np.array([fighters[BOT].x, fighters[BOT].y]), of_kind(events, EventKind.SPAWN)
        self._effects.update(seconds)
        if field != self.field or any(spawn.tick == 0 for spawn in spawns):  # another trial
            self.field, self._effects, self._trails, self._centre = field, Effects(), [], bot
        elif world.tick > self._trailed_at:
            self._show_hits(events, sounds)
            earlier = [] if spawns else self._trails[-_TRAIL:]
            self._trails = [*earlier, fighters[["x", "y"]].tolist()]
        self._trailed_at = world.tick
        lag = bot - self._centre
        self._centre = bot - np.clip(lag * math.exp(-_FOLLOWING * seconds), -_SPAN / 4, _SPAN / 4)

    def show(self, canvas: Canvas, rect: FRect, blend: float, watched: int | None = None) -> None:
        """Paint the field in `rect`, with the rays of the NPC `watched` if one is given."""
        camera, trial = self.camera(rect), self.melee.world.trial(self.field)
        fighters = list(map(MeleeUnit._make, self.melee.world.units[self.field].tolist()))
        blend = blend if trial.live else 1.0
        places = [camera.place_of(fighter, blend) for fighter in fighters]
        standing = [npc for npc in range(NPCS) if fighters[npc].health > 0]
        brains = self.melee.brains
        moded, modes = len(brains.genomes[trial.team].modes) > 1, brains.modes[self.field].tolist()
        with canvas.clipped(rect):
            _draw_ground(canvas, camera)
            if trial.pen:
                edge = (trial.pen + RULES.radius) * camera.zoom
                ink = theme.mix(theme.YELLOW, theme.FLOOR, 0.5)
                canvas.disc(camera.to_screen(0, 0), edge, ink, 2)
            if trial.task == Task.FLIGHT and standing:
                _draw_box(canvas, camera, [places[npc] for npc in standing])
            for number in (*standing, BOT) if len(self._trails) > 1 and not canvas.calm else ():
                trail = [camera.to_screen(*each[number]) for each in self._trails]
                hue = theme.ORANGE if number == BOT else theme.BLUE
                canvas.path(trail, theme.mix(hue, theme.FLOOR, 0.75))
            self._effects.draw(canvas, camera)
            if watched in standing:
                _draw_rays(canvas, camera, fighters[watched], places[watched])
            for npc in standing:
                _draw_npc(canvas, camera, fighters[npc], places[npc], modes[npc], moded)
            _draw_bot(canvas, camera, trial, fighters[BOT], places[BOT], self._bot_name())
        canvas.box(rect, None, theme.LINE, radius=1, weight=2)

    def _bot_name(self) -> str:
        bot = self.melee.bot_on(self.field)
        if isinstance(bot, Person):
            return "YOU"
        return "YOUR STAND-IN" if isinstance(bot, StandIn) else "BOT"

    def _show_hits(self, events: Table, sounds: Sounds | None) -> None:
        fallen = {fall.unit for fall in of_kind(events, EventKind.FALL)}
        human = self._bot_name() != "BOT"
        for hit in of_kind(events, EventKind.HIT, NPCS + 1):
            fell, of_bot = hit.unit in fallen, hit.unit % (NPCS + 1) == BOT
            hue = theme.ORANGE if of_bot else theme.WHITE
            self._effects.ring((hit.x, hit.y), hue, 55 if fell else 26, 0.6 if fell else 0.3)
            if sounds:
                sounds.play("death" if fell else "hurt" if human and of_bot else "hit")


def view_of(simulation: Simulation[Any]) -> ArenaView | MeleeView:
    """The view that suits a top-down world. Both have `camera`, `update` and `show`."""
    return MeleeView(simulation) if isinstance(simulation, Melee) else ArenaView(simulation.world)


def draw_thumbnail(canvas: Canvas, rect: FRect, fighters: list[list[float]], young: bool) -> None:
    """A field as dots around the bot. `fighters` has the x, y and health of each."""
    canvas.fill(rect, theme.FLOOR)
    bot_x, bot_y, _ = fighters[BOT]
    zoom, edge = rect.width / 200, rect.width / 2 - 2
    ink = theme.YOUNG if young else theme.BLUE
    for number, (x, y, health) in enumerate(fighters):
        if health > 0:
            dx, dy = (min(max(offset * zoom, -edge), edge) for offset in (x - bot_x, y - bot_y))
            dot = FRect(rect.centerx + dx - 1.5, rect.centery + dy - 1.5, 3, 3)
            canvas.fill(dot, theme.ORANGE if number == BOT else ink)


def _draw_ground(canvas: Canvas, camera: Camera) -> None:
    rect, step = camera.rect, _GRID_STEP * camera.zoom
    canvas.fill(rect, theme.FLOOR)
    x, y = camera.to_screen(0, 0)
    for left in np.arange(rect.left + (x - rect.left) % step, rect.right, step).tolist():
        canvas.fill(FRect(left, rect.top, 1, rect.height), theme.CONTROL)
    for top in np.arange(rect.top + (y - rect.top) % step, rect.bottom, step).tolist():
        canvas.fill(FRect(rect.left, top, rect.width, 1), theme.CONTROL)


def _draw_box(canvas: Canvas, camera: Camera, places: list[Point]) -> None:
    """The line that the bot must cross to escape."""
    margin = RULES.escape_margin * camera.zoom
    (left, top), (right, bottom) = np.min(places, 0) - margin, np.max(places, 0) + margin
    ink = theme.mix(theme.GREEN, theme.FLOOR, 0.3)
    for y in (top, bottom):
        canvas.fill(FRect(left, y - 1, right - left, 2), ink)
    for x in (left, right):
        canvas.fill(FRect(x - 1, top - 1, 2, bottom - top + 2), ink)
    canvas.text("Escape line", (left + 6, top - 10), theme.SMALL, ink)


def _draw_rays(canvas: Canvas, camera: Camera, npc: MeleeUnit, at: Point) -> None:
    for ahead, right in RAYS.tolist():
        canvas.line(at, camera.beside(npc, at, ahead * RAY_LENGTH, right * RAY_LENGTH), theme.FAINT)
    canvas.disc(at, RULES.radius * camera.zoom + 4, theme.WHITE, weight=2)


def _draw_npc(
    canvas: Canvas, camera: Camera, npc: MeleeUnit, at: Point, mode: int, moded: bool
) -> None:
    radius, colour = RULES.radius * camera.zoom, MODE_COLOURS[mode % len(MODE_COLOURS)]
    room = camera.rect.inflate(-20, -20)
    if not camera.rect.collidepoint(at):  # an arrow at the edge says where it has gone
        edge = min(max(at[0], room.left), room.right), min(max(at[1], room.top), room.bottom)
        sprite(canvas, "runner", colour, edge, 5, math.atan2(at[1] - edge[1], at[0] - edge[0]))
        return
    flashed = theme.mix(colour, theme.WHITE, 0.7) if npc.reeling else colour
    sprite(canvas, "brawler", flashed, at, radius, npc.heading)
    if npc.health < RULES.health:
        bar = FRect(at[0] - radius, at[1] + radius + 4, 2 * radius, 3)
        draw_meter(canvas, bar, npc.health / RULES.health, colour)
    if moded:
        badge = at[0] + radius, at[1] - radius
        canvas.disc(badge, 8, theme.BACKDROP)
        canvas.tag(str(mode + 1), badge, theme.SMALL, colour)


def _draw_bot(
    canvas: Canvas, camera: Camera, trial: Trial, bot: MeleeUnit, at: Point, name: str
) -> None:
    radius, colour = RULES.radius * camera.zoom, theme.ORANGE if name == "BOT" else theme.YELLOW
    if trial.task == Task.FIGHT:
        grip, tip = (
            (at[0] + along * camera.zoom * trial.bat_x, at[1] + along * camera.zoom * trial.bat_y)
            for along in (RULES.bat_start, RULES.bat_end)
        )
        ink = theme.FAINT if trial.resting or bot.reeling else theme.TEXT
        canvas.line(grip, tip, ink, 4 * camera.zoom)
        canvas.disc(tip, 3 * camera.zoom, ink)
    flashed = theme.mix(colour, theme.WHITE, 0.7) if bot.reeling else colour
    sprite(canvas, "brawler" if bot.health > 0 else "cross", flashed, at, radius, bot.heading)
    bar = FRect(at[0] - radius, at[1] + radius + 4, 2 * radius, 3)
    draw_meter(canvas, bar, bot.health / (RULES.health + trial.extra_health), colour)
    canvas.tag(name, (at[0], at[1] - radius - 10), 10, colour)
