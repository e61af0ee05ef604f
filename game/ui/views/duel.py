"""The drawing of a fight: the stage, the two robots and their projectiles."""

import math
from functools import lru_cache

from pygame import FRect, Surface

from game.modes.duel import Duel
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.effects import Effects
from game.ui.views.figure import JointedFigure, pose_of
from game.ui.views.motion_policy import MotionPolicy
from game.worlds.duel.engine import striking
from game.worlds.duel.moves import Action
from game.worlds.duel.state import HALF_BODY, HEIGHT, WIDTH, Fighter, Projectile, body_height
from game.worlds.world import Event, EventKind, EventReader

_STAGE = FRect(-90, 110, WIDTH + 180, HEIGHT - 30)  # the part of the stage that is always in view
_SOUNDS: dict[int, str] = {EventKind.SHOT: "shot", EventKind.HIT: "hit"}
_SOUNDS |= {EventKind.BLOCK: "block", EventKind.FALL: "fall"}
_HEAVY = 20  # the damage from which a hit looks and sounds heavy
_EFFECT_SCALE = 3.0  # effects are drawn this many times as large as in the top-down views


def stage_camera(rect: FRect, part: FRect = _STAGE) -> Camera:
    """Return a camera that fits `part` of the stage into `rect`, with their bottom edges level."""
    zoom = Camera.fitting(part.size, rect).zoom
    return Camera.on((part.centerx, part.bottom - rect.height / 2 / zoom), zoom, rect)


def draw_stage(canvas: Canvas, camera: Camera) -> None:
    """Draw the scenery over the whole of the camera's rectangle."""
    area, seen = canvas.pixels(camera.rect), [side / camera.zoom for side in camera.rect.size]
    canvas.surface.blit(
        _scenery(area.size, tuple(round(n, 1) for n in (*camera.origin, *seen))), area
    )


@lru_cache(4)
def _scenery(size: tuple[int, int], box: tuple[float, ...]) -> Surface:
    picture = Surface(size)
    picture.fill((111, 180, 236))  # the sky, in a window that is taller than the drawing
    picture.blit(art.render("side/stage", size, box=FRect(box)))
    return picture


class DuelView:
    """A view that draws a duel and plays its sounds. The side `ours` has the player's colour."""

    def __init__(self, duel: Duel, motion_policy: MotionPolicy, ours: int = 0) -> None:
        self.duel, self.ours, self._motion_policy = duel, ours, motion_policy
        self.show_boxes = False
        self._figures = [JointedFigure(theme.ARMOUR[side != ours]) for side in (0, 1)]
        self._effects = Effects(_EFFECT_SCALE)
        self._events = EventReader(duel.world.events)
        self._time = 0.0

    def update(self, seconds: float) -> None:
        """Advance the poses and effects by `seconds`, and show the world's new events."""
        self._time += seconds
        self._effects.update(seconds)
        self._motion_policy.update(seconds)
        entries = self.duel.world.moves.entries
        for side, me in enumerate(self.duel.world.fighters()):
            self._figures[side].update(pose_of(me, entries[Action(me.action)], self._time), seconds)
        events = self._events.read().tolist()
        for event in map(Event._make, events) if self._motion_policy.pace.watchable else ():
            self._show(event)

    def draw(self, canvas: Canvas, rect: FRect, part: FRect = _STAGE) -> None:
        """Fill `rect` with the stage, or with a `part` of it."""
        steady, fighters = stage_camera(rect, part), self.duel.world.fighters()
        draw_stage(canvas, steady)
        camera = self._motion_policy.look(steady)
        with canvas.clipped(rect):
            for me in fighters:
                half = max(56 - me.y / 10, 16)
                canvas.box(
                    camera.area(me.x - half, HEIGHT - 5, 2 * half, 12), theme.MUTED, radius=9
                )
            for side in sorted((0, 1), key=lambda side: -fighters[side].since_contact):
                me = fighters[side]  # the latest attacker is drawn last, and so in front
                flash = me.action in (Action.STUN, Action.TOPPLE) and me.age < 4
                spot = camera.to_screen(me.x, HEIGHT - me.y)
                self._figures[side].draw(canvas, spot, camera.zoom, me.facing, flash)
                self._draw_attacks(canvas, camera, side, me)
            self._effects.draw(canvas, camera)

    def _show(self, event: Event) -> None:
        """Play the sound and start the effects for one event."""
        at = event.x + math.copysign(HALF_BODY, event.to_x - event.x), HEIGHT - event.y - 120
        heavy = event.kind == EventKind.HIT and event.damage >= _HEAVY
        self._motion_policy.play_sound("heavy hit" if heavy else _SOUNDS[event.kind], event.x)
        if event.kind == EventKind.BLOCK:
            self._effects.glint(at)
        elif event.kind == EventKind.HIT:
            self._effects.spark(at, heavy)
            self._motion_policy.jolt(1.0 if heavy else 0.3)
        elif event.kind == EventKind.FALL:
            self._effects.dust((event.x, HEIGHT - event.y), 5)

    def _draw_attacks(self, canvas: Canvas, camera: Camera, side: int, me: Fighter) -> None:
        """Draw one side's projectiles and, with `show_boxes`, outline its body and hitboxes."""
        world = self.duel.world

        def box(owner: Fighter | Projectile, edges: tuple[int, int, int, int]) -> FRect:
            near, far, low, high = edges
            left = owner.x + min(owner.facing * near, owner.facing * far)
            return camera.area(left, HEIGHT - owner.y - high, far - near, high - low)

        attacks = []
        for shot in map(Projectile._make, world.shots[side, : me.shots].tolist()):
            attacks.append(hit := box(shot, world.moves.entries[Action(shot.move)].box))
            head = hit.centerx + shot.facing * (hit.width - hit.height) / 2, hit.centery
            paint = self._figures[side].paint
            art.draw(canvas, "effects/bolt", head, hit.height / 10, paint=paint, facing=shot.facing)
        if self.show_boxes:
            if striking(world.units[side], world.moves.table):
                attacks.append(box(me, world.moves.entries[Action(me.action)].box))
            height = body_height(world.units[side])
            canvas.box(box(me, (-HALF_BODY, HALF_BODY, 0, height)), None, theme.INK, 1, weight=2)
            for attack in attacks:
                canvas.box(attack, None, theme.RED, radius=1, weight=3)
