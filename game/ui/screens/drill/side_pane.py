"""The drill screen's view while sides are judged: one battle, and the last round's results."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.sides import SideDrill
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.drill.arena_pane import ArenaPane
from game.ui.screens.drill.scrimmage import scrimmage_strip
from game.ui.views.families import draw_crest
from game.ui.views.territory import draw_points
from game.ui.widgets.base import LayoutPart, WidgetState
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Grid, Stretch
from game.ui.widgets.text import aside
from game.worlds.geometry import Point
from game.worlds.pieces import SELF_PLAY

_MOST_BARS = 12
_BAR_SIZE = 16, 56
_BAR_TIP = (
    "One side of the last round. Its bar points up for a win and down for a loss, and is longer "
    "for a wider margin. Press it to watch that brain."
)


class SidePane(ArenaPane):
    """Shows a side of one brain's copies in a whole battle. Selecting a soldier shows its side."""

    drill: SideDrill
    _pales = False  # nearly every side on show is being judged for the first time

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(stack, session, player_input, pace)
        self.drill.watched = True

    def update(self, seconds: float) -> None:
        if (selected := self._session.selected) not in (None, self.drill.shown):
            assert selected is not None
            self.drill.show(selected)
        self._follow_battle()
        super().update(seconds)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._follow_battle()
        super().draw(canvas, look)
        if points := self.drill.simulation.territory:
            draw_points(canvas, self.camera, points, ("Yours", "Theirs"))

    def footer(self) -> LayoutPart:
        select = partial(setattr, self._session, "selected")
        bars = Grid((ResultBar(self.drill, number, select) for number in range(_MOST_BARS)), gap=2)
        return scrimmage_strip(
            self._stack, self._session, Column(aside(self._caption), Stretch(bars), gap=2)
        )

    def _follow_battle(self) -> None:
        if self.view.arena is not self.drill.arena:
            self.view.watch(self.drill.arena)
            self.view.watched = 0

    def _caption(self) -> str:
        drill = self.drill
        opponent, slot = drill.simulation.spec.names[1], drill.shown
        side = "A past side" if slot is None else f"{drill.squad.roster[slot].name}'s side"
        wins = sum(each.life.won for each in drill.results.values())
        last = f"{wins} of {len(drill.results)} new brains won" if drill.results else "First round"
        return f"{last}  ·  {side} v {'champions' if opponent == SELF_PLAY else opponent}"


class ResultBar(Button):
    """A bar for the result of one side of the last round. Pressing it selects that side's brain."""

    def __init__(self, drill: SideDrill, number: int, select: Callable[[int], object]) -> None:
        super().__init__(f"Side {number + 1}", self._select, tip=_BAR_TIP)
        self._drill, self._number, self._on_select = drill, number, select

    def measure(self, canvas: Canvas, width: float) -> Point:
        return _BAR_SIZE

    def appearance(self) -> object:
        return self._drill.rounds, self._drill.shown

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        slot, rect = self._slot(), self.rect
        chosen = slot is not None and slot == self._drill.shown
        canvas.box(
            rect,
            theme.CONTROL,
            theme.YELLOW if chosen else theme.MUTED if look.hovered else None,
            3,
        )
        if slot is None:
            return
        life = self._drill.results[slot].life
        height = max(min(abs(life.lead), 1.0) * (rect.height / 2 - 3), 2)
        bar = FRect(rect.left + 4, rect.centery - height * life.won, rect.width - 8, height)
        canvas.fill(bar, theme.BLUE if life.won else theme.ORANGE)
        crest_at = rect.centerx, rect.centery + (11 if life.won else -11)
        draw_crest(canvas, self._drill.squad.roster[slot].family, crest_at, 5)

    def _slot(self) -> int | None:
        """Return the slot of this bar's side, counting from the best result."""
        results = self._drill.results
        best_first = sorted(results, key=lambda slot: -results[slot].life.lead)
        return best_first[self._number] if self._number < len(best_first) else None

    def _select(self) -> None:
        if (slot := self._slot()) is not None:
            self._on_select(slot)
