"""A row of buttons, one for each kit."""

from collections.abc import Callable, Iterator

from pygame import FRect

from game.ui.widgets.base import Widget, columns
from game.ui.widgets.controls import option
from game.worlds.arena.kits import kits


def kit_buttons(
    rect: FRect, get: Callable[[], str | None], put: Callable[[str], object], whose: str = "Kit"
) -> Iterator[Widget]:
    """The one that `get` names is selected."""
    for cell, (name, kit) in zip(columns(rect, len(kits()), 4), kits().items(), strict=True):
        title, tip = name.replace("-", " ").capitalize(), f"{kit.label}. {kit.about}"
        yield option(cell, title, name, lambda: get() or "", put, tip=tip, name=f"{whose}: {name}")
