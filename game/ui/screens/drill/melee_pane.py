"""Fight or Flight on the drill screen.

Each brain commands a team of four on its own field (a copy of the ground). One field is shown
large, and the rest as thumbnails.
"""

import math

import numpy as np
import pygame
from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.melee import MeleeDrill
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.drill.pane import DrillPane
from game.ui.views.hud import vitals
from game.ui.views.melee import MeleeView, draw_thumbnail
from game.ui.widgets.base import LayoutPart, Widget, WidgetState
from game.ui.widgets.layout import cells
from game.ui.widgets.panel import Panel
from game.worlds.geometry import Point
from game.worlds.melee.state import BOT, NPCS, RULES, Task

_ACROSS, _MOST_ROWS = 25, 2
_GAP = 3
_REFRESH = 0.07  # seconds
_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -_ACROSS, pygame.K_DOWN: _ACROSS}


class MeleePane(DrillPane):
    """The pane for Fight or Flight, which shows one field large.

    That field is the player's if they are playing. Otherwise it is the selected team's, or with no
    selection the best team's.
    """

    drill: MeleeDrill
    view: MeleeView

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(stack, session, player_input, pace)
        self.view = MeleeView(self.drill.simulation, self._motion_policy)
        self.thumbnails = Thumbnails(self, session)
        self._featured = 0
        self._featured_tick = 0

    def update(self, seconds: float) -> None:
        drill, selected = self.drill, self._session.selected
        drill.opponent = selected
        # Let a trial play out before moving on to whoever is best now.
        if drill.world.trials["tick"][self._featured] < self._featured_tick:
            self._featured = drill.squad.ranking()[0]
        self._featured_tick = int(drill.world.trials["tick"][self._featured])
        field = self._featured if selected is None else selected
        self.view.field = drill.player_field if drill.person else field
        super().update(seconds)

    def footer(self) -> LayoutPart:
        return Panel(self.thumbnails, theme.GAP)

    def vitals(self) -> LayoutPart:
        drill = self.drill
        return vitals(
            lambda: int(drill.world.units["health"][drill.player_field, BOT]),
            RULES.health,
            lambda: f"Won {drill.player_kills}  ·  Lost {drill.player_deaths}",
        )

    def hints(self, by_keyboard: bool) -> list[str]:
        trial = self.drill.world.trial(self.view.field)
        if self.drill.person:
            keys = self._stack.keys
            aim = (
                f"{keys.name('attack')} swings"
                if trial.task == Task.FIGHT
                else "Cross the green line"
            )
            return [keys.moving, aim, "P stops playing"]
        caption = f"Team {self.view.field + 1} at {Task(trial.task).name.title()}"
        choosing = "Arrows choose a team" if by_keyboard else "Click a soldier or a small field"
        return [caption, f"Damage dealt {RULES.damage * trial.touches}", choosing]

    def celebrate(self) -> None:
        self.thumbnails.glow = 1.2

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        inspecting = self._session.selected is not None
        self.view.watched = self.drill.watched_npc(self.view.field) if inspecting else None
        self.view.draw(canvas, self.rect)

    def press(self, at: Point, button: int) -> None:
        drill = self.drill
        if drill.person:
            super().press(at, button)
        elif button == pygame.BUTTON_LEFT:
            npcs, (x, y) = drill.world.units[self.view.field, :NPCS], self.camera.to_world(*at)
            drill.npc = int(np.hypot(npcs["x"] - x, npcs["y"] - y).argmin())
            self._session.selected = min(self.view.field, len(drill.squad) - 1)

    def key(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or event.key not in (*_STEPS, pygame.K_RETURN):
            return False
        if event.key == pygame.K_RETURN:
            self.drill.npc = (self.drill.npc + 1) % NPCS
        slot = self.view.field if self._session.selected is None else self._session.selected
        self._session.selected = (slot + _STEPS.get(event.key, 0)) % len(self.drill.squad)
        return True


class Thumbnails(Widget):
    """A grid with a thumbnail of each team's field. Pressing a thumbnail selects that team."""

    def __init__(self, pane: MeleePane, session: TrainingSession) -> None:
        super().__init__("Fields")
        self.glow = 0.0
        """The seconds left for which the teams kept by a new milestone are outlined."""
        self._pane, self._session = pane, session
        self._count = min(len(pane.drill.squad), _ACROSS * _MOST_ROWS)
        self._rows = math.ceil(self._count / _ACROSS)
        # A small squad gets fewer columns, so its thumbnails are larger.
        self._across = min(max(self._count, _ACROSS // 2), _ACROSS)

    def cells(self) -> list[FRect]:
        """Return the rectangle of each thumbnail, in the order of the squad's slots."""
        return cells(self.rect.inflate(-4, -4), self._across, self._rows, _GAP)[: self._count]

    def measure(self, canvas: Canvas, width: float) -> Point:
        return width, self._rows * (width + _GAP) / self._across - _GAP

    def animate(self, seconds: float) -> None:
        super().animate(seconds)
        self.glow -= seconds

    def appearance(self) -> object:
        return self.age // _REFRESH

    def press(self, at: Point, button: int) -> None:
        under = (slot for slot, cell in enumerate(self.cells()) if cell.collidepoint(at))
        self._session.selected = next(under, self._session.selected)

    def key(self, event: pygame.Event) -> bool:
        return self._pane.key(event)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        drill, places = self._pane.drill, self.cells()
        dots = np.stack([drill.world.units[key][: self._count] for key in ("x", "y", "health")], -1)
        for cell, fighters, young in zip(places, dots.tolist(), drill.newborn(), strict=False):
            draw_thumbnail(canvas, cell, fighters, young)
        kept = drill.squad.ranking()[: drill.squad.settings.milestone_pool] if self.glow > 0 else []
        for slot in (slot for slot in (*kept, self._pane.view.field) if slot < self._count):
            canvas.box(places[slot].inflate(4, 4), None, theme.YELLOW, radius=3, weight=2)
        for slot, icon, colour in (mark for mark in self._pane.marks() if mark[0] < self._count):
            canvas.disc(corner := places[slot].inflate(-9, -9).topright, 6, theme.PANEL)
            art.icon(canvas, icon, corner, 9, colour)
