"""The arena as a control: watch it, edit it, pick soldiers in it, or play in it."""

import contextlib
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from pygame import FRect

from game.arena.level import SELF_PLAY, Wall
from game.scenarios.drill import Drill
from game.scenarios.team import Team
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.host import Host
from game.ui.screens import pickers
from game.ui.screens.drill.editor import TOOLS, Editor
from game.ui.screens.drill.stage import Stage
from game.ui.screens.drill.toolbar import tool_buttons
from game.ui.screens.drill.workshop import Workshop
from game.ui.seat import Seat
from game.ui.views.arena import ArenaView
from game.ui.views.ground import Camera, sprite
from game.ui.views.hud import draw_hud
from game.ui.widgets.base import Look, Widget
from game.ui.widgets.listing import Item

_GRAB = 12.0  # layout units
_PICK = 26.0  # generous, since soldiers do not hold still
_CURSOR_STEP = 8.0
_ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}


class ArenaStage(Stage):
    """With the focus, the arrows move a cursor and Enter clicks."""

    def __init__(self, host: Host, workshop: Workshop, seat: Seat, drill: Drill) -> None:
        super().__init__(host, workshop, seat)
        self.editor = Editor(workshop, drill)
        self.view = ArenaView(drill.arena)
        self._drill = drill
        self._cursor: Point | None = None
        self._by_keyboard = False
        self._born = drill.newcomers.copy()

    @property
    def camera(self) -> Camera:
        return Camera.fitting(self._drill.level.size, self.rect)

    def update(self, seconds: float) -> None:
        drill, speed = self._drill, self._workshop.pace.speed
        self.view.update(seconds, self._host.sounds if speed <= 4 else None)
        born = np.flatnonzero(drill.newcomers != self._born)
        self._born = drill.newcomers.copy()
        for unit in drill.arena.units[born[:3]]:
            self.view.effects.ring((unit.x, unit.y), theme.mix(theme.YOUNG, theme.FLOOR, 0.4), 26)
        if len(born) and speed == 1:
            self._host.sounds.play("birth")

    def tools(self, rect: FRect) -> Iterator[Widget]:
        return tool_buttons(
            rect, self.editor, self._choose_tool, lambda: self._drill.intent is None
        )

    def hints(self, by_keyboard: bool) -> list[str]:
        if self._drill.intent is not None:
            return [
                "WASD or arrows move",
                "Space shoots, with aim assist",
                "or aim and click",
                "P stops playing",
            ]
        if by_keyboard:
            return ["Arrows move the cursor", "Enter clicks, picks up, puts down", "Delete deletes"]
        if self.editor.tool != "select":
            return [TOOLS[self.editor.tool].hint, "Esc cancels"]
        if self._workshop.selected is not None:
            return [
                "X smites",
                "C converges",
                "N selects the next",
                "Ctrl+Z undoes",
                "Esc deselects",
            ]
        return [
            "Click a soldier",
            "Drag anything else",
            "Right-click deletes",
            "P plays",
            "M sets a milestone",
        ]

    def cancel(self) -> bool:
        return self.editor.cancel()

    def celebrate(self) -> None:
        """Ring the soldiers that a milestone has just taken."""
        squad = self._drill.squad
        for slot in squad.ranking()[: min(len(squad.lessons[-1].milestone.pool), 40)]:
            unit = self._drill.arena.units[slot]
            self.view.effects.ring((unit.x, unit.y), theme.YELLOW, 60, 0.9)

    def draw(self, canvas: Canvas, look: Look) -> None:
        camera, squad, selected = self.camera, self._drill.squad, self._workshop.selected
        colours = [
            theme.BLUE if trials else theme.YOUNG for trials in squad.scorecard.trials.tolist()
        ]
        self.view.draw(canvas, camera, self._workshop.pace.blend, colours)
        radius = max(self._drill.arena.rules.radius * camera.zoom, 2.5)
        if selected is not None:
            self.view.draw_senses(canvas, camera, self._drill.arena, selected)
            canvas.disc(self.view.place_of(selected), radius + 5, theme.WHITE, weight=2)
        for slot, shape, colour in self._workshop.marks():
            x, y = self.view.place_of(slot)
            canvas.disc((x, y), radius + 2, colour, weight=1.5)
            sprite(canvas, shape, colour, (x, y - radius - 10), 7)
        if self._drill.intent is not None:
            self._draw_player(canvas, camera)
        elif self._cursor and (
            look.focused if self._by_keyboard else look.hovered or self.editor.busy
        ):
            self._draw_editing(canvas, camera, self._cursor)

    def press(self, at: Point, button: int) -> None:
        self._cursor, self._by_keyboard = at, False
        camera = self.camera
        if self._drill.intent is not None:
            if button == pygame.BUTTON_LEFT:
                self._seat.pull_trigger(at)
            return
        with self._refusals():
            if button == pygame.BUTTON_RIGHT:
                self.editor.erase(camera.to_world(*at), _GRAB / camera.zoom)
            elif button == pygame.BUTTON_LEFT:
                self._click(at)

    def move(self, at: Point, dragging: bool) -> None:
        self._cursor, self._by_keyboard = at, False
        if self._drill.intent is not None:
            self._seat.pointer = at
        elif dragging:
            self.editor.move(self.camera.to_world(*at))

    def release(self, at: Point) -> None:
        self._seat.trigger = False
        self.put_down()

    def erase_at_cursor(self) -> None:
        if self._cursor:
            self.press(self._cursor, pygame.BUTTON_RIGHT)

    def put_down(self) -> None:
        with self._refusals():
            self.editor.release()

    def key(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or self._drill.intent is not None:
            return False
        camera = self.camera
        x, y = self._cursor or camera.rect.center
        if event.key in _ARROWS:
            step = _CURSOR_STEP * (5 if event.mod & pygame.KMOD_SHIFT else 1)
            x = min(max(x + step * _ARROWS[event.key][0], camera.rect.left), camera.rect.right)
            y = min(max(y + step * _ARROWS[event.key][1], camera.rect.top), camera.rect.bottom)
            self.move((x, y), dragging=True)
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            if self.editor.busy:
                self.put_down()
            else:
                placing = self.editor.tool not in ("select", "wall")
                self.press((x, y), pygame.BUTTON_LEFT)
                if placing:
                    self.put_down()
        elif event.key in (pygame.K_DELETE, pygame.K_BACKSPACE):
            self.erase_at_cursor()
        else:
            return False
        self._by_keyboard = True
        return True

    def _choose_tool(self, tool: str) -> None:
        self.put_down()
        if tool == "team":
            itself = Item(
                "Its own past champions",
                "Self-play: the pool grows as the squad trains.",
                partial(self._arm, SELF_PLAY),
            )
            pickers.pick_team(
                self._host, "Train against which team?", self._take_rivals, first=[itself]
            )
        else:
            self._take_up(tool)

    def _take_rivals(self, path: Path) -> None:
        def enlist(team: Team) -> None:
            rivals = self._drill.squad.rivals
            name = f"{team.name} ({len(rivals) + 1})"  # apart from any earlier version
            rivals[name] = team.genomes
            self._arm(name)

        pickers.open_team(self._host, path, enlist)

    def _arm(self, team: str) -> None:
        self.editor.team = team
        self._take_up("team")

    def _take_up(self, tool: str) -> None:
        self.editor.tool = tool
        if self._host.top.ring_shown:
            self._host.top.focus = self

    def _click(self, at: Point) -> None:
        camera = self.camera
        world = camera.to_world(*at)
        if self.editor.press(world, _GRAB / camera.zoom) or self.editor.tool != "select":
            return
        soldiers = self._drill.arena.units[: self._drill.arena.split]
        away = np.hypot(soldiers["x"] - world[0], soldiers["y"] - world[1]) * camera.zoom
        self._workshop.selected = int(away.argmin()) if away.min() < _PICK else None

    @contextlib.contextmanager
    def _refusals(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self._host.toast(f"Not possible: {error}.")

    def _draw_editing(self, canvas: Canvas, camera: Camera, cursor: Point) -> None:
        editor = self.editor
        if editor.sketch:
            start, end = (camera.to_screen(*point) for point in editor.sketch)
            canvas.line(start, end, theme.WALL, 3)
        elif editor.tool in ("select", "erase"):
            handle = editor.held or editor.handle_at(camera.to_world(*cursor), _GRAB / camera.zoom)
            ink = theme.WHITE if editor.tool == "select" else theme.ORANGE
            if handle and isinstance(handle.piece, Wall):
                for end in (handle.piece.start, handle.piece.end):
                    canvas.disc(camera.to_screen(*end), 7, ink, weight=1.5)
            elif handle:
                canvas.disc(camera.to_screen(*handle.at), _GRAB + 4, ink, weight=1.5)
        elif editor.tool != "wall":
            sprite(canvas, TOOLS[editor.tool].shape, theme.MUTED, cursor, 8)
        if self._by_keyboard or editor.tool == "wall":
            x, y = cursor
            canvas.line((x - 9, y), (x + 9, y), theme.WHITE)
            canvas.line((x, y - 9), (x, y + 9), theme.WHITE)

    def _draw_player(self, canvas: Canvas, camera: Camera) -> None:
        drill = self._drill
        unit, (x, y) = drill.arena.units[drill.seat], self.view.place_of(drill.seat)
        canvas.text("YOU", (x, y - 22), 10, theme.YELLOW, anchor="center", bold=True)
        if self._seat.pointer:
            canvas.disc(self._seat.pointer, 7, theme.YELLOW, weight=1)
        hud = FRect(0, 0, 400, 30)
        hud.midtop = camera.rect.centerx, camera.rect.top + 8
        if math.isclose(y, hud.centery, abs_tol=50):  # out of the player's way
            hud.bottom = camera.rect.bottom - 8
        score = f"Downed {drill.player_kills}  ·  Fallen {drill.player_deaths}"
        draw_hud(canvas, hud, unit.health, unit.full_health, score)
