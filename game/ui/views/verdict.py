"""The report on a battle, written for the side that lost."""

from pygame import FRect

from game.modes.battle import BattleResult
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import Cutter, columns

SIDE_COLOURS = (theme.BLUE, theme.ORANGE)


def advice(result: BattleResult, side: int) -> str:
    """The likeliest thing to train next, for a side that did not win."""
    shots, hits, theirs = result.shots[side], result.hits[side], result.hits[1 - side]
    if not hits:
        return (
            "They never landed a shot. Reward “Approach the enemy” and “Hit the enemy” on this map."
        )
    if result.friendly_hits[side] > hits / 4:
        return "Many of their shots hit friends. Punish “Hit friends” with friendly fire on."
    if hits / shots < 0.7 * theirs / max(result.shots[1 - side], 1):
        return "They were outshot. Reward “Hit the enemy” and punish “Fire rapidly”."
    return "They were caught out. Train here against the winners, and punish “Get hit”."


def draw_verdict(
    canvas: Canvas, rect: FRect, result: BattleResult, names: tuple[str, str], advised: int | None
) -> None:
    """The winner, both sides' figures, and `advice` for the side `advised`."""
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
        note = f"For {names[advised][:30]}: {advice(result, advised)}\n\n{note}"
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
