"""The buttons for the editor's tools."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pygame import FRect

from game.play.editor import Editor
from game.ui import theme
from game.ui.widgets.base import Cutter, Live, Widget
from game.ui.widgets.controls import option
from game.ui.widgets.transport import icon


class Tool(NamedTuple):
    """A button on the toolbar."""

    shape: str
    tip: str
    hint: str


TOOLS = {
    "select": Tool("pointer", "Select a soldier, or drag anything else", ""),
    "flag": Tool("flag", "Place a flag", "Click to place a flag"),
    "wall": Tool("wall", "Draw a wall", "Drag to draw a wall"),
    "dummy": Tool("dummy", "Place a dummy: it stands still", "Click to place a dummy"),
    "runner": Tool("runner", "Place a runner: it roams, unarmed", "Click to place a runner"),
    "turret": Tool("turret", "Place a turret: it shoots", "Click to place a turret"),
    "rover": Tool("rover", "Place a rover: it roams and shoots", "Click to place a rover"),
    "team": Tool(
        "rival",
        "Place ten of a team, the squad's past champions, or your stand-in",
        "Click to place it",
    ),
    "point": Tool("point", "Place a point to take and hold", "Click to place a point"),
    "spawn": Tool("spawn", "Move the spawn", "Click where soldiers should start"),
    "erase": Tool("cross", "Delete things (or right-click them)", "Click something to delete it"),
}
_TOOL_COLOURS = {"flag": theme.GREEN, "spawn": theme.BLUE, "wall": theme.WALL} | dict.fromkeys(
    ("dummy", "runner", "turret", "rover", "team"), theme.ORANGE
)


def tool_buttons(
    rect: FRect,
    editor: Editor,
    names: Sequence[str],
    choose: Callable[[str], object],
    enabled: Live[bool] = True,
) -> Iterator[Widget]:
    """The editor's tools, at the right of `rect`."""
    width = min(34.0, rect.width / len(names))
    row = Cutter(Cutter(rect).right(width * len(names)))
    for name in names:
        face, tip = icon(TOOLS[name].shape, _TOOL_COLOURS.get(name)), TOOLS[name].tip
        cell, title = row.left(width - 2, 2), f"Tool: {name}"
        yield option(
            cell, title, name, lambda: editor.tool, choose, tip=tip, enabled=enabled, icon=face
        )
