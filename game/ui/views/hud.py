"""What is drawn over an arena or beside it: bars, health, banners, the score and the result."""

from collections.abc import Callable, Generator, Iterator, Sequence

from pygame import FRect

from game.modes.battle import BattleResult
from game.training.coach import battle_advice
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import SIDE_COLOURS, Colour
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import box, label, paragraph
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


def verdict(
    rect: FRect,
    result: BattleResult,
    names: tuple[str, str],
    advised: int | None = None,
    tactical: bool = True,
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
        "Accuracy": [
            f"{min(result.hits[side] / max(result.shots[side], 1), 1):.0%}" for side in (0, 1)
        ],
        "Friends hit": result.friendly_hits,
    }
    if tactical and not any(result.friendly_hits):
        del rows["Friends hit"]
    for name, values in rows.items():
        head, *cells = columns(page.top(23), 3, 4)
        yield label(head.union(cells[0]), name, colour=theme.MUTED)
        for cell, value, colour in zip(cells, values, SIDE_COLOURS, strict=True):
            ink = theme.TEXT if name else colour
            yield label(cell, str(value), colour=ink, anchor="midright", bold=not name)
    page.top(12)
    note = "Crosses mark where soldiers fell."
    if advised is not None:
        note = f"For {names[advised][:30]}: {battle_advice(result, advised, tactical)}\n\n{note}"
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
