"""The arena as a control: watch it, edit it, pick soldiers in it, or play in it."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from pygame import FRect

from game.play.editor import DrillBoard, Editor
from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.training.trainers.nemesis import Nemesis
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.editing.input import TOOLS, EditorInput, tool_buttons
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.drill.pane import DrillPane
from game.ui.screens.drill.scrimmage import opponent_buttons, small_battles
from game.ui.screens.kit_choice import kit_buttons
from game.ui.screens.pickers import stand_in_items
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.hud import draw_hud
from game.ui.views.sprites import sprite
from game.ui.views.viewport import Viewport
from game.ui.widgets.base import Cutter, Look, Widget
from game.ui.widgets.controls import aside, heading
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.listing import Item
from game.worlds.geometry import Point
from game.worlds.levels import ScrimmageLevel
from game.worlds.pieces import SELF_PLAY

_PICK = 26.0  # layout units; generous, since soldiers do not hold still
_TOOLS = [name for name in TOOLS if name != "point"]


class ArenaPane(DrillPane):
    """A drill in a walled arena. With the focus, the arrows move a cursor and Enter clicks."""

    drill: ArenaDrill

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(stack, session, player_input, pace)
        drill = self.drill
        self._board = DrillBoard(session, drill)
        self.editor = Editor(self._board)
        self.view = ArenaView(drill.arena)
        self.viewport = Viewport(lambda: drill.level.size, lambda: self.rect)
        self._input = EditorInput(stack, self.editor, self.viewport)
        self._input.on_ground_click = self._select_at
        self._input.locked = lambda: drill.level.shuffle

    @property
    def camera(self) -> Camera:
        return self.viewport.camera

    def shortcuts(self) -> Shortcuts:
        own = {"f": self.viewport.toggle_following, "delete": self._erase}
        return self.viewport.shortcuts() | own

    def update(self, seconds: float) -> None:
        drill, pace = self.drill, self._pace
        if drill.level.shuffle:
            self.editor.cancel()
        if self._session.selected is not None:
            self.view.watched = self._session.selected
        self._board.field = self.view.field
        self.view.births_heard = pace.speed == 1
        self.view.update(seconds, self._stack.sounds if pace.audible else None)
        if self.viewport.following:
            watched = drill.seat if drill.person else self._session.selected
            unit = drill.arena.units[self._best_in_view() if watched is None else watched]
            self.viewport.follow((unit.x, unit.y), seconds)

    def surround(self, middle: Cutter) -> Iterator[Widget]:
        drill, session, row = self.drill, self._session, Cutter(middle.top(26, 6))
        if not drill.level.under(kitted=True).rule_set.tactical:
            yield aside(row.rest, "This level keeps the old rules, which have no kits.", "midleft")
        elif drill.person and drill.arena.rules.tactical:
            yield heading(row.left(66), "Your kit")
            yield from kit_buttons(row.left(228), lambda: drill.player_kit, self._carry, "Your kit")
        elif not drill.person:
            yield heading(row.left(30), "Kit", "What they carry. Each wants its own tactics.")
            yield from kit_buttons(row.left(228, 12), self._kit, session.set_kit)
            if self._scrimmage:
                yield from opponent_buttons(row.left(260), self._stack, session, drill)
                yield from small_battles(middle.bottom(76, 6), drill, self.view, self._show_field)
            elif session.squad.kit is None:
                yield aside(row.rest, "No kit yet: the old rules.", "midleft")

    def tools(self, rect: FRect) -> Iterator[Widget]:
        return tool_buttons(
            rect,
            self.editor,
            _TOOLS,
            self._choose_tool,
            lambda: not (self.drill.person or self.drill.level.shuffle),
        )

    def hints(self, by_keyboard: bool) -> list[str]:
        if self.drill.person:
            keys = self._stack.keys
            shooting = f"{keys.name('attack')} shoots, with aim assist"
            return [keys.moving, shooting, "or aim and click", "P stops playing"]
        if by_keyboard:
            return ["Arrows move the cursor", "Enter clicks, picks up, puts down", "Delete deletes"]
        if self.editor.tool != "select":
            return [TOOLS[self.editor.tool].hint, "Esc cancels"]
        if self._session.selected is not None:
            return ["X smites", "C converges", "F follows", "Ctrl+Z undoes", "Esc deselects"]
        if self.drill.level.shuffle:
            return [
                "Click a soldier",
                "Switch Shuffle off to edit",
                "P plays",
                "M sets a milestone",
            ]
        mouse = ["Click a soldier", "Drag anything else", "Right-click deletes"]
        return [*mouse, "P plays", "M sets a milestone"]

    def cancel(self) -> bool:
        return self.editor.cancel()

    def celebrate(self) -> None:
        """Ring the soldiers that a milestone has just taken."""
        squad = self.drill.squad
        for slot in squad.ranking()[: min(len(squad.milestones[-1].ancestors.pool), 40)]:
            unit = self.drill.arena.units[slot]
            self.view.effects.ring((unit.x, unit.y), theme.YELLOW, 60, 0.9)

    def draw(self, canvas: Canvas, look: Look) -> None:
        camera, selected = self.camera, self._session.selected
        colours = [theme.YOUNG if young else theme.BLUE for young in self.drill.newborn()]
        self.view.draw(canvas, camera, self._pace.blend, colours)
        radius = max(self.drill.arena.rules.radius * camera.zoom, 2.5)
        with canvas.clipped(camera.rect):
            if selected is not None:
                self.view.draw_senses(canvas, camera, self.drill.arena, selected)
                canvas.disc(self.view.place_of(selected), radius + 5, theme.WHITE, weight=2)
                group = range(*self.drill.arena.units[selected]["friends"].item())
                among_others = len(group) < len(self.drill.squad) and not self._scrimmage
                for friend in group if among_others else ():
                    canvas.disc(self.view.place_of(friend), radius + 5, theme.WHITE, weight=0.8)
            hidden = self.view.hidden()
            for slot, shape, colour in (mark for mark in self.marks() if not hidden[mark[0]]):
                x, y = self.view.place_of(slot)
                canvas.disc((x, y), radius + 2, colour, weight=1.5)
                sprite(canvas, shape, colour, (x, y - radius - 10), 7)
        size, own_enemies = self.drill.arena.grouping
        overlaid = own_enemies and size < len(self.drill.squad) and not self._scrimmage
        if overlaid and self.drill.level.enemy:
            who = {1: "Each soldier has its", 2: "Each pair has its"}.get(
                size, f"Each {size} have their"
            )
            hint = ". Click a soldier to see its own" * (selected is None)
            at = camera.rect.left + 10, camera.rect.top + 14
            canvas.text(
                f"{who} own copy of the enemies{hint}",
                at,
                theme.SMALL,
                theme.MUTED,
                width=camera.rect.width - 20,
            )
        if self.drill.person:
            self._draw_player(canvas, camera)
        else:
            self._input.draw(canvas, look)

    def press(self, at: Point, button: int) -> None:
        press = super().press if self.drill.person else self._input.press
        press(at, button)

    def move(self, at: Point, dragging: bool) -> None:
        move = super().move if self.drill.person else self._input.move
        move(at, dragging)

    def release(self, at: Point) -> None:
        super().release(at)
        self.put_down()

    def scroll(self, steps: int) -> None:
        self._input.scroll(steps)

    def put_down(self) -> None:
        self._input.put_down()

    def key(self, event: pygame.Event) -> bool:
        return self.drill.person is None and self._input.key(event)

    @property
    def _scrimmage(self) -> bool:
        return isinstance(self.drill.level, ScrimmageLevel)

    def _kit(self) -> str | None:
        """The squad's, unless it is an army of several."""
        carried = {role.kit for role in self._session.squad.roles}
        return self._session.squad.kit if len(carried) <= 1 else None

    def _carry(self, kit: str) -> None:
        self.drill.player_kit = kit
        self.drill.edit(self.drill.level)

    def _show_field(self, field: int) -> None:
        self._session.selected, self.view.watched = None, field * self.drill.arena.grouping.size

    def _best_in_view(self) -> int:
        hidden = self.view.hidden()
        return next(slot for slot in self.drill.squad.ranking() if not hidden[slot])

    def _erase(self) -> None:
        if self.drill.person is None:
            self._input.erase_at_cursor()

    def _choose_tool(self, tool: str) -> None:
        self.put_down()
        if tool == "team":
            about = "Self-play: the pool grows as the squad trains."
            itself = Item("Its own past champions", about, partial(self._arm, SELF_PLAY))
            first = [itself, *stand_in_items(self._take_stand_in)]
            pickers.pick_team(self._stack, "Train against whom?", self._take_rivals, first=first)
        else:
            self._take_up(tool)

    def _take_rivals(self, path: Path) -> None:
        pickers.open_team(self._stack, path, lambda team: self._arm(self._session.add_rivals(team)))

    def _take_stand_in(self, nemesis: Nemesis) -> None:
        self.drill.edit(nemesis.placed_in(self.drill.level))
        self._arm(None)

    def _arm(self, team: str | None) -> None:
        self.editor.team = team
        self._take_up("team")

    def _take_up(self, tool: str) -> None:
        self.editor.tool = tool
        if self._stack.top.ring_shown:
            self._stack.top.focus = self

    def _select_at(self, at: Point) -> None:
        if self.editor.tool == "select":
            soldiers = self.drill.arena.units[: self.drill.arena.split]
            away = np.hypot(soldiers["x"] - at[0], soldiers["y"] - at[1]) * self.camera.zoom
            away[self.view.hidden()[: len(away)]] = math.inf
            self._session.selected = int(away.argmin()) if away.min() < _PICK else None

    def _draw_player(self, canvas: Canvas, camera: Camera) -> None:
        drill = self.drill
        unit, (_, y) = drill.arena.units[drill.seat], self.view.place_of(drill.seat)
        self.view.name_tag(canvas, drill.seat)
        if self._player_input.pointer:
            canvas.disc(self._player_input.pointer, 7, theme.YELLOW, weight=1)
        top = camera.rect.top + 8
        if math.isclose(y, top + 15, abs_tol=50):  # out of the player's way
            top = camera.rect.bottom - 38
        score = f"Downed {drill.player_kills}  ·  Fallen {drill.player_deaths}"
        draw_hud(canvas, (camera.rect.centerx, top), unit.health, unit.full_health, score)
