"""What every screen has: a bar along the top, a line of hints, and help."""

from collections.abc import Callable, Generator, Iterator
from functools import partial

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog
from game.ui.widgets import Button, Cutter, Key, Layer, Picture, Shortcuts, Widget, label, panel
from game.ui.widgets.base import Live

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
        return {Key(pygame.K_ESCAPE): self.leave}

    def leave(self) -> None:
        """Go back, once nothing would be lost."""
        self.before_leaving(self._stack.go_home)


def top_bar(
    page: Cutter, back: Callable[[], object], name: str = "Back"
) -> Generator[Widget, None, Cutter]:
    """Cut it from `page`, with its way back. Returns the room that is left in it."""
    yield panel(rect := page.top(48, 1))
    row = Cutter(rect.inflate(-2 * theme.PAD, -16))
    yield Button(row.left(62, 18), name, back, tip="Esc")
    return row


def status_bar(stack: ScreenStack, rect: FRect, hints: Live[str]) -> Iterator[Widget]:
    """The keys that work now, and the way to the rest."""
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

    table, height = Picture(FRect(), paint), 25 * rows
    stack.open(
        Dialog(stack, "Help", about, dismiss="Close", body=table, body_height=height, width=820)
    )
