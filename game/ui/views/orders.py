"""Draws fire teams and their orders over a map: numbers, arrows and markers."""

import cmath
import itertools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from game.control.orders import Order, OrderKind
from game.modes.fire_teams import FireTeamStatus
from game.play.commanding import OrderPad
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.tactics.routes import walk_along

_HEAD, _DASH, _MARKER = 13.0, 9.0, 15.0  # layout units
_BADGE = 23.0  # how far apart the fire teams' numbers are kept
_SCATTERED = 130.0  # a fire team wider than this has its number over a soldier
_OWN = theme.WHITE  # the colour of the player's orders to fire teams that are not selected


def draw_fire_teams(
    canvas: Canvas,
    view: ArenaView,
    statuses: Iterable[FireTeamStatus],
    pad: OrderPad | None,
    person: Point | None = None,
) -> None:
    """Draw the fire teams of a battle with their orders, and any orders that wait on the `pad`.

    If the player is in the battle, `person` is where. That place is kept clear, and keeps its ring.
    """
    camera, taken = view.viewport.camera, [person, (person[0], person[1] - 26)] if person else []
    badges: list[tuple[str, float, float, Colour]] = []
    for side, number, standing, order in statuses:
        ours, places = pad is not None and pad.side == side, [*map(view.place_of, standing)]
        colour = _colour_of(pad, number) if pad and ours else theme.SIDE_COLOURS[side != view.ours]
        x, y = middle = np.mean(places, axis=0).tolist()
        if pad and ours and number == pad.selected:
            for place in places:
                canvas.disc(place, 17 * view.robot_zoom, _OWN if person else colour, weight=2)
        waiting = pad.orders.get(number) if pad and ours else None
        start = camera.to_world(x, y)
        taken += draw_order(
            canvas, camera, view.arena.level, start, waiting or order, number, colour, bool(waiting)
        )
        if ours or order.route:
            x, y = middle if _spread(places) < _SCATTERED else min(places, key=lambda at: at[1])
            badges.append((str(number + 1), x, y - 26 * view.robot_zoom, colour))
    for text, x, y, colour in badges:
        while any(math.dist((x, y), other) < _BADGE for other in taken):
            y -= 2
        taken.append((x, y))
        canvas.pill(text, (x, y), colour)


def label_armouries(canvas: Canvas, camera: Camera, level: ArenaLevel) -> None:
    """Say above each armoury what it is for."""
    for x, y in (camera.to_screen(*each.at) for each in level.armoury):
        canvas.pill("Double health for four", (x, y - 44 * camera.zoom), theme.GREEN, 11)


def draw_draft(
    canvas: Canvas, camera: Camera, pad: OrderPad, token: Callable[[int, Point], object]
) -> None:
    """Draw the orders of a plan, and call `token(number, at)` to draw each fire team."""
    for number in sorted(range(len(pad.fire_teams())), key=lambda n: n == pad.selected):
        if place := pad.place_of(number):
            at, colour = camera.to_screen(*place), _colour_of(pad, number)
            if order := pad.orders.get(number):
                draw_order(canvas, camera, pad.level, place, order, number, colour)
            token(number, at)
            canvas.pill(str(number + 1), (at[0] - 24, at[1]), colour)


def draw_order(
    canvas: Canvas,
    camera: Camera,
    level: ArenaLevel,
    start: Point,
    order: Order,
    number: int,
    colour: Colour,
    dashed: bool = False,
) -> list[Point]:
    """Draw an order as an arrow from `start`, round the barriers, with a label at its end.

    An order to hold ends in a ring. `dashed` marks an order that has not been carried out yet.
    Returns some points on the label, for badges to keep away from.
    """
    if not order.route:
        return []
    points = [complex(*camera.to_screen(*at)) for at in walk_along(level, [start, *order.route])]
    end, last_leg = points[-1], points[-1] - points[-2]
    holding, way = order.kind == OrderKind.HOLD, last_leg / (abs(last_leg) or 1)
    strokes: list[tuple[complex, complex]] = []
    if len(points) > 2 or abs(last_leg) > 2.5 * _MARKER:
        points[-1] = tip = end - holding * _MARKER * way
        legs = list(itertools.pairwise(points))
        strokes = [dash for leg in legs for dash in _dashes(*leg)] if dashed else legs
        strokes += [(tip, tip - _HEAD * way * cmath.rect(1, turn)) for turn in (-0.5, 0.5)]
    for ink, weight in ((theme.INK, 6.5), (colour, 4)):
        for one, other in strokes:
            canvas.line((one.real, one.imag), (other.real, other.imag), ink, weight)
        if holding:
            canvas.disc((end.real, end.imag), _MARKER + weight / 2, ink, weight)
    label_at = end.real, end.imag + (_MARKER + 12) * (-1 if way.imag < -0.5 else 1)
    canvas.pill(f"{number + 1} {order.kind}", label_at, colour, 11)
    return [(label_at[0] + step * _BADGE, label_at[1]) for step in (-0.7, 0, 0.7)]


def draw_stroke(canvas: Canvas, camera: Camera, stroke: Sequence[Point]) -> None:
    """Draw the line that the player is in the middle of drawing."""
    for one, other in itertools.pairwise(camera.to_screen(*at) for at in stroke):
        canvas.line(one, other, theme.YELLOW, 3)


def _colour_of(pad: OrderPad, number: int) -> Colour:
    return theme.YELLOW if number == pad.selected else _OWN


def _spread(places: Sequence[Point]) -> float:
    return float(np.ptp(places, axis=0).max())


def _dashes(start: complex, end: complex) -> list[tuple[complex, complex]]:
    cuts = np.linspace(start, end, 2 * min(int(abs(end - start) / _DASH / 2) + 1, 100)).tolist()
    return list(zip(cuts[::2], cuts[1::2], strict=True))
