"""A panel with tabs, which can be folded away so that only the tabs show."""

from collections.abc import Callable, Mapping
from functools import partial

from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Row, Stretch
from game.ui.widgets.panel import Panel


class Tab(Button):
    """A button that opens a page of a `Drawer`, or folds the drawer if that page is open."""


class Drawer:
    """The state of a tabbed panel. `open` is the title of the open page, or "" if it is folded.

    The drawer calls `rebuild` whenever the player opens a page or folds it.
    """

    def __init__(self, rebuild: Callback, page: str = "") -> None:
        self.open = page
        self._rebuild = rebuild

    def build(self, pages: Mapping[str, Callable[[], LayoutPart]]) -> LayoutPart:
        """Return the panel. `pages` maps each tab's title to a function that builds its page."""
        tabs = Row(*(Stretch(self._tab(name), len(name) + 3) for name in pages), gap=3)
        page = Stretch(pages[self.open]()) if self.open in pages else None
        return Panel(Column(tabs, page, gap=10), 10)

    def show(self, page: str) -> None:
        """Open the page with this title, or fold the drawer if `page` is ""."""
        self.open = page
        self._rebuild()

    def _tab(self, name: str) -> Tab:
        is_open = name == self.open
        toggle, tip = partial(self.show, "" if is_open else name), "Fold this away" * is_open
        return Tab(name, toggle, tip=tip, selected=is_open, size="small", name=f"Page: {name}")
