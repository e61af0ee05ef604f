"""Keeps the squad that the player has open from being lost, by saving it and backing it up."""

import contextlib
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from game.errors import InputError
from game.play.backups import Lineage, Notify, SquadBackups
from game.storage import library
from game.storage.autosave import Autosave
from game.training.drills.drill import Drill

_AUTOSAVE_SECONDS = 10.0
_JUST_SAVED_SECONDS = 10.0
_UNDO_DEPTH = 100


class OpenSquad:
    """A squad in a drill, which knows what has changed since it was saved.

    `path` is the file that the squad was loaded from, and `recovered` says that it is an autosave.
    """

    def __init__(self, drill: Drill, path: Path | None, recovered: bool) -> None:
        self.drill = drill
        self.squad = drill.squad
        self.path = path if path and path.parent == library.teams_folder() else None
        """The squad's own file among the saved teams, if it has one."""
        self.notify: Notify = lambda _: None
        self.autosave = Autosave(path if recovered else None)
        self.undoable: deque[tuple[str, Callable[[], object]]] = deque(maxlen=_UNDO_DEPTH)
        lineage = Lineage(None if recovered else self.squad.population.births)
        self._backups = SquadBackups(lineage, lambda message: self.notify(message))
        if self.path:
            self._backups.own(self.path, self.squad.population.births)
        self._saved = None if recovered else self._state()
        self._autosaved, self._autosave_failed = self._state(), False
        self._autosave_in = _AUTOSAVE_SECONDS / 2
        self._since_save = math.inf  # seconds of real time
        self._choices_at_save: object = None

    @property
    def unsaved(self) -> bool:
        """Whether anything has changed since the squad was made, loaded or saved."""
        return self._state() != self._saved

    @property
    def just_saved(self) -> bool:
        """Whether the player saved a moment ago, and only training has changed the squad since."""
        recent = self._since_save < _JUST_SAVED_SECONDS
        return recent and self._choices_at_save == (self._choices(), [*self.undoable])

    @property
    def changed_on_disk(self) -> bool:
        """Whether someone else has rewritten the squad's file since it was loaded or saved."""
        return self.path is not None and self._backups.changed_on_disk(self.path)

    def save(self, name: str, path: Path) -> None:
        """Save under `name`. Raises `InputError`, having changed nothing, if that fails."""
        self._backups.save(replace(self.drill.team(), name=name), path)
        if self.path and self.path != path:
            self._backups.disown(self.path)
        self.squad.name, self.path = name, path
        self._saved = self._autosaved = self._state()
        self._since_save, self._choices_at_save = 0.0, (self._choices(), [*self.undoable])
        self.autosave.clear()

    @contextlib.contextmanager
    def _one_undo_step(self, name: str) -> Iterator[None]:
        """Join the undo steps that the `with` block adds into one step with this `name`."""
        earlier, self.undoable = self.undoable, deque()
        try:
            yield
        finally:
            steps, self.undoable = self.undoable, earlier
            earlier.append((name, lambda: [revert() for _, revert in reversed(steps)]))

    def keep_autosaved(self, seconds: float) -> None:
        """Count `seconds` of real time, and autosave when it is due.

        The player is told only of the first failure.
        """
        self._since_save += seconds
        self._autosave_in -= seconds
        if self._autosave_in <= 0 and self._state() != self._autosaved:
            self._autosave_in, self._autosaved = _AUTOSAVE_SECONDS, self._state()
            try:
                self.autosave.save(self.drill.team())
            except InputError as error:
                if not self._autosave_failed:
                    self.notify(f"Autosave is not working. {error}")
                self._autosave_failed = True

    def rescue(self) -> list[Path]:
        """Autosave any unsaved work at once, before a crash, and return the files written."""
        if not self.unsaved:
            return []
        self.autosave.save(self.drill.team())
        self.autosave.wait()
        return [self.autosave.path]

    def close(self) -> None:
        """End the session. Training that is not saved goes to the trash."""
        if self._backups.give_up(self.drill.team(), ""):
            self.autosave.clear()

    def _state(self) -> object:
        """Return a value that changes whenever there is something new to save."""
        return tuple(self.squad.genomes), self.squad.proven, self._choices()

    def _choices(self) -> object:
        """Return the part of the `_state` that the player changes, and training does not."""
        squad, level = self.squad, self.drill.level
        kits = squad.kit, squad.roles, squad.rules, squad.judge, squad.plans
        favourites = [squad.roster[slot].name for slot in sorted(squad.population.spared)]
        return kits, favourites, squad.milestones, squad.settings, level, {**squad.other_levels}
