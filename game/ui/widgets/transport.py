"""The buttons and keys that pause, step and speed up a `Pace`."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import FLAT_OUT, SPEEDS, Pace
from game.ui.theme import Colour
from game.ui.views.ground import sprite
from game.ui.widgets.base import Callback, Cutter, Live, Widget, now
from game.ui.widgets.controls import Button, Icon, option
from game.ui.widgets.layer import Shortcuts
from game.worlds.geometry import Point


def icon(shape: Live[str], colour: Colour | None = None) -> Icon:
    """One of the sprites as a button's face; in the button's own ink unless `colour` is given."""

    def paint(canvas: Canvas, at: Point, ink: Colour) -> None:
        sprite(canvas, now(shape), colour if colour and ink == theme.TEXT else ink, at, 6.5)

    return paint


def time_keys(pace: Pace, step: Callback) -> Shortcuts:
    """The keys that the tips of `time_controls` name."""
    speeds = {str(number): partial(pace.choose, speed) for number, speed in enumerate(SPEEDS, 1)}
    return {"space": pace.toggle_pause, ".": step, **speeds}


def time_controls(
    row: Cutter, pace: Pace, step: Callback, speeds: Sequence[float] = SPEEDS, keyed: bool = True
) -> Iterator[Widget]:
    """Cut pause, step and the speeds from the left of `row`. If `keyed`, tips name their keys."""
    face = icon(lambda: "play" if pace.paused else "pause")
    tip = "Pause or resume" + " (Space)" * keyed
    cell = row.left(30, 2)
    yield Button(cell, "Pause", pace.toggle_pause, tip=tip, selected=lambda: pace.paused, icon=face)
    tip = "Advance one tick" + " (.)" * keyed
    yield Button(row.left(30, 6), "Step", step, tip=tip, icon=icon("step"))
    for number, speed in enumerate(speeds, 1):
        name = "Max" if speed == FLAT_OUT else f"{speed:g}×"
        tip = "As fast as this computer can" if speed == FLAT_OUT else f"{name} game speed"
        tip += f" ({number})" * keyed
        cell = row.left(40 if speed > 4 else 30, 2)
        yield option(cell, name, speed, lambda: pace.speed, pace.choose, tip=tip)
