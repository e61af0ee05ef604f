"""A fight: the scenery, the two figures, their projectiles and their bars."""

import math

from pygame import FRect, Vector2

from game.modes.duel import HEALTH, Duel
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.sound import Sounds
from game.ui.theme import SIDE_COLOURS, Colour
from game.ui.views.camera import Camera
from game.ui.views.effects import Effects
from game.ui.views.figure import JointedFigure, pose_of
from game.worlds.duel.engine import COMBO_GAP, striking
from game.worlds.duel.moves import Action
from game.worlds.duel.state import (
    FRAMES_PER_SECOND,
    HALF_BODY,
    HEIGHT,
    MOST_ENERGY,
    WIDTH,
    Fighter,
    Shot,
    tallness,
)
from game.worlds.world import Event, EventKind, EventReader

_MARGIN, _APRON = 50, 56  # beside the ring, and below its floor
_SOUNDS: dict[int, str] = {EventKind.SHOT: "shot", EventKind.HIT: "hurt"}
_SOUNDS |= {EventKind.BLOCK: "block", EventKind.FALL: "death"}
_SKYLINE = (150, 230, 110, 280, 190, 120, 250, 170, 300, 140, 210, 260)


class DuelView:
    """Draws a duel, with sparks and sounds for its events."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self.show_boxes = False
        self._figures = [JointedFigure(hue, banded=bool(n)) for n, hue in enumerate(SIDE_COLOURS)]
        self._effects = Effects()
        self._events = EventReader(duel.world.events)
        self._trailing = [0.0, 0.0]  # the damage that each bar has caught up with
        self._time = 0.0

    def update(self, seconds: float, sounds: Sounds | None) -> None:
        """Let the poses, the sparks and the bars move on."""
        self._time += seconds
        self._effects.update(seconds)
        entries = self.duel.world.moves.entries
        for side, me in enumerate(self.duel.world.fighters()):
            self._figures[side].update(pose_of(me, entries[Action(me.action)], self._time), seconds)
            self._trailing[side] = min(me.hurt, self._trailing[side] + 90 * seconds)
        heard = {}  # one sound for each fighter: a blow drowns a shot, and a fall drowns the blow
        for event in map(Event._make, self._events.read().tolist()):
            at = event.x + math.copysign(HALF_BODY, event.to_x - event.x), HEIGHT - event.y - 120
            heard[event.unit] = _SOUNDS[event.kind]
            if event.kind == EventKind.BLOCK:
                self._effects.ring(at, theme.WHITE, 46, 0.22)
            elif event.kind == EventKind.HIT:
                self._effects.sparks(at, theme.YELLOW, 50 + min(event.damage, 50))
        if sounds:
            for name in heard.values():
                sounds.play(name)

    def draw(self, canvas: Canvas, room: FRect) -> None:
        """Paint the fight as large as fits in `room`."""
        camera = Camera.fitting((WIDTH + 2 * _MARGIN, HEIGHT + _APRON), room)
        camera, fighters = camera._replace(origin=(-_MARGIN, 0)), self.duel.world.fighters()
        with canvas.clipped(camera.rect):
            _draw_scenery(canvas, camera, fighters)
            attacker_last = sorted((0, 1), key=lambda side: -fighters[side].since_contact)
            for side in attacker_last:
                me = fighters[side]
                flash = me.action in (Action.STUN, Action.TOPPLE) and me.age < 4
                spot = Vector2(me.x, HEIGHT - me.y)
                self._figures[side].draw(canvas, camera, spot, me.facing, flash)
                self._draw_attacks(canvas, camera, side, me)
            self._effects.draw(canvas, camera)
        self._draw_bars(canvas, camera.rect, fighters)

    def _draw_attacks(self, canvas: Canvas, camera: Camera, side: int, me: Fighter) -> None:
        world, hue = self.duel.world, SIDE_COLOURS[side]

        def box(owner: Fighter | Shot, edges: tuple[int, int, int, int]) -> FRect:
            near, far, low, high = edges
            left = owner.x + min(owner.facing * near, owner.facing * far)
            corner = camera.to_screen(left, HEIGHT - owner.y - high)
            return FRect(corner, Vector2(far - near, high - low) * camera.zoom)

        attacks = []
        for shot in map(Shot._make, world.shots[side, : me.shots].tolist()):
            attacks.append(box(shot, world.moves.entries[Action(shot.move)].box))
            _draw_shot(canvas, attacks[-1], shot.facing, hue)
        if self.show_boxes:
            if striking(world.units[side], world.moves.table):
                attacks.append(box(me, world.moves.entries[Action(me.action)].box))
            height = tallness(world.units[side])
            canvas.box(box(me, (-HALF_BODY, HALF_BODY, 0, height)), None, theme.GREEN, 1)
            for attack in attacks:
                canvas.box(attack, None, theme.PINK, radius=1, weight=3)

    def _draw_bars(self, canvas: Canvas, rect: FRect, fighters: list[Fighter]) -> None:
        duel, width = self.duel, rect.width / 2 - 56
        seconds = math.ceil((duel.terms.frames - duel.world.tick) / FRAMES_PER_SECOND)
        canvas.text(str(seconds), (rect.centerx, rect.top + 40), 26, anchor="center", bold=True)
        # With no knock-out, the bars are a tug of war.
        full = HEALTH if duel.terms.knock_out else max(HEALTH, *(1.15 * f.hurt for f in fighters))
        for side, me in enumerate(fighters):
            edge, way = (rect.right - 16, -1) if side else (rect.left + 16, 1)
            outer, inner = ("midright", "midleft") if side else ("midleft", "midright")

            def bar(top: float, height: float, share: float, colour: Colour) -> None:
                length = width * min(max(share, 0.0), 1.0)
                canvas.fill(FRect(edge - side * length, rect.top + top, length, height), colour)  # noqa: B023

            won = "  ●" * duel.scores[side].rounds_won
            title = duel.sides[side].name[:24] + won
            at = edge, rect.top + 17
            canvas.text(title, at, 15, SIDE_COLOURS[side], anchor=outer, bold=True)
            health = f"{max(HEALTH - me.hurt, 0)}" if duel.terms.knock_out else f"took {me.hurt}"
            canvas.text(health, (edge + way * width, rect.top + 17), anchor=inner)
            bar(30, 18, 1, theme.CONTROL)
            bar(30, 18, 1 - self._trailing[side] / full, theme.WHITE)
            bar(30, 18, 1 - me.hurt / full, SIDE_COLOURS[side])
            charged = me.energy >= duel.world.moves.entries[Action.NOVA].cost
            bar(52, 7, 0.6, theme.CONTROL)
            bar(52, 7, 0.6 * me.energy / MOST_ENERGY, theme.YELLOW if charged else theme.GREEN)
            energy = f"Energy {me.energy}" + "  ·  Super ready" * charged
            canvas.text(energy, (edge, rect.top + 71), theme.SMALL, theme.MUTED, anchor=outer)
            if me.combo > 1 and me.since_contact <= COMBO_GAP + 20:
                at = edge, rect.top + 104
                canvas.text(f"{me.combo} hits", at, 22, theme.YELLOW, anchor=outer, bold=True)


def _draw_scenery(canvas: Canvas, camera: Camera, fighters: list[Fighter]) -> None:
    def area(x: float, y: float, width: float, height: float) -> FRect:
        return FRect(camera.to_screen(x, y), (width * camera.zoom, height * camera.zoom))

    canvas.fill(camera.rect, theme.PANEL)
    canvas.disc(camera.to_screen(WIDTH * 0.72, 270), 95 * camera.zoom, theme.GRID)
    pitch = (WIDTH + 2 * _MARGIN) / len(_SKYLINE)
    for index, height in enumerate(_SKYLINE):
        canvas.fill(area(index * pitch - _MARGIN, HEIGHT - height, pitch - 6, height), theme.FLOOR)
    canvas.fill(area(-_MARGIN, HEIGHT, WIDTH + 2 * _MARGIN, _APRON), theme.CONTROL)
    for x in (-8, WIDTH):
        canvas.fill(area(x, HEIGHT - 260, 8, 260), theme.LINE)
    for fighter in fighters:
        half = max(52 - fighter.y / 10, 16)
        canvas.box(area(fighter.x - half, HEIGHT + 3, 2 * half, 9), theme.PANEL, radius=5)


def _draw_shot(canvas: Canvas, box: FRect, facing: int, hue: Colour) -> None:
    radius = box.height / 2
    head = box.centerx + facing * (box.width / 2 - radius)
    for tail, fade in ((1.5, 0.75), (0.8, 0.5), (0, 0)):
        at = head - facing * tail * radius, box.centery
        canvas.disc(at, radius * (1 - tail / 3), theme.mix(hue, theme.PANEL, fade))
    canvas.disc((head, box.centery), radius * 0.55, theme.WHITE)
