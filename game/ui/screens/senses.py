"""The sheet of switches that give a squad its senses, or take them away."""

from collections.abc import Callable, Iterator
from functools import partial

from pygame import FRect

from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import DialogBody, show_sheet
from game.ui.widgets.base import Cutter, Widget
from game.ui.widgets.controls import Switch, aside
from game.worlds.arena.sense_groups import SENSE_GROUPS

_ROW = 50


def show_senses(
    stack: ScreenStack,
    text: str,
    sensing: Callable[[], dict[str, bool]],
    set_sensing: Callable[[str, bool], object],
) -> None:
    """A switch for each group that `sensing` names."""
    names = list(sensing())

    def switches(rect: FRect) -> Iterator[Widget]:
        rows = Cutter(rect)
        for name in names:
            group, get = SENSE_GROUPS[name], partial(lambda name: sensing().get(name, False), name)
            yield Switch(rows.top(26), group.label, get, partial(set_sensing, name))
            yield aside(rows.top(14, _ROW - 40), group.tip, "midleft")

    show_sheet(stack, "Senses", text, DialogBody(switches, _ROW * len(names) - 10), width=540)
