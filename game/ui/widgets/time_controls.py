"""The buttons and keys that pause, step and set the speed of a `Pace`."""

from functools import partial

from game.ui.pace import FLAT_OUT, SLOW, SPEEDS, Pace
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.layout import Row, Stretch

TIME_KEYS = {"Space, dot": "Pause; advance one tick", "1 2 3 4": "Speed: 1×, 4×, 16×, Max"}
"""The descriptions of `time_keys`, for a screen's help."""


def time_keys(pace: Pace, tick: Callback) -> Shortcuts:
    """Return the shortcuts that pause, advance by one tick and choose a speed."""
    speeds = {str(number): partial(pace.choose, speed) for number, speed in enumerate(SPEEDS, 1)}
    return {"space": pace.toggle_pause, ".": partial(pace.step, tick), **speeds}


def time_controls(
    pace: Pace, tick: Callback, keyed: bool = True, next_speed_key: str = "", slow: bool = False
) -> LayoutPart:
    """Return a row of pause, step and speed buttons. If `keyed`, their tooltips name their keys.

    Give `next_speed_key` on a screen where the number keys do something else. With `slow`,
    there is a button for slow motion too.
    """

    def speed_button(number: int, speed: float) -> Button:
        name = "Max" if speed == FLAT_OUT else f"{speed:g}×"
        tip = "As fast as this computer can" if speed == FLAT_OUT else f"{name} game speed"
        tip += f" ({next_speed_key or number})" * keyed
        return option(name, speed, lambda: pace.speed, pace.choose, tip=tip, size="small")

    pause = Button(
        "Pause",
        pace.toggle_pause,
        tip="Pause or resume" + " (Space)" * keyed,
        selected=lambda: pace.paused,
        icon=lambda: "play" if pace.paused else "pause",
        size="small",
    )
    one_tick = Button(
        "Step",
        partial(pace.step, tick),
        tip="Advance one tick" + " (.)" * keyed,
        icon="step",
        size="small",
    )
    buttons = (speed_button(number, speed) for number, speed in enumerate(SPEEDS, 1))
    tip = "Slow motion (Z)"
    quarter = option("¼×", SLOW, lambda: pace.speed, pace.choose, tip=tip, size="small")
    return Row(pause, one_tick, Stretch(), quarter if slow else None, *buttons, gap=3)
