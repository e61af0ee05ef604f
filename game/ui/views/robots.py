"""The robots, seen from above.

A model is a kit's name, "fists", or a kind of machine. The player's side has round white heads and
the other side square black ones, so that they differ without colour.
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

POSE = -math.pi / 4
"""The heading of a portrait."""
RADIUS = 11.8
"""The radius that a drawing stands for. Its shoulders reach only a little beyond."""
BAT_AT_REST = math.radians(75)
MUZZLES = {"long-gun": 35.0}
"""How far ahead a shot leaves each model, where that is not the usual."""
TARGETS = "dummy", "runner"

_SOLDIERS = {  # the body, and what it holds
    "rifle": ("robot/rifle-body", "robot/rifle"),
    "long-gun": ("robot/long-gun-body", "robot/long-gun"),
    "bat": ("robot/bat-body", "robot/shield"),
    "fists": ("robot/rifle-body", "robot/fists"),
}
_GUN_CARRIAGES = "turret", "rover"
_RECOIL, _RECOIL_TICKS = 5.0, 7.0
_FLINCH_TICKS = 4.0
_SWING = (0.0, 75), (2.5, 125), (6.0, -55), (9.0, -65), (19.0, 75)  # ticks, and degrees
_STRIDE, _CADENCE = 9.0, 0.6  # how far a foot reaches, and radians a tick
_SOOT = (74, 74, 78)


class RobotPose(NamedTuple):
    """What a robot is doing. Times are ticks."""

    heading: float
    step: Point = (0.0, 0.0)  # its last move
    clock: float = 0.0  # drives its feet
    since_attack: float = math.inf
    since_hurt: float = math.inf
    bat: float | None = None  # from its heading, where the rules and not the drawing decide that
    reach: float = 1.0  # of that bat, as a share of the usual

    @classmethod
    def of(cls, unit: Unit | MeleeUnit, blend: float, clock: float) -> "RobotPose":
        """A unit on its way from the last tick to this one."""
        turned = (unit.heading - unit.last_heading + math.pi) % math.tau - math.pi
        step = unit.x - unit.last_x, unit.y - unit.last_y
        return cls(unit.last_heading + turned * blend, step, clock)


@cache
def portrait(model: str, paint: Colour) -> str:
    """The name of one drawing of a whole robot at rest."""
    if model not in _SOLDIERS:
        return f"robot/{model}" + "+robot/cannon" * (model in _GUN_CARRIAGES)
    return "robot/bat@75+" * (model == "bat") + f"{_SOLDIERS[model][1]}+{_trunk(model, paint)}"


def draw_badge(
    canvas: Canvas, kit: str, paint: Colour, at: Point, radius: float, ground: Colour = theme.TEXT
) -> None:
    """A kit's portrait on a disc."""
    canvas.disc(at, radius, ground)
    art.icon(canvas, portrait(kit, paint), at, 1.7 * radius, paint, POSE)


def draw_shadow(canvas: Canvas, at: Point, zoom: float) -> None:
    """Under a robot or a crate."""
    draw_shadows(canvas, [at], zoom)


def draw_shadows(canvas: Canvas, places: Iterable[Point], zoom: float) -> None:
    """Under many at once."""
    art.draw_many(canvas, "robot/shadow", ((x + 3 * zoom, y + 5 * zoom) for x, y in places), zoom)


def draw_robot(
    canvas: Canvas, model: str, paint: Colour, at: Point, zoom: float, stance: RobotPose
) -> None:
    """A robot that walks, recoils, swings and flinches. `zoom` is layout units to a world unit."""
    heading, (x, y) = stance.heading, at
    ahead_x, ahead_y = zoom * math.cos(heading), zoom * math.sin(heading)
    kick = 0.0 if model == "bat" else _RECOIL * max(1 - stance.since_attack / _RECOIL_TICKS, 0.0)
    drawn_back = x - kick * ahead_x, y - kick * ahead_y
    flinching = stance.since_hurt < _FLINCH_TICKS and model not in TARGETS
    armour = theme.mix(paint, theme.WHITE, 0.75) if flinching else paint
    if model not in _SOLDIERS:
        base_turns = model in ("runner", "rover")
        art.draw(canvas, f"robot/{model}", at, zoom, heading * base_turns, armour)
        if model in _GUN_CARRIAGES:
            art.draw(canvas, "robot/cannon", drawn_back, zoom, heading, armour)
        return
    speed, sway = math.hypot(*stance.step), math.sin(_CADENCE * stance.clock)
    if speed > 0.3:
        reach = zoom * _STRIDE * sway / max(speed, 1.5)
        for side in (-1, 1):
            foot_x = x + side * (reach * stance.step[0] - 5 * ahead_y)
            foot_y = y + side * (reach * stance.step[1] + 5 * ahead_x)
            art.draw(canvas, "robot/foot", (foot_x, foot_y), zoom, heading)
    twist = 0.1 * sway * min(speed / 3, 1.0) + 0.3 * flinching
    if stance.bat is None and stance.since_attack > (
        _SWING[-1][0] if model == "bat" else _RECOIL_TICKS
    ):
        art.draw(canvas, portrait(model, paint), at, zoom, heading + twist / 2, armour)
        return
    if model == "bat":
        bat = _swung(stance.since_attack) if stance.bat is None else stance.bat
        art.draw(canvas, "robot/bat", at, zoom * stance.reach, heading + bat, paint)
        twist += 0.25 * (bat - BAT_AT_REST) * (stance.bat is None)
    if stance.bat is None:
        art.draw(canvas, _SOLDIERS[model][1], drawn_back, zoom, heading, paint)
    middle = (2 * x + drawn_back[0]) / 3, (2 * y + drawn_back[1]) / 3
    art.draw(canvas, _trunk(model, paint), middle, zoom, heading + twist, armour)


def draw_wreck(canvas: Canvas, paint: Colour, at: Point, zoom: float, heading: float) -> None:
    """One that has toppled backwards."""
    art.draw(
        canvas, "robot/wreck", at, 0.9 * zoom, heading + math.pi, theme.mix(paint, _SOOT, 0.6), 0.8
    )


def draw_health(canvas: Canvas, paint: Colour, at: Point, zoom: float, share: float) -> None:
    """A bar over a robot's head."""
    bar = FRect(0, 0, 22 * zoom, max(2.2 * zoom, 2)).move_to(center=(at[0], at[1] - 20 * zoom))
    canvas.fill(bar.inflate(2, 2), theme.INK)
    canvas.meter(bar, share, theme.mix(paint, theme.WHITE, 0.35), theme.INK)


def draw_person(canvas: Canvas, at: Point, zoom: float, name: str = "YOU") -> None:
    """Mark the robot that a person, or their stand-in, is playing."""
    draw_ring(canvas, at, 19 * zoom, theme.YELLOW)
    canvas.pill(name, (at[0], at[1] + 19 * zoom + 12), size=10)


def draw_ring(canvas: Canvas, at: Point, radius: float, colour: Colour) -> None:
    """A ring with a dark edge, which shows on any ground."""
    canvas.disc(at, radius + 1, theme.INK, 4)
    canvas.disc(at, radius, colour, 2)


@cache
def _trunk(model: str, paint: Colour) -> str:
    return f"{_SOLDIERS[model][0]}+robot/head-{'square' if paint == theme.THEIRS else 'round'}"


def _swung(ticks: float) -> float:
    """The bat's angle so long after a swing began."""
    for (start, before), (end, after) in itertools.pairwise(_SWING):
        if ticks < end:
            return math.radians(before + (after - before) * max(ticks - start, 0) / (end - start))
    return BAT_AT_REST
