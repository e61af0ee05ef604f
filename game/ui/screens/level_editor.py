"""The level editor. It saves the same TOML that people type."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.errors import InputError
from game.play.editor import TOOLS, Editor
from game.play.session import TrainingSession
from game.storage import entries, files, levels
from game.training.team import Rivals
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.editing import properties
from game.ui.editing.input import EditorInput
from game.ui.editing.toolbar import tool_buttons
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.battle_setup import BattleSetup
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.dialogs import Dialog, ask_name, tell
from game.ui.screens.drill.screen import DrillScreen
from game.ui.views import viewport
from game.ui.views.ground import Ground, draw_plan
from game.ui.views.viewport import Viewport
from game.ui.widgets.base import Cutter, Look, Widget
from game.ui.widgets.controls import Button, Switch, label, panel
from game.ui.widgets.layer import Help, Key, Layer
from game.worlds.levels import Level, Piece, Point

_GRID = 25.0
_ABOUT = (
    "Pick a tool under the arena, and click to place or drag to draw a wall. Saved levels appear "
    "under Drills, or among the maps, and work on the command line by their file's name."
)


class _Sheet(Widget):
    """The level with nobody in it."""

    def __init__(self, stack: ScreenStack, screen: "LevelEditor") -> None:
        super().__init__(FRect(), "Arena")
        self.viewport = Viewport(lambda: screen.level.size, lambda: self.rect)
        self.input = EditorInput(stack, screen.editor, self.viewport, lambda _: None)
        self._screen, self._ground = screen, Ground()

    def draw(self, canvas: Canvas, look: Look) -> None:
        with canvas.clipped(self.viewport.camera.rect):
            draw_plan(canvas, self.viewport.camera, self._screen.level, self._ground)
            self.input.draw(canvas, look)

    def press(self, at: Point, button: int) -> None:
        self.input.press(at, button)

    def move(self, at: Point, dragging: bool) -> None:
        self.input.move(at, dragging)

    def release(self, at: Point) -> None:
        self.input.put_down()

    def scroll(self, steps: int) -> None:
        self.input.scroll(steps)

    def key(self, event: pygame.Event) -> bool:
        return self.input.key(event)


class LevelEditor(Layer):
    """It is also the `Board` that its editor works on."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__()
        self.level = self._saved = properties.BLANK
        self.path: Path | None = None
        self.editor = Editor(self)
        self.editor.grid = _GRID
        self._stack, self._sheet = stack, _Sheet(stack, self)
        self._rivals: Rivals = {}
        self._past: list[tuple[str, Level]] = []
        self._future: list[tuple[str, Level]] = []

    def edit(self, level: Level) -> None:
        """Take a changed level."""
        self.level = level

    def remember_layout(self, what: str, before: Level) -> None:
        """Let undo go back to `before`."""
        self._past.append((what, before))
        self._future.clear()

    def whereabouts(self) -> Iterator[tuple[Piece, Point]]:
        """Nothing moves here, so every post is where the level says."""
        yield from ((flag, flag.at) for flag in self.level.flag)
        yield from ((enemy, enemy.at) for enemy in self.level.enemy)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.DROPFILE:
            self._if_saved(partial(pickers.open_level, self._stack, Path(event.file), self._take))
        else:
            super().handle(event)

    def let_go(self) -> None:
        super().let_go()
        self._sheet.input.put_down()

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        return {
            **self._sheet.viewport.shortcuts(),
            Key(pygame.K_ESCAPE): lambda: None if self.editor.cancel() else self._leave(),
            Key(pygame.K_z, command=True): partial(self._travel, self._past, self._future),
            Key(pygame.K_y, command=True): partial(self._travel, self._future, self._past),
            Key(pygame.K_s, command=True): self._save,
            Key(pygame.K_o, command=True): self._open,
            Key(pygame.K_DELETE): self._sheet.input.erase_at_cursor,
            Key(pygame.K_t): self._test,
        }

    def help(self) -> Help:
        keys = {"Right-click": "Delete", "Ctrl+Z, Ctrl+Y": "Undo, redo", "T": "Test-play"}
        return Help(_ABOUT, keys | {"Ctrl+S, Ctrl+O": "Save, open"} | viewport.KEYS)

    def before_leaving(self, leave: Callable[[], object]) -> None:
        self._if_saved(leave)

    def rescue(self) -> list[Path]:
        with contextlib.suppress(InputError):
            if self.level != self._saved:
                path = files.free_path(levels.levels_folder(), self.level.name, ".toml")
                levels.save_level(entries.bring_rivals(self.level, self._rivals, path), path)
                return [path]
        return []

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self._leave, "Menu")
        actions: dict[str, Callable[[], object]] = {
            "New": partial(
                self._if_saved, partial(self._take, pickers.Chosen(properties.BLANK, {}))
            ),
            "Open": self._open,
            "Save": self._save,
            "Test-play": self._test,
        }
        cells = [row.right(90, 6) for _ in actions][::-1]
        for cell, (name, action) in zip(cells, actions.items(), strict=True):
            yield Button(cell, name, action, primary=name == "Test-play")
        yield label(row.rest, self._title, 15, bold=True)
        status, side = page.bottom(28, 1), page.left(262)
        yield panel(side)
        yield from properties.build(Cutter(side, theme.PAD + 2), self._stack, self, self._change)
        middle = Cutter(page.rest, 8)
        strip = Cutter(middle.bottom(30, 8))
        for name, (source, target) in {
            "Undo": (self._past, self._future),
            "Redo": (self._future, self._past),
        }.items():
            travel = partial(self._travel, source, target)
            yield Button(strip.left(62, 4), name, travel, enabled=partial(bool, source))
        strip.left(12)
        yield Switch(strip.left(124), "Snap", lambda: self.editor.grid > 1, self._snap)
        yield from tool_buttons(strip.rest, self.editor, self._tools(), self._choose_tool, True)
        self._sheet.rect = middle.rest
        yield self._sheet
        yield from status_bar(self._stack, status, self._hint)

    def _tools(self) -> list[str]:
        if self.level.scenario == "drill":
            return [name for name in TOOLS if name not in ("team", "point")]
        return ["select", "wall", *["point"] * (self.level.scenario == "territory"), "erase"]

    def _choose_tool(self, tool: str) -> None:
        self.editor.tool = tool
        if self.ring_shown:
            self.focus = self._sheet

    def _snap(self, on: bool) -> None:
        self.editor.grid = _GRID if on else 1.0

    def _change(self, what: str, change: Callable[[Level], Level]) -> None:
        """One drag of a slider is one step to undo."""
        self._sheet.input.put_down()
        try:
            level = change(self.level)
        except ValueError as error:
            self._stack.toast(f"Not possible: {error}.")
            return
        if not (self._past and self._past[-1][0] == what):
            self.remember_layout(what, self.level)
        self.level = level
        self.editor.tool = self.editor.tool if self.editor.tool in self._tools() else "select"
        self.rebuild()

    def _travel(self, source: list[tuple[str, Level]], target: list[tuple[str, Level]]) -> None:
        self.editor.cancel()
        if source:
            what, level = source.pop()
            target.append((what, self.level))
            self.level = level
            self.rebuild()

    def _test(self) -> None:
        stack, level = self._stack, self.level
        if level.scenario == "drill":
            stack.visit(
                DrillScreen(stack, TrainingSession.fresh(level, stack.rng, rivals=self._rivals))
            )
        else:
            stack.visit(BattleSetup(stack, level.scenario, level))

    def _open(self) -> None:
        self._if_saved(partial(pickers.pick_level, self._stack, self._take, "Open a level"))

    def _take(self, chosen: pickers.Chosen) -> None:
        if chosen.level.tasks:
            self._stack.toast(
                "Fight or Flight is played on open ground, so it has nothing to edit."
            )
            return
        self.editor.cancel()
        self.level = self._saved = chosen.level
        own = chosen.path and chosen.path.parent == levels.levels_folder()
        self.path, self._rivals = chosen.path if own else None, chosen.rivals
        self._past.clear()
        self._future.clear()
        self.rebuild()

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        def write(name: str) -> None:
            level, same = self.level.changed(name=name), name == self._saved.name
            path = self.path if same and self.path else levels.new_level_path(name)
            try:
                levels.save_level(level := entries.bring_rivals(level, self._rivals, path), path)
                self._rivals = {**self._rivals, **entries.load_rivals(level, path)}
            except InputError as error:
                tell(self._stack, "The level was not saved", f"{error}\nIt is still here.")
                return
            self.level = self._saved = level
            self.path = path
            self._stack.toast(f"Saved {path}")
            then()

        text = "A new name makes a new file."
        ask_name(self._stack, "Save the level", text, self.level.name, "Save", write)

    def _if_saved(self, then: Callable[[], object]) -> None:
        if self.level == self._saved:
            then()
        else:
            choices: dict[str, Callable[[], object]] = {
                "Save": partial(self._save, then),
                "Don't save": then,
            }
            self._stack.open(Dialog(self._stack, "Save the level first?", "", choices))

    def _title(self) -> str:
        return f"Level editor: {self.level.name}{' (unsaved)' * (self.level != self._saved)}"

    def _hint(self) -> str:
        if self.ring_shown and self.focus is self._sheet:
            return "Arrows move the cursor  ·  Enter clicks, picks up, puts down  ·  Delete deletes"
        usual = "Drag anything  ·  Right-click deletes  ·  Ctrl+Z undoes  ·  T test-plays"
        return TOOLS[self.editor.tool].hint or usual

    def _leave(self) -> None:
        self._if_saved(self._stack.go_home)
