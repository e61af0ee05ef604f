"""What is drawn over an arena."""

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.views.arena import draw_meter


def draw_hud(canvas: Canvas, rect: FRect, health: int, full_health: int, score: str) -> None:
    """The player's health and score."""
    canvas.box(rect, theme.BACKDROP, theme.LINE)
    canvas.text(f"Health {max(health, 0)}", (rect.left + 10, rect.centery), bold=True)
    meter = FRect(rect.left + 84, rect.centery - 4, 110, 8)
    draw_meter(canvas, meter, health / full_health, theme.YELLOW)
    canvas.text(score, (rect.right - 10, rect.centery), anchor="midright")


def draw_banner(canvas: Canvas, top: Point, text: str) -> None:
    """Something that the player needs to know now."""
    box = FRect(0, 0, canvas.text_width(text, bold=True) + 28, 32)
    box.midtop = top
    canvas.box(box, theme.BACKDROP, theme.YELLOW, radius=16)
    canvas.text(text, box.center, colour=theme.YELLOW, anchor="center", bold=True)
