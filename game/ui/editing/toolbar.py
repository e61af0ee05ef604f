"""The buttons for the editor's tools."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pygame import FRect

from game.play.editor import TOOLS, Editor
from game.ui import theme
from game.ui.widgets.base import Cutter, Live, Widget
from game.ui.widgets.controls import Button
from game.ui.widgets.transport import icon

_TOOL_COLOURS = {"flag": theme.GREEN, "spawn": theme.BLUE, "wall": theme.WALL} | dict.fromkeys(
    ("dummy", "runner", "turret", "rover", "team"), theme.ORANGE
)


def tool_buttons(
    rect: FRect,
    editor: Editor,
    names: Sequence[str],
    choose: Callable[[str], object],
    enabled: Live[bool],
) -> Iterator[Widget]:
    """The editor's tools, at the right of `rect`."""
    width = min(34.0, rect.width / len(names))
    row = Cutter(Cutter(rect).right(width * len(names)))
    for name in names:
        tool = TOOLS[name]
        yield Button(
            row.left(width - 2, 2),
            f"Tool: {name}",
            partial(choose, name),
            tip=tool.tip,
            enabled=enabled,
            selected=partial(lambda name: editor.tool == name, name),
            icon=icon(tool.shape, _TOOL_COLOURS.get(name)),
        )
