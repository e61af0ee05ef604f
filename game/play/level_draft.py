"""A level in the level editor, with its undo, redo and saving."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from game.play.editor import PieceEditor
from game.storage import entries, levels
from game.storage.level_writing import save_level
from game.training.team import Rivals
from game.worlds.arena.kits import RIFLE, USUAL_SLIDERS
from game.worlds.arena.rules import TACTICS
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel, DrillLevel, Goal, TerritoryMap
from game.worlds.pieces import ControlPoint, Flag, Piece, Spawn

BLANK = DrillLevel(
    name="My level",
    rewards={"approach_flag": 1.0},
    goal=Goal(("reach_flag",)),
    spawn=(Spawn((400.0, 650.0)),),
    flag=(Flag((400.0, 150.0)),),
)


class LevelDraft:
    """A level that is open in the editor. `path` is its file among the player's levels, if any."""

    def __init__(self) -> None:
        self.past: list[tuple[str, ArenaLevel]] = []
        self.future: list[tuple[str, ArenaLevel]] = []
        self.level: ArenaLevel = BLANK
        self.editor = PieceEditor(self)
        self.open(BLANK, {})

    @property
    def unsaved(self) -> bool:
        """Whether the level has changed since it was opened or saved."""
        return self.level != self._saved

    def open(self, level: ArenaLevel, rivals: Rivals, path: Path | None = None) -> None:
        """Start editing another level, which was read from `path`, and clear the undo history."""
        self.editor.cancel()
        self.level = self._saved = level
        self.rivals = rivals
        self.path = path if path and path.parent == levels.levels_folder() else None
        built_in = path in levels.built_in_levels().values()
        self._layout_from = None if built_in else path
        self.past.clear()
        self.future.clear()

    def edit(self, level: ArenaLevel) -> None:
        self.level = level

    def remember_layout(self, undo_label: str, before: ArenaLevel) -> None:
        self.past.append((undo_label, before))
        self.future.clear()

    def whereabouts(self) -> Iterator[tuple[Piece, Point]]:
        """Return each piece with the position that the level gives it, as nothing moves here."""
        return ((post, post.at) for post in self.level.flag + self.level.enemy + self.level.crate)

    def change(self, undo_label: str, level: ArenaLevel) -> None:
        """Replace the level, as an undo step called `undo_label`.

        Consecutive changes with the same name, as in a drag, are undone together.
        """
        if not (self.past and self.past[-1][0] == undo_label):
            self.past.append((undo_label, self.level))
        self.future.clear()
        self.level = level

    def travel(self, back: bool) -> None:
        """Undo one step if `back` is true, and otherwise redo one."""
        self.editor.cancel()
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if source:
            undo_label, level = source.pop()
            target.append((undo_label, self.level))
            self.level = level.changed(name=self.level.name)

    def save(self, name: str, copy: bool = False) -> Path:
        """Save the level and return its path. A new `name`, or `copy`, makes a new file.

        The comments of the file that was opened are kept. Raises `InputError` if saving fails.
        """
        same = self.path if name == self._saved.name and not copy else None
        path = same or levels.new_level_path(name)
        level = entries.save_rivals_beside(self.level.changed(name=name), self.rivals, path)
        save_level(level, path, self._layout_from)
        self.rivals = {**self.rivals, **entries.load_rivals(level, path)}
        self.level = self._saved = level
        self.path = self._layout_from = path
        return path


def converted(kind: type[ArenaLevel], level: ArenaLevel) -> ArenaLevel:
    """Return `level` as another `kind`, adding what that needs and removing what it forbids."""
    (width, height), first = level.size, level.spawn[0]
    if kind is type(level):
        return level
    if kind is DrillLevel:
        return level.as_kind(
            kind, spawn=(first,), point=(), rules=TACTICS, closing=None, against=(), lifetime=10.0
        )
    opposite = replace(first, at=(width - first.at[0], height - first.at[1]))
    return level.as_kind(
        kind,
        spawn=tuple(replace(s, scatter=s.scatter or 75.0) for s in (*level.spawn, opposite)[:2]),
        point=(ControlPoint((width / 2, height / 2)),) if kind is TerritoryMap else (),
        flag=(),
        enemy=(),
        goal=None,
        group=None,
        shuffle=False,
        without=(),
        given=(),
        rewards=USUAL_SLIDERS[RIFLE],
        rules=TACTICS,
        lifetime=max(level.lifetime, 60.0),
    )
