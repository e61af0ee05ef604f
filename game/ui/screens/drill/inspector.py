"""The right panel's page about one soldier, and the commands that select or replace one."""

from collections.abc import Iterator
from functools import partial

from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.melee import MeleeDrill
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.views.brain import draw_brain
from game.ui.views.sprites import sprite
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, paragraph
from game.ui.widgets.layer import Shortcuts
from game.worlds.measures import REWARDS

_LEGEND = (
    ("star", theme.YELLOW, "The best soldier"),
    ("cross", theme.PINK, "The next to be replaced"),
    ("soldier", theme.BLUE, "Judged on its past lives"),
    ("soldier", theme.YOUNG, "Newborn, not judged yet"),
)
_ROW = 16
_FULL_BAR = 3.0  # the largest score that one slider can give


class Inspector:
    """Shows the session's `selected` soldier, or how to select one."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        self._stack, self._session = stack, session

    def shortcuts(self) -> Shortcuts:
        """A key for each command."""
        return {"b": self._best, "n": self._next, "x": self._smite, "c": self._converge}

    def build(self, rect: FRect) -> Iterator[Widget]:
        """The page's widgets."""
        page, session = Cutter(rect), self._session
        if session.selected is None:
            text = "Click a soldier to see what it senses and how its brain works."
            yield paragraph(page.top(40, 4), text)
            tip = "Select the best soldier (B)"
            yield Button(page.top(30, 14), "Show the best", self._best, tip=tip)
            if page.rest.height >= 22 * len(_LEGEND):
                yield Picture(page.rest, _paint_legend)
            return
        if not session.drill.run:
            left, right = columns(page.bottom(30, 8), 2, 8)
            tip = "Replace this soldier with a newborn now (X)"
            yield Button(left, "Smite", self._smite, tip=tip)
            tip = "Replace all the others with variations of this one (C)"
            yield Button(right, "Converge", self._converge, tip=tip)
        yield Picture(page.rest, partial(_paint_soldier, session=session))

    def _best(self) -> None:
        self._session.selected = self._session.squad.ranking()[0]

    def _next(self) -> None:
        ranking, selected = self._session.squad.ranking(), self._session.selected
        place = -1 if selected is None else ranking.index(selected)
        self._session.selected = ranking[(place + 1) % len(ranking)]

    def _smite(self) -> None:
        if (slot := self._session.selected) is not None and self._session.can_replace_soldiers:
            self._session.smite(slot)
            self._session.selected = None
            self._stack.toast("Smitten: a newborn has its place. Ctrl+Z undoes that.")

    def _converge(self) -> None:
        if (slot := self._session.selected) is not None and self._session.can_replace_soldiers:
            self._session.converge(slot)
            self._stack.toast("Everyone is now a variation of this soldier. Ctrl+Z undoes that.")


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
    weights = squad.scorecard.weights
    for reward, weight, score in zip(REWARDS.values(), weights, scores, strict=True):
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
