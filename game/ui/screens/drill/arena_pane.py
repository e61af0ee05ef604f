"""The drill screen's view of an arena, in which the player can edit, select soldiers or play."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from game.play.editor import EditableDrill, PieceEditor
from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.training.nemesis import Nemesis
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.editing.input import TOOLS, EditorInput, tool_buttons
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.drill.pane import DrillPane
from game.ui.screens.drill.scrimmage import MOST_SHOWN, SmallBattle, scrimmage_strip
from game.ui.screens.kit_choice import NO_KITS, kit_buttons
from game.ui.screens.pickers import stand_in_items
from game.ui.views.arena import ArenaView
from game.ui.views.hud import CLOSING, vitals
from game.ui.views.robots import draw_ring
from game.ui.views.senses import draw_senses
from game.ui.widgets.base import LayoutPart, WidgetState
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.layout import Column, Grid
from game.ui.widgets.listing import ListItem
from game.ui.widgets.text import note
from game.worlds.arena.rules import TACTICS
from game.worlds.geometry import Point
from game.worlds.levels import ScrimmageLevel
from game.worlds.pieces import SELF_PLAY

_CLICK_RADIUS = 26.0  # layout units; generous, because soldiers are hard to click as they move
_TOOLS = [name for name in TOOLS if name not in ("point", "armoury")]


class ArenaPane(DrillPane):
    """The pane for a drill in a walled arena.

    While it has the focus, the arrow keys move a cursor and Enter clicks.
    """

    drill: ArenaDrill
    view: ArenaView
    _pales = True  # whether a soldier who has not been judged yet is drawn pale

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(stack, session, player_input, pace)
        drill = self.drill
        self._editable = EditableDrill(session, drill)
        self.editor = PieceEditor(self._editable)
        self.view = ArenaView(drill.arena, self._motion_policy)
        self.viewport = self.view.viewport
        self.viewport.framing = self._scrimmage and not self._motion_policy.calm
        self._input = EditorInput(stack, self.editor, self.viewport)
        self._input.on_ground_click = self._select_at
        self._input.locked = lambda: drill.level.shuffle

    def shortcuts(self) -> Shortcuts:
        own = {"f": self.viewport.toggle_following, "delete": self._erase}
        return self.viewport.shortcuts() | own

    def update(self, seconds: float) -> None:
        drill = self.drill
        if drill.level.shuffle:
            self.editor.cancel()
        if self.editor.tool != "select" or self.editor.busy:
            self.viewport.framing = False
        if (selected := self._selected_unit()) is not None:
            self.view.watched = selected
        self._editable.field = self.view.field
        super().update(seconds)
        if self.viewport.following:
            watched = drill.seat if drill.person else selected
            unit = drill.arena.units[self._best_in_view() if watched is None else watched]
            self.viewport.follow((unit.x, unit.y), seconds)

    def kit_choice(self) -> LayoutPart | None:
        drill = self.drill
        if self._session.kit_fixed and not drill.person:
            return None
        if drill.level.rules != TACTICS:
            return note(NO_KITS)
        if drill.person:
            own = kit_buttons(lambda: drill.player_kit, self._set_player_kit, "Your kit")
            return own if drill.arena.rules.tactical else None
        remark = (
            None
            if drill.arena.rules.tactical
            else note("Drills use the papers' rules until you pick.")
        )
        return Column(kit_buttons(self._kit, self._session.set_kit), remark, gap=4)

    def tools(self) -> LayoutPart:
        def editable() -> bool:
            return not (self.drill.person or self.drill.level.shuffle)

        def hint() -> str:
            usual = "Drag anything in the arena to move it. Right-click deletes."
            return "Switch Shuffle off to build." if self.drill.level.shuffle else usual

        return Column(
            Grid(tool_buttons(self.editor, _TOOLS, self._choose_tool, editable), 4, 4), note(hint)
        )

    def footer(self) -> LayoutPart | None:
        if self._scrimmage and not self.drill.person:
            fields = range(min(len(self.drill.arena.floors), MOST_SHOWN))
            battles = (SmallBattle(self.drill, self.view, n, self._show_field) for n in fields)
            return scrimmage_strip(self._stack, self._session, Grid(battles))
        return None

    def vitals(self) -> LayoutPart:
        drill = self.drill
        return vitals(
            lambda: drill.arena.units[drill.seat].health,
            lambda: drill.arena.units[drill.seat].full_health,
            lambda: f"You downed {drill.player_kills}  ·  You fell {drill.player_deaths}",
        )

    def hints(self, by_keyboard: bool) -> list[str]:
        if self.drill.person:
            keys, allies = self._stack.keys, ["Orange is your side"] * self._scrimmage
            return [
                *allies,
                keys.moving,
                f"{keys.name('attack')} or a click attacks",
                "P stops playing",
            ]
        if by_keyboard:
            return ["Arrows move the cursor", "Enter clicks, picks up, puts down", "Delete deletes"]
        if self.editor.tool != "select":
            return [TOOLS[self.editor.tool].hint, "Esc cancels"]
        if self._session.selected is not None:
            return ["K keeps it", "X smites", "C converges", "F follows", "Esc deselects"]
        if self.view.closing:
            return [CLOSING]
        size, own_enemies = self.drill.arena.grouping
        if (
            own_enemies
            and size < len(self.drill.squad)
            and self.drill.level.enemy
            and not self._scrimmage
        ):
            how = {1: "alone", 2: "in pairs"}.get(size, f"{size} at a time")
            return [f"They face the enemies {how}", "Click a soldier to see its own fight"]
        return ["Click a soldier", "The wheel zooms", "H hides the panels"]

    def cancel(self) -> bool:
        return self.editor.cancel()

    def celebrate(self) -> None:
        """Draw a ring round each visible soldier that the new milestone has kept."""
        squad, hidden = self.drill.squad, self.view.hidden()
        taken = squad.ranking()[: min(len(squad.milestones[-1].ancestors.pool), 40)]
        for index, slot in enumerate(self.drill.slots_on_show()):
            if slot in taken and not hidden[index]:
                unit = self.drill.arena.units[index]
                self.view.effects.ring((unit.x, unit.y), theme.YELLOW, 60, 0.9)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        view, arena, selected = self.view, self.drill.arena, self._selected_unit()
        slots, young = self.drill.slots_on_show(), self.drill.newborn()
        view.paints = [theme.YOUNG if young[slot] and self._pales else theme.OURS for slot in slots]
        view.families = [self.drill.squad.roster[slot].family for slot in slots]
        view.person_name = "YOU" if self.drill.person else "STAND-IN"
        view.draw(canvas, self.rect)
        radius, hidden = 18 * view.robot_zoom, view.hidden()
        if selected is not None:
            draw_senses(canvas, view, arena, selected)
            group = range(*arena.units[selected]["friends"].item())
            for friend in (
                group if len(group) < len(self.drill.squad) and not self._scrimmage else ()
            ):
                canvas.disc(view.place_of(friend), radius, theme.WHITE, weight=1)
            draw_ring(canvas, view.place_of(selected), radius, theme.WHITE)
        marks = () if self.drill.person else self.marks()
        for slot, icon, colour in marks:
            if (unit := self.drill.unit_of(slot)) is None or hidden[unit]:
                continue
            x, y = view.place_of(unit)
            canvas.disc((x, y - radius - 9), 10, theme.PANEL)
            art.icon(canvas, icon, (x, y - radius - 9), 14, colour)
        if not self.drill.person:
            self._input.draw(canvas, look)
        elif self._player_input.pointer:
            draw_ring(canvas, self._player_input.pointer, 7, theme.YELLOW)

    def press(self, at: Point, button: int) -> None:
        press = super().press if self.drill.person else self._input.press
        press(at, button)

    def move(self, at: Point, dragging: bool) -> None:
        move = super().move if self.drill.person else self._input.move
        move(at, dragging)

    def release(self, at: Point) -> None:
        super().release(at)
        self.end_drag()

    def scroll(self, steps: int) -> None:
        self._input.scroll(steps)

    def end_drag(self) -> None:
        self._input.end_drag()

    def key(self, event: pygame.Event) -> bool:
        return self.drill.person is None and self._input.key(event)

    @property
    def _scrimmage(self) -> bool:
        return isinstance(self.drill.level, ScrimmageLevel)

    def _kit(self) -> str | None:
        """Return the kit that the whole squad is using here, if there is one."""
        carried = {role.kit for role in self._session.squad.roles}
        return (
            self._session.squad.kit
            if len(carried) <= 1 and self.drill.arena.rules.tactical
            else None
        )

    def _set_player_kit(self, kit: str) -> None:
        self.drill.player_kit = kit
        self.drill.edit(self.drill.level)

    def _show_field(self, field: int) -> None:
        self._session.selected, self.view.watched = None, field * self.drill.arena.grouping.size

    def _best_in_view(self) -> int:
        hidden = self.view.hidden()
        units = map(self.drill.unit_of, self.drill.squad.ranking())
        return next((unit for unit in units if unit is not None and not hidden[unit]), 0)

    def _selected_unit(self) -> int | None:
        slot = self._session.selected
        return None if slot is None else self.drill.unit_of(slot)

    def _erase(self) -> None:
        if self.drill.person is None:
            self._input.erase_at_cursor()

    def _choose_tool(self, tool: str) -> None:
        self.end_drag()
        if tool == "team":
            about = "Self-play: the pool grows as the squad trains."
            itself = ListItem(
                "Its own past champions", about, partial(self._select_team_tool, SELF_PLAY)
            )
            first = [itself, *stand_in_items(self._take_stand_in)]
            pickers.pick_team(self._stack, "Train against whom?", self._take_rivals, first=first)
        else:
            self._select_tool(tool)

    def _take_rivals(self, path: Path) -> None:
        pickers.open_team(
            self._stack, path, lambda team: self._select_team_tool(self._session.add_rivals(team))
        )

    def _take_stand_in(self, nemesis: Nemesis) -> None:
        self.drill.edit(nemesis.placed_in(self.drill.level))
        self._select_team_tool(None)

    def _select_team_tool(self, team: str | None) -> None:
        """Select the tool that places an enemy team. A `team` of None is the player's stand-in."""
        self.editor.team = team
        self._select_tool("team")

    def _select_tool(self, tool: str) -> None:
        self.editor.tool = tool
        if self._stack.top.ring_shown:
            self._stack.top.focus = self

    def _select_at(self, at: Point) -> None:
        if self.editor.tool == "select":
            soldiers = self.drill.arena.units[: self.drill.arena.split]
            distances = np.hypot(soldiers["x"] - at[0], soldiers["y"] - at[1]) * self.camera.zoom
            distances[self.view.hidden()[: len(distances)]] = math.inf
            nearest = self.drill.slots_on_show()[int(distances.argmin())]
            self._session.selected = nearest if distances.min() < _CLICK_RADIUS else None
