"""A jointed robot seen from the side.

A striking limb reaches for its move's hitbox, so the picture matches what the move can hit.
"""

import math
from typing import NamedTuple

from pygame import Vector2

from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.worlds.duel.moves import Action, MoveSpec
from game.worlds.duel.state import Fighter
from game.worlds.geometry import Point

_ARM, _LEG = 37.0, 53.0  # the length of each of a limb's two bones
_HEAD = 26.0  # the distance from the neck to the middle of the head
_EASING_RATE = 32.0  # the rate, per second, of the exponential easing towards a new pose


class Pose(NamedTuple):
    """The positions of a figure's joints, measured forwards and up from the spot it stands on."""

    hip: Vector2
    neck: Vector2
    hand: Vector2
    rear_hand: Vector2
    foot: Vector2
    rear_foot: Vector2

    def towards(self, other: "Pose", share: float) -> "Pose":
        """Return the pose that is `share` of the way to `other`. `share` is clamped to 0 to 1."""
        share = min(max(share, 0), 1)
        return Pose._make(a.lerp(b, share) for a, b in zip(self, other, strict=True))


def _pose(*joints: tuple[float, float]) -> Pose:
    return Pose._make(map(Vector2, joints))


_STAND = _pose((-4, 96), (4, 162), (46, 148), (26, 132), (26, 0), (-30, 0))
_CROUCH = _pose((-14, 58), (8, 122), (44, 108), (28, 92), (28, 0), (-30, 0))
_AIR = _pose((-4, 92), (4, 160), (42, 152), (-22, 132), (18, 30), (-26, 16))
_REELING = _pose((4, 92), (-28, 152), (10, 132), (-56, 112), (30, 0), (-24, 0))
_LYING = _pose((-10, 14), (-76, 18), (-50, 44), (-104, 8), (76, 8), (88, 8))
_POSES = {
    Action.LAND: _STAND.towards(_CROUCH, 0.6),
    Action.DASH: _pose((4, 88), (36, 146), (62, 124), (-24, 112), (30, 0), (-34, 0)),
    Action.BACK_STEP: _pose((-8, 100), (-18, 166), (26, 150), (8, 136), (38, 14), (-22, 6)),
    Action.STUN: _REELING,
    Action.TOPPLE: _REELING.towards(_LYING, 0.6),
    Action.THROWN: _pose((0, 110), (-52, 70), (-40, 20), (-96, 50), (70, 150), (50, 190)),
    Action.DOWN: _LYING,
    Action.THROWING: _pose((-4, 96), (-14, 162), (14, 226), (-8, 228), (28, 0), (-34, 0)),
}
_GUARDS = (Action.GUARD, Action.LOW_GUARD, Action.AIR_GUARD, Action.BLOCK)


def pose_of(fighter: Fighter, entry: MoveSpec, time: float) -> Pose:
    """Return the fighter's pose in this frame.

    `entry` defines its present action, and `time`, in seconds, drives its breathing.
    """
    action = Action(fighter.action)
    rest = _AIR if fighter.y > 0 else _CROUCH if fighter.crouched else _STAND
    pose = _POSES.get(action, rest)
    if entry.limb:
        return _attacking(rest, entry, fighter.age)
    if action == Action.RISE:
        half = fighter.age / fighter.length * 2
        return _LYING.towards(_CROUCH, half) if half < 1 else _CROUCH.towards(_STAND, half - 1)
    if action in _GUARDS:
        neck = pose.neck + Vector2(-12, -6)
        return pose._replace(
            neck=neck, hand=neck + Vector2(34, 30), rear_hand=neck + Vector2(30, 6)
        )
    if action in (Action.WALK, Action.DASH):
        phase = fighter.x * fighter.facing / 24
        step, lift = 34 * math.sin(phase), 12 * math.cos(phase)
        return pose._replace(
            foot=Vector2(step, max(lift, 0)), rear_foot=Vector2(-step, max(-lift, 0))
        )
    breath = Vector2(0, 2.5 * math.sin(5 * time)) * (action == Action.STAND)
    return Pose._make([*(joint + breath for joint in pose[:4]), *pose[4:]])


