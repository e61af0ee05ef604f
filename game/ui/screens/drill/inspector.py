"""The right panel's page about one soldier."""

from collections.abc import Iterator

from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.melee import MeleeDrill
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screens.drill.selection import Selection
from game.ui.views.brain import draw_brain
from game.ui.views.ground import sprite
from game.ui.widgets import Button, Cutter, Picture, Widget, columns, paragraph
from game.worlds.measures import REWARDS

_LEGEND = (
    ("star", theme.YELLOW, "The best soldier"),
    ("cross", theme.PINK, "The next to be replaced"),
    ("soldier", theme.BLUE, "Judged on its past lives"),
    ("soldier", theme.YOUNG, "Newborn, not judged yet"),
)
_ROW = 16
_FULL_BAR = 3.0  # the largest score that one slider can give


def build(rect: FRect, session: TrainingSession, selection: Selection) -> Iterator[Widget]:
    """The selected soldier, or how to select one."""
    page = Cutter(rect)
    if session.selected is None:
        yield paragraph(
            page.top(40, 4), "Click a soldier to see what it senses and how its brain works."
        )
        tip = "Select the best soldier (B)"
        yield Button(page.top(30, 14), "Show the best", selection.choose_best, tip=tip)
        if page.rest.height >= 22 * len(_LEGEND):
            yield Picture(page.rest, _paint_legend)
        return
    if session.drill.run:
        yield Picture(page.rest, lambda canvas, area: _paint_soldier(canvas, area, session))
        return
    left, right = columns(page.bottom(30, 8), 2, 8)
    yield Picture(page.rest, lambda canvas, area: _paint_soldier(canvas, area, session))
    yield Button(left, "Smite", selection.smite, tip="Replace this soldier with a newborn now (X)")
    tip = "Replace all the others with variations of this one (C)"
    yield Button(right, "Converge", selection.converge, tip=tip)


def _paint_legend(canvas: Canvas, rect: FRect) -> None:
    rows = Cutter(rect)
    for shape, colour, meaning in _LEGEND:
        x, y = rows.top(22).midleft
        sprite(canvas, shape, colour, (x + 8, y), 6)
        canvas.text(meaning, (x + 26, y), theme.SMALL, theme.MUTED)


def _paint_soldier(canvas: Canvas, rect: FRect, session: TrainingSession) -> None:
    slot, squad, page = session.selected, session.squad, Cutter(rect)
    if slot is None:
        return
    lives, title = int(squad.scorecard.trials[slot]), page.top(20, 4)
    kind = "Team" if isinstance(session.drill, MeleeDrill) else "Soldier"
    canvas.text(f"{kind} {slot + 1}", title.midleft, bold=True)
    standing = f"rank {slot + 1} of {len(squad)}" if session.drill.run else "newborn"
    if lives:
        rank = squad.ranking().index(slot) + 1
        standing = f"rank {rank} of {squad.judged}  ·  {lives} {'life' if lives == 1 else 'lives'}"
    canvas.text(standing, title.midright, theme.SMALL, theme.MUTED, anchor="midright")

    scores = squad.scorecard.contributions()[slot].tolist()
    for reward, weight, score in zip(
        REWARDS.values(), squad.scorecard.weights, scores, strict=True
    ):
        if weight:
            _paint_score(canvas, page.top(_ROW), reward.label, score if lives else None)
    page.top(6)
    draw_brain(canvas, page.rest, session.drill.activity(slot))


def _paint_score(canvas: Canvas, rect: FRect, name: str, score: float | None) -> None:
    """A bar to the right for a score above the squad's mean, and to the left for one below."""
    row = Cutter(rect)
    canvas.text(name, row.left(116).midleft, theme.SMALL, theme.MUTED, width=116)
    figure = "–" if score is None else f"{score:+.1f}".replace("-", "−")
    canvas.text(figure, row.right(30, 4).midright, theme.SMALL, anchor="midright")
    track = row.rest.inflate(0, -10)
    canvas.fill(track, theme.CONTROL)
    length = (score or 0.0) / _FULL_BAR * track.width / 2
    bar = FRect(track.centerx + min(length, 0), track.top, max(abs(length), 1), track.height)
    canvas.fill(bar, theme.BLUE if length >= 0 else theme.ORANGE)
