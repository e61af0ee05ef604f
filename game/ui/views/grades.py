"""A line of a report card."""

from pygame import FRect

from game.training.report_card import Grade
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.hud import draw_meter

TICKS_A_FRAME = 6
"""How much testing a report card gets through: about a millisecond's worth."""


def draw_grade(canvas: Canvas, rect: FRect, title: str, grade: Grade | None) -> None:
    """A milestone's name and share, over a bar."""
    ink = theme.MUTED if grade is None else theme.GREEN if grade.passed else theme.ORANGE
    mark = f"{'✓ ' * grade.passed}{grade.share:.0%}" if grade else "testing…"
    y, room = rect.centery - 3, rect.width - canvas.text_width(mark, bold=True) - 8
    canvas.text(title, (rect.left, y), width=room)
    canvas.text(mark, (rect.right, y), colour=ink, anchor="midright", bold=True)
    draw_meter(canvas, FRect(rect.left, y + 9, rect.width, 4), grade.share if grade else 0.0, ink)
