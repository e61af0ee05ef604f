"""Scores: who is left while a battle runs, and the result when a fight is over."""

from collections.abc import Callable, Generator, Iterator, Sequence

from pygame import FRect

from game.modes.battle import BattleResult
from game.training.coach import battle_advice
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import SIDE_COLOURS
from game.ui.views.hud import draw_meter
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import box, label, paragraph


def verdict(
    rect: FRect, result: BattleResult, names: tuple[str, str], advised: int | None = None
) -> Iterator[Widget]:
    """The winner, a table of both sides' figures, and advice for the side `advised`."""
    page = Cutter(rect)
    title, ink = "A tie", theme.TEXT
    if result.winner is not None:
        title, ink = f"{names[result.winner]} won", SIDE_COLOURS[result.winner]
    yield label(page.top(28, 8), title, 20, ink, bold=True)
    rows = {
        "": names,
        "Survivors": result.survivors,
        "Damage dealt": result.damage_dealt,
        "Accuracy": [f"{result.hits[side] / max(result.shots[side], 1):.0%}" for side in (0, 1)],
        "Friends hit": result.friendly_hits,
    }
    for name, values in rows.items():
        head, *cells = columns(page.top(23), 3, 4)
        yield label(head.union(cells[0]), name, colour=theme.MUTED)
        for cell, value, colour in zip(cells, values, SIDE_COLOURS, strict=True):
            ink = theme.TEXT if name else colour
            yield label(cell, str(value), colour=ink, anchor="midright", bold=not name)
    page.top(12)
    note = "Crosses mark where soldiers fell."
    if advised is not None:
        note = f"For {names[advised][:30]}: {battle_advice(result, advised)}\n\n{note}"
    yield paragraph(page.rest, note)


def tally(
    rect: FRect, names: tuple[str, str], counts: Callable[[], Sequence[int]], totals: Sequence[int]
) -> Widget:
    """Each side's name, its present count out of its total, and a bar for that share."""

    def paint(canvas: Canvas, area: FRect) -> None:
        rows = Cutter(area)
        for name, count, total, colour in zip(names, counts(), totals, SIDE_COLOURS, strict=True):
            line = rows.top(22)
            canvas.text(name, line.midleft, 15, colour, bold=True, width=line.width - 80)
            canvas.text(f"{count} of {total}", line.midright, anchor="midright")
            draw_meter(canvas, rows.top(8, 10), count / total, colour)

    return Picture(rect, paint)


def result_card(
    frame: FRect, fill: theme.Colour, title: str, ink: theme.Colour, score: str
) -> Generator[Widget, None, Cutter]:
    """A card with a `title` in `ink` over a line of `score`. Returns the room below them."""
    yield box(frame, fill)
    inside = Cutter(frame, 20)
    yield label(inside.top(30, 6), title, 22, ink, bold=True)
    yield label(inside.top(22), score, 15)
    return inside
