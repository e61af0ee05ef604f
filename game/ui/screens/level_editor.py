"""The level editor. It saves levels in the same TOML format that people write by hand."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.errors import InputError
from game.play.level_draft import BLANK, LevelDraft
from game.play.session import TrainingSession, new_squad
from game.training.coach import level_fault
from game.ui.canvas import Canvas
from game.ui.editing import properties
from game.ui.editing.input import TOOLS, EditorInput, tool_buttons
from game.ui.screen_stack import ScreenStack
from game.ui.screens import level_pickers
from game.ui.screens.battle_setup import BattleSetupScreen
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import ask_name, errors_in_dialog, save_first
from game.ui.screens.drill.screen import DrillScreen, train_team
from game.ui.views import viewport
from game.ui.views.ground import Ground
from game.ui.views.props import draw_plan
from game.ui.views.viewport import Viewport
from game.ui.widgets.base import Callback, LayoutPart, WidgetState
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.drawer import Drawer
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Overlay, Padded, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.status_line import StatusLine
from game.ui.widgets.text import title
from game.worlds.levels import ArenaLevel, BattleMap, DrillLevel, MeleeLevel, TerritoryMap

_GRID = 25.0
_ABOUT = (
    "Pick a tool under the arena, and click to place or drag to draw a wall or a pit. Saved "
    "levels appear under Train, or among the maps, and work on the command line by their "
    "file's name."
)


class _EditablePlan(EditorInput):
    """The editable plan of the draft level: its walls and pieces, without any soldiers."""

    def __init__(self, stack: ScreenStack, draft: LevelDraft) -> None:
        super().__init__(stack, draft.editor, Viewport(lambda: draft.level.size))
        self._draft, self._ground = draft, Ground()

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        camera = self.viewport.camera.showing(self.rect)
        draw_plan(canvas, camera, self._draft.level, self._ground, scatters=True)
        super().draw(canvas, look)


class LevelEditor(Screen):
    """A screen with the draft level's arena in the middle, and its properties on the left."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.draft = LevelDraft()
        self.editor = self.draft.editor
        self.editor.grid = _GRID
        self._plan = _EditablePlan(stack, self.draft)
        self._drawer = Drawer(self.rebuild, "Level")
        self._checked: tuple[object, str] = None, ""

    def open_file(self, path: Path) -> None:
        self.before_leaving(partial(level_pickers.open_level, self._stack, path, self._edit_level))

    def release_input(self) -> None:
        super().release_input()
        self._plan.end_drag()

    def shortcuts(self) -> Shortcuts:
        return {
            **self._plan.viewport.shortcuts(),
            "escape": lambda: None if self.editor.cancel() else self.leave(),
            "ctrl+z": partial(self._undo_or_redo, True),
            "ctrl+y": partial(self._undo_or_redo, False),
            "ctrl+s": self._save,
            "ctrl+o": self._open,
            "delete": self._plan.erase_at_cursor,
            "t": self._test,
        }

    def help(self) -> Help:
        keys = {"Right-click": "Delete", "Ctrl+Z, Ctrl+Y": "Undo, redo", "T": "Test-play"}
        return Help(_ABOUT, keys | {"Ctrl+S, Ctrl+O": "Save, open"} | viewport.KEYS)

    def before_leaving(self, leave: Callback) -> None:
        if self.draft.unsaved:
            save_first(self._stack, "level", self._save, leave)
        else:
            leave()

    def rescue(self) -> list[Path]:
        with contextlib.suppress(InputError):
            return [self.draft.save(self.draft.level.name, copy=True)] if self.draft.unsaved else []
        return []

    def build(self, canvas: Canvas) -> LayoutPart:
        draft = self.draft
        actions: dict[str, Callback] = {
            "New": partial(
                self.before_leaving, partial(self._edit_level, level_pickers.ChosenLevel(BLANK, {}))
            ),
            "Open": self._open,
            "Save": self._save,
            "Test-play": self._test,
        }
        header = self.toolbar(
            Stretch(title(self._title)),
            Switch("Snap", lambda: self.editor.grid > 1, self._snap, "Keep things on a grid"),
            Button(
                "Undo",
                partial(self._undo_or_redo, True),
                enabled=lambda: bool(draft.past),
                size="small",
            ),
            Button(
                "Redo",
                partial(self._undo_or_redo, False),
                enabled=lambda: bool(draft.future),
                size="small",
            ),
            *(
                Button(name, each, primary=name == "Test-play", size="small")
                for name, each in actions.items()
            ),
        )
        settings = self._drawer.build(
            {"Level": partial(properties.page, self._stack, draft, self._change)}
        )
        tools = Panel(Row(*tool_buttons(self.editor, self._tools(), self._choose_tool), gap=3), 7)
        status = StatusLine(self._hint, self._fault, lines=2)
        middle = Column(self._plan.viewport, status, Pinned("midbottom", tools), gap=4)
        body = Row(FixedWidth(250, Column(settings)), Stretch(middle))
        return Overlay(self._plan, Padded(Column(header, Stretch(body))))

    def _fault(self) -> str:
        """Return a warning about any fault in the level, or "". It is not updated mid-drag."""
        if (level := self.draft.level) is not self._checked[0] and not self.editor.busy:
            self._checked = level, level_fault(level, level.features) or ""
        return self._checked[1]

    def _tools(self) -> list[str]:
        if isinstance(self.draft.level, DrillLevel):
            return [name for name in TOOLS if name not in ("team", "point", "armoury")]
        points = ["point"] * isinstance(self.draft.level, TerritoryMap)
        return ["select", "wall", "crate", "pit", "armoury", *points, "erase"]

    def _choose_tool(self, tool: str) -> None:
        self.editor.tool = tool
        if self.ring_shown:
            self.focus = self._plan

    def _snap(self, on: bool) -> None:
        self.editor.grid = _GRID if on else 1.0

    def _change(self, undo_label: str, change: Callable[[ArenaLevel], ArenaLevel]) -> None:
        self._plan.end_drag()
        try:
            self.draft.change(undo_label, change(self.draft.level))
        except ValueError as error:
            self._stack.toast(f"Not possible: {error}.")
            return
        self.editor.tool = self.editor.tool if self.editor.tool in self._tools() else "select"
        self.rebuild()

    def _undo_or_redo(self, back: bool) -> None:
        """Undo one step if `back` is true, and otherwise redo one."""
        self.draft.travel(back)
        self.rebuild()

    def _test(self) -> None:
        stack, level = self._stack, self.draft.level
        if isinstance(level, BattleMap):
            with errors_in_dialog(stack, "This map cannot be played yet"):
                stack.visit(
                    BattleSetupScreen(stack, level.scenario, partial(train_team, stack), level)
                )
        else:
            drill = new_squad(level, stack.rng, self.draft.rivals)
            stack.visit(DrillScreen(stack, TrainingSession(drill)))

    def _open(self) -> None:
        self.before_leaving(
            partial(level_pickers.pick_level, self._stack, self._edit_level, "Open a level")
        )

    def _edit_level(self, chosen: level_pickers.ChosenLevel) -> None:
        if isinstance(chosen.level, MeleeLevel):
            self._stack.toast(
                "Fight or Flight is played on open ground, so it has nothing to edit."
            )
            return
        self.draft.open(chosen.level, chosen.rivals, chosen.path)
        self.rebuild()

    def _save(self, on_done: Callback = lambda: None) -> None:
        def write(name: str) -> None:
            with errors_in_dialog(self._stack, "The level was not saved", "It is still here."):
                self._stack.toast(f"Saved as “{self.draft.save(name).name}”.")
                on_done()

        text = "A new name makes a new file."
        ask_name(self._stack, "Save the level", text, self.draft.level.name, "Save", write)

    def _title(self) -> str:
        return f"Level editor: {self.draft.level.name}{' (unsaved)' * self.draft.unsaved}"

    def _hint(self) -> str:
        if self.ring_shown and self.focus is self._plan:
            return "Arrows move the cursor  ·  Enter clicks, picks up, puts down  ·  Delete deletes"
        usual = "Drag anything  ·  Right-click deletes  ·  Ctrl+Z undoes  ·  T test-plays"
        return TOOLS[self.editor.tool].hint or usual
