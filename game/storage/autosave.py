"""Backup copies of unsaved squads. A copy is left behind only if the game crashes."""

import contextlib
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from game.errors import InputError
from game.storage import library
from game.storage.places import files_in, home
from game.storage.teams import save_team
from game.training.team import Team


def _folder() -> Path:
    return home() / "autosave"


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


def recoverable() -> list[library.TeamListing]:
    """Return the autosaves left by games that did not close normally, newest first."""
    orphans = []
    for path in files_in(_folder(), ".json"):
        try:
            with _lock_of(path):
                orphans.append(path)
        except TimeoutError:  # the game that writes this autosave is still running
            continue
        except OSError:  # a read-only folder, where no game can be saving
            orphans.append(path)
    return library.list_teams(orphans)


def discard(path: Path) -> None:
    """Move an autosave to the trash. Raises `InputError` if that fails."""
    library.discard(path)
    _delete(path)


def _delete(path: Path) -> None:
    for file in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            file.unlink()


class Autosave:
    """One squad's autosave file, which is written on a background thread.

    The file has a lock, which the operating system releases if the game crashes. Pass `path` to
    take over an autosave that `recoverable` found.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        if path is not None:
            with contextlib.suppress(OSError):  # another copy of the game recovered it first
                self.path, self._lock = path, _lock_of(path)
                self._lock.acquire()
                return
        self.path = _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self.path)

    def save(self, team: Team) -> None:
        """Start writing `team` in the background. Raises `InputError` if the last write failed."""
        earlier, self._writing = self._writing, self._writer.submit(self._write, team)
        if earlier is not None and earlier.done():
            earlier.result()

    def wait(self) -> None:
        """Wait for the latest write to finish. Raises `InputError` if it failed."""
        writing, self._writing = self._writing, None
        if writing is not None:
            writing.result()

    def clear(self) -> None:
        """Delete the autosave. Call this once the squad has been saved or abandoned."""
        with contextlib.suppress(InputError):
            self.wait()
        self._lock.release(force=True)
        _delete(self.path)

    def _write(self, team: Team) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
        except OSError as error:
            raise InputError(f"{self.path.parent}: cannot be written: {error.strerror}") from None
        save_team(team, self.path)


class RunningLock:
    """A lock held while the game runs. `alone` is false if another copy of the game holds it."""

    def __init__(self) -> None:
        self.alone = True
        self._lock = _lock_of(home() / "running")
        try:
            self._lock.acquire()
        except TimeoutError:
            self.alone = False
        except OSError:  # the folder is read-only, so two games cannot overwrite each other's files
            return

    def end(self) -> None:
        """Release the lock, as the game is closing."""
        self._lock.release(force=True)
