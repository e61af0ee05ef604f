"""The dialog of switches that give a squad its senses, or take them away."""

from collections.abc import Callable
from functools import partial

from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import show_sheet
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import Switch
from game.ui.widgets.layout import Column
from game.ui.widgets.text import aside
from game.worlds.arena.sense_groups import SENSE_GROUPS


def show_senses(
    stack: ScreenStack,
    text: str,
    sensing: Callable[[], dict[str, bool]],
    set_sensing: Callable[[str, bool], object],
) -> None:
    """Open a dialog with `text`, and a switch for each group of senses.

    `sensing` returns whether each group is on, by name. A switch calls `set_sensing(name, on)`.
    """

    def row(name: str) -> LayoutPart:
        group = SENSE_GROUPS[name]
        switch = Switch(group.label, lambda: sensing().get(name, False), partial(set_sensing, name))
        return Column(switch, aside(group.tip), gap=0)

    show_sheet(stack, "Senses", text, Column(*map(row, sensing())), width=540)
