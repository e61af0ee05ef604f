"""Bars, the health display and banners, which are drawn over an arena or in a panel."""

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.worlds.geometry import Point


def draw_meter(canvas: Canvas, rect: FRect, share: float, colour: Colour) -> None:
    """A bar that is `share` full."""
    canvas.fill(rect, theme.LINE)
    canvas.fill(FRect(rect.topleft, (rect.width * min(max(share, 0.0), 1.0), rect.height)), colour)


def draw_hud(canvas: Canvas, top: Point, health: int, full_health: int, score: str) -> None:
    """The player's health and score, in a box whose top is centred on `top`."""
    rect = FRect(0, 0, 400, 30).move_to(midtop=top)
    canvas.box(rect, theme.BACKDROP, theme.LINE)
    canvas.text(f"Health {max(health, 0)}", (rect.left + 10, rect.centery), bold=True)
    meter = FRect(rect.left + 84, rect.centery - 4, 110, 8)
    draw_meter(canvas, meter, health / full_health, theme.YELLOW)
    canvas.text(score, (rect.right - 10, rect.centery), anchor="midright")


def draw_banner(canvas: Canvas, top: Point, text: str, room: float = 900) -> None:
    """An urgent message, wrapped to `room`, in a box whose top is centred on `top`."""
    lines = canvas.wrap(text, room / 1.06 - 28, theme.BODY)  # bold type is a little wider
    width = max(canvas.text_width(line, bold=True) for line in lines)
    box = FRect(0, 0, width + 28, 14 + 18 * len(lines)).move_to(midtop=top)
    canvas.box(box, theme.BACKDROP, theme.YELLOW, radius=16)
    for row, line in enumerate(lines):
        at = box.centerx, box.top + 16 + 18 * row
        canvas.tag(line, at, theme.BODY, theme.YELLOW)
