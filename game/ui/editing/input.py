"""The controls of a `PieceEditor`: its toolbar, the mouse, and a cursor for the arrow keys."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pygame
from pygame import FRect

from game.play.editor import DRAWN, PieceEditor
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.views.robots import draw_ring, portrait
from game.ui.views.viewport import ARROWS, Viewport
from game.ui.widgets.base import LayoutPart, Live, Widget, WidgetState
from game.ui.widgets.controls import option
from game.worlds.geometry import Point
from game.worlds.pieces import Pit, Wall

_GRAB = 12.0  # how near the cursor must be to grab a piece, in layout units
_CURSOR_STEP = 8.0  # layout units per press of an arrow key


class EditorInput(Widget):
    """Passes clicks and keys to the `editor`, and draws the cursor. Dragging bare ground pans."""

    def __init__(self, stack: ScreenStack, editor: PieceEditor, viewport: Viewport) -> None:
        super().__init__("Arena")
        self.viewport = viewport
        self.on_ground_click: Callable[[Point], object] = lambda _: None
        """A callback that gets the world point of any left click that the editor does not use."""
        self.locked: Callable[[], bool] = lambda: False
        """Returns whether editing is locked. If so, every left click goes to `on_ground_click`."""
        self._stack, self._editor = stack, editor
        self._cursor: Point | None = None
        self._by_keyboard = False

    def press(self, at: Point, button: int) -> None:
        """Use the current tool on a left click, or delete a piece on a right click."""
        self._cursor, self._by_keyboard = at, False
        camera = self.viewport.camera
        world, reach = camera.to_world(*at), _GRAB / camera.zoom
        with self._reporting_refusals():
            if self.locked():
                if button == pygame.BUTTON_LEFT:
                    self.on_ground_click(world)
            elif button == pygame.BUTTON_RIGHT:
                self._editor.erase(world, reach)
            elif button == pygame.BUTTON_LEFT and not self._editor.press(world, reach):
                self.on_ground_click(world)

    def move(self, at: Point, dragging: bool) -> None:
        last, self._cursor, self._by_keyboard = self._cursor or at, at, False
        if dragging and self._editor.busy:
            with self._reporting_refusals():
                self._editor.move(self.viewport.camera.to_world(*at))
        elif dragging:
            self.viewport.pan(last[0] - at[0], last[1] - at[1])

    def scroll(self, steps: int) -> None:
        self.viewport.zoom_by(steps, self._cursor)

    def release(self, at: Point) -> None:
        self.end_drag()

    def end_drag(self) -> None:
        """End any drag."""
        with self._reporting_refusals():
            self._editor.release()

    def erase_at_cursor(self) -> None:
        """Delete the piece under the cursor."""
        if self._cursor:
            self.press(self._cursor, pygame.BUTTON_RIGHT)

    def key(self, event: pygame.Event) -> bool:
        """Handle a key, and return whether it was used.

        The arrows move the cursor, Enter clicks or starts or ends a drag, and Delete deletes.
        """
        if event.type != pygame.KEYDOWN:
            return False
        rect, editor = self.viewport.camera.rect, self._editor
        x, y = self._cursor or rect.center
        if event.key in ARROWS:
            step = _CURSOR_STEP * (5 if event.mod & pygame.KMOD_SHIFT else 1)
            x, y = x + step * ARROWS[event.key][0], y + step * ARROWS[event.key][1]
            inside = min(max(x, rect.left), rect.right), min(max(y, rect.top), rect.bottom)
            self.viewport.pan(x - inside[0], y - inside[1])
            self.move(inside, dragging=editor.busy)
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            done = editor.busy or editor.tool not in ("select", *DRAWN)
            if not editor.busy:
                self.press((x, y), pygame.BUTTON_LEFT)
            if done:
                self.end_drag()
        elif event.key in (pygame.K_DELETE, pygame.K_BACKSPACE):
            self.erase_at_cursor()
        else:
            return False
        self._by_keyboard = True
        return True

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        """Show what a click would do."""
        editor, camera, cursor = self._editor, self.viewport.camera, self._cursor
        if not cursor or not (look.focused if self._by_keyboard else look.hovered or editor.busy):
            return
        if editor.sketch:
            start, end = (camera.to_screen(*point) for point in editor.sketch)
            if editor.tool == "pit":
                (frame := FRect(start, (end[0] - start[0], end[1] - start[1]))).normalize()
                canvas.box(frame.inflate(2, 2), None, theme.INK, radius=1, weight=2)
            else:
                canvas.line(start, end, theme.INK, 5)
        elif editor.tool in ("select", "erase") and not self.locked():
            handle = editor.held or editor.handle_at(camera.to_world(*cursor), _GRAB / camera.zoom)
            ink = theme.WHITE if editor.tool == "select" else theme.RED
            if handle and isinstance(handle.piece, Wall | Pit):
                for end in (handle.piece.start, handle.piece.end):
                    draw_ring(canvas, camera.to_screen(*end), 7, ink)
            elif handle:
                draw_ring(canvas, camera.to_screen(*handle.at), _GRAB + 8, ink)
        elif editor.tool not in (*DRAWN, "select", "erase"):
            drawing, paint, *_ = TOOLS[editor.tool]
            art.draw(canvas, drawing, cursor, camera.zoom, paint=paint, opacity=0.6)
        if self._by_keyboard or editor.tool in DRAWN:
            x, y = cursor
            canvas.line((x - 9, y), (x + 9, y), theme.INK, 2)
            canvas.line((x, y - 9), (x, y + 9), theme.INK, 2)

    @contextlib.contextmanager
    def _reporting_refusals(self) -> Iterator[None]:
        """Catch the editor's `ValueError` for a change that is not allowed, and tell the player."""
        try:
            yield
        except ValueError as error:
            self._stack.toast(f"Not possible: {error}.")