def _attacking(rest: Pose, entry: MoveSpec, age: int) -> Pose:
    """Return the pose at frame `age` of an attack: winding up, striking, or returning to `rest`."""
    near, far, low, high = entry.box
    target = Vector2(near if any(entry.shot) else far - 10, (low + high) / 2)
    if entry.limb == "foot":
        lunge = Vector2(max(target.distance_to(rest.hip) - 2 * _LEG, 0) * 0.8, 0)
        hip = rest.hip + lunge - Vector2(0, min(lunge.x * 0.4, 30))
        neck = hip + Vector2(0, 66).rotate(32 if target.y > 0 else 12)
        hands = neck + Vector2(36, -10), neck + Vector2(-36, -30)
        struck = Pose(hip, neck, *hands, target, rest.rear_foot + lunge)
        wound_up = rest._replace(foot=rest.hip + Vector2(22, -46), neck=rest.neck - Vector2(14, 0))
    else:
        reach = target - rest.neck
        neck = rest.neck + reach * max(1 - 2 * _ARM / reach.length(), 0.1)
        hip = neck + (rest.hip - neck).normalize() * 66
        rear = target + Vector2(-4, -16) if entry.limb == "hands" else neck + Vector2(-8, -36)
        foot = rest.foot + Vector2(hip.x / 2 + 10, 0)
        struck = Pose(hip, neck, target, rear, foot, rest.rear_foot)
        back = rest.neck + Vector2(-26, -34)
        wound_up = rest._replace(
            neck=rest.neck - Vector2(12, 2), hand=back, rear_hand=back + Vector2(8, -8)
        )
    if age < entry.startup - 2:
        return wound_up
    held = entry.startup + (12 if any(entry.shot) else entry.active + 2)
    return struck.towards(rest, ((age - held) / max(entry.frames - held, 1)) if age > held else 0)


def cheering(time: float) -> Pose:
    """Return the pose, at `time` seconds, of a figure that hops with both fists up."""
    hop = abs(math.sin(5 * time))
    pose = _pose((0, 84), (2, 150), (52, 186), (-48, 186), (24, 0), (-26, 0))
    return pose.towards(_pose((0, 116), (2, 182), (40, 234), (-36, 234), (16, 20), (-18, 14)), hop)


def slumped(time: float) -> Pose:
    """Return the pose, at `time` seconds, of a figure that sits with its head hung."""
    return _pose(
        (-34, 18), (-12, 80 + 2 * math.sin(2 * time)), (26, 24), (12, 18), (58, 0), (46, 0)
    )


def sparring(time: float) -> Pose:
    """Return the pose, at `time` seconds, of a figure that bobs and now and then jabs."""
    jab = _pose((6, 94), (24, 158), (96, 150), (30, 128), (36, 0), (-30, 0))
    return _STAND.towards(_CROUCH, 0.12 + 0.12 * math.sin(7 * time)).towards(
        jab, 4 * math.sin(3 * time) - 2.8
    )


class JointedFigure:
    """A drawable robot that eases from one pose to the next."""

    def __init__(self, paint: Colour) -> None:
        self.paint = paint
        self._pose = _STAND

    def update(self, pose: Pose, seconds: float) -> None:
        """Ease the figure towards `pose` for `seconds`."""
        self._pose = self._pose.towards(pose, 1 - math.exp(-_EASING_RATE * seconds))

    def draw(
        self, canvas: Canvas, spot: Point, zoom: float, facing: int = 1, flash: bool = False
    ) -> None:
        """Draw the figure standing on `spot`, a point on the screen. `flash` whitens it."""
        pose, up = self._pose, (self._pose.neck - self._pose.hip).normalize()
        near = theme.mix(self.paint, theme.WHITE, 0.7 * flash)
        far, shoulder = theme.mix(near, theme.INK, 0.35), pose.neck.lerp(pose.hip, 0.16)

        def part(name: str, root: Vector2, way: Vector2, paint: Colour) -> None:
            at = spot[0] + facing * root.x * zoom, spot[1] - root.y * zoom
            art.draw(
                canvas, f"side/{name}", at, zoom, math.atan2(-way.y, way.x), paint, facing=facing
            )

        def leg(foot: Vector2, paint: Colour) -> None:
            knee = _joint(pose.hip, ankle := foot + Vector2(0, 7), _LEG, 1)
            part("thigh", pose.hip, knee - pose.hip, paint)
            part("shin", knee, ankle - knee, paint)

        def arm(hand: Vector2, paint: Colour) -> None:
            elbow = _joint(shoulder, hand, _ARM, -1)
            part("upper-arm", shoulder, elbow - shoulder, paint)
            part("forearm", elbow, hand - elbow, paint)

        arm(pose.rear_hand, far)
        leg(pose.rear_foot, far)
        leg(pose.foot, near)
        part("torso", pose.hip, up, near)
        head = "head-square" if self.paint == theme.THEIRS else "head-round"
        part(head, pose.neck + up * _HEAD, up.rotate(-90), near)
        arm(pose.hand, near)


def _joint(root: Vector2, tip: Vector2, bone: float, bend: int) -> Vector2:
    """Return the position of the knee or elbow of a limb that runs from `root` to `tip`.

    `bone` is the length of each half of the limb, and `bend` (1 or -1) is the side that it bends
    to.
    """
    span = tip - root
    bulge = math.sqrt(max(bone**2 - span.length_squared() / 4, 0.0))
    return root + span / 2 + span.rotate(90) * (bend * bulge / max(span.length(), 1e-6))
