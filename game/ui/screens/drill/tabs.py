"""The scenario tabs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from game.ui.canvas import Canvas
from game.ui.widgets.base import Cutter, Widget
from game.ui.widgets.controls import Button
from game.worlds.levels import Level

_WIDEST = 150


def tabs(
    canvas: Canvas,
    row: Cutter,
    levels: Sequence[Level],
    current: Level,
    switch: Callable[[Level], object],
) -> Iterator[Widget]:
    """Cut from `row` a tab for the `current` level, and for as many of `levels` as fit."""
    room, shown = row.rest.width, []
    for level in [current, *(each for each in levels if each.name != current.name)]:
        width = min(canvas.text_width(level.name, bold=True) + 22, _WIDEST)
        if (room := room - width - 4) < 0:
            break
        shown.append((level, width))
    order = {level.name: index for index, level in enumerate(levels)}
    for level, width in sorted(shown, key=lambda tab: order.get(tab[0].name, len(order))):
        action = (lambda: None) if level is current else partial(switch, level)
        cell, name = row.left(width, 4), f"Tab: {level.name}"
        yield Button(
            cell, level.name, action, tip=level.about, selected=level is current, name=name
        )
