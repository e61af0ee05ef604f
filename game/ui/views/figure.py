"""The duel's jointed figure. A striking limb reaches for its move's box, so it cannot lie."""

import itertools
import math
from typing import NamedTuple

from pygame import Vector2

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.camera import Camera
from game.worlds.duel.moves import Action, MoveSpec
from game.worlds.duel.state import Fighter

_ARM, _LEG = 37.0, 53.0  # each of a limb's two bones
_HEAD = 19.0
_SNAP = 32.0  # how quickly a pose is taken up, in shares a second


class Pose(NamedTuple):
    """Joints, forwards and up from the spot that the fighter stands on."""

    hip: Vector2
    neck: Vector2
    hand: Vector2
    rear_hand: Vector2
    foot: Vector2
    rear_foot: Vector2

    def towards(self, other: "Pose", share: float) -> "Pose":
        """Part of the way to another."""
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
    """How the fighter should look in this frame."""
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
    near, far, low, high = entry.box
    target = Vector2(near if any(entry.shot) else far - 10, (low + high) / 2)
    if entry.limb == "foot":
        lunge = Vector2(max(target.distance_to(rest.hip) - 2 * _LEG, 0) * 0.8, 0)
        hip = rest.hip + lunge - Vector2(0, min(lunge.x * 0.4, 30))
        neck = hip + Vector2(0, 66).rotate(32 if target.y > 0 else 12)
        hands = neck + Vector2(36, -10), neck + Vector2(-36, -30)
        struck = Pose(hip, neck, *hands, target, rest.rear_foot + lunge)
        wound = rest._replace(foot=rest.hip + Vector2(22, -46), neck=rest.neck - Vector2(14, 0))
    else:
        reach = target - rest.neck
        neck = rest.neck + reach * max(1 - 2 * _ARM / reach.length(), 0.1)
        hip = neck + (rest.hip - neck).normalize() * 66
        rear = target + Vector2(-4, -16) if entry.limb == "hands" else neck + Vector2(-8, -36)
        foot = rest.foot + Vector2(hip.x / 2 + 10, 0)
        struck = Pose(hip, neck, target, rear, foot, rest.rear_foot)
        back = rest.neck + Vector2(-26, -34)
        wound = rest._replace(
            neck=rest.neck - Vector2(12, 2), hand=back, rear_hand=back + Vector2(8, -8)
        )
    if age < entry.startup - 2:
        return wound
    held = entry.startup + (12 if any(entry.shot) else entry.active + 2)
    return struck.towards(rest, ((age - held) / max(entry.frames - held, 1)) if age > held else 0)


class JointedFigure:
    """Eases from pose to pose."""

    def __init__(self, colour: Colour, banded: bool) -> None:
        self.colour = colour
        self._banded = banded  # a headband, so that colour is not all that tells the two apart
        self._pose = _STAND

    def update(self, pose: Pose, seconds: float) -> None:
        """Move towards `pose`."""
        self._pose = self._pose.towards(pose, 1 - math.exp(-_SNAP * seconds))

    def draw(self, canvas: Canvas, camera: Camera, spot: Vector2, facing: int, flash: bool) -> None:
        """Paint the figure standing on `spot`, a point of the camera's world."""
        pose = self._pose
        near = theme.mix(self.colour, theme.WHITE, 0.7 * flash)
        far = theme.mix(near, theme.BACKDROP, 0.42)

        def at(joint: Vector2) -> tuple[float, float]:
            return camera.to_screen(spot.x + facing * joint.x, spot.y - joint.y)

        def bones(joints: list[Vector2], thickness: float, colour: Colour) -> None:
            radius = thickness / 2 * camera.zoom
            for start, end in itertools.pairwise(joints):
                canvas.capsule(at(start), at(end), radius, colour)

        def limbs(hand: Vector2, foot: Vector2, colour: Colour) -> None:
            ankle = foot + Vector2(0, 7)
            knee = _joint(pose.hip, ankle, _LEG, 1)
            bones([pose.hip, knee, ankle, ankle + Vector2(12, 0)], 15, colour)
            shoulder = pose.neck.lerp(pose.hip, 0.12)
            bones([shoulder, _joint(shoulder, hand, _ARM, -1), hand], 12, colour)
            canvas.disc(at(hand), 10 * camera.zoom, theme.mix(colour, theme.WHITE, 0.45))

        limbs(pose.rear_hand, pose.rear_foot, far)
        bones([pose.hip, pose.neck.lerp(pose.hip, 0.15)], 30, theme.mix(near, far, 0.35))
        up = (pose.neck - pose.hip).normalize()
        head, ahead = pose.neck + up * (_HEAD + 4), up.rotate(-90)
        canvas.disc(at(head), _HEAD * camera.zoom, near)
        bones([head + ahead * 5 + up * 2, head + ahead * 14 + up * 2], 7, theme.BACKDROP)
        if self._banded:
            band = [head + up * 10 + ahead * reach for reach in (15, -16)]
            bones([*band, band[1] - ahead * 18 - up * 12], 5, theme.WHITE)
        limbs(pose.hand, pose.foot, near)


def _joint(root: Vector2, tip: Vector2, bone: float, bend: int) -> Vector2:
    """Where a knee or an elbow must be."""
    span = tip - root
    bulge = math.sqrt(max(bone**2 - span.length_squared() / 4, 0.0))
    return root + span / 2 + span.rotate(90) * (bend * bulge / max(span.length(), 1e-6))
