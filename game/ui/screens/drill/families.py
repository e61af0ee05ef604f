"""The right panel's page about the squad's families."""

from functools import partial

from pygame import FRect

from game.play.session import TrainingSession
from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.views.families import draw_crest, draw_families
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column

_LISTED = 4  # families
_REFRESH = 0.5  # seconds
_TIP = (
    "A child joins its fitter parent's family, and wears its colour on its head. A large "
    "family buds off new ones. Each band is one family's share of the squad."
)


def page(session: TrainingSession, then_and_now: Callback) -> LayoutPart:
    """Return the page: a chart of each family's share of the squad, and a list of the largest.

    `then_and_now` opens the screen that compares the squad with an earlier version of itself.
    """
    chart = Picture(
        lambda c, rect: draw_families(c, rect, session.families), (0, 150), _TIP, _REFRESH
    )
    height = _LISTED * line_height(theme.BODY)
    largest = Picture(partial(_paint_largest, session), (0, height), every=_REFRESH)
    tip = "Watch the squad as it was, beside the squad as it is (Y)"
    return Column(
        chart, largest, Button("Then and now", then_and_now, tip=tip, size="small"), gap=6
    )


def _paint_largest(session: TrainingSession, canvas: Canvas, rect: FRect) -> None:
    for row, (name, size) in enumerate(session.squad.roster.families().most_common(_LISTED)):
        y = rect.top + (row + 0.5) * rect.height / _LISTED
        draw_crest(canvas, name, (rect.left + 7, y), 6)
        canvas.text(name, (rect.left + 20, y), width=rect.width - 60)
        canvas.text(str(size), (rect.right, y), colour=theme.MUTED, anchor="midright")
