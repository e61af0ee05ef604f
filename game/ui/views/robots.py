"""Draws the robots as seen from above.

A robot's *model* is a kit's name, "fists", or a kind of machine such as "turret". The player's side
has round white heads and the other side square black ones, so that they can be told apart without
colour. Throughout, `at` is a screen point and `zoom` is layout units per world unit.
"""

import itertools
import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from pygame import FRect

from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.worlds.arena.units import Unit
from game.worlds.geometry import Point
from game.worlds.melee.state import MeleeUnit

PORTRAIT_HEADING = -math.pi / 4
"""The heading at which a robot is drawn in icons and badges, in radians."""
RADIUS = 11.8
"""The body radius for which the drawings are made. The shoulders reach only a little beyond it."""
BAT_AT_REST = math.radians(75)
MUZZLES = {"long-gun": 35.0}
"""The distance from a robot's centre to its muzzle, for the models where it is unusual."""
TARGETS = "dummy", "runner"
"""The unarmed practice targets, which neither flinch nor show a health bar."""

_SOLDIERS = {  # each model's drawings: its body, and what it holds
    "rifle": ("robot/rifle-body", "robot/rifle"),
    "long-gun": ("robot/long-gun-body", "robot/long-gun"),
    "bat": ("robot/bat-body", "robot/shield"),
    "fists": ("robot/rifle-body", "robot/fists"),
}
_GUN_CARRIAGES = "turret", "rover"
_RECOIL, _RECOIL_TICKS = 5.0, 7.0
_FLINCH_TICKS = 4.0
# The key frames of a swing: ticks since it began, and the bat's angle in degrees.
_SWING = (0.0, 75), (2.5, 125), (6.0, -55), (9.0, -65), (19.0, 75)
_STRIDE, _CADENCE = 9.0, 0.6  # how far a foot reaches, and the walk cycle's radians per tick
_SOOT = (74, 74, 78)


class RobotPose(NamedTuple):
    """The state that decides how a robot is animated. Times are in ticks, and angles in radians."""

    heading: float
    step: Point = (0.0, 0.0)  # how far the robot moved in the latest tick
    clock: float = 0.0  # the time that drives the walk cycle
    since_attack: float = math.inf
    since_hurt: float = math.inf
    # The bat's angle from the heading, if the rules decide it. With None, the swing is animated.
    bat: float | None = None
    reach: float = 1.0  # the bat's length, as a multiple of its usual length

    @classmethod
    def of(cls, unit: Unit | MeleeUnit, blend: float, clock: float) -> "RobotPose":
        """Return a unit's pose, `blend` of the way from the previous tick to the latest."""
        turned = (unit.heading - unit.last_heading + math.pi) % math.tau - math.pi
        step = unit.x - unit.last_x, unit.y - unit.last_y
        return cls(unit.last_heading + turned * blend, step, clock)


@cache
def portrait(model: str, paint: Colour) -> str:
    """Return the name by which `art` draws a whole robot at rest as one picture."""
    if model not in _SOLDIERS:
        return f"robot/{model}" + "+robot/cannon" * (model in _GUN_CARRIAGES)
    return "robot/bat@75+" * (model == "bat") + f"{_SOLDIERS[model][1]}+{_trunk(model, paint)}"


def draw_badge(
    canvas: Canvas, kit: str, paint: Colour, at: Point, radius: float, ground: Colour = theme.TEXT
) -> None:
    """Draw a robot with this kit on a disc of the colour `ground`."""
    canvas.disc(at, radius, ground)
    art.icon(canvas, portrait(kit, paint), at, 1.7 * radius, paint, PORTRAIT_HEADING)


def draw_shadow(canvas: Canvas, at: Point, zoom: float) -> None:
    """Draw the shadow of a robot or a crate that stands at `at`."""
    draw_shadows(canvas, [at], zoom)


def draw_shadows(canvas: Canvas, places: Iterable[Point], zoom: float) -> None:
    """Draw a shadow for each of `places`, in one batch."""
    art.draw_many(canvas, "robot/shadow", ((x + 3 * zoom, y + 5 * zoom) for x, y in places), zoom)


