"""Draws a trial of Fight or Flight, at full size or as a thumbnail."""

import math
from typing import Any

import numpy as np
from pygame import FRect, Vector2

from game.control.controller import Simulation
from game.control.person import Person
from game.control.stand_in import StandIn
from game.modes.melee import Melee
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.views import robots
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.combat_effects import CombatEffects, UnitLook
from game.ui.views.effects import Effects
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.robots import RobotPose
from game.ui.views.terrain import GroundPlot
from game.ui.views.view import View
from game.ui.views.viewport import ChaseCamera
from game.worlds.geometry import Point
from game.worlds.melee.senses import RAY_LENGTH, RAYS
from game.worlds.melee.state import BOT, NPCS, RULES, MeleeUnit, Task, Trial
from game.worlds.terrains import LAWN, SAND
from game.worlds.world import EventKind, EventReader, of_kind

MODE_COLOURS = (theme.WHITE, theme.GREEN, theme.PINK, theme.BLUE)

_ESCAPE = theme.mix(theme.FLAG, theme.INK, 0.25)


class MeleeView(View):
    """Draws the trial on one `field`, with a camera that follows the bot.

    `ours` is the side in the player's colour: 0 for the team of NPCs, or 1 for the bot.
    """

    viewport: ChaseCamera

    def __init__(self, melee: Melee, motion_policy: MotionPolicy, ours: int = 0) -> None:
        super().__init__(motion_policy)
        self.viewport, self.ours = ChaseCamera(), ours
        self.field, self._shown = 0, -1
        self.watched: int | None = None
        """The index of the NPC whose sensor rays are drawn, if any."""
        self.melee, self._events = melee, EventReader(melee.world.events)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        events = self._events.read()
        events = events[events["unit"] // (NPCS + 1) == self.field]
        bot = self.melee.world.units[self.field][["x", "y"]][BOT].item()
        fresh = any(spawn.tick == 0 for spawn in of_kind(events, EventKind.SPAWN))
        if fresh or self.field != self._shown:  # a different trial is on show
            self._shown, self.effects, self.viewport.centre = self.field, Effects(), Vector2(bot)
            self.ground.sweep()
        elif len(events) and self.motion_policy.pace.watchable:
            person = isinstance(self.melee.bot_on(self.field), Person)
            people = [self.field * (NPCS + 1) + BOT] * person
            CombatEffects(
                self.effects, self.ground, self.motion_policy, self._look_of, people
            ).show(events)
        self.viewport.follow(bot, seconds)

    def _paint(self, canvas: Canvas, camera: Camera, blend: float) -> None:
        trial = self.melee.world.trial(self.field)
        fighters = list(map(MeleeUnit._make, self.melee.world.units[self.field].tolist()))
        blend, zoom = blend if trial.live else 1.0, camera.zoom * RULES.radius / robots.RADIUS
        places = [camera.place_of(fighter, blend) for fighter in fighters]
        standing = [number for number, fighter in enumerate(fighters) if fighter.health > 0]
        self.ground.draw_plot(
            canvas, camera, GroundPlot(LAWN if trial.task == Task.FLIGHT and self.ours else SAND)
        )
        if trial.pen:
            _draw_pen(canvas, camera, trial.pen + RULES.radius)
        if trial.task == Task.FLIGHT and (pack := [places[n] for n in standing if n != BOT]):
            _draw_escape_line(canvas, camera, pack, RULES.escape_margin + trial.extra_margin)
        for number, (fighter, at) in enumerate(zip(fighters, places, strict=True)):
            if number in standing:
                robots.draw_shadow(canvas, at, zoom)
            else:
                robots.draw_wreck(canvas, self._look_of(number).paint, at, zoom, fighter.heading)
        if self.watched is not None and self.watched in standing:
            _draw_rays(canvas, camera, fighters[self.watched], places[self.watched])
        bot = self.melee.bot_on(self.field)
        # The player's marker is drawn before the robots, so that it cannot hide a foe.
        if isinstance(bot, Person | StandIn) and BOT in standing:
            name = "YOU" if isinstance(bot, Person) else "STAND-IN"
            robots.draw_person(canvas, places[BOT], zoom, name)
        for number in standing:
            self._draw_fighter(canvas, zoom, trial, number, fighters[number], places[number], blend)
        self.effects.draw(canvas, camera)

    def _draw_fighter(
        self,
        canvas: Canvas,
        zoom: float,
        trial: Trial,
        number: int,
        fighter: MeleeUnit,
        at: Point,
        blend: float,
    ) -> None:
        (model, paint, _), room = self._look_of(number), self.viewport.room
        if not room.inflate(20 * zoom, 20 * zoom).collidepoint(at):
            # The fighter is out of view, so an arrow at the edge points to it.
            edge = FRect(at, (0, 0)).clamp(room.inflate(-28, -28)).center
            art.icon(
                canvas,
                "marker",
                edge,
                20,
                paint,
                math.atan2(at[1] - edge[1], at[0] - edge[0]) - math.pi / 2,
            )
        pose = RobotPose.of(fighter, blend, trial.tick + blend + 3.7 * number)
        bat = math.atan2(trial.bat_y, trial.bat_x) - fighter.heading if model == "bat" else None
        pose = pose._replace(since_hurt=0 if fighter.reeling else math.inf, bat=bat)
        pose = pose._replace(reach=1 + trial.longer_bat / RULES.bat_end)
        robots.draw_robot(canvas, model, paint, at, zoom, pose)
        full = RULES.health + (trial.extra_health if number == BOT else trial.extra_npc_health)
        if fighter.health < full:
            robots.draw_health(canvas, paint, at, zoom, fighter.health / full)
        brains = self.melee.brains
        explained = self.watched is not None or isinstance(self.melee.bot_on(self.field), Person)
        if number != BOT and len(brains.genomes[trial.team].modes) > 1 and explained:
            mode = int(brains.modes[self.field, number])
            badge = at[0] + 13 * zoom, at[1] - 13 * zoom
            canvas.pill(str(mode + 1), badge, MODE_COLOURS[mode % len(MODE_COLOURS)], 12)

    def _look_of(self, unit: int) -> UnitLook:
        world, number = self.melee.world, unit % (NPCS + 1)
        armed = number == BOT and world.trials["task"][self.field] == Task.FIGHT
        heading = float(world.units["heading"][self.field, number])
        return UnitLook(
            "bat" if armed else "fists", theme.ARMOUR[(number == BOT) != self.ours], heading
        )


def view_of(
    simulation: Simulation[Any], motion_policy: MotionPolicy, ours: int = 0
) -> ArenaView | MeleeView:
    """Return the right kind of view for a simulation of an arena or of Fight or Flight."""
    if isinstance(simulation, Melee):
        return MeleeView(simulation, motion_policy, ours)
    return ArenaView(simulation.world, motion_policy, ours)


def draw_thumbnail(canvas: Canvas, rect: FRect, fighters: list[list[float]], young: bool) -> None:
    """Draw a trial as dots, centred on the bot.

    `fighters` holds each fighter's x, y and health. `young` gives the NPCs the colour of newborns.
    """
    canvas.fill(rect, SAND.floor)
    bot_x, bot_y, _ = fighters[BOT]
    zoom, edge = rect.width / 200, min(rect.size) / 2 - 2
    ink = theme.YOUNG if young else theme.OURS
    for number, (x, y, health) in enumerate(fighters):
        if health > 0:
            dx, dy = (min(max(offset * zoom, -edge), edge) for offset in (x - bot_x, y - bot_y))
            dot = FRect(rect.centerx + dx - 2, rect.centery + dy - 2, 4, 4)
            canvas.fill(dot, theme.RED if number == BOT else ink)


def _draw_pen(canvas: Canvas, camera: Camera, radius: float) -> None:
    """Draw the ring that the bot cannot leave, marked with cones."""
    canvas.disc(camera.to_screen(0, 0), radius * camera.zoom, theme.WHITE, 5)
    for degrees in range(0, 360, 20):
        at = camera.to_screen(*Vector2(radius + 8, 0).rotate(degrees))
        art.draw(canvas, "yard/cone", at, 0.6 * camera.zoom)


def _draw_escape_line(canvas: Canvas, camera: Camera, places: list[Point], margin: float) -> None:
    """Draw the box that the bot must leave to escape from the NPCs at the screen `places`."""
    margin *= camera.zoom
    (left, top), (right, bottom) = np.min(places, 0) - margin, np.max(places, 0) + margin
    for y in (top, bottom):
        canvas.fill(FRect(left, y - 2, right - left, 4), _ESCAPE)
    for x in (left, right):
        canvas.fill(FRect(x - 2, top - 2, 4, bottom - top + 4), _ESCAPE)
    if camera.zoom > 1:
        canvas.pill("Escape line", ((left + right) / 2, top), theme.GREEN)


def _draw_rays(canvas: Canvas, camera: Camera, npc: MeleeUnit, at: Point) -> None:
    for ahead, right in RAYS.tolist():
        canvas.line(at, camera.beside(npc, at, ahead * RAY_LENGTH, right * RAY_LENGTH), theme.WHITE)
    robots.draw_ring(canvas, at, 18 * camera.zoom, theme.WHITE)
