"""A panel with tabs, which folds away to just those."""

from collections.abc import Callable, Mapping
from functools import partial

from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Row, Stretch
from game.ui.widgets.panel import Panel


class Tab(Button):
    """Opens a page of a `Drawer`, or folds the drawer if that is the one open."""


class Drawer:
    """Remembers which page is `open`, if any. It calls `rebuild` when the player changes that."""

    def __init__(self, rebuild: Callback, page: str = "") -> None:
        self.open = page
        self._rebuild = rebuild

    def build(self, pages: Mapping[str, Callable[[], LayoutPart]]) -> LayoutPart:
        """The panel. `pages` has each tab's title, and what makes its page."""
        tabs = Row(*(Stretch(self._tab(name), len(name) + 3) for name in pages), gap=3)
        page = Stretch(pages[self.open]()) if self.open in pages else None
        return Panel(Column(tabs, page, gap=10), 10)

    def show(self, page: str) -> None:
        """Open a page, or with "", fold the drawer."""
        self.open = page
        self._rebuild()

    def _tab(self, name: str) -> Tab:
        is_open = name == self.open
        toggle, tip = partial(self.show, "" if is_open else name), "Fold this away" * is_open
        return Tab(name, toggle, tip=tip, selected=is_open, size="small", name=f"Page: {name}")
