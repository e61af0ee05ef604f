"""The report on a battle, written for the side that lost."""

from pygame import FRect

from game.modes.battle import BattleResult
from game.training.coach import battle_advice
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets import Cutter, columns

SIDE_COLOURS = (theme.BLUE, theme.ORANGE)


def draw_verdict(
    canvas: Canvas, rect: FRect, result: BattleResult, names: tuple[str, str], advised: int | None
) -> None:
    """The winner, both sides' figures, and advice for the side `advised`."""
    page = Cutter(rect)
    title, ink = "A tie", theme.TEXT
    if result.winner is not None:
        title, ink = f"{names[result.winner]} won", SIDE_COLOURS[result.winner]
    canvas.text(title, page.top(28, 8).midleft, 20, ink, bold=True, width=rect.width)
    accuracy = [
        f"{hits / max(shots, 1):.0%}" for hits, shots in zip(result.hits, result.shots, strict=True)
    ]
    rows = {
        "": names,
        "Survivors": result.survivors,
        "Damage dealt": result.damage_dealt,
        "Accuracy": accuracy,
        "Friends hit": result.friendly_hits,
    }
    for name, values in rows.items():
        head, *cells = columns(page.top(23), 3, 4)
        canvas.text(name, head.midleft, colour=theme.MUTED)
        for cell, value, colour in zip(cells, values, SIDE_COLOURS, strict=True):
            ink = theme.TEXT if name else colour
            canvas.text(
                str(value),
                cell.midright,
                colour=ink,
                anchor="midright",
                bold=not name,
                width=cell.width,
            )
    page.top(12)
    note = "Crosses mark where soldiers fell."
    if advised is not None:
        note = f"For {names[advised][:30]}: {battle_advice(result, advised)}\n\n{note}"
    canvas.paragraph(note, page.rest)


def draw_counts(
    canvas: Canvas,
    rect: FRect,
    names: tuple[str, str],
    standing: tuple[int, int],
    sizes: tuple[int, int],
) -> None:
    """How many of each side are left."""
    rows = Cutter(rect)
    for name, left, size, colour in zip(names, standing, sizes, SIDE_COLOURS, strict=True):
        line, bar = rows.top(22), rows.top(8, 10)
        canvas.text(name, line.midleft, 15, colour, bold=True, width=line.width - 80)
        canvas.text(f"{left} of {size}", line.midright, anchor="midright")
        canvas.fill(bar, theme.LINE)
        canvas.fill(FRect(bar.topleft, (bar.width * left / size, bar.height)), colour)
