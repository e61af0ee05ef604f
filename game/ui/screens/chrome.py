"""The base class of screens, and their shared parts: Back, a header, a line of hints and help."""

from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import show_sheet
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.terrain import LAWN, GroundPlot
from game.ui.widgets.base import LayoutPart, Live, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Layer, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Padded, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside, title

_COMMON_KEYS = {
    "Tab": "Next control; in menus, arrows too",
    "Enter": "Press one",
    "Esc": "Go back",
    "F10": "Start or stop recording a GIF",
    "F11": "Full screen",
    "F12": "Take a screenshot",
}
_KEY_WIDTH = 124
_BACKGROUND = GroundPlot(LAWN, (0.0, 0.0))


class Screen(Layer):
    """A layer that fills the window. Escape leaves it, unless a subclass overrides `shortcuts`."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__()
        self._stack, self._scenery = stack, Ground()

    def shortcuts(self) -> Shortcuts:
        return {"escape": self.leave}

    def leave(self) -> None:
        """Go back to the previous screen, once any unsaved work has been dealt with."""
        self.before_leaving(self._stack.go_home)

    def back_button(self) -> Button:
        """Return a button that leaves the screen."""
        return Button("Back", self.leave, tip="Back (Esc)", icon="back", size="small")

    def help_button(self) -> Button:
        """Return a button that shows the screen's help, as F1 does."""
        show = partial(show_help, self._stack)
        return Button("?", show, tip="Help, and this screen's keys (F1)", size="small", name="Help")

    def toolbar(self, *parts: LayoutPart | None) -> LayoutPart:
        """Return a slim panel with `parts` between the Back button and the help button."""
        return Panel(Row(self.back_button(), *parts, self.help_button(), gap=6), 7)

    def page(
        self, name: Live[str], body: LayoutPart, *tools: LayoutPart | None, hints: Live[str] = ""
    ) -> LayoutPart:
        """Return a full-window menu page, drawn over a background of grass.

        From the top, it has a header with `name` and `tools`, the `body`, and any `hints`.
        """
        header = self.toolbar(Stretch(title(name)), *tools)
        footer = Pinned("midbottom", hint_line(hints)) if hints else None
        column = Column(header, Stretch(body), footer, gap=theme.PAD)
        return Overlay(Picture(self._paint_scenery), Padded(column, theme.PAD))

    def _paint_scenery(self, canvas: Canvas, rect: FRect) -> None:
        self._scenery.draw_plot(canvas, Camera(rect, 1.3, (300.0, 200.0)), _BACKGROUND)


def over(view: LayoutPart, *floating: LayoutPart | None) -> LayoutPart:
    """Return a `view` that fills the window, with a column of parts floating over it."""
    return Overlay(view, Padded(Column(*floating)))


def hint_line(hints: Live[str]) -> LayoutPart:
    """Return a slim panel for one line of hints, such as the keys that work at the moment."""
    return Panel(Row(LayoutPart(), aside(hints, "center"), LayoutPart(), gap=6), 4)


def show_help(stack: ScreenStack) -> None:
    """Open a dialog that explains the screen and lists its keys, if no dialog is open."""
    if len(stack.layers) > 1:
        return
    about, own_keys = stack.top.help()
    keys = {
        **own_keys,
        **{key: meaning for key, meaning in _COMMON_KEYS.items() if key not in own_keys},
    }
    rows = [
        Row(
            FixedWidth(_KEY_WIDTH, Label(key, bold=True)),
            Stretch(Label(meaning, colour=theme.MUTED)),
        )
        for key, meaning in keys.items()
    ]
    half = -(-len(rows) // 2)
    show_sheet(
        stack, "Help", about, Grid([Column(*rows[:half], gap=6), Column(*rows[half:], gap=6)]), 860
    )
