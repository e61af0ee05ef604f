"""The base class of screens, and their shared parts: Back, a header, a status line and help."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from pygame import FRect

from game.storage import files
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import show_sheet
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.terrain import GroundPlot
from game.ui.views.viewport import Framing
from game.ui.widgets.base import LayoutPart, Live, Picture, Widget
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Layer, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Padded, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.status_line import StatusLine
from game.ui.widgets.text import Label, aside, title
from game.worlds.terrains import LAWN

_COMMON_KEYS = {
    "Tab": "Next control; in menus, arrows too",
    "Enter": "Press the chosen control",
    "Esc": "Go back",
    "F10": "Start or stop recording a GIF",
    "F11": "Full screen",
    "F12": "Take a screenshot",
}
_KEY_WIDTH = 124
_EDGE = 4  # the margin below a status line at the bottom of the window
_FILE_CHECK_SECONDS = 0.5
_BACKGROUND = GroundPlot(LAWN, (0.0, 0.0))


class Screen(Layer):
    """A layer that fills the window. Escape leaves it, unless a subclass overrides `shortcuts`."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__()
        self._stack, self._scenery = stack, Ground()
        self._stamps: dict[Path, object] = {}  # of the `shown_files`, as they were last seen
        self._check_files_in = 0.0  # seconds

    def shown_files(self) -> Iterable[Path]:
        """Return the files or folders that the screen has read, and goes on showing."""
        return ()

    def reload(self, path: Path) -> None:
        """Read one of the `shown_files` again, as it has changed. The screen is then rebuilt."""

    def layout(self, canvas: Canvas) -> None:
        self._reload_changed_files()
        super().layout(canvas)

    def animate(self, seconds: float) -> None:
        super().animate(seconds)
        self._check_files_in -= seconds
        if self._check_files_in <= 0 and self._reload_changed_files():
            self.rebuild()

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

        From the top, it has a header with `name` and `tools`, the `body`, and a status line
        that shows any `hints`.
        """
        header = self.toolbar(Stretch(title(name)), *tools)
        contents = Padded(Column(header, Stretch(body), gap=theme.PAD), theme.PAD - _EDGE)
        column = Column(Stretch(contents), StatusLine(hints), gap=0)
        return Overlay(Picture(self._paint_scenery), Padded(column, _EDGE))

    def _reload_changed_files(self) -> bool:
        """Call `reload` for each of the `shown_files` that has changed. Return whether any has."""
        seen, self._stamps = self._stamps, {path: files.stamp(path) for path in self.shown_files()}
        changed = [path for path, stamp in self._stamps.items() if seen.get(path, stamp) != stamp]
        for path in changed:
            self.reload(path)
        self._check_files_in = _FILE_CHECK_SECONDS
        return bool(changed)

    def _paint_scenery(self, canvas: Canvas, rect: FRect) -> None:
        self._scenery.draw_plot(canvas, Camera(rect, 1.3, (300.0, 200.0)), _BACKGROUND)


def over(view: LayoutPart, *floating: LayoutPart | None) -> LayoutPart:
    """Return a `view` that fills the window, with a column of parts and a status line over it."""
    contents = Padded(Column(*floating), theme.GAP - _EDGE)
    return Overlay(view, Padded(Column(Stretch(contents), StatusLine(), gap=0), _EDGE))


def fight_layout(
    view: LayoutPart,
    action: LayoutPart,
    top: LayoutPart,
    toolbar: LayoutPart,
    prompt: Live[str] = "",
    above_tools: LayoutPart | None = None,
) -> LayoutPart:
    """Return the layout of a fight, whose `view` fills the window.

    From the top, it has a scoreboard or the like, the space for the `action`, a status line that
    shows any `prompt`, any bar that goes `above_tools`, and a `toolbar`.
    """
    bars = (bar and Pinned("midbottom", bar) for bar in (above_tools, toolbar))
    bottom = Column(StatusLine(prompt=prompt), *bars, gap=_EDGE)
    return Overlay(view, Padded(Column(top, Stretch(action), bottom, gap=_EDGE)))


class ClearOf(LayoutPart):
    """A space that holds any `panels`, and gives a `framing` the largest room that they leave."""

    def __init__(self, framing: Framing, panels: LayoutPart | None) -> None:
        self._framing, self._panels = framing, Overlay(panels)

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        widgets, room = list(self._panels.place(canvas, rect)), rect
        for taken in (each.rect for each in widgets if each.solid):
            if room.colliderect(taken):
                left = FRect(room.topleft, (taken.left - theme.GAP - room.left, room.height))
                above = FRect(room.topleft, (room.width, taken.top - theme.GAP - room.top))
                room = max(left, above, key=lambda each: min(each.size))
        yield from self._framing.place(canvas, room)
        yield from widgets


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
