"""What is drawn over an arena."""

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.arena import draw_meter
from game.worlds.geometry import Point


def draw_hud(canvas: Canvas, rect: FRect, health: int, full_health: int, score: str) -> None:
    """The player's health and score."""
    canvas.box(rect, theme.BACKDROP, theme.LINE)
    canvas.text(f"Health {max(health, 0)}", (rect.left + 10, rect.centery), bold=True)
    meter = FRect(rect.left + 84, rect.centery - 4, 110, 8)
    draw_meter(canvas, meter, health / full_health, theme.YELLOW)
    canvas.text(score, (rect.right - 10, rect.centery), anchor="midright")


def draw_banner(canvas: Canvas, top: Point, text: str, room: float = 900) -> None:
    """Something that the player needs to know now."""
    lines = canvas.wrap(text, room / 1.06 - 28, theme.BODY)  # bold type is a little wider
    width = max(canvas.text_width(line, bold=True) for line in lines)
    box = FRect(0, 0, width + 28, 14 + 18 * len(lines))
    box.midtop = top
    canvas.box(box, theme.BACKDROP, theme.YELLOW, radius=16)
    for row, line in enumerate(lines):
        at = box.centerx, box.top + 16 + 18 * row
        canvas.text(line, at, colour=theme.YELLOW, anchor="center", bold=True)
