"""A bout of Fight or Flight: large, or as a thumbnail."""

import math

import numpy as np
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.sound import Sounds
from game.ui.views.arena import draw_meter
from game.ui.views.effects import Effects
from game.ui.views.ground import Camera, sprite
from game.worlds.melee.senses import RAY_LENGTH, RAYS
from game.worlds.melee.state import BOT, NPCS, RULES, MeleeUnit, Task, Trial
from game.worlds.melee.world import MeleeWorld

MODE_COLOURS = (theme.BLUE, theme.GREEN, theme.PINK, theme.WHITE)

_SPAN = 340.0  # world units across the shorter side
_GRID_STEP = 40
_FOLLOWING = 4.0  # the share of its lag that the camera makes up in a second
_TRAIL = 40  # places


class MeleeView:
    """Follows the bot of one field. The ground is endless, so a grid shows the movement."""

    def __init__(self, melee: MeleeWorld) -> None:
        self.melee = melee
        self.field = 0
        self._effects = Effects()
        self._centre = np.zeros(2)
        self._seen = 0
        self._trails: list[list[Point]] = []
        self._before = melee.fighters[0].copy()

    def camera(self, rect: FRect) -> Camera:
        """What `rect` shows."""
        zoom = min(rect.size) / _SPAN
        x, y = self._centre - np.array(rect.size) / zoom / 2
        return Camera(rect, zoom, (x, y))

    def update(self, field: int, seconds: float, sounds: Sounds | None) -> None:
        """Follow `field`, and start an effect for each new hit."""
        tick, fighters = int(self.melee.trials["tick"][field]), self.melee.fighters[field]
        bot = np.array([fighters[BOT].x, fighters[BOT].y])
        self._effects.update(seconds)
        if field != self.field or tick < self._seen:
            self._effects, self._trails, self._centre = Effects(), [], bot
        elif tick > self._seen:
            self._notice_hits(sounds)
            if fighters[BOT].health > self._before[BOT].health:  # everyone has been lined up again
                self._trails = []
            self._trails = [*self._trails[-_TRAIL:], fighters[["x", "y"]].tolist()]
        self.field, self._seen, self._before = field, tick, fighters.copy()
        lag = bot - self._centre
        self._centre = bot - np.clip(lag * math.exp(-_FOLLOWING * seconds), -_SPAN / 4, _SPAN / 4)

    def draw(self, canvas: Canvas, rect: FRect, blend: float, watched: int | None = None) -> None:
        """`watched` is an NPC whose rays are to be shown."""
        camera, trial = self.camera(rect), self.melee.trial(self.field)
        fighters = list(map(MeleeUnit._make, self.melee.fighters[self.field].tolist()))
        blend = blend if trial.live else 1.0
        places = [
            camera.to_screen(
                f.last_x + (f.x - f.last_x) * blend, f.last_y + (f.y - f.last_y) * blend
            )
            for f in fighters
        ]
        standing = [npc for npc in range(NPCS) if fighters[npc].health > 0]
        moded = self.melee.brains.networks.headers["modes"][trial.brain] > 1
        with canvas.clipped(rect):
            _draw_ground(canvas, camera)
            if trial.pen:
                edge = (trial.pen + RULES.radius) * camera.zoom
                canvas.disc(
                    camera.to_screen(0, 0), edge, theme.mix(theme.YELLOW, theme.FLOOR, 0.5), 2
                )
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
                _draw_npc(canvas, camera, fighters[npc], places[npc], moded)
            _draw_bot(canvas, camera, trial, fighters[BOT], places[BOT])
        canvas.box(rect, None, theme.LINE, radius=1, weight=2)

    def _notice_hits(self, sounds: Sounds | None) -> None:
        now, human = self.melee.fighters[self.field], self.melee.trials["human"][self.field]
        for number in np.flatnonzero(now["hurt_at"] > self._seen).tolist():
            before = self._before[number]
            fell = now[number].health <= 0 or now[number].health > before.health
            hue = theme.ORANGE if number == BOT else theme.WHITE
            self._effects.ring((before.x, before.y), hue, 55 if fell else 26, 0.6 if fell else 0.3)
            if sounds:
                sounds.play("death" if fell else "hurt" if human and number == BOT else "hit")


def draw_thumbnail(canvas: Canvas, rect: FRect, fighters: list[list[float]], young: bool) -> None:
    """`fighters` has the x, y and health of each. The bot is in the middle."""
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
    reach = RAY_LENGTH * camera.zoom
    for ahead, right in RAYS.tolist():
        x, y = ahead * npc.ahead_x - right * npc.ahead_y, ahead * npc.ahead_y + right * npc.ahead_x
        canvas.line(at, (at[0] + reach * x, at[1] + reach * y), theme.FAINT)
    canvas.disc(at, RULES.radius * camera.zoom + 4, theme.WHITE, weight=2)


def _draw_npc(canvas: Canvas, camera: Camera, npc: MeleeUnit, at: Point, moded: bool) -> None:
    radius, colour = RULES.radius * camera.zoom, MODE_COLOURS[npc.mode % len(MODE_COLOURS)]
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
        canvas.text(str(npc.mode + 1), badge, theme.SMALL, colour, anchor="center", bold=True)


def _draw_bot(canvas: Canvas, camera: Camera, trial: Trial, bot: MeleeUnit, at: Point) -> None:
    radius, colour = RULES.radius * camera.zoom, theme.YELLOW if trial.human else theme.ORANGE
    if trial.task == Task.FIGHT:
        grip, tip = (
            (at[0] + along * camera.zoom * trial.bat_x, at[1] + along * camera.zoom * trial.bat_y)
            for along in (RULES.bat_start, RULES.bat_end)
        )
        ink = theme.TEXT if trial.swinging and not bot.reeling else theme.FAINT
        canvas.line(grip, tip, ink, 4 * camera.zoom)
        canvas.disc(tip, 3 * camera.zoom, ink)
    flashed = theme.mix(colour, theme.WHITE, 0.7) if bot.reeling else colour
    sprite(canvas, "brawler" if bot.health > 0 else "cross", flashed, at, radius, bot.heading)
    bar = FRect(at[0] - radius, at[1] + radius + 4, 2 * radius, 3)
    draw_meter(canvas, bar, bot.health / (RULES.health + trial.extra_health), colour)
    name = "YOUR STAND-IN" if trial.stand_in else "YOU" if trial.human else "BOT"
    canvas.text(name, (at[0], at[1] - radius - 10), 10, colour, anchor="center", bold=True)
