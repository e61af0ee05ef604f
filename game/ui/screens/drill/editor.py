"""Placing, dragging and deleting a level's pieces while the drill runs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from pygame import Vector2

from game.arena.level import SELF_PLAY, Enemy, EnemyKind, Flag, Level, Piece, Point, Spawn, Wall
from game.scenarios.drill import Drill
from game.ui.screens.drill.workshop import Workshop

_SHORTEST_WALL = 10.0
_TEAM_SCATTER = 50.0


class Tool(NamedTuple):
    """A button on the toolbar."""

    shape: str
    tip: str
    hint: str


TOOLS = {
    "select": Tool("pointer", "Select a soldier, or drag anything else", ""),
    "flag": Tool("flag", "Place a flag", "Click to place a flag"),
    "wall": Tool("wall", "Draw a wall", "Drag to draw a wall"),
    "dummy": Tool("dummy", "Place a dummy: it stands still", "Click to place a dummy"),
    "runner": Tool("runner", "Place a runner: it roams, unarmed", "Click to place a runner"),
    "turret": Tool("turret", "Place a turret: it shoots", "Click to place a turret"),
    "rover": Tool("rover", "Place a rover: it roams and shoots", "Click to place a rover"),
    "team": Tool(
        "rival", "Place ten of a team, or of the squad's past champions", "Click to place the team"
    ),
    "spawn": Tool("spawn", "Move the spawn", "Click where soldiers should start"),
    "erase": Tool("cross", "Delete things (or right-click them)", "Click something to delete it"),
}


class Handle(NamedTuple):
    """A place by which a piece can be held. `part` is the field that it moves; "" is all of it."""

    piece: Piece
    part: str
    at: Point


class Editor:
    """Takes presses and moves in world units, whether from the mouse or the keyboard's cursor.

    Its methods raise `ValueError`, with a message for the player, if a change is not allowed.
    """

    def __init__(self, workshop: Workshop, drill: Drill) -> None:
        self.tool = "select"
        self.team = SELF_PLAY
        """What the team tool places."""
        self.held: Handle | None = None
        self.sketch: tuple[Point, Point] | None = None  # a wall that is being drawn
        self._workshop = workshop
        self._drill = drill
        self._before = drill.level

    @property
    def busy(self) -> bool:
        """Whether something is being dragged or drawn."""
        return self.held is not None or self.sketch is not None

    def handle_at(self, at: Point, reach: float) -> Handle | None:
        """The nearest handle. A wall's side is held only if nothing smaller is in `reach`."""
        near = [handle for handle in self._handles(at) if math.dist(handle.at, at) <= reach]
        return min(near, key=lambda h: (h.part == "", math.dist(h.at, at)), default=None)

    def press(self, at: Point, reach: float) -> bool:
        """Use the tool. False if it found nothing to do."""
        at, level = self._inside(at), self._drill.level
        self._before = level
        if self.tool == "wall":
            self.sketch = at, at
        elif self.tool == "select":
            self.held = self.handle_at(at, reach)
            return self.held is not None
        elif self.tool == "erase":
            return self.erase(at, reach)
        else:
            old, new = self._placed(level, at)
            self._swap(old, new)
            self.held, self.tool = Handle(new, "at", at), "select"
        return True

    def move(self, at: Point) -> None:
        """Drag whatever is held."""
        at = self._inside(at)
        if self.sketch:
            self.sketch = self.sketch[0], at
        elif self.held and at != self.held.at:
            piece, part, last = self.held
            if isinstance(piece, Wall) and not part:
                at, moved = self._slid(piece, last, at)
            elif isinstance(piece, Wall):
                if math.dist(at, piece.end if part == "start" else piece.start) < _SHORTEST_WALL:
                    return
                moved = replace(piece, **{part: at})
            else:
                moved = replace(piece, at=at)
            self._swap(piece, moved)
            self.held = Handle(moved, part, at)

    def release(self) -> None:
        """Put down whatever is held, as one change to undo."""
        sketch, busy, self.sketch, self.held = self.sketch, self.busy, None, None
        if sketch and math.dist(*sketch) >= _SHORTEST_WALL:
            self._swap(None, Wall(*sketch))
        if busy and list(self._drill.level.pieces()) != list(self._before.pieces()):
            self._workshop.remember_layout("the edit", self._before)

    def cancel(self) -> bool:
        """Put back whatever is held, and lay the tool down. False if there was neither."""
        if self.held:
            self._workshop.change(**self._before.layout())
        active = self.busy or self.tool != "select"
        self.held, self.sketch, self.tool = None, None, "select"
        return active

    def erase(self, at: Point, reach: float) -> bool:
        """Delete the piece at a point, if there is one."""
        self.release()
        level, handle = self._drill.level, self.handle_at(at, reach)
        if handle is None:
            return False
        if isinstance(handle.piece, Spawn) and len(level.spawn) == 1:
            raise ValueError("soldiers need somewhere to start. Drag the spawn instead")
        self._swap(handle.piece, None)
        self._workshop.remember_layout("deleting", level)
        return True

    def _placed(self, level: Level, at: Point) -> tuple[Piece | None, Piece]:
        if self.tool == "spawn":
            return level.spawn[0], replace(level.spawn[0], at=at)
        if self.tool == "team":
            return None, Enemy(at, _TEAM_SCATTER, kind=EnemyKind.TEAM, team=self.team)
        return None, Flag(at) if self.tool == "flag" else Enemy(at, kind=EnemyKind(self.tool))

    def _slid(self, wall: Wall, last: Point, at: Point) -> tuple[Point, Piece]:
        """A whole wall moved by as much of a drag as keeps it in the arena."""
        size, shift = self._drill.level.size, []
        for axis in (0, 1):
            low, high = sorted((wall.start[axis], wall.end[axis]))
            shift.append(min(max(round(at[axis] - last[axis]), -low), size[axis] - high))
        start, end, held = ((x + shift[0], y + shift[1]) for x, y in (wall.start, wall.end, last))
        return held, Wall(self._inside(start, 6), self._inside(end, 6))

    def _handles(self, near: Point) -> Iterator[Handle]:
        drill = self._drill
        for piece in drill.level.pieces():
            if isinstance(piece, Wall):
                yield Handle(piece, "start", piece.start)
                yield Handle(piece, "end", piece.end)
                start, span = Vector2(piece.start), Vector2(piece.end) - piece.start
                along = (Vector2(near) - start).dot(span) / max(span.length_squared(), 1e-9)
                x, y = start + span * min(max(along, 0.0), 1.0)
                yield Handle(piece, "", (x, y))
            elif isinstance(piece, Spawn):
                yield Handle(piece, "at", piece.at)
        # Flags and enemies are held where they are now, which need not be their post.
        for flag, place in zip(drill.level.flag, drill.arena.flags.tolist(), strict=True):
            yield Handle(flag, "at", place)
        for enemy, unit in zip(drill.level.roster(), drill.arena.units[drill.seat :], strict=False):
            yield Handle(enemy, "at", (unit.x, unit.y))

    def _inside(self, at: Point, digits: int = 0) -> Point:
        width, height = self._drill.level.size
        x, y = round(at[0], digits), round(at[1], digits)
        return min(max(x, 0.0), width), min(max(y, 0.0), height)

    def _swap(self, old: Piece | None, new: Piece | None) -> None:
        drill = self._drill
        drill.edit(drill.level.swap(old, new))
