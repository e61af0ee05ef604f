"""A row of buttons for choosing a kit, which is a soldier's body and weapon."""

from collections.abc import Callable

from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import option
from game.ui.widgets.layout import Grid
from game.worlds.arena.kits import kit_noun, kits

NO_KITS = "This level is played by the papers' rules, which have no kits."


def kit_buttons(
    get: Callable[[], str | None], put: Callable[[str], object], whose: str = "Kit"
) -> LayoutPart:
    """Return a button for each kit, with the kit that `get` names shown as selected.

    Pressing a button passes its kit's name to `put`. `whose` starts each button's name and tooltip.
    """

    def button(name: str) -> LayoutPart:
        title = kit_noun(name).capitalize()
        tip = f"{whose}: {kits()[name].label}. {kits()[name].about}"
        return option(
            title, name, lambda: get() or "", put, tip=tip, size="small", name=f"{whose}: {name}"
        )

    return Grid(map(button, kits()), gap=3)
