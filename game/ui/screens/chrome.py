"""What every screen has: a bar along the top, a line of hints, and help."""

from collections.abc import Generator, Iterator
from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import DialogBody, show_sheet
from game.ui.widgets.base import Callback, Cutter, Live, Picture, Widget
from game.ui.widgets.controls import Button, label, panel
from game.ui.widgets.layer import Layer, Shortcuts

_EVERYWHERE = {
    "Tab, arrows": "Move between controls",
    "Enter": "Press one",
    "Esc": "Go back",
    "F10": "Start or stop recording a GIF",
    "F11": "Full screen",
    "F12": "Take a screenshot",
}


class Screen(Layer):
    """A layer that fills the window. Escape leaves it, unless a subclass has other `shortcuts`."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__()
        self._stack = stack

    def shortcuts(self) -> Shortcuts:
        return {"escape": self.leave}

    def leave(self) -> None:
        """Go back, once nothing would be lost."""
        self.before_leaving(self._stack.go_home)


def top_bar(page: Cutter, back: Callback, name: str = "Back") -> Generator[Widget, None, Cutter]:
    """Cut a bar from the top of `page`, with a button for `back`. Returns the room left in it."""
    yield panel(rect := page.top(48, 1))
    row = Cutter(rect.inflate(-2 * theme.PAD, -16))
    yield Button(row.left(62, 18), name, back, tip="Esc")
    return row


def side_panel(page: Cutter) -> Generator[Widget, None, Cutter]:
    """Cut a panel from the right of `page`. Returns the room inside it."""
    yield panel(rect := page.right(290))
    return Cutter(rect, 16)


def status_bar(stack: ScreenStack, rect: FRect, hints: Live[str]) -> Iterator[Widget]:
    """A line of `hints` about the keys that work now, and the Help button."""
    yield panel(rect)
    line = Cutter(rect.inflate(-2 * theme.PAD, -6))
    yield Button(line.right(76, 10), "Help (F1)", partial(show_help, stack))
    yield label(line.rest, hints, theme.SMALL)


def show_help(stack: ScreenStack) -> None:
    """What the screen is for, and its keys in two columns."""
    if len(stack.layers) > 1:
        return
    about, own = stack.top.help()
    keys = {**own, **{key: meaning for key, meaning in _EVERYWHERE.items() if key not in own}}
    rows = -(-len(keys) // 2)

    def paint(canvas: Canvas, rect: FRect) -> None:
        for index, (key, meaning) in enumerate(keys.items()):
            x, y = rect.left + index // rows * rect.width / 2, rect.top + 25 * (index % rows) + 13
            canvas.text(key, (x, y), bold=True, width=122)
            canvas.text(meaning, (x + 128, y), colour=theme.MUTED, width=rect.width / 2 - 136)

    table = DialogBody(Picture(FRect(), paint), 25 * rows)
    show_sheet(stack, "Help", about, table, width=820)