class EditorTool(NamedTuple):
    """A toolbar button: its icon and colour, its tooltip, and the hint shown while it is chosen."""

    drawing: str
    paint: theme.Colour
    tip: str
    hint: str


def _enemy_tool(name: str, about: str) -> EditorTool:
    drawing = portrait(name, theme.THEIRS)
    return EditorTool(drawing, theme.THEIRS, f"Place a {name}: {about}", f"Click to place a {name}")


TOOLS = {
    "select": EditorTool(
        "icons/pointer", theme.TEXT, "Select a soldier, or drag anything else", ""
    ),
    "flag": EditorTool("yard/flag", theme.FLAG, "Place a flag", "Click to place a flag"),
    "wall": EditorTool("icons/wall", theme.TEXT, "Draw a wall", "Drag to draw a wall"),
    "crate": EditorTool(
        "yard/crate",
        theme.TEXT,
        "Place a crate: it stops bolts, and slides",
        "Click to place a crate",
    ),
    "pit": EditorTool(
        "icons/pit",
        theme.YELLOW,
        "Dig a pit: it takes whoever is knocked in",
        "Drag from corner to corner",
    ),
    "armoury": EditorTool(
        "yard/armour",
        theme.GREEN,
        "Place an armoury: the first four soldiers to reach it get double health",
        "Click to place an armoury",
    ),
    "dummy": _enemy_tool("dummy", "it stands still"),
    "runner": _enemy_tool("runner", "it roams, unarmed"),
    "turret": _enemy_tool("turret", "it shoots"),
    "rover": _enemy_tool("rover", "it roams and shoots"),
    "team": EditorTool(
        portrait("rifle", theme.THEIRS),
        theme.THEIRS,
        "Place ten of a team, the squad's past champions, or your stand-in",
        "Click to place it",
    ),
    "point": EditorTool(
        "icons/point", theme.TEXT, "Place a point to take and hold", "Click to place a point"
    ),
    "spawn": EditorTool(
        "yard/spawn", theme.BLUE, "Move the spawn", "Click where soldiers should start"
    ),
    "erase": EditorTool(
        "icons/cross",
        theme.PINK,
        "Delete things (or right-click them)",
        "Click something to delete it",
    ),
}


def tool_buttons(
    editor: PieceEditor,
    names: Sequence[str],
    choose: Callable[[str], object],
    enabled: Live[bool] = True,
) -> Iterator[LayoutPart]:
    """Yield a button for each of the named tools. Pressing one calls `choose` with its name."""
    for name in names:
        drawing, paint, tip, _ = TOOLS[name]
        face = {"icon": drawing, "paint": paint, "size": "large"}
        yield option(
            f"Tool: {name}", name, lambda: editor.tool, choose, tip=tip, enabled=enabled, **face
        )
