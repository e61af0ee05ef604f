"""The duel's health bars and clock."""

import math

from pygame import FRect

from game.modes.duel import HEALTH
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.duel import DuelView
from game.ui.widgets.base import LayoutPart, Widget, WidgetState
from game.ui.widgets.layout import Column, FixedWidth, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label
from game.worlds.duel.engine import COMBO_GAP
from game.worlds.duel.moves import Action
from game.worlds.duel.state import FRAMES_PER_SECOND, MOST_ENERGY
from game.worlds.geometry import Point

_TRAIL_SPEED = 90  # the least speed, in health a second, at which a bar's white trail shrinks


def duel_bars(view: DuelView) -> LayoutPart:
    """Return a panel with both fighters' bars, and the clock between them."""
    duel = view.duel

    def seconds() -> str:
        return str(math.ceil((duel.terms.frames - duel.world.tick) / FRAMES_PER_SECOND))

    clock = FixedWidth(56, Label(seconds, 28, bold=True, anchor="center"))
    return Panel(
        Row(Stretch(_side_status(view, 0)), clock, Stretch(_side_status(view, 1))), theme.GAP
    )


def _side_status(view: DuelView, side: int) -> LayoutPart:
    """Return one side's name, figures and bars."""
    duel, colour = view.duel, theme.SIDE_COLOURS[side != view.ours]

    def name() -> str:
        return duel.sides[side].name[:24] + "  ●" * duel.scores[side].rounds_won

    def figures() -> str:
        me = duel.world.fighters()[side]
        combo = f"{me.combo} in a row!" * (me.combo > 1 and me.since_contact <= COMBO_GAP + 20)
        charged = me.energy >= duel.world.moves.entries[Action.NOVA].cost
        health = f"Health {max(HEALTH - me.hurt, 0)}" if duel.terms.knock_out else f"Took {me.hurt}"
        return "  ·  ".join(
            filter(None, [combo, "Super ready" * charged, f"Energy {me.energy}", health])
        )

    outer, inner = ("midleft", "midright")[:: 1 - 2 * side]
    words = (
        Label(name, 15, colour, bold=True, anchor=outer),
        Stretch(Label(figures, theme.SMALL, anchor=inner)),
    )
    return Column(Row(*words[:: 1 - 2 * side]), _Bars(view, side, colour), gap=2)


class _Bars(Widget):
    """One fighter's health bar above its energy bar. Both empty from the end nearest the clock."""

    focusable = False

    def __init__(self, view: DuelView, side: int, colour: Colour) -> None:
        super().__init__()
        self._duel, self._side, self._colour = view.duel, side, colour
        self._trailing = 0.0  # lags behind the damage taken, and the gap is drawn in white

    def measure(self, canvas: Canvas, width: float) -> Point:
        return 0.0, 22.0

    def animate(self, seconds: float) -> None:
        hurt = self._duel.world.fighters()[self._side].hurt
        self._trailing = min(
            hurt, self._trailing + max(_TRAIL_SPEED, 2 * (hurt - self._trailing)) * seconds
        )

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        fighters, rect = self._duel.world.fighters(), self.rect
        me = fighters[self._side]
        # Without knock-outs, the scale grows with the damage, so the bars only show who is ahead.
        full = (
            HEALTH
            if self._duel.terms.knock_out
            else max(HEALTH, *(1.15 * f.hurt for f in fighters))
        )

        def bar(top: float, height: float, share: float, colour: Colour) -> None:
            length = rect.width * min(max(share, 0.0), 1.0)
            left = rect.right - length if self._side else rect.left
            canvas.fill(FRect(left, rect.top + top, length, height), colour)

        bar(0, 14, 1, theme.BACKDROP)
        bar(0, 14, 1 - self._trailing / full, theme.WHITE)
        bar(0, 14, 1 - me.hurt / full, self._colour)
        bar(17, 5, 0.6, theme.BACKDROP)
        bar(17, 5, 0.6 * me.energy / MOST_ENERGY, theme.YELLOW)
