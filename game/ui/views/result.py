"""The end of a fight or a mission: a card with a cheering robot, and confetti."""

import math
import random
from collections.abc import Sequence

from pygame import FRect

from game.modes.debrief import Debrief
from game.modes.match import BattleResult
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import SIDE_COLOURS, Colour
from game.ui.views.duel import draw_stage, stage_camera
from game.ui.views.figure import JointedFigure, cheering, slumped
from game.ui.views.robots import draw_badge
from game.ui.widgets.base import LayoutPart, Picture, Widget, WidgetState
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, aside
from game.worlds.duel.state import HEIGHT, WIDTH
from game.worlds.geometry import Point

_WIDTH = 680
_PODIUM = FRect(WIDTH / 2 - 110, HEIGHT - 300, 220, 352)  # the part of the stage behind the robot
_PIECES, _FALLING = 110, 4.5  # of confetti, and for how many seconds
_PAPERS = theme.YELLOW, theme.PINK, theme.GREEN, theme.WHITE


def result_card(
    title: str,
    won: int | None,
    parts: Sequence[LayoutPart | None],
    buttons: Sequence[LayoutPart],
    festive: bool = False,
) -> LayoutPart:
    """A card in the middle. `won` is 0 for the player's side, 1 for the other, or None.

    There is confetti if the player's side won, or if it is `festive` anyway.
    """
    ink = theme.TEXT if won is None else SIDE_COLOURS[won]
    words = Column(Label(title, 30, ink, bold=True), *parts, Stretch(), Grid(buttons), gap=10)
    card = Panel(Row(_Mascot(won), Stretch(words), gap=20), 20, ink)
    confetti = _Confetti(theme.ARMOUR[won]) if won == 0 or (festive and won) else None
    return Overlay(confetti, Pinned("center", FixedWidth(_WIDTH, card)))


def battle_summary(result: BattleResult, debrief: Debrief, ours: int = 0) -> list[LayoutPart]:
    """Why it ended so, the best soldier, and both sides' figures with the player's first."""
    rows: dict[str, Sequence[object]] = {
        "Standing": result.survivors,
        "Damage": result.damage_dealt,
        "Accuracy": [
            f"{min(h / max(s, 1), 1):.0%}" for h, s in zip(result.hits, result.shots, strict=True)
        ],
    }
    extras = {"Friends hit": result.friendly_hits, "Lost to pits": debrief.plunges}
    rows |= {name: pair for name, pair in extras.items() if any(pair)}

    def cell(name: str, pair: Sequence[object]) -> LayoutPart:
        first, second = (
            Label(str(pair[n != ours]), 15, SIDE_COLOURS[n], bold=True) for n in (0, 1)
        )
        return Column(aside(name), Row(first, aside("to"), second, gap=5), gap=0)

    parts: list[LayoutPart] = [Paragraph(debrief.why, 15)]
    if best := debrief.best:
        paint = theme.ARMOUR[best.side != ours]

        def badge(canvas: Canvas, rect: FRect) -> None:
            draw_badge(canvas, best.kit, paint, rect.center, 21, theme.YELLOW)

        words = Column(Label(f"Best soldier: {best.name}", bold=True), aside(best.deeds), gap=0)
        parts.append(Row(Picture(badge, (42, 42)), Stretch(Pinned("midleft", words))))
    return [*parts, Grid(cell(name, pair) for name, pair in rows.items())]


class _Mascot(Widget):
    """One of the winners on the stage, or for a tie, one of the player's sitting down."""

    focusable = False

    def __init__(self, won: int | None) -> None:
        super().__init__()
        self._figure = JointedFigure(theme.ARMOUR[won or 0])
        self._pose, self._time, self._still = slumped if won is None else cheering, 0.3, False
        self._figure.update(self._pose(self._time), 1.0)

    def measure(self, canvas: Canvas, width: float) -> Point:
        return 150.0, 200.0

    def animate(self, seconds: float) -> None:
        self._time += seconds * (not self._still)
        self._figure.update(self._pose(self._time), seconds)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._still, camera = canvas.calm, stage_camera(self.rect, _PODIUM)
        draw_stage(canvas, camera)
        with canvas.clipped(self.rect):
            self._figure.draw(canvas, camera.to_screen(WIDTH / 2, HEIGHT), camera.zoom)


class _Confetti(Widget):
    """Falls once over the whole of its rectangle."""

    focusable = False

    def __init__(self, paint: Colour) -> None:
        super().__init__()
        dice, papers = random.Random(0), (paint, paint, *_PAPERS)
        self._pieces = [
            (dice.random(), dice.random(), dice.uniform(1, 1.8), dice.choice(papers))
            for _ in range(_PIECES)
        ]
        self._time = 0.0

    def animate(self, seconds: float) -> None:
        self._time += seconds

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        for across, late, speed, paper in (
            () if canvas.calm or self._time > _FALLING else self._pieces
        ):
            down, swing = speed * 2.1 * self._time / _FALLING - late, 5 * self._time + 40 * late
            at = (
                self.rect.left + across * self.rect.width + 14 * math.sin(swing),
                down * canvas.rect.height,
            )
            art.draw(canvas, "effects/confetti", at, 1.2, round(swing * speed * 2) / 2, paper)
