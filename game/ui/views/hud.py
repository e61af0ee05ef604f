"""The heads-up display over a fight: the scoreboard, the player's health, and banners."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import SIDE_COLOURS
from game.ui.widgets.base import LayoutPart, Live, Picture, WidgetState, now
from game.ui.widgets.layout import Column, FixedWidth, Pinned, Row
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph
from game.worlds.geometry import Point

CLOSING = "The floor is closing in. Red ground hurts."

_SIDE, _CLOCK = 190, 92  # widths
_PIP, _MOST_PIPS = 12, 12
_BANNER_MARGIN = 28, 14
_WIDEST_BANNER = 620


def scoreboard(
    names: Sequence[str],
    counts: Callable[[], Sequence[int]],
    totals: Sequence[int],
    clock: Live[str],
    blue: int,
) -> LayoutPart:
    """Return a panel with a clock between the two sides' names and their `counts` out of `totals`.

    The first side is on the left, as it is in the arena. The side `blue` is the player's.
    """

    def side(number: int) -> LayoutPart:
        anchor, ink = ("midleft", "midright")[number], SIDE_COLOURS[number ^ blue]
        name = Label(names[number], 15, ink, bold=True, anchor=anchor)
        pips = Picture(
            partial(_draw_pips, number, blue, counts, totals[number]), (_SIDE, _PIP + 2), every=0.1
        )
        return FixedWidth(_SIDE, Column(name, pips, gap=2))

    middle = FixedWidth(_CLOCK, Label(clock, 24, bold=True, anchor="center"))
    return Panel(Row(side(0), middle, side(1)), 10)


def vitals(health: Callable[[], int], full: Live[int], caption: Live[str]) -> LayoutPart:
    """Return a row with the player's health, beside a `caption` such as the score."""

    def paint(canvas: Canvas, rect: FRect) -> None:
        canvas.meter(
            rect.inflate(0, 12 - rect.height), health() / now(full), theme.YELLOW, theme.BACKDROP
        )

    figure = FixedWidth(84, Label(lambda: f"Health {max(health(), 0)}", bold=True))
    return Row(figure, Picture(paint, (140, 12)), Label(caption, bold=True), gap=theme.PAD)


def overhead(*parts: LayoutPart | None) -> LayoutPart:
    """Return a layout that stacks `parts` at the top centre, each at its own width."""
    return Pinned("midtop", Column(*(part and Pinned("midtop", part) for part in parts)))


class Banner(Paragraph):
    """An urgent message. While its text is empty, it is hidden and takes no space."""

    def __init__(self, text: Live[str], size: float = theme.BODY) -> None:
        super().__init__(text, size, theme.YELLOW, bold=True, anchor="center")

    def measure(self, canvas: Canvas, width: float) -> Point:
        wide, tall = super().measure(canvas, min(width, _WIDEST_BANNER) - _BANNER_MARGIN[0])
        return (wide + _BANNER_MARGIN[0], tall + _BANNER_MARGIN[1]) if tall else (0, 0)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        if text := now(self.text):
            canvas.shadow(self.rect, 14)
            canvas.box(self.rect, theme.PANEL, theme.YELLOW, radius=14, weight=1.5)
            words = self.rect.inflate(-_BANNER_MARGIN[0], -_BANNER_MARGIN[1])
            canvas.paragraph(text, words, self._size, theme.YELLOW, centred=True, bold=True)


def _draw_pips(
    side: int,
    blue: int,
    counts: Callable[[], Sequence[int]],
    total: int,
    canvas: Canvas,
    rect: FRect,
) -> None:
    """Draw a side's count as a row of markers, or as a bar if `total` is too large for that.

    The markers are round for the player's side and square for the other, like the soldiers' heads.
    """
    count, colour, way = counts()[side], SIDE_COLOURS[side ^ blue], 1 - 2 * side
    edge, anchor = (rect.left, "midleft") if way > 0 else (rect.right, "midright")
    if total > _MOST_PIPS:
        track = FRect(0, 0, rect.width - 36, 9).move_to(**{anchor: (edge + way * 36, rect.centery)})
        canvas.text(str(count), (edge, rect.centery), bold=True, anchor=anchor)
        canvas.fill(track, theme.BACKDROP)
        filled = track.scale_by(min(count / total, 1), 1)
        canvas.fill(filled.move_to(**{anchor: getattr(track, anchor)}), colour)
        return
    for number in range(total):
        at = edge + way * number * rect.width / _MOST_PIPS, rect.centery
        pip = FRect(0, 0, _PIP, _PIP).move_to(**{anchor: at})
        fill, outline = (colour, None) if number < count else (None, theme.HOVER)
        canvas.box(pip, fill, outline, radius=_PIP if side == blue else 2)