def draw_robot(
    canvas: Canvas, model: str, paint: Colour, at: Point, zoom: float, pose: RobotPose
) -> None:
    """Draw a robot that walks, recoils, swings its bat and flinches, as `pose` describes."""
    heading, (x, y) = pose.heading, at
    ahead_x, ahead_y = zoom * math.cos(heading), zoom * math.sin(heading)
    kick = 0.0 if model == "bat" else _RECOIL * max(1 - pose.since_attack / _RECOIL_TICKS, 0.0)
    drawn_back = x - kick * ahead_x, y - kick * ahead_y
    flinching = pose.since_hurt < _FLINCH_TICKS and model not in TARGETS
    armour = theme.mix(paint, theme.WHITE, 0.75) if flinching else paint
    if model not in _SOLDIERS:
        base_turns = model in ("runner", "rover")
        art.draw(canvas, f"robot/{model}", at, zoom, heading * base_turns, armour)
        if model in _GUN_CARRIAGES:
            art.draw(canvas, "robot/cannon", drawn_back, zoom, heading, armour)
        return
    speed, sway = math.hypot(*pose.step), math.sin(_CADENCE * pose.clock)
    if speed > 0.3:
        reach = zoom * _STRIDE * sway / max(speed, 1.5)
        for side in (-1, 1):
            foot_x = x + side * (reach * pose.step[0] - 5 * ahead_y)
            foot_y = y + side * (reach * pose.step[1] + 5 * ahead_x)
            art.draw(canvas, "robot/foot", (foot_x, foot_y), zoom, heading)
    twist = 0.1 * sway * min(speed / 3, 1.0) + 0.3 * flinching
    if pose.bat is None and pose.since_attack > (
        _SWING[-1][0] if model == "bat" else _RECOIL_TICKS
    ):
        art.draw(canvas, portrait(model, paint), at, zoom, heading + twist / 2, armour)
        return
    if model == "bat":
        bat = _bat_angle(pose.since_attack) if pose.bat is None else pose.bat
        art.draw(canvas, "robot/bat", at, zoom * pose.reach, heading + bat, paint)
        twist += 0.25 * (bat - BAT_AT_REST) * (pose.bat is None)
    if pose.bat is None:
        art.draw(canvas, _SOLDIERS[model][1], drawn_back, zoom, heading, paint)
    middle = (2 * x + drawn_back[0]) / 3, (2 * y + drawn_back[1]) / 3
    art.draw(canvas, _trunk(model, paint), middle, zoom, heading + twist, armour)


def draw_wreck(canvas: Canvas, paint: Colour, at: Point, zoom: float, heading: float) -> None:
    """Draw a robot that has fallen over backwards."""
    art.draw(
        canvas, "robot/wreck", at, 0.9 * zoom, heading + math.pi, theme.mix(paint, _SOOT, 0.6), 0.8
    )


def draw_health(canvas: Canvas, paint: Colour, at: Point, zoom: float, share: float) -> None:
    """Draw a health bar over a robot's head, filled to `share` (from 0 to 1)."""
    bar = FRect(0, 0, 22 * zoom, max(2.2 * zoom, 2)).move_to(center=(at[0], at[1] - 20 * zoom))
    canvas.fill(bar.inflate(2, 2), theme.INK)
    canvas.meter(bar, share, theme.mix(paint, theme.WHITE, 0.35), theme.INK)


def draw_person(canvas: Canvas, at: Point, zoom: float, name: str = "YOU") -> None:
    """Mark the robot that a person, or the model that stands in for them, is playing."""
    draw_ring(canvas, at, 19 * zoom, theme.YELLOW)
    canvas.pill(name, (at[0], at[1] + 19 * zoom + 12), size=10)


def draw_ring(canvas: Canvas, at: Point, radius: float, colour: Colour) -> None:
    """Draw a ring with a dark edge, so that it shows on any ground."""
    canvas.disc(at, radius + 1, theme.INK, 4)
    canvas.disc(at, radius, colour, 2)


@cache
def _trunk(model: str, paint: Colour) -> str:
    """Return the name of the drawing of a robot's body and head."""
    return f"{_SOLDIERS[model][0]}+robot/head-{'square' if paint == theme.THEIRS else 'round'}"


def _bat_angle(ticks: float) -> float:
    """Return the bat's angle, in radians, this many ticks after a swing began."""
    for (start, before), (end, after) in itertools.pairwise(_SWING):
        if ticks < end:
            return math.radians(before + (after - before) * max(ticks - start, 0) / (end - start))
    return BAT_AT_REST
