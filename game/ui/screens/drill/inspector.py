"""The right panel's page about one soldier, and the commands that select or replace one."""

import math
from functools import partial

from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.melee import MeleeDrill
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.views.brain import draw_brain
from game.ui.views.robots import portrait
from game.ui.widgets.base import Part, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.layout import Column, Grid, Row, Stretch
from game.ui.widgets.text import Label, aside, note
from game.worlds.arena.kits import RIFLE
from game.worlds.measures import REWARDS

_LEGEND = (
    ("star", theme.YELLOW, "The best soldier"),
    ("cross", theme.PINK, "The next to be replaced"),
    (portrait(RIFLE, theme.OURS), theme.YOUNG, "Pale: newborn, not judged yet"),
)
_FULL_BAR = 3.0  # the largest score that one slider can give
_BRAIN_HEIGHT = 300
_REFRESH = 0.12  # seconds


class Inspector:
    """Shows the session's `selected` soldier, or how to select one."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        self._stack, self._session = stack, session

    def shortcuts(self) -> Shortcuts:
        """A key for each command."""
        return {"b": self._best, "n": self._next, "x": self._smite, "c": self._converge}

    def build(self) -> Part:
        """The page."""
        session = self._session
        if (slot := session.selected) is None:
            text = note("Click a soldier to see what it senses and how its brain works.")
            best = Button(
                "Show the best", self._best, tip="Select the best soldier (B)", size="small"
            )
            return Column(text, *(_legend_line(*line) for line in _LEGEND), best, gap=6)
        kind = "Team" if isinstance(session.drill, MeleeDrill) else "Soldier"
        title = Row(
            Label(f"{kind} {slot + 1}", bold=True),
            Stretch(aside(partial(self._standing, slot), "midright")),
        )
        weights = zip(REWARDS.values(), session.squad.scorecard.weights, strict=True)
        scores = (
            Grid(
                [
                    aside(reward.label),
                    Picture(partial(self._paint_score, slot, number), every=_REFRESH),
                ],
                gap=0,
            )
            for number, (reward, weight) in enumerate(weights)
            if weight
        )
        brain = Picture(
            lambda c, rect: draw_brain(c, rect, session.drill.activity(slot)),
            (0, _BRAIN_HEIGHT),
            every=_REFRESH,
        )
        smite = Button(
            "Smite", self._smite, tip="Replace this soldier with a newborn now (X)", size="small"
        )
        tip = "Replace all the others with variations of this one (C)"
        commands = Grid([smite, Button("Converge", self._converge, tip=tip, size="small")])
        return Column(
            title, Column(*scores, gap=0), brain, None if session.drill.run else commands, gap=5
        )

    def _standing(self, slot: int) -> str:
        squad = self._session.squad
        if lives := int(squad.scorecard.trials[slot]):
            rank = squad.ranking().index(slot) + 1
            return f"rank {rank} of {squad.judged}, {lives} {'life' if lives == 1 else 'lives'}"
        return f"rank {slot + 1} of {len(squad)}" if self._session.drill.run else "newborn"

    def _paint_score(self, slot: int, reward: int, canvas: Canvas, rect: FRect) -> None:
        """A bar to the right for a score above the squad's mean, and to the left for one below."""
        card = self._session.squad.scorecard
        score = float(card.contributions()[slot, reward]) if card.trials[slot] else None
        figure = "–" if score is None else f"{score:+.1f}".replace("-", "−")
        canvas.text(figure, rect.midright, theme.SMALL, anchor="midright")
        track = FRect(rect.left + 8, rect.centery - 3, rect.width - 40, 6)
        length = (score or 0.0) / _FULL_BAR * track.width / 2
        canvas.fill(track, theme.CONTROL)
        bar = FRect(track.centerx + min(length, 0), track.top, max(abs(length), 1), track.height)
        canvas.fill(bar.clip(track), theme.BLUE if length >= 0 else theme.ORANGE)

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


def _legend_line(icon: str, colour: theme.Colour, meaning: str) -> Part:
    sign = Picture(
        lambda canvas, rect: art.icon(canvas, icon, rect.center, 16, colour),
        (18, 18),
        every=math.inf,
    )
    return Row(sign, aside(meaning))
