"""The panel that shows what one soldier of a battle senses, aims at and thinks."""

from pygame import FRect

from game.control.reflexes import plain_words
from game.modes.playback import Playback
from game.modes.spec import MatchSpec
from game.play.insight import BattleInsight
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.arena import ArenaView
from game.ui.views.brain import draw_brain
from game.ui.views.robots import draw_ring
from game.ui.views.senses import draw_senses
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, FixedWidth, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, aside
from game.worlds.arena.kits import kit_noun
from game.worlds.arena.world import ArenaWorld
from game.worlds.world import NOBODY

_WIDTH, _BRAIN_HEIGHT = 262, 250
_CATCHING_UP = 0.008  # the seconds of each frame that may go to finding the moment on show


class BattleInspector:
    """Looks inside one `unit` of the battle `spec`, at the tick that the `playback` shows."""

    def __init__(self, spec: MatchSpec, playback: Playback, unit: int) -> None:
        self.unit, self._spec, self._playback = unit, spec, playback
        self._insight = BattleInsight(spec, playback.recording.commands)
        self.ready = False
        """Whether the brains on show are those of the tick on show."""

    @property
    def world(self) -> ArenaWorld:
        """The battle's world, with all that its soldiers sense."""
        return self._insight.match.world

    def update(self) -> None:
        """Catch up with the playback, for a part of one frame."""
        self.ready = self._insight.go_to(self._playback.tick, _CATCHING_UP)

    def build(self, close: Callback) -> LayoutPart:
        """Return the panel."""
        side, first = int(self.unit >= self._playback.split), self._spec.sides[0].soldiers
        soldier = (*first, *self._spec.sides[1].soldiers)[self.unit]
        name = Label(self._name_of(self.unit), 15, theme.SIDE_COLOURS[side], bold=True)
        shut = Button("Close", close, tip="Close (Esc)", icon="cross", size="small")
        parts = (
            Row(Stretch(name), shut),
            aside(lambda: f"{kit_noun(soldier.kit).capitalize()}  ·  {self._health()}"),
            aside(self._target),
            Paragraph(plain_words(soldier.genome), theme.SMALL, theme.YELLOW),
            Picture(self._paint_brain, (0, _BRAIN_HEIGHT)),
        )
        return Pinned("topright", FixedWidth(_WIDTH, Panel(Column(*parts, gap=3), 8)))

    def draw_on(self, canvas: Canvas, view: ArenaView) -> None:
        """Ring the soldier in the arena, and draw what it senses."""
        if self.ready:
            draw_senses(canvas, view, self.world, self.unit)
        draw_ring(canvas, view.place_of(self.unit), 21 * view.robot_zoom, theme.WHITE)

    def _name_of(self, unit: int) -> str:
        names, split = self._playback.recording.soldier_names, self._playback.split
        return names[unit] if names else f"No. {unit - split * (unit >= split) + 1}"

    def _health(self) -> str:
        unit = self._playback.units[self.unit]
        return f"health {unit.health} of {unit.full_health}" if unit.health > 0 else "down"

    def _target(self) -> str:
        unit = self.world.units[self.unit]
        if not self.ready or unit.health <= 0:
            return "" if self.ready else "Finding this moment…"
        if unit.target != NOBODY:
            return f"Its target is {self._name_of(unit.target)}."
        return (
            "It sees no enemy."
            if unit.quarry == NOBODY
            else f"It sees {self._name_of(unit.quarry)}."
        )

    def _paint_brain(self, canvas: Canvas, rect: FRect) -> None:
        if self.ready and self._playback.units["health"][self.unit] > 0:
            draw_brain(canvas, rect, self._insight.activity(self.unit))
        else:
            canvas.box(rect, theme.BACKDROP)
