"""Pause, step and the speeds, and the icons that they wear."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import FLAT_OUT, SPEEDS, Pace
from game.ui.theme import Colour
from game.ui.views.ground import sprite
from game.ui.widgets.base import Cutter, Live, Widget, now
from game.ui.widgets.controls import Button, Icon
from game.worlds.geometry import Point


def icon(shape: Live[str], colour: Colour | None = None) -> Icon:
    """One of the sprites as a button's face; in the button's own ink unless `colour` is given."""

    def paint(canvas: Canvas, at: Point, ink: Colour) -> None:
        sprite(canvas, now(shape), colour if colour and ink == theme.TEXT else ink, at, 6.5)

    return paint


def time_controls(
    row: Cutter,
    pace: Pace,
    step: Callable[[], object],
    speeds: Sequence[float] = SPEEDS,
    keyed: bool = True,
) -> Iterator[Widget]:
    """Cut pause, step and the speeds from the left of `row`. If `keyed`, tips name their keys."""
    yield Button(
        row.left(30, 2),
        "Pause",
        pace.toggle_pause,
        tip="Pause or resume" + " (Space)" * keyed,
        selected=lambda: pace.paused,
        icon=icon(lambda: "play" if pace.paused else "pause"),
    )
    yield Button(
        row.left(30, 6), "Step", step, tip="Advance one tick" + " (.)" * keyed, icon=icon("step")
    )
    for number, speed in enumerate(speeds, 1):
        name = "Max" if speed == FLAT_OUT else f"{speed:g}×"
        tip = "As fast as this computer can" if speed == FLAT_OUT else f"{name} game speed"
        yield Button(
            row.left(40 if speed > 4 else 30, 2),
            name,
            partial(pace.choose, speed),
            tip=tip + f" ({number})" * keyed,
            selected=partial(lambda speed: pace.speed == speed, speed),
        )
