"""The card that ends a fight or a mission, with a cheering robot and confetti."""

import math
import random
from collections.abc import Iterator, Sequence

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

_WIDTH = 380
_PODIUM = FRect(WIDTH / 2 - 110, HEIGHT - 300, 220, 352)  # the part of the duel's stage on show
_CONFETTI_PIECES, _CONFETTI_SECONDS = 110, 4.5
_CONFETTI_COLOURS = theme.YELLOW, theme.PINK, theme.GREEN, theme.WHITE


def result_card(
    title: str,
    winner: int | None,
    parts: Sequence[LayoutPart | None],
    buttons: Sequence[LayoutPart],
    festive: bool = False,
) -> LayoutPart:
    """Build a result card at the right of its space, so that the action can be shown beside it.

    `winner` is 0 for the player's side, 1 for the other side, or None for a tie. Confetti falls if
    the player's side won. With `festive`, it falls for either winner.
    """
    ink = theme.TEXT if winner is None else SIDE_COLOURS[winner]
    name = Pinned("midleft", Paragraph(title, 24, ink, bold=True))
    head = Row(_Mascot(winner), Stretch(name), gap=theme.PAD)
    card = Panel(Column(head, *parts, _Buttons(buttons), gap=10), 14, ink)
    won = result_sound(winner, festive) == "victory"
    confetti = _Confetti(theme.ARMOUR[winner or 0]) if won else None
    return Overlay(confetti, Pinned("midright", FixedWidth(_WIDTH, card)))


def result_sound(winner: int | None, festive: bool = False) -> str:
    """Return the name of the sound for a result. The arguments are those of `result_card`."""
    return "tie" if winner is None else "victory" if festive or winner == 0 else "defeat"


def battle_summary(result: BattleResult, debrief: Debrief, ours: int = 0) -> list[LayoutPart]:
    """Build the parts of a battle's card: why it ended, its best soldier, and each side's figures.

    The player's side, `ours`, comes first in each pair of figures.
    """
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

        name = Paragraph(f"Best soldier: {best.name}", bold=True)
        words = Column(name, aside(best.deeds), gap=0)
        parts.append(Row(Picture(badge, (42, 42)), Stretch(Pinned("midleft", words))))
    return [*parts, Grid((cell(name, pair) for name, pair in rows.items()), 3)]


class _Buttons(Overlay):
    """Buttons in rows of two, or one above another if their labels are too wide for that."""

    def __init__(self, buttons: Sequence[LayoutPart]) -> None:
        super().__init__(*buttons)

    def measure(self, canvas: Canvas, width: float) -> Point:
        return self._rows(canvas, width).measure(canvas, width)

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        return self._rows(canvas, rect.width).place(canvas, rect)

    def _rows(self, canvas: Canvas, width: float) -> LayoutPart:
        across = 2 if 2 * super().measure(canvas, width)[0] < width else 1
        alone = len(self.parts) % across  # the first is the main one, so it gets any spare room
        rest = [Grid(self.parts[alone:], across)] * (len(self.parts) > alone)
        return Column(*self.parts[:alone], *rest, gap=6)


class _Mascot(Widget):
    """A robot of the winning side cheering, or after a tie, one of the player's sitting down."""

    focusable = False

    def __init__(self, winner: int | None) -> None:
        super().__init__()
        self._figure = JointedFigure(theme.ARMOUR[winner or 0])
        self._pose, self._time, self._still = slumped if winner is None else cheering, 0.3, False
        self._figure.update(self._pose(self._time), 1.0)

    def measure(self, canvas: Canvas, width: float) -> Point:
        return 76.0, 108.0

    def animate(self, seconds: float) -> None:
        self._time += seconds * (not self._still)
        self._figure.update(self._pose(self._time), seconds)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._still, camera = canvas.calm, stage_camera(self.rect, _PODIUM)
        draw_stage(canvas, camera)
        with canvas.clipped(self.rect):
            self._figure.draw(canvas, camera.to_screen(WIDTH / 2, HEIGHT), camera.zoom)


class _Confetti(Widget):
    """Confetti that falls once, across the whole window."""

    focusable = False

    def __init__(self, paint: Colour) -> None:
        super().__init__()
        rng, colours = random.Random(0), (paint, paint, *_CONFETTI_COLOURS)
        self._pieces = [
            (rng.random(), rng.random(), rng.uniform(1, 1.8), rng.choice(colours))
            for _ in range(_CONFETTI_PIECES)
        ]
        self._time = 0.0

    def animate(self, seconds: float) -> None:
        self._time += seconds

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        for across, delay, speed, colour in (
            () if canvas.calm or self._time > _CONFETTI_SECONDS else self._pieces
        ):
            down = speed * 2.1 * self._time / _CONFETTI_SECONDS - delay
            swing = 5 * self._time + 40 * delay
            at = (
                across * canvas.rect.width + 14 * math.sin(swing),
                down * canvas.rect.height,
            )
            art.draw(canvas, "effects/confetti", at, 1.2, round(swing * speed * 2) / 2, colour)
