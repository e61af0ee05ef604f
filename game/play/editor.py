"""Placing, dragging and deleting a level's pieces."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from msgspec.structs import replace

from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.pieces import (
    SELF_PLAY,
    SMALLEST_PIT,
    Armoury,
    ControlPoint,
    Crate,
    Enemy,
    EnemyKind,
    Flag,
    Piece,
    Pit,
    Spawn,
    Wall,
)

_SHORTEST_WALL = 10.0
_TEAM_SCATTER = 50.0

_CLICKED: dict[str, Callable[[Point], Piece]] = {
    "flag": Flag,
    "crate": Crate,
    "armoury": Armoury,
    "point": ControlPoint,
}

DRAWN: dict[str, type[Wall | Pit]] = {"wall": Wall, "pit": Pit}
"""The tools that are dragged from one point to another, and the kind of piece that each makes."""


class DragHandle(NamedTuple):
    """A point by which a piece can be dragged.

    `part` names the piece's field that the drag moves, or is "" to move a whole wall or pit.
    """

    piece: Piece
    part: str
    at: Point


class EditableLevel(Protocol):
    """The interface of whatever a `PieceEditor` edits: a running drill or a level draft."""

    @property
    def level(self) -> ArenaLevel:
        """The level as it stands."""

    def edit(self, level: ArenaLevel, /) -> None:
        """Replace the level with a changed one."""

    def remember_layout(self, undo_label: str, before: ArenaLevel) -> None:
        """Add an undo step called `undo_label`, which goes back to the layout of `before`."""

    def whereabouts(self) -> Iterator[tuple[Piece, Point]]:
        """Yield each flag, crate and enemy with its position now, as it may have moved."""


class EditableDrill:
    """Lets the piece editor change a running drill. The session can undo each change."""

    def __init__(self, session: TrainingSession, drill: ArenaDrill) -> None:
        self._session, self._drill, self.edit = session, drill, drill.edit
        self.field = 0
        """The index of the field (one group's copy of the level) that is on screen."""

    @property
    def level(self) -> ArenaLevel:
        return self._drill.level

    def remember_layout(self, undo_label: str, before: ArenaLevel) -> None:
        self._session.undoable.append((undo_label, lambda: self._session.change(**before.layout())))

    def whereabouts(self) -> Iterator[tuple[Piece, Point]]:
        arena = self._drill.arena
        yield from zip(self.level.flag, arena.flags.tolist(), strict=True)
        yield from zip(self.level.crate, arena.crates[self.field][["x", "y"]].tolist(), strict=True)
        enemies = arena.units[arena.split :]
        places = enemies[enemies["field"] == self.field][["x", "y"]].tolist()
        yield from zip(self.level.enemy_units(), places, strict=False)


class PieceEditor:
    """Edits a level's pieces by presses and moves, from the mouse or the keyboard's cursor.

    Points are in world units, and so is `reach`, the furthest that a piece can be picked from. The
    methods raise `ValueError`, with a message for the player, if a change is not allowed.
    """

    def __init__(self, target: EditableLevel) -> None:
        self.tool = "select"
        self.team: str | None = SELF_PLAY
        """The team that the team tool places. None places a stand-in, a model of the player."""
        self.grid = 1.0
        """The spacing of the grid that points snap to, in world units."""
        self.touched: Piece | None = None
        """The piece that was last placed or moved."""
        self.held: DragHandle | None = None
        self.sketch: tuple[Point, Point] | None = None  # a wall or a pit that is being drawn
        self._target = target
        self._before = target.level

    @property
    def busy(self) -> bool:
        """Whether something is being dragged or drawn."""
        return self.held is not None or self.sketch is not None

    def handle_at(self, at: Point, reach: float) -> DragHandle | None:
        """Return the nearest handle within `reach` of `at`, or None.

        The body of a wall or pit is chosen only if no other handle is in reach.
        """
        near = [handle for handle in self._handles(at) if math.dist(handle.at, at) <= reach]
        return min(near, key=lambda h: (h.part == "", math.dist(h.at, at)), default=None)

    def press(self, at: Point, reach: float) -> bool:
        """Use the present tool at a point. Return False if there was nothing to select or erase."""
        self._before = level = self._target.level
        if self.tool in DRAWN:
            self.sketch = self._snapped(at), self._snapped(at)
        elif self.tool == "select":
            self.held = self.handle_at(at, reach)
            self.touched = self.held.piece if self.held else self.touched
            return self.held is not None
        elif self.tool == "erase":
            return self.erase(at, reach)
        else:
            old, new = self._placed(level, at := self._snapped(at))
            self._swap(old, new)
            self.held, self.tool = DragHandle(new, "at", at), "select"
        return True

    def move(self, at: Point) -> None:
        """Drag whatever is held."""
        at = self._snapped(at)
        if self.sketch:
            self.sketch = self.sketch[0], at
        elif self.held and at != self.held.at:
            piece, part, last = self.held
            if isinstance(piece, Wall | Pit) and not part:
                at, moved = self._slid(piece, last, at)
            elif isinstance(piece, Wall | Pit):
                if _too_small(type(piece), at, piece.end if part == "start" else piece.start):
                    return
                moved = replace(piece, **{part: at})
            else:
                moved = replace(piece, at=at)
            self._swap(piece, moved)
            self.held = DragHandle(moved, part, at)

    def release(self) -> None:
        """Put down whatever is held, as one change to undo."""
        sketch, busy, self.sketch, self.held = self.sketch, self.busy, None, None
        if sketch and not _too_small(kind := DRAWN.get(self.tool, Wall), *sketch):
            self._swap(None, kind(*sketch))
        if busy and list(self._target.level.pieces()) != list(self._before.pieces()):
            self._target.remember_layout("the edit", self._before)

    def cancel(self) -> bool:
        """Put back any held piece, and switch to the select tool.

        Return False if nothing was being dragged and the select tool was already in use.
        """
        if self.held:
            self._target.edit(self._target.level.changed(**self._before.layout()))
        active = self.busy or self.tool != "select"
        self.held, self.sketch, self.tool = None, None, "select"
        return active

    def erase(self, at: Point, reach: float) -> bool:
        """Delete the piece within `reach` of a point, and return whether there was one."""
        self.release()
        level, handle = self._target.level, self.handle_at(at, reach)
        if handle is None:
            return False
        if isinstance(handle.piece, Spawn) and (
            len(level.spawn) == 1 or isinstance(level, BattleMap)
        ):
            raise ValueError("soldiers need somewhere to start. Drag the spawn instead")
        self._swap(handle.piece, None)
        self._target.remember_layout("deleting", level)
        return True

    def _placed(self, level: ArenaLevel, at: Point) -> tuple[Piece | None, Piece]:
        """Return the piece that the present tool replaces, if any, and the piece that it places."""
        if self.tool == "spawn":
            return level.spawn[0], replace(level.spawn[0], at=at)
        if self.tool in _CLICKED:
            return None, _CLICKED[self.tool](at)
        if self.tool == "team" and self.team is None:
            return None, Enemy(at, kind=EnemyKind.STAND_IN)
        if self.tool == "team":
            return None, Enemy(at, _TEAM_SCATTER, kind=EnemyKind.TEAM, team=self.team)
        return None, Enemy(at, kind=EnemyKind(self.tool))

    def _slid(self, wall: Wall | Pit, last: Point, at: Point) -> tuple[Point, Piece]:
        """Move a whole wall or pit by the drag from `last` to `at`, but not out of the arena.

        Return the point by which it is then held, and the moved piece.
        """
        size, shift = self._target.level.size, []
        for axis in (0, 1):
            low, high = sorted((wall.start[axis], wall.end[axis]))
            wanted = round((at[axis] - last[axis]) / self.grid) * self.grid
            shift.append(min(max(wanted, -low), size[axis] - high))
        start, end, held = ((x + shift[0], y + shift[1]) for x, y in (wall.start, wall.end, last))
        return held, type(wall)(self._inside(start), self._inside(end))

    def _handles(self, near: Point) -> Iterator[DragHandle]:
        for piece in self._target.level.pieces():
            if isinstance(piece, Wall | Pit):
                yield DragHandle(piece, "start", piece.start)
                yield DragHandle(piece, "end", piece.end)
            if isinstance(piece, Pit):
                x, y = np.clip(near, piece.bounds[:2], piece.bounds[2:]).tolist()
                yield DragHandle(piece, "", (x, y))
            elif isinstance(piece, Wall):
                start, span = np.array(piece.start), np.subtract(piece.end, piece.start)
                x, y = (
                    start + span * np.clip((near - start) @ span / (span @ span), 0, 1)
                ).tolist()
                yield DragHandle(piece, "", (x, y))
            elif isinstance(piece, Spawn | ControlPoint | Armoury):
                yield DragHandle(piece, "at", piece.at)
        for piece, place in self._target.whereabouts():
            yield DragHandle(piece, "at", place)

    def _snapped(self, at: Point) -> Point:
        x, y = (round(value / self.grid) * self.grid for value in at)
        return self._inside((x, y))

    def _inside(self, at: Point) -> Point:
        width, height = self._target.level.size
        x, y = round(at[0], 6), round(at[1], 6)
        return min(max(x, 0.0), width), min(max(y, 0.0), height)

    def _swap(self, old: Piece | None, new: Piece | None) -> None:
        level = self._target.level
        if isinstance(new, Crate | Pit | Armoury) and not level.rule_set.tactical:
            raise ValueError(
                "this level is played by the papers' rules, which have no crates, pits or armouries"
            )
        self._target.edit(level.swap(old, new))
        self.touched = new


def _too_small(kind: type[Wall | Pit], start: Point, end: Point) -> bool:
    if kind is Pit:
        return bool(np.abs(np.subtract(start, end)).min() < SMALLEST_PIT)
    return math.dist(start, end) < _SHORTEST_WALL
