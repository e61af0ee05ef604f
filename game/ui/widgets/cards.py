"""A list shown as a grid of cards, each with an animated preview."""

from collections.abc import Sequence

from pygame import FRect

from game.ui import art, theme
from game.ui.canvas import Canvas, line_height
from game.ui.views.robots import draw_badge
from game.ui.widgets.base import WidgetState
from game.ui.widgets.listing import Listing, ListItem, Preview
from game.ui.widgets.panel import RADIUS
from game.worlds.geometry import Point

_TITLE = 15  # text size
_MOST_LINES = 4
_FRAME = 6  # the margin round the preview
_SHORTEST_CARD = 175  # the least height of a card, unless even one row does not fit
_KIT = 36  # the side of a kit's picture


class Gallery(Listing):
    """A grid of cards with `across` columns, of which at most `down` rows are in view."""

    gap = theme.PAD

    def __init__(self, name: str, items: Sequence[ListItem], across: int, down: int) -> None:
        super().__init__(name, items)
        self.across, self._down = across, down
        self.chosen: int | None = None
        """The index of an item that stays highlighted."""
        self.paint = theme.OURS
        """The armour colour of the kit badges on the cards."""
        self._previews: dict[ListItem, Preview | None] = {}
        self._lines, self._still = 1, False

    def measure(self, canvas: Canvas, width: float) -> Point:
        return (
            (width, self._down * width / self.across)
            if self.items
            else super().measure(canvas, width)
        )

    def animate(self, seconds: float) -> None:
        for index in () if self._still else self.shown:
            if preview := self._previews.get(self.items[index]):
                preview.update(seconds)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        in_view, self._still = [self.items[index] for index in self.shown], canvas.calm
        self._previews = {item: each for item, each in self._previews.items() if item in in_view}
        waiting = (item for item in in_view if item.preview and item not in self._previews)
        # Start only one preview per frame, because each one loads a team.
        if (item := next(waiting, None)) and item.preview:
            self._previews[item] = item.preview()
        width = self._cells()[0].width - 2 * theme.PAD
        wrapped = (canvas.wrap(item.detail, width, theme.SMALL, False) for item in in_view)
        self._lines = min(max(map(len, wrapped), default=1), _MOST_LINES)
        super().draw(canvas, look)

    def draw_item(self, canvas: Canvas, rect: FRect, index: int, current: bool) -> None:
        item, chosen = self.items[index], index == self.chosen
        outline = theme.YELLOW if current else theme.BLUE if chosen else theme.LINE
        canvas.shadow(rect, RADIUS)
        fill = theme.CONTROL if current or chosen else theme.PANEL
        weight = 1 + 2 * (current or chosen)
        canvas.box(rect, fill, outline, RADIUS, weight)
        detail = rect.inflate(-2 * theme.PAD, 0)
        detail.height = self._lines * line_height(theme.SMALL)
        detail.bottom = rect.bottom - theme.GAP
        name = FRect(detail.left, 0, detail.width, line_height(_TITLE)).move_to(bottom=detail.top)
        window = rect.inflate(-2 * _FRAME, -2 * _FRAME)
        window.height = name.top - window.top - _FRAME
        self._draw_preview(canvas, window, item)
        canvas.text(item.title, name.midleft, _TITLE, bold=True, width=name.width)
        canvas.paragraph(
            item.detail, detail, theme.SMALL, theme.ORANGE if item.faulty else theme.MUTED
        )

    @property
    def _visible_rows(self) -> int:
        return min(max(int(self.rect.height // _SHORTEST_CARD), 1), self._down)

    def _draw_preview(self, canvas: Canvas, rect: FRect, item: ListItem) -> None:
        if preview := self._previews.get(item):
            with canvas.clipped(rect):
                preview.draw(canvas, rect)
        else:
            canvas.box(rect, theme.BACKDROP)
            if not item.preview:
                art.icon(canvas, "cross" if item.faulty else "star", rect.center, 30, theme.HOVER)
        if item.badge:
            half = canvas.text_width(item.badge, theme.SMALL, True) / 2
            canvas.pill(item.badge, (rect.left + half + 13, rect.top + 16))
        for number, kit in enumerate(item.kits):
            token = FRect(0, 0, _KIT, _KIT).move_to(bottomright=rect.bottomright)
            token.move_ip(-4 - number * (_KIT + 4), -4)
            canvas.disc(token.center, _KIT / 2, theme.PANEL)
            draw_badge(canvas, kit, self.paint, token.center, _KIT / 2 - 2)


def draw_stars(canvas: Canvas, centre: Point, earned: Sequence[bool], size: float) -> None:
    """Draw a row of stars. A star that is not earned is smaller as well as grey."""
    for number, won in enumerate(earned):
        ink, side = (theme.YELLOW, size) if won else (theme.HOVER, 0.75 * size)
        x = centre[0] + 1.1 * size * (number - (len(earned) - 1) / 2)
        art.icon(canvas, "star", (x, centre[1]), side, ink)
